use std::time::Duration;

use cukeproof_messages::Message;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

use crate::shard::Role;
use crate::{Attempt, Completeness, Counts, Outcome, Reason, Run, RunError, Scenario, Status, StepCounts, Warning};

/// A run in figures. It serialises as `cukeproof summary --format json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// How the run went.
    pub outcome: Outcome,
    /// Why that is not `passed`, gravest first.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// Whether it is shown to hold all that it should.
    #[serde(default)]
    pub completeness: Completeness,
    /// Its scenarios by status.
    pub scenarios: Counts,
    /// The steps and hooks of each scenario's last attempt, by status.
    pub steps: StepCounts,
    /// The hooks among them.
    #[serde(default)]
    pub hooks: StepCounts,
    /// Milliseconds from the run's start to its finish.
    pub duration_ms: Option<f64>,
    /// The messages that were read, by type.
    #[serde(deserialize_with = "known_message_types")]
    pub messages: IndexMap<MessageType, u64>,
    /// The failures that are no scenario's.
    pub errors: Vec<RunError>,
    /// What was wrong with the inputs.
    pub warnings: Vec<Warning>,
}

/// Spelt apart, so that serde does not try to borrow it from the input.
type MessageType = &'static str;

fn known_message_types<'de, D: Deserializer<'de>>(input: D) -> Result<IndexMap<MessageType, u64>, D::Error> {
    let counts = IndexMap::<String, u64>::deserialize(input)?;
    Ok(Message::TYPE_NAMES.iter().filter_map(|name| Some((*name, *counts.get(*name)?))).collect())
}

impl Summary {
    /// Its [`steps`](Self::steps) without the hooks.
    pub fn steps_without_hooks(&self) -> StepCounts {
        self.steps.without(self.hooks)
    }
}

/// The scenarios of one feature or one tag.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        let (mut counts, mut steps, mut hooks) = (Counts::default(), StepCounts::default(), StepCounts::default());
        for scenario in self.all_scenarios() {
            counts.add(scenario);
            scenario.last_attempt().into_iter().for_each(|attempt| count_steps(attempt, &mut steps, &mut hooks));
        }
        let mut messages = IndexMap::new();
        for (name, count) in self.logs.iter().flat_map(|log| log.message_counts()) {
            *messages.entry(name).or_default() += count;
        }
        Summary {
            outcome: self.outcome(),
            reasons: self.reasons.clone(),
            completeness: self.completeness(),
            scenarios: counts,
            steps,
            hooks,
            duration_ms: self.duration().map(milliseconds),
            messages,
            errors: self.errors(),
            warnings: self.warnings.clone(),
        }
    }
}

fn count_steps(attempt: Attempt<'_>, steps: &mut StepCounts, hooks: &mut StepCounts) {
    let mut answered_hooks = 0;
    for step in attempt.recorded_steps().filter(|step| step.result_status().is_some()) {
        steps.add(step.status(), 1);
        hooks.add(step.status(), step.is_hook().into());
        answered_hooks += usize::from(step.is_hook());
    }
    if attempt.missing_results() > 0 {
        let planned_hooks = attempt.case.plan.iter().filter(|step| matches!(step.role, Role::Hook(_))).count();
        steps.add(Status::Incomplete, attempt.missing_results());
        hooks.add(Status::Incomplete, planned_hooks - answered_hooks);
    }
}

impl Group {
    /// One group for each feature file, in order of first appearance.
    pub fn by_feature<'a>(scenarios: impl IntoIterator<Item = Scenario<'a>>) -> Vec<Group> {
        let mut groups = IndexMap::new();
        for scenario in scenarios {
            let group = groups.entry(scenario.path()).or_insert_with(|| Group {
                name: scenario
                    .document()
                    .and_then(|it| it.feature.as_ref())
                    .map_or(scenario.path(), |it| &it.name)
                    .to_owned(),
                path: Some(scenario.path().to_owned()),
                scenarios: Counts::default(),
            });
            group.scenarios.add(scenario);
        }
        groups.into_values().collect()
    }

    /// One group for each name that `names_of` gives, such as a tag or an owner, in order of first appearance.
    pub fn by<'a, N: IntoIterator<Item = &'a str>>(
        scenarios: impl IntoIterator<Item = Scenario<'a>>,
        names_of: impl Fn(Scenario<'a>) -> N,
    ) -> Vec<Group> {
        let mut groups = IndexMap::<&str, Counts>::new();
        for scenario in scenarios {
            names_of(scenario).into_iter().for_each(|name| groups.entry(name).or_default().add(scenario));
        }
        groups.into_iter().map(|(name, scenarios)| Group { name: name.to_owned(), path: None, scenarios }).collect()
    }
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
