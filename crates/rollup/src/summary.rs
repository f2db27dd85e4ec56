use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use crate::{Counts, Outcome, Run, RunError, Scenario, StepCounts, Warning};

/// A run in figures. It serialises as `cukeproof summary --format json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// How the run went.
    pub outcome: Outcome,
    /// Its scenarios by status.
    pub scenarios: Counts,
    /// The steps and hooks of each scenario's last attempt, by status.
    pub steps: StepCounts,
    /// Milliseconds from the run's start to its finish.
    pub duration_ms: Option<f64>,
    /// The messages that were read, by type.
    pub messages: IndexMap<&'static str, u64>,
    /// The failures that are no scenario's.
    pub errors: Vec<RunError>,
    /// What was wrong with the inputs.
    pub warnings: Vec<Warning>,
}

/// The scenarios of one feature or one tag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The feature's title, or the tag with its `@`.
    pub name: String,
    /// The feature's [path](crate::feature_path).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Its scenarios by status.
    pub scenarios: Counts,
}

impl Run {
    /// The run in figures.
    pub fn summary(&self) -> Summary {
        self.summary_of(self.all_scenarios())
    }

    /// The figures for some of its scenarios. The run's own [errors](Self::errors) still count.
    pub fn summary_of<'a>(&'a self, scenarios: impl IntoIterator<Item = Scenario<'a>>) -> Summary {
        let (mut counts, mut steps) = (Counts::default(), StepCounts::default());
        let outcome = self.outcome_of(scenarios.into_iter().map(|scenario| {
            counts.add(scenario);
            scenario.last_attempt().into_iter().for_each(|attempt| steps.add(attempt));
            scenario.status()
        }));
        let mut messages = IndexMap::new();
        for (name, count) in self.logs.iter().flat_map(|log| log.message_counts()) {
            *messages.entry(name).or_default() += count;
        }
        Summary {
            outcome,
            scenarios: counts,
            steps,
            duration_ms: self.duration().map(milliseconds),
            messages,
            errors: self.errors(),
            warnings: self.warnings.clone(),
        }
    }
}

impl Group {
    /// One group for each feature file, in order of first appearance.
    pub fn by_feature<'a>(scenarios: impl IntoIterator<Item = Scenario<'a>>) -> Vec<Group> {
        let mut groups = IndexMap::new();
        for scenario in scenarios {
            let group = groups.entry(scenario.path()).or_insert_with(|| Group {
                name: scenario.lineage().map_or(scenario.path(), |lineage| &lineage.feature.name).to_owned(),
                path: Some(scenario.path().to_owned()),
                scenarios: Counts::default(),
            });
            group.scenarios.add(scenario);
        }
        groups.into_values().collect()
    }

    /// One group for each tag, own or inherited, in order of first appearance.
    pub fn by_tag<'a>(scenarios: impl IntoIterator<Item = Scenario<'a>>) -> Vec<Group> {
        let mut groups = IndexMap::<&str, Counts>::new();
        for scenario in scenarios {
            scenario.tags().for_each(|tag| groups.entry(tag).or_default().add(scenario));
        }
        groups.into_iter().map(|(tag, scenarios)| Group { name: tag.to_owned(), path: None, scenarios }).collect()
    }
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
