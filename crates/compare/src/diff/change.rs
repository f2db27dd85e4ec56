use std::fmt;

use cukeproof_rollup::{Attempt, Scenario, Status};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::edits::Edits;
use crate::scenario_text;

/// How a scenario's result changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It was passed or skipped, and is now neither.
    Regressed,
    /// It ran, whatever the result, and is now skipped. Withdrawing a capability is the easy way to hide a defect.
    NewlySkipped,
    /// It started in the old run and is gone, or it did not pass and now never starts.
    Removed,
    /// It started only in the new run.
    Added,
    /// It failed or gave no answer, and now passes.
    Fixed,
    /// It was skipped, and now passes.
    NewlyPassed,
    /// It passed at once, and now passes only after an attempt that did not.
    NewlyFlaky,
    /// It failed or gave no answer in both runs.
    StillFailing,
    /// Its steps or tags changed, whatever became of its result.
    Edited,
    /// Its file or name changed, and its steps did not.
    Moved,
}

/// Its name in a sentence, such as `newly skipped`.
impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ChangeKind::Regressed => "regressed",
            ChangeKind::NewlySkipped => "newly skipped",
            ChangeKind::Removed => "removed",
            ChangeKind::Added => "added",
            ChangeKind::Fixed => "fixed",
            ChangeKind::NewlyPassed => "newly passed",
            ChangeKind::NewlyFlaky => "newly flaky",
            ChangeKind::StillFailing => "still failing",
            ChangeKind::Edited => "edited",
            ChangeKind::Moved => "moved",
        })
    }
}

impl ChangeKind {
    /// A scenario is `None` where the run lacks it.
    pub(super) fn between(old: Option<Scenario<'_>>, new: Option<Scenario<'_>>) -> Option<Self> {
        let is_newly_flaky = new.is_some_and(Scenario::is_flaky) && !old.is_some_and(Scenario::is_flaky);
        ChangeKind::of(old.map(Scenario::status), new.map(Scenario::status))
            .or(is_newly_flaky.then_some(ChangeKind::NewlyFlaky))
    }

    fn of(old: Option<Status>, new: Option<Status>) -> Option<Self> {
        use Status::{NotRun, Passed, Skipped};
        Some(match (old, new) {
            (None | Some(NotRun), None | Some(NotRun)) => return None,
            (Some(Passed), Some(Passed)) | (Some(Skipped), Some(Skipped)) => return None,
            (None | Some(NotRun), _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            (_, Some(Skipped)) => ChangeKind::NewlySkipped,
            (Some(Skipped), Some(Passed)) => ChangeKind::NewlyPassed,
            (_, Some(Passed)) => ChangeKind::Fixed,
            (Some(Passed | Skipped), _) => ChangeKind::Regressed,
            (_, Some(NotRun)) => ChangeKind::Removed,
            _ => ChangeKind::StillFailing,
        })
    }
}

/// A scenario in a [`Diff`](crate::Diff), as the new run has it or, if that lacks it, the old.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// Its [key](Scenario::key).
    pub key: String,
    /// The browser, platform or stage that it ran in, if one was named.
    pub environment: Option<String>,
    /// Its feature's uri.
    pub uri: String,
    /// Its feature's path.
    pub path: String,
    /// The line of its row or scenario there.
    pub line: Option<u32>,
    /// Its name.
    pub name: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// Its outline row, by column.
    pub example: Option<IndexMap<String, String>>,
    /// Its status in the old run, if that has it.
    pub previous_status: Option<Status>,
    /// Its status in the new run, if that has it.
    pub status: Option<Status>,
    /// Whether it regressed, is newly skipped, was removed, or was added and neither passes nor is skipped.
    /// A quarantined failure is not worse.
    pub worse: bool,
    /// Whether it fails in the new run, and the quarantine lists it.
    #[serde(default)]
    pub quarantined: bool,
    /// Whether its steps or tags changed too.
    pub reworded: bool,
    /// How they changed.
    #[serde(default)]
    pub edits: Option<Edits>,
    /// Its key in the old run, if that was another.
    #[serde(default)]
    pub previous_key: Option<String>,
    /// Whether it passed in the new run only after an attempt that did not.
    pub flaky: bool,
    /// The step or hook that decided its new status, unless it passed.
    pub step: Option<String>,
    /// The start of what that said, or of the reason for the skip.
    pub message: Option<String>,
}

impl Change {
    pub(super) fn new(
        kind: ChangeKind,
        latest: Scenario<'_>,
        old: Option<Scenario<'_>>,
        new: Option<Scenario<'_>>,
        edits: Option<Edits>,
    ) -> Self {
        let quarantined = new.is_some_and(Scenario::is_quarantined);
        let attempt = new.and_then(Scenario::last_attempt);
        Change {
            key: latest.key().to_owned(),
            environment: latest.environment().map(str::to_owned),
            uri: latest.uri().to_owned(),
            path: latest.file_path().to_owned(),
            line: latest.line(),
            name: latest.name().to_owned(),
            tags: latest.tags().map(str::to_owned).collect(),
            example: scenario_text::example(latest),
            previous_status: old.map(Scenario::status),
            status: new.map(Scenario::status),
            quarantined,
            worse: match kind {
                _ if quarantined => false,
                ChangeKind::Regressed | ChangeKind::NewlySkipped | ChangeKind::Removed => true,
                ChangeKind::Added => latest.status().is_bad(),
                _ => false,
            },
            reworded: edits.is_some(),
            edits,
            previous_key: old.map(Scenario::key).filter(|key| *key != latest.key()).map(str::to_owned),
            flaky: new.is_some_and(Scenario::is_flaky),
            step: attempt.and_then(Attempt::deciding_step).map(|step| step.label()),
            message: attempt.and_then(scenario_text::message),
        }
    }

    /// Its statuses in a few words: `passed → failed`, `absent → passed`, `failed → passed (fixed by an edit)`.
    pub fn transition(&self) -> String {
        let word = |status: Option<Status>| match status {
            Some(Status::NotRun) => "not run",
            status => status.map_or("absent", Status::as_str),
        };
        let is_fixed = ChangeKind::of(self.previous_status, self.status) == Some(ChangeKind::Fixed);
        let remarks = [
            (self.quarantined, " (quarantined)"),
            (self.flaky, " (flaky)"),
            (self.reworded, if is_fixed { " (fixed by an edit)" } else { " (edited)" }),
        ];
        let remarks: String = remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        format!("{} → {}{remarks}", word(self.previous_status), word(self.status))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_statuses_has_its_kind() {
        use Status::*;
        let statuses =
            [Some(Passed), Some(Skipped), Some(Failed), Some(Undefined), Some(Incomplete), Some(NotRun), None];
        let table = statuses.map(|old| {
            statuses
                .map(|new| ChangeKind::of(old, new).map_or("-".to_owned(), |it| it.to_string()).replace(' ', "-"))
                .join(" ")
        });
        assert_eq!(
            table,
            [
                "- newly-skipped regressed regressed regressed regressed removed",
                "newly-passed - regressed regressed regressed regressed removed",
                "fixed newly-skipped still-failing still-failing still-failing removed removed",
                "fixed newly-skipped still-failing still-failing still-failing removed removed",
                "fixed newly-skipped still-failing still-failing still-failing removed removed",
                "added added added added added - -",
                "added added added added added - -",
            ]
        );
    }
}
