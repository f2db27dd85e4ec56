//! How a whole run went, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a whole run went. Only `Passed` is green. The variants are in order, gravest first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// A scenario, a run hook or the run itself failed, or a feature did not parse.
    Failed,
    /// Nothing failed, but results are missing.
    Incomplete,
    /// No scenario passed.
    Empty,
    /// Results may be missing, or the run was filtered. The inputs cannot show which.
    Partial,
    /// A scenario passed, and every other one passed or was skipped.
    Passed,
}

impl Outcome {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// The gravest that the reasons give, or `Passed` if there is none.
    pub fn of(reasons: &[Reason]) -> Outcome {
        reasons.iter().map(|reason| reason.kind.outcome()).min().unwrap_or(Outcome::Passed)
    }
}

/// Whether a run is shown to hold a result for everything that it should.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Completeness {
    /// Its suite or its number of shards is known, and nothing is missing.
    Proven,
    /// Neither is known, or something is missing or could not be checked.
    #[default]
    Unproven,
}

impl Completeness {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// One reason why a run's outcome is not `passed`. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// The kind of reason.
    pub kind: ReasonKind,
    /// What is wrong or in doubt, and what would settle a doubt.
    pub message: String,
}

/// The kind of a [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// Scenarios failed.
    ScenarioFailed,
    /// Scenarios in quarantine failed. This is the only reason that does not fail a [`Gate`](crate::Gate).
    QuarantinedFailure,
    /// The run failed outside any scenario.
    RunFailed,
    /// Scenarios started and gave no answer.
    NoAnswer,
    /// A stream ends early, or its messages do not fit together.
    CutShort,
    /// A file that may hold results was not read.
    Unread,
    /// A test case that was planned, or a scenario of a report, never started.
    NeverStarted,
    /// A report among the inputs cannot be trusted.
    InvalidReport,
    /// The number of shards is not the one expected.
    ShardCount,
    /// Scenarios of the suite did not run.
    MissingFromSuite,
    /// Fewer scenarios passed than had to.
    TooFewPassed,
    /// No scenario passed.
    NothingPassed,
    /// Scenarios of the run's own features did not run.
    NotRun,
    /// Cucumber JSON may have dropped results.
    MayHaveDropped,
}

impl ReasonKind {
    /// The best outcome that a run with such a reason can have.
    pub fn outcome(self) -> Outcome {
        use ReasonKind::*;
        match self {
            ScenarioFailed | QuarantinedFailure | RunFailed => Outcome::Failed,
            NoAnswer | CutShort | Unread | NeverStarted | InvalidReport | ShardCount | MissingFromSuite
            | TooFewPassed => Outcome::Incomplete,
            NothingPassed => Outcome::Empty,
            NotRun | MayHaveDropped => Outcome::Partial,
        }
    }

    /// Whether it says no more than the run's scenarios and errors show by themselves.
    pub fn is_shown_by_results(self) -> bool {
        self.outcome() == Outcome::Failed || self == ReasonKind::NoAnswer
    }
}

impl Reason {
    /// A reason of this kind.
    pub fn new(kind: ReasonKind, message: impl Into<String>) -> Self {
        Reason { kind, message: message.into() }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
