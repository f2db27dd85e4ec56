use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::summary::milliseconds;
use crate::{Attempt, Run, Scenario, Status, Summary};

/// A scenario as `cukeproof scenarios --format json` lists it. The fields are those of [`Scenario`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScenarioRecord {
    /// What it is known by across runs.
    pub key: String,
    /// Its feature's uri as the stream has it.
    pub uri: String,
    /// Its feature's path.
    pub path: String,
    /// The line of its row or scenario in the feature.
    pub line: Option<u32>,
    /// Its name, with any values filled in.
    pub name: String,
    /// Its tags, own and inherited.
    pub tags: Vec<String>,
    /// How it went.
    pub status: Status,
    /// How many attempts it had.
    pub attempts: usize,
    /// Whether it passed after an attempt that did not.
    pub flaky: bool,
    /// The ids of its scenario and row in the stream.
    pub ast_node_ids: Vec<String>,
    /// Its outline row's values by column.
    pub example: Option<IndexMap<String, String>>,
    /// How long its last attempt took.
    pub duration_ms: Option<f64>,
    /// The step or hook that gave it its status, unless it passed.
    pub step: Option<String>,
    /// Why it did not pass.
    pub message: Option<String>,
    /// The browser, platform or stage that it ran in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// Whether it failed, and is in quarantine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quarantined: bool,
    /// The comment on its line of the quarantine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarantine_comment: Option<String>,
    /// Whose it is, if a loader was told of owners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<String>,
    /// Its line on the Git host, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_url: Option<String>,
    /// The address of each of its tags that has one.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub links: IndexMap<String, String>,
    /// Its trend in a history, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trend: Option<String>,
}

/// What a [`Run`] serialises as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunData {
    /// The run in figures.
    pub summary: Summary,
    /// The scenarios that started.
    pub scenarios: Vec<ScenarioRecord>,
}

impl From<Scenario<'_>> for ScenarioRecord {
    fn from(scenario: Scenario<'_>) -> Self {
        let last = scenario.last_attempt();
        let own_cells = |cells: IndexMap<&str, &str>| cells.iter().map(|(&a, &b)| (a.into(), b.into())).collect();
        ScenarioRecord {
            key: scenario.key().to_owned(),
            uri: scenario.uri().to_owned(),
            path: scenario.path().to_owned(),
            line: scenario.line(),
            name: scenario.name().to_owned(),
            tags: scenario.tags().map(str::to_owned).collect(),
            status: scenario.status(),
            attempts: scenario.attempts().len(),
            flaky: scenario.is_flaky(),
            ast_node_ids: scenario.pickle().iter().flat_map(|it| &it.ast_node_ids).map(|id| id.to_string()).collect(),
            example: scenario.cells().map(own_cells),
            duration_ms: scenario.duration().map(milliseconds),
            step: last.and_then(Attempt::deciding_step).map(|step| step.label()),
            message: last.and_then(Attempt::message).map(str::to_owned),
            environment: scenario.environment().map(str::to_owned),
            quarantined: scenario.is_quarantined(),
            quarantine_comment: scenario.quarantine_comment().map(str::to_owned),
            owners: Vec::new(),
            source_url: None,
            links: IndexMap::new(),
            trend: None,
        }
    }
}

impl Serialize for Scenario<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ScenarioRecord::from(*self).serialize(serializer)
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RunData { summary: self.summary(), scenarios: self.scenarios().map(Into::into).collect() }.serialize(serializer)
    }
}
