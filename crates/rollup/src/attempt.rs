use std::fmt;
use std::time::Duration;

use cukeproof_messages::{TestStepResult, Timestamp};
use foldhash::HashSet;

use crate::shard::{Attached, AttemptRecord, Case, Role};
use crate::step_records::UNPLANNED;
use crate::step_text::message_of;
use crate::{Attachment, Shard, Status, Step};

/// One attempt at a [`Scenario`](crate::Scenario).
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub(crate) shard: &'a Shard,
    pub(crate) case: &'a Case,
    pub(crate) record: &'a AttemptRecord,
}

impl<'a> Attempt<'a> {
    /// Its worst step's status, hooks included, unless something is missing.
    pub fn status(self) -> Status {
        self.record.status
    }

    /// The number that the producer gave it. It should count from 0.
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
        let step_ends = (0..self.record.steps.len()).filter_map(|place| self.record.steps.finished(place));
        let ends = step_ends.chain([self.record.finished?]);
        ends.map(|end| end.duration_since(self.record.started)).max()
    }

    /// The durations of its steps and hooks, added up.
    pub(crate) fn step_time(self) -> Duration {
        self.record.steps.durations().fold(Duration::ZERO, Duration::saturating_add)
    }

    /// The shard that it ran in.
    pub fn shard(self) -> &'a Shard {
        self.shard
    }

    /// If its message was redacted, the [`cause_digest`](crate::cause_digest) that the message had before.
    pub fn unredacted_cause(self) -> Option<u64> {
        self.record.cause_digest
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
        self.record.steps.whole().iter().filter_map(|step| Some(&step.finish.as_ref()?.result))
    }

    /// Those of its [results](Self::results) that have a message or an exception.
    pub fn results_with_text(self) -> impl Iterator<Item = &'a TestStepResult> {
        self.record.steps.results_with_text()
    }

    /// The status of each of its [results](Self::results).
    pub fn result_statuses(self) -> impl Iterator<Item = Status> {
        self.record.steps.outlines().filter_map(|step| step.status.map(Status::from))
    }

    /// Its steps and hooks in plan order, then Gherkin steps that the plan omits, then unplanned results.
    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        let mut places = self.record.steps.outlines().enumerate().peekable();
        let planned = (0..self.case.plan.len() as u32).map(move |index| {
            self.step_at(index, places.next_if(|(_, step)| step.index == index).map(|(place, _)| place))
        });
        let records = self.record.steps.outlines();
        let first_unplanned = records.clone().rposition(|step| step.index != UNPLANNED).map_or(0, |last| last + 1);
        let unplanned = (first_unplanned..records.len()).map(move |place| self.step_at(UNPLANNED, Some(place)));
        planned.chain(self.omitted_steps()).chain(unplanned)
    }

    /// The first step whose result gave the attempt its status: what failed, or where a skip began.
    pub fn deciding_step(self) -> Option<Step<'a>> {
        let status = Some(self.status()).filter(|status| *status != Status::Passed)?;
        self.recorded_steps().find(|step| step.result_status() == Some(status))
    }

    /// The first message on a skipped step or hook, if the attempt was skipped.
    pub fn skip_reason(self) -> Option<&'a str> {
        let skipped = self.results_with_text().filter(|result| Status::from(result.status) == Status::Skipped);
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
    pub(crate) fn ran_despite_gate(self) -> bool {
        let ran = |status: Status| status == Status::Passed || status.is_failure();
        ran(self.status()) || self.recorded_steps().any(|step| !step.is_hook() && ran(step.status()))
    }

    /// The steps that the stream says anything of.
    pub(crate) fn recorded_steps(self) -> impl Iterator<Item = Step<'a>> {
        self.record.steps.outlines().enumerate().map(move |(place, step)| self.step_at(step.index, Some(place)))
    }

    #[inline]
    fn attachments_of(self, step: Option<u32>) -> &'a [Attachment] {
        let Some(Attached { attachments, steps }) = self.record.attached.as_deref() else { return &[] };
        &attachments[steps.partition_point(|at| *at < step)..steps.partition_point(|at| *at <= step)]
    }

    #[inline]
    fn step_at(self, index: u32, place: Option<usize>) -> Step<'a> {
        let Attempt { shard, case, record } = self;
        let role = case.plan.get(index as usize).map_or(Role::Unresolved, |planned| planned.role);
        let recorded = place.map(|place| (&record.steps, place));
        Step { shard, case, role, index, recorded, attachments: self.attachments_of(Some(index)) }
    }

    fn omitted_steps(self) -> impl Iterator<Item = Step<'a>> {
        let Attempt { shard, case, .. } = self;
        let mut omitted = Vec::new();
        if let Some(pickle) = shard.pickle(case.pickle.filter(|_| case.omitted > 0)) {
            let planned: HashSet<Role> = case.plan.iter().map(|planned| planned.role).collect();
            omitted.extend((0..pickle.step_count() as u32).map(Role::Gherkin).filter(|role| !planned.contains(role)));
        }
        omitted.into_iter().map(move |role| Step {
            shard,
            case,
            role,
            index: UNPLANNED,
            recorded: None,
            attachments: &[],
        })
    }
}

/// Two are equal if they are the same attempt of the same run.
impl PartialEq for Attempt<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.record, other.record)
    }
}

impl Eq for Attempt<'_> {}

impl fmt::Debug for Attempt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempt")
            .field("status", &self.status())
            .field("line", &self.record.line)
            .finish_non_exhaustive()
    }
}
