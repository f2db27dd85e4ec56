use std::fmt;
use std::str::FromStr;

use cukeproof_messages::StepStatus;
use serde::{Serialize, Serializer};

/// How a scenario, attempt or step went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Every step and hook passed.
    Passed,
    /// A step or hook was skipped, and none did worse.
    Skipped,
    /// A step or hook threw an error.
    Failed,
    /// A step's code is not finished.
    Pending,
    /// No code matches a step.
    Undefined,
    /// Several definitions match a step.
    Ambiguous,
    /// The producer gave a step no status that means anything.
    Unknown,
    /// It never finished, or a step has no result.
    Incomplete,
    /// It never started.
    NotRun,
}

impl Status {
    /// Every status, in the order that reports list them.
    pub const ALL: &[Status] = &[
        Status::Passed,
        Status::Skipped,
        Status::Failed,
        Status::Pending,
        Status::Undefined,
        Status::Ambiguous,
        Status::Unknown,
        Status::Incomplete,
        Status::NotRun,
    ];

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Skipped => "skipped",
            Status::Failed => "failed",
            Status::Pending => "pending",
            Status::Undefined => "undefined",
            Status::Ambiguous => "ambiguous",
            Status::Unknown => "unknown",
            Status::Incomplete => "incomplete",
            Status::NotRun => "notRun",
        }
    }

    /// Whether it fails a run: failed, pending, undefined or ambiguous.
    pub fn is_failure(self) -> bool {
        matches!(self, Status::Failed | Status::Pending | Status::Undefined | Status::Ambiguous)
    }

    /// Whether it started and gave no answer: unknown or incomplete.
    pub fn is_inconclusive(self) -> bool {
        matches!(self, Status::Unknown | Status::Incomplete)
    }

    /// The status of an attempt with these results. `whole` says that it finished and none is missing.
    pub(crate) fn of_attempt(results: impl Iterator<Item = StepStatus>, whole: bool) -> Status {
        let (mut worst, mut unknown) = (StepStatus::Passed, false);
        for result in results {
            worst = worst.max(result);
            unknown |= result == StepStatus::Unknown;
        }
        match Status::from(worst) {
            failure if failure.is_failure() => failure,
            _ if !whole => Status::Incomplete,
            Status::Passed if unknown => Status::Unknown,
            status => status,
        }
    }
}

impl From<StepStatus> for Status {
    fn from(status: StepStatus) -> Self {
        match status {
            StepStatus::Passed => Status::Passed,
            StepStatus::Skipped => Status::Skipped,
            StepStatus::Pending => Status::Pending,
            StepStatus::Undefined => Status::Undefined,
            StepStatus::Ambiguous => Status::Ambiguous,
            StepStatus::Failed => Status::Failed,
            _ => Status::Unknown,
        }
    }
}

/// The text is not the name of a [`Status`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a status is one of {}", Status::ALL.iter().map(|status| status.as_str()).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseStatusError;

impl FromStr for Status {
    type Err = ParseStatusError;

    /// Ignores case and hyphens, so `not-run` and `FAILED` work.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.replace('-', "");
        Status::ALL.iter().copied().find(|status| status.as_str().eq_ignore_ascii_case(&text)).ok_or(ParseStatusError)
    }
}

/// How a whole run went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It finished, and every scenario passed or was skipped.
    Passed,
    /// A scenario, a run hook or the run itself failed, or a feature did not parse.
    Failed,
    /// Nothing failed, but something is missing.
    Incomplete,
    /// No scenario ran.
    Empty,
}

impl Outcome {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::Incomplete => "incomplete",
            Outcome::Empty => "empty",
        }
    }
}

/// Gives types with an `as_str` that name in text and in JSON.
macro_rules! written_as_str {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    )*};
}

written_as_str!(Status, Outcome, crate::CapabilityState);
