use cukeproof_envelope::KnownDeviation;
use cukeproof_rollup::{Attempt, Claim, Scenario, Status};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const DEVIATIONS_LISTED: usize = 5;

/// A scenario that failed, down to its row and step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// Its [key](Scenario::key).
    pub key: String,
    /// Its feature's path.
    pub path: String,
    /// The line of its row or scenario there.
    pub line: Option<u32>,
    /// Its name.
    pub name: String,
    /// Its outline row, by column.
    pub example: Option<IndexMap<String, String>>,
    /// Its tags.
    pub tags: Vec<String>,
    /// The status of the attempt that failed.
    pub status: Status,
    /// Whether a later attempt passed.
    pub flaky: bool,
    /// The step or hook that failed.
    pub step: Option<String>,
    /// What it said.
    pub message: Option<String>,
    /// The first few deviations that cover it. With none it is unacknowledged.
    pub deviations: Vec<KnownDeviation>,
}

impl Failure {
    pub(crate) fn new<'a>(scenario: Scenario<'a>, attempt: Attempt<'a>, claim: Option<&Claim<'a>>) -> Self {
        let step = attempt.deciding_step();
        let owned = |(column, value): (&str, &str)| (column.to_owned(), value.to_owned());
        let covering = claim.into_iter().flat_map(|claim| claim.deviations_covering(scenario));
        let mut deviations: Vec<_> = covering.take(DEVIATIONS_LISTED).cloned().collect();
        // One defect is stated once for each capability that it touches.
        deviations.dedup_by(|a, b| a.summary.is_some() && (&a.summary, &a.issue) == (&b.summary, &b.issue));
        Failure {
            key: scenario.key().to_owned(),
            path: scenario.path().to_owned(),
            line: scenario.line(),
            name: scenario.name().to_owned(),
            example: scenario.cells().map(|cells| cells.into_iter().map(owned).collect()),
            tags: scenario.tags().map(str::to_owned).collect(),
            status: attempt.status(),
            flaky: scenario.is_flaky(),
            step: step.map(|step| step.label()),
            message: step.and_then(|step| step.message()).map(str::to_owned),
            deviations,
        }
    }
}
