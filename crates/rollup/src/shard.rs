//! What one producer wrote, with its ids resolved.

use cukeproof_gherkin_join::Documents;
use cukeproof_messages::{
    Hook, Id, Meta, ParseError, Pickle, Source, TestRunFinished, TestRunStarted, TestStepResult, Timestamp,
};

use crate::{Attachment, Flaw, Status};

/// The part of a [`Run`](crate::Run) that one producer wrote: a stream, or one of several joined end to end.
///
/// Ids mean something only within a shard. A `u64` beside a message is its line in the stream.
#[derive(Debug, Default)]
pub struct Shard {
    pub(crate) name: String,
    pub(crate) meta: Option<(u64, Box<Meta>)>,
    pub(crate) sources: Vec<(u64, Source)>,
    pub(crate) documents: Documents,
    pub(crate) document_lines: Vec<u64>,
    pub(crate) parse_errors: Vec<(u64, ParseError)>,
    pub(crate) pickles: Vec<(u64, Pickle)>,
    pub(crate) hooks: Vec<Option<Hook>>,
    pub(crate) cases: Vec<Case>,
    pub(crate) attempts: Vec<AttemptRecord>,
    pub(crate) starts: Vec<(u64, TestRunStarted)>,
    pub(crate) finishes: Vec<(u64, TestRunFinished)>,
    pub(crate) run_hooks: Vec<RunHook>,
    pub(crate) attachments: Vec<Attachment>,
    /// Failing results that belong to no attempt or run hook.
    pub(crate) stray_failures: Vec<(u64, TestStepResult)>,
    pub(crate) flaws: Vec<Flaw>,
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
        crate::attempt::hook_label(self.hook.as_ref())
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

    /// Who produced it.
    pub fn meta(&self) -> Option<(u64, &Meta)> {
        self.meta.as_ref().map(|(line, meta)| (*line, &**meta))
    }

    /// The text of its features.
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

    /// Its pickles, whether they ran or not.
    pub fn pickles(&self) -> &[(u64, Pickle)] {
        &self.pickles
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
        &self.flaws
    }
}

/// A test case. Numbers index the shard's lists.
#[derive(Debug, Default)]
pub(crate) struct Case {
    pub line: u64,
    pub pickle: Option<usize>,
    pub plan: Vec<Planned>,
    /// How many of the pickle's steps the plan leaves out.
    pub omitted: usize,
    pub attempts: Vec<usize>,
    /// False for a stand-in, made for an attempt whose test case is not in the stream.
    pub declared: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Planned {
    pub id: Id,
    pub role: Role,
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
    pub worker_id: Option<String>,
    pub started: Timestamp,
    pub finished: Option<Timestamp>,
    /// Only steps that something is known of, so that memory follows the stream's size.
    /// Once the shard is finished they are in plan order, each once, with unplanned ones last.
    pub steps: Vec<StepRecord>,
    /// Sorted by step, with the attempt's own first.
    pub attachments: Vec<Attachment>,
    pub attachment_steps: Vec<Option<u32>>,
    pub missing_results: usize,
    pub status: Status,
}

#[derive(Debug)]
pub(crate) struct StepRecord {
    /// Its place in the plan, or [`UNPLANNED`].
    pub index: u32,
    pub started: Option<Timestamp>,
    pub finish: Option<StepFinish>,
}

pub(crate) const UNPLANNED: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct StepFinish {
    pub line: u64,
    pub at: Timestamp,
    pub result: TestStepResult,
}
