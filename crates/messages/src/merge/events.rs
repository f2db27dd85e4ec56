//! The second pass: what happened, under the new ids.

use std::collections::HashSet;

use super::cases::{Cases, Merged};
use super::ids::{Counter, Scope};
use super::survey::Segment;
use crate::*;

type Write<'a> = &'a mut dyn FnMut(Message);

pub(super) struct Copier<'a> {
    pub segment: &'a mut Segment,
    pub cases: &'a Cases<'a>,
    pub counter: &'a mut Counter,
    pub run: &'a Id,
}

/// An attempt of a run that a rerun followed. The two may have planned different hooks.
struct Superseded<'a> {
    merged: &'a Merged,
    own_plan: &'a HashSet<Id>,
    new_plan: &'a HashSet<Id>,
}

impl<'a> Copier<'a> {
    pub fn copy(&mut self, mut message: Message, write: Write<'_>) {
        match &mut message {
            Message::TestRunHookStarted(hook) => {
                self.rename(Scope::RunHooks, &mut hook.id);
                self.rename(Scope::Hooks, &mut hook.hook_id);
                hook.test_run_started_id = self.run.clone();
                tidy(&mut hook.timestamp);
            }
            Message::TestRunHookFinished(hook) => {
                self.rename(Scope::RunHooks, &mut hook.test_run_hook_started_id);
                tidy_result(&mut hook.result, &mut hook.timestamp);
            }
            Message::TestCaseStarted(started) => {
                let earlier = self.segment.merged_cases.get(&started.test_case_id).map_or(0, |it| it.1);
                started.attempt = started.attempt.saturating_add(earlier);
                self.rename(Scope::Attempts, &mut started.id);
                self.rename(Scope::Cases, &mut started.test_case_id);
                tidy(&mut started.timestamp);
            }
            Message::TestStepStarted(step) => {
                if !self.rename_step(&mut step.test_case_started_id, &mut step.test_step_id) {
                    return;
                }
                tidy(&mut step.timestamp);
            }
            Message::TestStepFinished(step) => {
                let old_attempt = step.test_case_started_id.clone();
                if !self.rename_step(&mut step.test_case_started_id, &mut step.test_step_id) {
                    return;
                }
                self.keep_lost_failure(&old_attempt, step);
                tidy_result(&mut step.test_step_result, &mut step.timestamp);
            }
            Message::TestCaseFinished(finished) => {
                let old_attempt = finished.test_case_started_id.clone();
                self.rename(Scope::Attempts, &mut finished.test_case_started_id);
                tidy(&mut finished.timestamp);
                if let Some(superseded) = self.superseded(&old_attempt) {
                    finished.will_be_retried = true;
                    self.skip_new_hooks(&old_attempt, &superseded, finished, write);
                }
            }
            Message::Attachment(it) => {
                self.rename_owner(&mut it.test_case_started_id, &mut it.test_step_id, &mut it.test_run_hook_started_id);
                it.test_run_started_id = it.test_run_started_id.take().map(|_| self.run.clone());
                it.timestamp.iter_mut().for_each(tidy);
                // Up to protocol 15 this held a source reference, of which only the uri was read.
                it.source.take_if(|source| source.media_type.is_empty());
            }
            Message::ExternalAttachment(it) => {
                self.rename_owner(&mut it.test_case_started_id, &mut it.test_step_id, &mut it.test_run_hook_started_id);
                it.timestamp.iter_mut().for_each(tidy);
            }
            Message::Suggestion(suggestion) => {
                suggestion.id = self.counter.next();
                self.rename(Scope::PickleSteps, &mut suggestion.pickle_step_id);
            }
            _ => return,
        }
        write(message);
    }

    fn rename(&mut self, scope: Scope, id: &mut Id) {
        self.segment.renames.rename(scope, id, self.counter);
    }

    /// Returns whether the step is in the merged plan.
    fn rename_step(&mut self, attempt: &mut Id, step: &mut Id) -> bool {
        let superseded = self.superseded(attempt);
        let case = self.segment.attempts.get(attempt).map(|attempt| attempt.case.clone()).unwrap_or_default();
        self.rename(Scope::StepsOf(case), step);
        self.rename(Scope::Attempts, attempt);
        superseded.is_none_or(|it| it.new_plan.contains(step) || !it.own_plan.contains(step))
    }

    fn rename_owner(&mut self, attempt: &mut Option<Id>, step: &mut Option<Id>, run_hook: &mut Option<Id>) {
        self.segment.renames.rename_optional(Scope::RunHooks, run_hook, self.counter);
        attempt.take_if(|id| id.is_empty());
        match (attempt, step.take().filter(|id| !id.is_empty())) {
            (Some(attempt), Some(mut id)) => *step = self.rename_step(attempt, &mut id).then_some(id),
            (Some(attempt), None) => self.rename(Scope::Attempts, attempt),
            (None, _) => {}
        }
    }

    fn superseded(&self, old_attempt: &Id) -> Option<Superseded<'a>> {
        let &(index, first_attempt) = self.segment.merged_cases.get(&self.segment.attempts.get(old_attempt)?.case)?;
        let merged = &self.cases.merged[index];
        let new_plan = merged.plan_that_replaced(first_attempt)?;
        Some(Superseded { merged, own_plan: merged.plans.get(&first_attempt)?, new_plan })
    }

    /// If a hook failed that the rerun did not plan, the plan's last step takes its result.
    fn keep_lost_failure(&self, old_attempt: &Id, step: &mut TestStepFinished) {
        let Some((superseded, attempt)) = self.superseded(old_attempt).zip(self.segment.attempts.get(old_attempt))
        else {
            return;
        };
        if superseded.merged.case.test_steps.last().is_some_and(|last| last.id == step.test_step_id) {
            for (old_step, result) in &attempt.failures {
                let new_step = self.segment.renames.get(Scope::StepsOf(attempt.case.clone()), old_step);
                let is_lost = new_step.is_some_and(|id| !superseded.new_plan.contains(id));
                if is_lost && result.status > step.test_step_result.status {
                    step.test_step_result = result.clone();
                }
            }
        }
    }

    fn skip_new_hooks(
        &self,
        old_attempt: &Id,
        superseded: &Superseded<'_>,
        finished: &TestCaseFinished,
        write: Write<'_>,
    ) {
        let TestCaseFinished { test_case_started_id: attempt, timestamp, .. } = finished;
        for step in superseded.merged.case.test_steps.iter().filter(|step| !superseded.own_plan.contains(&step.id)) {
            let mut result = TestStepResult::new(StepStatus::Skipped, Duration::default());
            result.message = Some("only the rerun had this step".to_owned());
            let mut skipped = TestStepFinished::new(attempt.clone(), step.id.clone(), result, *timestamp);
            self.keep_lost_failure(old_attempt, &mut skipped);
            write(Message::TestStepStarted(TestStepStarted::new(attempt.clone(), step.id.clone(), *timestamp)));
            write(Message::TestStepFinished(skipped));
        }
    }
}

/// Brings `nanos` into the range that the newest protocol asks for.
fn tidy(timestamp: &mut Timestamp) {
    *timestamp = Timestamp::from_epoch(timestamp.since_epoch());
}

fn tidy_result(result: &mut TestStepResult, timestamp: &mut Timestamp) {
    result.duration = std::time::Duration::from(result.duration).into();
    tidy(timestamp);
}
