//! What one producer wrote, with its ids resolved.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use cukeproof_gherkin_join::{Documents, Lineage};
use cukeproof_inputs::InputFile;
use cukeproof_messages::{
    Hook, Meta, ParseError, Source, StepDefinition, StepMatchArgumentsList, Suggestion, TestRunFinished,
    TestRunStarted, TestStepResult, Timestamp,
};

use crate::flaw::Flaws;
use crate::pickles::{KeptPickle, PickleView, Pickles};
use crate::run_notes::RunNotes;
use crate::step_records::StepRecords;
use crate::step_text::hook_label;
use crate::{Attachment, Flaw, Status};

/// The part of a [`Run`](crate::Run) that one producer wrote: a stream, or one of several joined end to end.
///
/// Ids mean something only within a shard. A `u64` beside a message is its line in the stream.
#[derive(Debug, Default)]
pub struct Shard {
    pub(crate) name: String,
    pub(crate) file: Option<InputFile>,
    pub(crate) environment: Option<Arc<str>>,
    /// The place of its input among those that were read.
    pub(crate) input: usize,
    pub(crate) is_from_cucumber_json: bool,
    pub(crate) is_of_report: bool,
    pub(crate) is_from_search: bool,
    pub(crate) is_rerun: bool,
    pub(crate) notes: RunNotes,
    pub(crate) meta: Option<(u64, Box<Meta>)>,
    pub(crate) sources: Vec<(u64, Source)>,
    pub(crate) documents: Documents,
    pub(crate) document_lines: Vec<u64>,
    pub(crate) parse_errors: Vec<(u64, ParseError)>,
    pub(crate) pickles: Pickles,
    pub(crate) hooks: Vec<Option<Hook>>,
    pub(crate) step_definitions: Vec<Option<StepDefinition>>,
    /// The places in `step_definitions` that planned steps name, one step's after another's.
    pub(crate) matched_definitions: Vec<u32>,
    pub(crate) suggestions: Vec<(u64, Suggestion)>,
    pub(crate) cases: Vec<Case>,
    pub(crate) attempts: Vec<AttemptRecord>,
    pub(crate) starts: Vec<(u64, TestRunStarted)>,
    pub(crate) finishes: Vec<(u64, TestRunFinished)>,
    pub(crate) run_hooks: Vec<RunHook>,
    pub(crate) attachments: Vec<Attachment>,
    /// Failing results that belong to no attempt or run hook.
    pub(crate) stray_failures: Vec<(u64, TestStepResult)>,
    pub(crate) flaws: Flaws,
}

/// One execution of a before-all or after-all hook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunHook {
    /// The hook, if the stream declares it.
    pub hook: Option<Hook>,
    /// When it started.
    pub started: Timestamp,
    /// Its result, if it finished.
    pub result: Option<TestStepResult>,
    /// What it attached.
    pub attachments: Vec<Attachment>,
    /// The line of its result, or else of its start.
    pub line: u64,
}

impl RunHook {
    /// A line that names it: its kind, and its name if it has one.
    pub fn label(&self) -> String {
        hook_label(self.hook.as_ref())
    }

    /// Its result's status, and [`Status::Incomplete`] without one.
    pub fn status(&self) -> Status {
        self.result.as_ref().map_or(Status::Incomplete, |result| result.status.into())
    }
}

impl Shard {
    /// The name of the input that it was read from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The environment that its input was [said to be in](crate::Input::in_environment).
    pub fn environment(&self) -> Option<&str> {
        self.environment.as_deref()
    }

    /// Whether it was converted from Cucumber JSON, which has no source text, row cells or step definitions.
    pub fn is_from_cucumber_json(&self) -> bool {
        self.is_from_cucumber_json
    }

    /// Who produced it.
    pub fn meta(&self) -> Option<(u64, &Meta)> {
        self.meta.as_ref().map(|(line, meta)| (*line, &**meta))
    }

    /// The text of its features. It is dropped when the run is [redacted](crate::Run::rewrite_text).
    pub fn sources(&self) -> &[(u64, Source)] {
        &self.sources
    }

    /// Its parsed features.
    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    /// The line of each of its [documents](Documents::as_slice).
    pub fn document_lines(&self) -> &[u64] {
        &self.document_lines
    }

    /// The features that did not parse.
    pub fn parse_errors(&self) -> &[(u64, ParseError)] {
        &self.parse_errors
    }

    /// Its pickles, whether they ran or not, without making those of a [compact](crate::RunBuilder::compact) run whole.
    pub fn kept_pickles(&self) -> impl Iterator<Item = (u64, KeptPickle<'_>)> {
        self.pickle_views().map(|(line, pickle)| (line, pickle.kept()))
    }

    /// The hooks that it declares, whether they ran or not.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> + Clone {
        self.hooks.iter().flatten()
    }

    /// The step definitions that it declares, whether they were used or not.
    pub fn step_definitions(&self) -> impl Iterator<Item = &StepDefinition> + Clone {
        self.step_definitions.iter().flatten()
    }

    /// The code that it proposes for undefined steps.
    pub fn suggestions(&self) -> impl Iterator<Item = &Suggestion> + Clone {
        self.suggestions.iter().map(|(_, suggestion)| suggestion)
    }

    /// Its `testRunStarted` messages. A careful producer writes one.
    pub fn starts(&self) -> &[(u64, TestRunStarted)] {
        &self.starts
    }

    /// Its `testRunFinished` messages. A careful producer writes one.
    pub fn finishes(&self) -> &[(u64, TestRunFinished)] {
        &self.finishes
    }

    /// Its before-all and after-all hooks, as they ran.
    pub fn run_hooks(&self) -> &[RunHook] {
        &self.run_hooks
    }

    /// The attachments that belong to no attempt or run hook.
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// The ways in which its messages do not fit together.
    pub fn flaws(&self) -> &[Flaw] {
        self.flaws.as_slice()
    }

    pub(crate) fn pickle_views(&self) -> impl Iterator<Item = (u64, PickleView<'_>)> {
        (0..self.pickles.len()).map(|index| self.pickles.get(index, &self.documents))
    }

    pub(crate) fn pickle(&self, index: Option<usize>) -> Option<PickleView<'_>> {
        Some(self.pickles.get(index?, &self.documents).1)
    }

    pub(crate) fn lineage(&self, pickle: Option<usize>) -> Option<Lineage<'_>> {
        self.documents.lineage(self.pickle(pickle)?.whole())
    }

    /// Whether it is a later run of other shards' scenarios.
    pub fn is_rerun(&self) -> bool {
        self.is_rerun
    }

    /// Whether its runner got as far as starting.
    pub(crate) fn holds_run(&self) -> bool {
        !(self.attempts.is_empty() && self.starts.is_empty() && self.finishes.is_empty())
    }

    /// Why it may lack results that it shows no trace of.
    pub(crate) fn doubt(&self) -> Option<&str> {
        let is_empty_list = self.is_from_cucumber_json && self.pickles.len() == 0;
        self.notes
            .doubt
            .as_deref()
            .or(is_empty_list.then_some("it lists no scenario, as after a failed before-all hook"))
    }

    pub(crate) fn has_a_pickle_for_each_scenario(&self) -> bool {
        let written: usize =
            (0..self.documents.as_slice().len()).map(|index| self.documents.expected(index).count()).sum();
        let places = self
            .pickle_views()
            .filter_map(|(_, it)| Some(std::ptr::from_ref(it.written(&self.documents)?.1.ast_node_id())));
        places.collect::<foldhash::HashSet<_>>().len() == written
    }

    /// From its start to its finish, or to its last attempt if it never finished. None if it does not say when it ran.
    pub(crate) fn span(&self) -> Option<(Duration, Duration)> {
        let of_attempts = || self.attempts.iter().flat_map(|it| [Some(it.started), it.finished]).flatten();
        let start = self.starts.iter().map(|(_, it)| it.timestamp.since_epoch()).min().filter(|_| self.has_times())?;
        let end = self.finishes.iter().map(|(_, it)| it.timestamp.since_epoch()).max();
        Some((start, end.or_else(|| of_attempts().map(Timestamp::since_epoch).max()).unwrap_or(start).max(start)))
    }

    /// How many runs `merge` made it of, if it did.
    pub fn merged_runs(&self) -> Option<usize> {
        self.meta()?.1.merged_runs()
    }

    /// Whether it says when it ran. A converter that does not know starts at 0; so do fake clocks, which then go on.
    pub(crate) fn has_times(&self) -> bool {
        let is_zero = |time: Timestamp| time.since_epoch().is_zero();
        let never_ticks = self.finishes.iter().all(|(_, finish)| is_zero(finish.timestamp));
        let is_converted = self.is_from_cucumber_json || self.merged_runs().is_some();
        !(is_converted && never_ticks && self.starts.iter().all(|(_, start)| is_zero(start.timestamp)))
    }

    /// The attempt that decides each scenario that started.
    pub(crate) fn deciding_attempts(&self) -> impl Iterator<Item = &AttemptRecord> {
        self.cases.iter().filter_map(|case| Some(&self.attempts[case.deciding_attempt?]))
    }
}

/// A test case. Numbers index the shard's lists.
#[derive(Debug, Default)]
pub(crate) struct Case {
    pub line: u64,
    pub pickle: Option<usize>,
    /// Shared with the test case before it, if that has the same.
    pub plan: Arc<[Planned]>,
    /// How many of the pickle's steps the plan leaves out.
    pub omitted: usize,
    /// For each planned step, if they were asked for.
    pub match_arguments: Box<[Vec<StepMatchArgumentsList>]>,
    pub attempts: Vec<usize>,
    /// The attempt that gives the scenario its status.
    pub deciding_attempt: Option<usize>,
    pub is_flaky: bool,
    /// False for a stand-in, made for an attempt whose test case is not in the stream.
    pub declared: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Planned {
    pub role: Role,
    /// Its stretch of the shard's `matched_definitions`, if the stream lists them.
    pub definitions: Option<Range<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// An index into the pickle's steps.
    Gherkin(u32),
    Hook(u32),
    /// Neither a hook nor a Gherkin step.
    Bare,
    /// It names a pickle step that does not exist.
    Unresolved,
}

#[derive(Debug)]
pub(crate) struct AttemptRecord {
    pub line: u64,
    pub case: usize,
    pub number: u32,
    pub worker_id: Option<Box<str>>,
    pub started: Timestamp,
    pub finished: Option<Timestamp>,
    pub will_be_retried: bool,
    pub steps: StepRecords,
    pub attached: Option<Box<Attached>>,
    pub missing_results: usize,
    /// Set before its message is redacted, since two messages can be alike only afterwards.
    pub cause_digest: Option<u64>,
    pub status: Status,
}

/// An attempt's attachments and the step of each, sorted by step, with the attempt's own first.
#[derive(Debug, Default)]
pub(crate) struct Attached {
    pub attachments: Vec<Attachment>,
    pub steps: Vec<Option<u32>>,
}
