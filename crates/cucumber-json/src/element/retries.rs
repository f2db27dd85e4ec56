//! WebdriverIO writes the steps of all attempts one after another, in one scenario.

use cukeproof_messages::{HookType, StepStatus, TestStepResult};

use super::{Element, Kind, Role, Step};
use crate::{Dialect, status};

impl Element {
    /// Takes out the attempts after the first.
    pub fn split_off_retries(&mut self) -> Vec<Element> {
        let starts = if self.dialect == Dialect::Webdriverio { retry_starts(&self.steps) } else { Vec::new() };
        if starts.is_empty() {
            return Vec::new();
        }
        let bounds: Vec<_> = [0].into_iter().chain(starts.iter().copied()).chain([self.steps.len()]).collect();
        let attempts = || bounds.windows(2).map(|pair| gherkin_steps(&self.steps[pair[0]..pair[1]]));
        let longest = attempts().max_by_key(Vec::len);
        let Some(plan) = longest.filter(|plan| attempts().all(|steps| plan.starts_with(&steps))) else {
            return Vec::new();
        };
        let mut retries: Vec<_> = starts.iter().rev().map(|start| self.steps.split_off(*start)).collect();
        retries.reverse();
        retries.iter_mut().chain([&mut self.steps]).for_each(|steps| skip_the_rest(steps, &plan));
        let retry = |steps| Element {
            kind: Kind::Scenario,
            id: self.id.clone(),
            heading: self.heading.clone(),
            before: Vec::new(),
            steps,
            after: Vec::new(),
            attachments: Vec::new(),
            stated_status: String::new(),
            ..*self
        };
        retries.into_iter().map(retry).collect()
    }
}

/// No step runs after a failure, so the first step running again starts a retry, with the before hooks above it.
fn retry_starts(steps: &[Step]) -> Vec<usize> {
    let first = steps.iter().find_map(|step| step.role.gherkin());
    let is_before_hook =
        |step: &&Step| matches!(&step.role, Role::Hook(site) if site.hook_type == Some(HookType::BeforeTestCase));
    let (mut starts, mut has_failed, mut has_step) = (Vec::new(), false, false);
    for (place, step) in steps.iter().enumerate() {
        let status = step.result.as_ref().map(|result| result.status);
        let has_run = matches!(status, Some(StepStatus::Passed | StepStatus::Failed));
        if has_failed && has_step && has_run && step.role.gherkin().is_some_and(|it| Some(it) == first) {
            starts.push(place - steps[..place].iter().rev().take_while(is_before_hook).count());
            has_failed = false;
        }
        has_step |= step.role.gherkin().is_some();
        has_failed |= status.is_some_and(status::is_failure);
    }
    starts
}

fn gherkin_steps(steps: &[Step]) -> Vec<Role> {
    steps.iter().filter(|step| step.role.gherkin().is_some()).map(|step| step.role.clone()).collect()
}

/// Adds the steps of `plan` that an attempt did not reach.
fn skip_the_rest(steps: &mut Vec<Step>, plan: &[Role]) {
    let end = steps.iter().rposition(|step| step.role.gherkin().is_some()).map_or(0, |last| last + 1);
    let skipped = |role: &Role| {
        let result = Some(TestStepResult::new(StepStatus::Skipped, Default::default()));
        Step { role: role.clone(), result, attachments: Vec::new() }
    };
    let unreached = plan[gherkin_steps(steps).len()..].iter().map(skipped);
    steps.splice(end..end, unreached);
}
