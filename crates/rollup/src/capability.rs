use std::collections::BTreeMap;

use cukeproof_envelope::KnownDeviation;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{Claim, Counts, Run, Standing, Status};

/// One failure can put every deviation on every tag, so the list needs an end.
const DEVIATIONS_LISTED: usize = 50;

/// What a report shows of one capability.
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
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CapabilityState {
    /// It is declared, a scenario with it passed, and every other one passed or needs an undeclared capability.
    Passed,
    /// A scenario with it failed with no deviation, or some ran and another was skipped unasked or is missing.
    Failed,
    /// Deviations cover all its failures, or it is withheld because of one.
    KnownDeviation,
    /// The provider does not claim it.
    NotDeclared,
    /// The provider says that it cannot apply.
    NotApplicable,
    /// It is declared, but nothing shows whether it works.
    Unexamined,
}

impl CapabilityState {
    /// Every state.
    pub const ALL: &[CapabilityState] = <Self as strum::VariantArray>::VARIANTS;

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// One capability, or the mandatory scenarios, in one report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Capability {
    /// What the report shows of it.
    pub state: CapabilityState,
    /// The canonical scenarios that carry its tag.
    pub scenarios: Counts,
    /// The [keys](crate::Scenario::key) of the scenarios that count against it, acknowledged or not.
    pub failing: Vec<String>,
    /// The deviations behind those failures, or behind its being withheld: the first 50.
    pub deviations: Vec<KnownDeviation>,
    /// Why it does not apply, in the provider's words.
    pub reason: Option<String>,
}

/// What a report shows of each capability. Extensions play no part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Capabilities {
    /// The untagged scenarios, which every provider must pass.
    pub mandatory: Capability,
    /// Every tag that is declared, not applicable or on a canonical scenario, in name order.
    pub tags: BTreeMap<String, Capability>,
}

/// What a scenario adds to each of its tags. It is worked out once, since that takes a pass over its attempts.
struct ScenarioResult<'a> {
    key: &'a str,
    status: Status,
    attempts: usize,
    is_flaky: bool,
    has_failed: bool,
    standing: Standing,
    /// The capability of the first deviation that covers it.
    excuse: Option<Option<&'a str>>,
}

#[derive(Default)]
struct Tally<'a> {
    scenarios: Counts,
    passed: bool,
    failed: bool,
    acknowledged: bool,
    /// Scenarios that should have given an answer and did not.
    unanswered: bool,
    failing: Vec<&'a str>,
    /// One deviation's capability stands for all on it, so that many deviations cost no more than one.
    deviations_on: IndexSet<Option<&'a str>>,
}

impl<'a> Claim<'a> {
    /// The state of each capability in `run`.
    pub fn capabilities(&self, run: &'a Run) -> Capabilities {
        let declaration = &self.envelope.declaration;
        let claimed = declaration.declared.iter().chain(declaration.not_applicable.keys());
        let mut tallies: BTreeMap<&str, Tally<'_>> = claimed.map(|tag| (tag.as_str(), Tally::default())).collect();
        let mut mandatory = Tally::default();
        for scenario in run.all_scenarios().filter(|scenario| !scenario.is_extension()) {
            let result = ScenarioResult {
                key: scenario.key(),
                status: scenario.status(),
                attempts: scenario.attempts().len(),
                is_flaky: scenario.is_flaky(),
                has_failed: scenario.failed_attempt().is_some(),
                standing: self.standing(scenario),
                excuse: self.deviations_covering(scenario).next().map(|deviation| deviation.capability.as_deref()),
            };
            if scenario.tags().next().is_none() {
                mandatory.add(&result);
            }
            for tag in scenario.tags() {
                tallies.entry(tag).or_default().add(&result);
            }
        }
        let tags = tallies.into_iter().map(|(tag, tally)| (tag.to_owned(), self.capability(Some(tag), tally)));
        Capabilities { tags: tags.collect(), mandatory: self.capability(None, mandatory) }
    }

    fn capability(&self, tag: Option<&'a str>, mut tally: Tally<'a>) -> Capability {
        let reason = tag.and_then(|tag| self.envelope.declaration.not_applicable.get(tag));
        let withheld = tag.is_some_and(|tag| !self.declares(tag));
        let has_deviation = self.deviations_on(tag).next().is_some();
        let ran = tally.passed || tally.failed || tally.acknowledged;
        let state = match () {
            _ if tally.failed || (ran && tally.unanswered) => CapabilityState::Failed,
            _ if withheld && has_deviation && tally.scenarios.skipped > 0 => CapabilityState::KnownDeviation,
            _ if withheld && reason.is_some() => CapabilityState::NotApplicable,
            _ if withheld => CapabilityState::NotDeclared,
            _ if tally.acknowledged => CapabilityState::KnownDeviation,
            _ if tally.passed => CapabilityState::Passed,
            _ => CapabilityState::Unexamined,
        };
        if has_deviation && (state == CapabilityState::KnownDeviation || tally.acknowledged) {
            tally.deviations_on.insert(tag);
        }
        Capability {
            state,
            scenarios: tally.scenarios,
            failing: tally.failing.into_iter().filter(|_| ran).map(str::to_owned).collect(),
            deviations: tally
                .deviations_on
                .iter()
                .flat_map(|on| self.deviations_on(*on))
                .take(DEVIATIONS_LISTED)
                .cloned()
                .collect(),
            reason: reason.cloned(),
        }
    }
}

impl<'a> Tally<'a> {
    fn add(&mut self, result: &ScenarioResult<'a>) {
        self.scenarios.add_test(result.status, result.attempts, result.is_flaky);
        match result.standing {
            Standing::Passed => return self.passed = true,
            Standing::NotDeclared | Standing::NotApplicable => return,
            Standing::UndeclaredRan if !result.has_failed => return,
            Standing::Failed | Standing::UndeclaredRan => self.failed = true,
            Standing::KnownDeviation => {
                self.acknowledged = true;
                self.deviations_on.extend(result.excuse);
            }
            Standing::UnexplainedSkip | Standing::Missing => self.unanswered = true,
        }
        self.failing.push(result.key);
    }
}
