use std::path::Path;
use std::time::Duration;

use cukeproof_inputs::Input;
use cukeproof_messages::{ReadLog, Timestamp};
use foldhash::HashSet;
use indexmap::IndexSet;

use crate::coverage::{self, Named};
use crate::reruns::Reruns;
use crate::roster::ScenarioEntry;
use crate::run_error::{errors_of, fold};
use crate::shard::AttemptRecord;
use crate::{
    Attachment, Build, Completeness, Counts, Gate, OpenError, Outcome, Reason, ReasonKind, RunBuilder, RunError,
    Scenario, Shard, Warning, reasons,
};

/// One judged run of a suite, from one stream or several shards and their reruns. It owns its data.
///
/// It serialises as [`RunData`](crate::RunData).
#[derive(Debug, Default)]
pub struct Run {
    pub(crate) shards: Vec<Shard>,
    pub(crate) roster: Vec<ScenarioEntry>,
    pub(crate) reruns: Reruns,
    pub(crate) logs: Vec<ReadLog>,
    pub(crate) unread: Vec<UnreadFile>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) gate: Gate,
    /// Those that a caller found outside the run's streams.
    pub(crate) outside_reasons: Vec<Reason>,
    pub(crate) reasons: Vec<Reason>,
    pub(crate) is_proven_by_report: bool,
    pub(crate) build: Build,
}

/// An input that may hold results, and was not read.
#[derive(Clone, Debug)]
pub(crate) struct UnreadFile {
    pub name: String,
    pub cause: String,
    pub environment: Option<String>,
}

impl Run {
    /// Reads a stream, the results of an envelope, or all that a folder holds, on the calling thread.
    /// [`RunBuilder`] has the options.
    ///
    /// # Errors
    /// When an input cannot be found or read. Bad lines are [warnings](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<Run, OpenError> {
        RunBuilder::new().open(&Input::find([path])?)
    }

    /// The scenarios that started, in authored order within each shard.
    pub fn scenarios(&self) -> impl DoubleEndedIterator<Item = Scenario<'_>> + Clone {
        self.all_scenarios().filter(|scenario| scenario.entry.has_started)
    }

    /// The same, with those that [never started](crate::Status::NotRun) in their places.
    pub fn all_scenarios(&self) -> impl DoubleEndedIterator<Item = Scenario<'_>> + ExactSizeIterator + Clone {
        self.roster.iter().map(|entry| Scenario { shards: &self.shards, entry })
    }

    /// How the run went.
    pub fn outcome(&self) -> Outcome {
        Outcome::of(&self.reasons)
    }

    /// Why its outcome is not `passed`, gravest first.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// Whether it lets a build through: it passed, or all that is wrong is that quarantined scenarios failed.
    pub fn passes_gate(&self) -> bool {
        self.reasons.iter().all(|reason| reason.kind == ReasonKind::QuarantinedFailure)
    }

    /// Whether it is shown to hold all that it should.
    pub fn completeness(&self) -> Completeness {
        let is_known = self.gate.shards.is_some() || !self.gate.suite.is_empty() || self.is_proven_by_report;
        let lacks_results = |it: &Reason| matches!(it.kind.outcome(), Outcome::Incomplete | Outcome::Partial);
        if is_known && !self.reasons.iter().any(lacks_results) { Completeness::Proven } else { Completeness::Unproven }
    }

    /// The path, as its gate's [suite](Gate::suite) has it, and the line of each scenario there that did not run.
    pub fn missing_from_suite(&self) -> Vec<(String, Option<u32>)> {
        let is_wanted = |tags: &[&str]| self.gate.expects(tags.iter().copied());
        coverage::compare_with_suite(self, &self.gate.suite, &is_wanted).missing.into_iter().map(Named::place).collect()
    }

    /// What is expected of it.
    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    /// Judges it by another gate, and drops the scenarios that this does not [select](Gate::tags).
    pub fn apply_gate(&mut self, gate: Gate) {
        self.drop_unless(|scenario| gate.selects(scenario.tags()));
        self.gate = gate;
        self.reasons = reasons::find(self, &self.gate, self.all_scenarios().collect());
    }

    /// Drops the other scenarios, and counts again. Whatever is missing from the whole run still counts against it.
    pub fn select(&mut self, is_selected: impl Fn(Scenario<'_>) -> bool) {
        self.drop_unless(is_selected);
        self.count_as(self.all_scenarios().collect());
    }

    fn drop_unless(&mut self, is_selected: impl Fn(Scenario<'_>) -> bool) {
        let hidden = self.all_scenarios().filter(|scenario| scenario.status().is_bad() && !is_selected(*scenario));
        let warning = hidden.clone().next().map(|first| {
            let message = format!("\"{}\" did not pass, and is not among the scenarios selected", first.name());
            Warning::new(first.shard().name(), first.stream_line(), message).times(hidden.count() as u64)
        });
        self.warnings.extend(warning);
        let mut selection = self.all_scenarios().map(&is_selected).collect::<Vec<_>>().into_iter();
        self.roster.retain(|_| selection.next() == Some(true));
    }

    /// Adds a reason that its streams cannot show, such as that its report is invalid.
    pub fn add_reason(&mut self, reason: Reason) {
        self.outside_reasons.push(reason.clone());
        self.reasons.push(reason);
        self.reasons.sort_by_key(|reason| reason.kind.outcome());
    }

    /// Judges its results by these counts, which take in what a runner's log adds to them.
    pub fn count_as(&mut self, counts: Counts) {
        let of_counts = |it: &Reason| {
            use ReasonKind::*;
            matches!(it.kind, ScenarioFailed | QuarantinedFailure | NoAnswer | TooFewPassed | NothingPassed)
        };
        let recounted = reasons::find(self, &self.gate, counts);
        self.reasons.retain(|reason| !of_counts(reason));
        self.reasons.splice(..0, recounted.into_iter().filter(of_counts));
        self.reasons.sort_by_key(|reason| reason.kind.outcome());
    }

    /// Adds a warning about its inputs, which a caller found.
    pub fn add_warning(&mut self, path: impl ToString, message: impl Into<String>) {
        self.warnings.push(Warning::new(path, None, message));
    }

    /// Notes that an audit of its report found every scenario of a known suite.
    pub fn mark_as_audited(&mut self) {
        self.is_proven_by_report = true;
    }

    /// The environments of its scenarios, and of inputs that gave none, in order of first appearance.
    pub fn environments(&self) -> Vec<&str> {
        let mut names: IndexSet<_> = self.all_scenarios().filter_map(Scenario::environment).collect();
        let with_scenarios: HashSet<_> = self.all_scenarios().filter_map(|it| it.shard().environment()).collect();
        let of_unread = self.unread.iter().filter_map(|unread| unread.environment.as_deref());
        let named = self.shards.iter().filter_map(Shard::environment).chain(of_unread);
        names.extend(named.filter(|name| !with_scenarios.contains(name)));
        names.into_iter().collect()
    }

    /// Every attachment of its attempts, its run hooks and itself, with the shard that has it.
    pub fn attachments(&self) -> impl Iterator<Item = (&Shard, &Attachment)> {
        self.shards.iter().flat_map(|shard| {
            let of_attempts = shard.attempts.iter().flat_map(|it| &it.attached).flat_map(|it| &it.attachments);
            let of_hooks = shard.run_hooks.iter().flat_map(|hook| &hook.attachments);
            of_attempts.chain(of_hooks).chain(&shard.attachments).map(move |attachment| (shard, attachment))
        })
    }

    /// The failures that are no scenario's. After 50 of one kind, the last says how many more there are.
    pub fn errors(&self) -> Vec<RunError> {
        fold(self.shards.iter().flat_map(errors_of))
    }

    /// What was wrong with the inputs, with repeats folded.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What each producer wrote. A copy of other inputs' results is not among them.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// What the reader met in each input.
    pub fn logs(&self) -> &[ReadLog] {
        &self.logs
    }

    /// When the first shard says that it started.
    pub fn started(&self) -> Option<Timestamp> {
        let starts = self.timed_shards().flat_map(Shard::starts).map(|(_, start)| start.timestamp);
        starts.min_by_key(|time| time.since_epoch())
    }

    /// When the last shard says that it finished.
    pub fn finished(&self) -> Option<Timestamp> {
        let finishes = self.timed_shards().flat_map(Shard::finishes).map(|(_, finish)| finish.timestamp);
        finishes.max_by_key(|time| time.since_epoch())
    }

    /// From its start to its finish, without the time in which it waited for a rerun.
    pub fn duration(&self) -> Option<Duration> {
        Some(self.finished()?.duration_since(self.started()?).saturating_sub(self.idle_time()))
    }

    pub(crate) fn idle_time(&self) -> Duration {
        let spans = |is_rerun| self.shards.iter().filter(move |it| it.is_rerun == is_rerun).filter_map(Shard::span);
        let mut reruns: Vec<_> = spans(true).collect();
        reruns.sort_unstable();
        let mut idle = self.shards.iter().map(|shard| shard.notes.idle).fold(Duration::ZERO, Duration::saturating_add);
        let mut busy_until = spans(false).map(|(_, end)| end).max();
        for (start, end) in reruns {
            idle = idle.saturating_add(start.saturating_sub(busy_until.unwrap_or(start)));
            busy_until = busy_until.max(Some(end));
        }
        idle
    }

    /// How many runs its inputs hold. A merged stream counts as those that it was made of. A copy, a rerun and a file
    /// in which no run began do not count.
    pub fn run_count(&self) -> usize {
        let mut seen = HashSet::default();
        let counts = self.shards.iter().filter(|shard| shard.holds_run() && !shard.is_rerun).map(|shard| {
            let times = |record: &AttemptRecord| {
                let scenario = shard.pickle(shard.cases[record.case].pickle).map(|it| (it.uri(), it.name()));
                (scenario, record.started.since_epoch(), record.finished.map(Timestamp::since_epoch))
            };
            let attempts: Vec<_> = shard.attempts.iter().map(times).collect();
            let start = shard.starts.first().map(|(_, start)| (start.id.clone(), start.timestamp.since_epoch()));
            // Two runs with no clock cannot be told from copies, and are more likely not.
            let is_new = !shard.has_times() || seen.insert((shard.environment(), start, attempts));
            if is_new { shard.merged_runs().unwrap_or(1) } else { 0 }
        });
        counts.fold(0, usize::saturating_add)
    }

    fn timed_shards(&self) -> impl Iterator<Item = &Shard> {
        self.shards.iter().filter(|shard| shard.has_times())
    }
}
