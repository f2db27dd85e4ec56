use std::fmt;
use std::time::Duration;

use cukeproof_gherkin_join::WrittenStep;
use cukeproof_messages::{Hook, HookType, PickleStep, TestStepResult, Timestamp};
use foldhash::HashSet;

use crate::shard::{AttemptRecord, Case, Role, StepRecord, UNPLANNED};
use crate::{Attachment, Scenario, Status};

/// One attempt at a [`Scenario`].
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub(crate) scenario: Scenario<'a>,
    pub(crate) case: &'a Case,
    pub(crate) record: &'a AttemptRecord,
}

/// A step or hook in one [`Attempt`].
#[derive(Clone, Copy)]
pub struct Step<'a> {
    scenario: Scenario<'a>,
    kind: StepKind<'a>,
    record: Option<&'a StepRecord>,
    attachments: &'a [Attachment],
}

/// What a [`Step`] runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum StepKind<'a> {
    /// A step of the scenario or its backgrounds.
    Gherkin(&'a PickleStep),
    /// A hook, if the stream declares it.
    Hook(Option<&'a Hook>),
    /// The stream does not say. Some runners report a whole scenario as one such step.
    Bare,
    /// A step that the test case or its pickle does not have.
    Unplanned,
}

impl<'a> Attempt<'a> {
    /// Its worst step's status, hooks included, unless something is missing.
    pub fn status(self) -> Status {
        self.record.status
    }

    /// The number that the producer gave it. It should count from 0, but nothing here relies on that.
    pub fn number(self) -> u32 {
        self.record.number
    }

    /// When it started.
    pub fn started(self) -> Timestamp {
        self.record.started
    }

    /// When the producer says that it finished, which may be before its last step did.
    pub fn finished(self) -> Option<Timestamp> {
        self.record.finished
    }

    /// From its start to its finish or its last step's, whichever is later. None if it never finished.
    pub fn duration(self) -> Option<Duration> {
        let step_ends = self.record.steps.iter().filter_map(|step| Some(step.finish.as_ref()?.at));
        let ends = step_ends.chain([self.record.finished?]);
        ends.map(|end| end.duration_since(self.record.started)).max()
    }

    /// The thread or process that ran it.
    pub fn worker_id(self) -> Option<&'a str> {
        self.record.worker_id.as_deref()
    }

    /// The line of its `testCaseStarted` in the stream.
    pub fn stream_line(self) -> u64 {
        self.record.line
    }

    /// How many planned or Gherkin steps have no result.
    pub fn missing_results(self) -> usize {
        self.record.missing_results
    }

    /// The results that it has, in plan order.
    pub fn results(self) -> impl Iterator<Item = &'a TestStepResult> {
        self.record.steps.iter().filter_map(|step| Some(&step.finish.as_ref()?.result))
    }

    /// Its steps and hooks in plan order, then Gherkin steps that the plan omits, then unplanned results.
    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        let mut records = self.record.steps.iter().peekable();
        let planned = (0..self.case.plan.len() as u32)
            .map(move |index| self.step_at(index, records.next_if(|record| record.index == index)));
        let unplanned = self.record.steps.iter().filter(|record| record.index == UNPLANNED);
        planned.chain(self.omitted_steps()).chain(unplanned.map(move |record| self.step_at(UNPLANNED, Some(record))))
    }

    /// The first step whose result gave the attempt its status: what failed, or where a skip began.
    pub fn deciding_step(self) -> Option<Step<'a>> {
        let status = self.status();
        let decides =
            |record: &&StepRecord| record.finish.as_ref().is_some_and(|end| status == end.result.status.into());
        let record = self.record.steps.iter().find(decides).filter(|_| status != Status::Passed)?;
        Some(self.step_at(record.index, Some(record)))
    }

    /// The first message on a skipped step or hook, if the attempt was skipped.
    pub fn skip_reason(self) -> Option<&'a str> {
        let skipped = self.results().filter(|result| Status::from(result.status) == Status::Skipped);
        skipped.filter_map(message_of).next().filter(|_| self.status() == Status::Skipped)
    }

    /// Why it did not pass: its skip reason, or its deciding step's message.
    pub fn message(self) -> Option<&'a str> {
        self.skip_reason().or_else(|| self.deciding_step()?.message())
    }

    /// The attachments that name the attempt but none of its steps.
    pub fn attachments(self) -> &'a [Attachment] {
        self.attachments_of(None)
    }

    /// Whether it did anything that a scenario skipped for its capabilities must not: pass, fail, or run a step.
    pub(crate) fn got_past_the_gate(self) -> bool {
        let ran = |status: Status| status == Status::Passed || status.is_failure();
        let steps = self.record.steps.iter().map(|record| self.step_at(record.index, Some(record)));
        ran(self.status())
            || steps.filter(|step| !matches!(step.kind, StepKind::Hook(_))).any(|step| ran(step.status()))
    }

    fn attachments_of(self, step: Option<u32>) -> &'a [Attachment] {
        let steps = &self.record.attachment_steps;
        &self.record.attachments[steps.partition_point(|at| *at < step)..steps.partition_point(|at| *at <= step)]
    }

    fn pickle_steps(self) -> &'a [PickleStep] {
        self.scenario.pickle().map_or(&[], |pickle| &pickle.steps)
    }

    fn step_at(self, index: u32, record: Option<&'a StepRecord>) -> Step<'a> {
        let kind = match self.case.plan.get(index as usize).map(|planned| planned.role) {
            Some(Role::Gherkin(step)) => StepKind::Gherkin(&self.pickle_steps()[step as usize]),
            Some(Role::Hook(hook)) => StepKind::Hook(self.scenario.shard().hooks[hook as usize].as_ref()),
            Some(Role::Bare) => StepKind::Bare,
            Some(Role::Unresolved) | None => StepKind::Unplanned,
        };
        Step { scenario: self.scenario, kind, record, attachments: self.attachments_of(Some(index)) }
    }

    fn omitted_steps(self) -> impl Iterator<Item = Step<'a>> {
        let (steps, plan) =
            if self.case.omitted == 0 { (&[][..], &[][..]) } else { (self.pickle_steps(), &self.case.plan[..]) };
        let planned: HashSet<Role> = plan.iter().map(|planned| planned.role).collect();
        let omitted = steps.iter().zip(0..).filter(move |(_, index)| !planned.contains(&Role::Gherkin(*index)));
        omitted.map(move |(step, _)| Step {
            scenario: self.scenario,
            kind: StepKind::Gherkin(step),
            record: None,
            attachments: &[],
        })
    }
}

impl<'a> Step<'a> {
    /// What it runs.
    pub fn kind(self) -> StepKind<'a> {
        self.kind
    }

    /// How a Gherkin step is written in its feature.
    pub fn written(self) -> Option<WrittenStep<'a>> {
        let StepKind::Gherkin(step) = self.kind else { return None };
        self.scenario.lineage()?.step(step)
    }

    /// A line that names it: a step's keyword and text, or a hook's kind and name.
    pub fn label(self) -> String {
        match self.kind {
            StepKind::Gherkin(step) => format!("{}{}", self.written().map_or("", |it| &it.step.keyword), step.text),
            StepKind::Hook(hook) => hook_label(hook),
            StepKind::Bare => "The whole scenario".to_owned(),
            StepKind::Unplanned => "A step that the scenario does not have".to_owned(),
        }
    }

    /// Its result's status, and [`Status::Incomplete`] without one.
    pub fn status(self) -> Status {
        self.result().map_or(Status::Incomplete, |result| result.status.into())
    }

    /// Its result.
    pub fn result(self) -> Option<&'a TestStepResult> {
        Some(&self.record?.finish.as_ref()?.result)
    }

    /// Its exception's message, or else its result's, unless that is blank.
    pub fn message(self) -> Option<&'a str> {
        message_of(self.result()?)
    }

    /// When it started.
    pub fn started(self) -> Option<Timestamp> {
        self.record?.started
    }

    /// When it finished.
    pub fn finished(self) -> Option<Timestamp> {
        Some(self.record?.finish.as_ref()?.at)
    }

    /// The line of its result in the stream.
    pub fn stream_line(self) -> Option<u64> {
        Some(self.record?.finish.as_ref()?.line)
    }

    /// What it attached.
    pub fn attachments(self) -> &'a [Attachment] {
        self.attachments
    }
}

pub(crate) fn message_of(result: &TestStepResult) -> Option<&str> {
    let thrown = result.exception.as_ref().and_then(|exception| exception.message.as_deref());
    [thrown, result.message.as_deref()].into_iter().flatten().map(str::trim).find(|message| !message.is_empty())
}

pub(crate) fn hook_label(hook: Option<&Hook>) -> String {
    let kind = match hook.and_then(|hook| hook.hook_type) {
        Some(HookType::BeforeTestRun) => "Before-all hook",
        Some(HookType::AfterTestRun) => "After-all hook",
        Some(HookType::BeforeTestCase) => "Before hook",
        Some(HookType::AfterTestCase) => "After hook",
        Some(HookType::BeforeTestStep) => "Before-step hook",
        Some(HookType::AfterTestStep) => "After-step hook",
        _ => "Hook",
    };
    match hook.and_then(|hook| hook.name.as_deref()).filter(|name| !name.is_empty()) {
        Some(name) => format!("{kind}: {name}"),
        None => kind.to_owned(),
    }
}

impl fmt::Debug for Attempt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempt")
            .field("status", &self.status())
            .field("line", &self.record.line)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("label", &self.label()).field("status", &self.status()).finish_non_exhaustive()
    }
}
