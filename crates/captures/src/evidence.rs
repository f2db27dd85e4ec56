use std::path::PathBuf;

use cukeproof_rollup::Status;

use crate::event::Assertion;
use crate::sequence::Sequence;

/// What the captures and the test log say of one attempt.
///
/// A `step` in it counts from 0 in `Attempt::steps`, hooks included, or in [`TestAttempt::steps`](crate::TestAttempt).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// The id that its records carry. It is empty if its calls were joined in other ways.
    pub test_id: String,
    /// Each way in which a call was joined to it.
    pub joined_by: Vec<JoinMethod>,
    /// The attempt's status, which the log may have made worse but never better.
    pub status: Status,
    /// The runner's word for how it ended, if that says more than `status`, as `timedOut` does.
    pub ending: Option<String>,
    /// The error that it ended with.
    pub error: Option<String>,
    /// Where that was thrown.
    pub stack_trace: Option<String>,
    /// Its traffic.
    pub sequence: Sequence,
    /// What it checked.
    pub assertions: Vec<Assertion>,
    /// The files that the log attaches.
    pub files: Vec<LoggedFile>,
    /// The Gherkin steps that the log calls bypassed.
    pub bypasses: Vec<Bypass>,
}

/// A file or URL that a test log attaches. Nothing here opens it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedFile {
    /// Its name. It is not safe to use as a path.
    pub name: String,
    /// Its path or URL as written.
    pub location: String,
    /// Its media type.
    pub media_type: Option<String>,
    /// The log that names it.
    pub log: PathBuf,
    /// The step that it belongs to.
    pub step: Option<usize>,
}

/// A step that was passed over on purpose while the test went on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bypass {
    /// The step.
    pub step: usize,
    /// Why.
    pub reason: Option<String>,
}

/// How a call was found to be an attempt's, from the surest way to the least sure. It displays as it reads after "by".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum JoinMethod {
    /// The attempt attached the recording.
    Attachment,
    /// The call carries the test id that the attempt attached.
    TestId,
    /// The attempt attached the id of the call's trace.
    TraceId,
    /// A span above the call, or the recording, names the scenario.
    Name,
    /// No other attempt was running when the call was made.
    Time,
}

impl std::fmt::Display for JoinMethod {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            JoinMethod::Attachment => "an attached recording",
            JoinMethod::TestId => "test id",
            JoinMethod::TraceId => "trace id",
            JoinMethod::Name => "the scenario's name",
            JoinMethod::Time => "time",
        })
    }
}
