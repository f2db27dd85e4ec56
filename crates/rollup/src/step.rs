use std::fmt;

use cukeproof_gherkin_join::WrittenStep;
use cukeproof_messages::{Hook, PickleStep, StepDefinition, StepMatchArgumentsList, TestStepResult, Timestamp};

use crate::shard::{Case, Role};
use crate::step_records::{StepRecord, StepRecords};
use crate::step_text::{hook_label, message_of};
use crate::{Attachment, Shard, Status};

/// A step or hook in one [`Attempt`](crate::Attempt).
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) shard: &'a Shard,
    pub(crate) case: &'a Case,
    pub(crate) role: Role,
    /// Its place in the plan, if it has one.
    pub(crate) index: u32,
    /// Its attempt's records and its place among them, if the stream says anything of it.
    pub(crate) recorded: Option<(&'a StepRecords, usize)>,
    pub(crate) attachments: &'a [Attachment],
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

impl<'a> Step<'a> {
    /// What it runs.
    pub fn kind(self) -> StepKind<'a> {
        match self.role {
            Role::Gherkin(step) => match self.shard.pickle(self.case.pickle) {
                Some(pickle) => StepKind::Gherkin(&pickle.whole().steps[step as usize]),
                None => StepKind::Unplanned,
            },
            Role::Hook(hook) => StepKind::Hook(self.shard.hooks[hook as usize].as_ref()),
            Role::Bare => StepKind::Bare,
            Role::Unresolved => StepKind::Unplanned,
        }
    }

    /// Whether it is a hook.
    pub fn is_hook(self) -> bool {
        matches!(self.role, Role::Hook(_))
    }

    /// Whether it is a step of the scenario or its backgrounds.
    pub fn is_gherkin(self) -> bool {
        matches!(self.role, Role::Gherkin(_))
    }

    /// The definitions that match it. None if the stream does not say, or declares none of those that it names.
    #[inline]
    pub fn definitions(self) -> Option<impl Iterator<Item = &'a StepDefinition> + Clone> {
        let places = self.case.plan.get(self.index as usize)?.definitions.clone()?;
        let places = &self.shard.matched_definitions[places.start as usize..places.end as usize];
        let declared = places.iter().filter_map(|place| self.shard.step_definitions[*place as usize].as_ref());
        (places.is_empty() || declared.clone().next().is_some()).then_some(declared)
    }

    /// What each of its definitions captured, if the run [kept that](crate::RunBuilder::keep_match_arguments).
    pub fn match_arguments(self) -> &'a [StepMatchArgumentsList] {
        self.case.match_arguments.get(self.index as usize).map_or(&[], Vec::as_slice)
    }

    /// How a Gherkin step is written in its feature.
    pub fn written(self) -> Option<WrittenStep<'a>> {
        let StepKind::Gherkin(step) = self.kind() else { return None };
        self.shard.lineage(self.case.pickle)?.step(step)
    }

    /// A line that names it: a step's keyword and text, or a hook's kind and name.
    pub fn label(self) -> String {
        if let Role::Gherkin(step) = self.role
            && let Some((written, text)) = self.shard.pickle(self.case.pickle).and_then(|it| it.compact_step(step))
        {
            return [&*written.keyword, &text].concat();
        }
        match self.kind() {
            StepKind::Gherkin(step) => [self.written().map_or("", |it| &it.step.keyword), &step.text].concat(),
            StepKind::Hook(hook) => hook_label(hook),
            StepKind::Bare => "The whole scenario".to_owned(),
            StepKind::Unplanned => "A step that the scenario does not have".to_owned(),
        }
    }

    /// Its result's status, and [`Status::Incomplete`] without one.
    #[inline]
    pub fn status(self) -> Status {
        self.result_status().unwrap_or(Status::Incomplete)
    }

    /// Its result.
    pub fn result(self) -> Option<&'a TestStepResult> {
        Some(&self.record()?.finish.as_ref()?.result)
    }

    /// Its exception's message, or else its result's, unless that is blank.
    pub fn message(self) -> Option<&'a str> {
        self.recorded.and_then(|(records, place)| message_of(records.result_if_whole(place)?))
    }

    /// When it started.
    pub fn started(self) -> Option<Timestamp> {
        self.record()?.started
    }

    /// When it finished.
    pub fn finished(self) -> Option<Timestamp> {
        self.recorded.and_then(|(records, place)| records.finished(place))
    }

    /// The line of its result in the stream.
    pub fn stream_line(self) -> Option<u64> {
        Some(self.record()?.finish.as_ref()?.line)
    }

    /// What it attached.
    pub fn attachments(self) -> &'a [Attachment] {
        self.attachments
    }

    #[inline]
    pub(crate) fn result_status(self) -> Option<Status> {
        self.recorded.and_then(|(records, place)| records.outline(place).status).map(Status::from)
    }

    fn record(self) -> Option<&'a StepRecord> {
        self.recorded.map(|(records, place)| &records.whole()[place])
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("label", &self.label()).field("status", &self.status()).finish_non_exhaustive()
    }
}
