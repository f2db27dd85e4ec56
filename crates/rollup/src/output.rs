//! What the commands print as JSON.

use serde::{Deserialize, Serialize};

use crate::{Build, Group, Outcome, Reason, Run, ScenarioRecord, Summary};

const SCHEMA_VERSION: u32 = 1;

/// What `cukeproof summary --format json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SummaryOutput {
    /// The version of this shape, which is 1.
    pub schema_version: u32,
    /// The run in figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// What it tested, and where.
    #[serde(flatten)]
    pub build: Build,
    /// The rows that `--by` asked for.
    #[serde(default)]
    pub groups: Vec<Group>,
    /// The scenarios that failed or gave no answer, then the quarantined, then the flaky.
    #[serde(default)]
    pub failures: Vec<ScenarioRecord>,
}

impl SummaryOutput {
    /// The output for a run, with no groups or failures yet.
    pub fn new(run: &Run) -> Self {
        let (summary, build) = (run.summary(), run.build());
        SummaryOutput { schema_version: SCHEMA_VERSION, summary, build, groups: Vec::new(), failures: Vec::new() }
    }
}

/// What `cukeproof scenarios --format json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScenariosOutput {
    /// The version of this shape, which is 1.
    pub schema_version: u32,
    /// How the whole run went. Release 0.1.0 did not print it.
    pub outcome: Option<Outcome>,
    /// Why that is not `passed`.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// The scenarios that were selected, in authored order.
    pub scenarios: Vec<ScenarioRecord>,
}

impl ScenariosOutput {
    /// The output for some of a run's scenarios.
    pub fn new(run: &Run, scenarios: Vec<ScenarioRecord>) -> Self {
        let (outcome, reasons) = (Some(run.outcome()), run.reasons().to_vec());
        ScenariosOutput { schema_version: SCHEMA_VERSION, outcome, reasons, scenarios }
    }
}
