use std::str::FromStr;

use cukeproof_messages::StepStatus;

/// How a scenario, attempt or step went.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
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
    pub const ALL: &[Status] = <Self as strum::VariantArray>::VARIANTS;

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it fails a run: failed, pending, undefined or ambiguous.
    pub fn is_failure(self) -> bool {
        matches!(self, Status::Failed | Status::Pending | Status::Undefined | Status::Ambiguous)
    }

    /// Whether it started and gave no answer: unknown or incomplete.
    pub fn is_inconclusive(self) -> bool {
        matches!(self, Status::Unknown | Status::Incomplete)
    }

    /// Whether it started, and neither passed nor was skipped.
    pub fn is_bad(self) -> bool {
        self.is_failure() || self.is_inconclusive()
    }

    /// The status of an attempt whose steps and hooks have these statuses. `is_whole` says that it finished, and
    /// that no result is missing.
    pub fn of_steps(steps: impl IntoIterator<Item = Status>, is_whole: bool) -> Status {
        let start = if is_whole { Status::Passed } else { Status::Incomplete };
        steps.into_iter().fold(start, Status::worse)
    }

    /// The status of a scenario whose attempts had these statuses, and whether it is flaky.
    ///
    /// The last attempt decides, but a skip erases no failure. It is flaky if it passed after an attempt that did not.
    ///
    /// ```
    /// use cukeproof_rollup::Status::{self, *};
    ///
    /// assert_eq!(Status::of_attempts([Failed, Passed]), (Passed, true));
    /// assert_eq!(Status::of_attempts([Failed, Skipped]), (Failed, false));
    /// ```
    pub fn of_attempts(attempts: impl IntoIterator<Item = Status>) -> (Status, bool) {
        let mut all_passed = true;
        let attempts = attempts.into_iter().inspect(|status| all_passed &= *status == Status::Passed);
        let status = deciding(attempts, |status| status).unwrap_or(Status::NotRun);
        (status, status == Status::Passed && !all_passed)
    }

    /// Whichever of the two would decide an attempt that had both.
    pub fn worse(self, other: Status) -> Status {
        let rank = |status| match status {
            Status::Passed => 0,
            Status::Unknown => 1,
            Status::Skipped => 2,
            Status::Incomplete | Status::NotRun => 3,
            Status::Pending => 4,
            Status::Undefined => 5,
            Status::Ambiguous => 6,
            Status::Failed => 7,
        };
        if rank(other) > rank(self) { other } else { self }
    }
}

/// The attempt that gives a scenario its status.
pub(crate) fn deciding<T: Copy>(attempts: impl Iterator<Item = T>, status: impl Fn(T) -> Status) -> Option<T> {
    attempts.reduce(|earlier, later| {
        let would_erase =
            status(later) == Status::Skipped && !matches!(status(earlier), Status::Passed | Status::Skipped);
        if would_erase { earlier } else { later }
    })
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
