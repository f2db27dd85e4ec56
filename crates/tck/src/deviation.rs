//! Defects that an adopter acknowledges, and the scenarios that they come to in a run.

use cukeproof_envelope::KnownDeviation;
use cukeproof_rollup::{Run, Scenario};
use indexmap::IndexSet;

use crate::ConfigError;
use crate::claims::Gate;
use crate::suite::Suite;
use crate::url::require_url;

/// A defect that the provider is known to have, and the scenarios that fail because of it.
///
/// ```
/// # use cukeproof_tck::Deviation;
/// Deviation::new("0.5 read as an integer gives 0")
///     .issue("https://example.com/acme/issues/12")
///     .scenarios(["gherkin/refusals.feature :: A fraction is no integer"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deviation {
    summary: String,
    capability: Option<String>,
    issue: Option<String>,
    scenarios: Vec<String>,
}

impl Deviation {
    /// A deviation that says what the provider does wrong.
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), capability: None, issue: None, scenarios: Vec::new() }
    }

    /// Lists scenarios that fail. Each is named by its key as a failing run prints it, by that key without the
    /// `[cells]` for all the rows of an outline, or by `path:line`.
    ///
    /// Those of the embedded suite and of the official one can stand in one list: a run heeds its own.
    #[must_use]
    pub fn scenarios(mut self, scenarios: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.scenarios.extend(scenarios.into_iter().map(|scenario| scenario.as_ref().trim().to_owned()));
        self
    }

    /// The capability at fault, where the scenarios carry several. Otherwise the report names the tags that they share.
    ///
    /// If the provider cannot even attempt the capability and does not declare it, no scenario need be listed.
    #[must_use]
    pub fn capability(self, tag: impl Into<String>) -> Self {
        Self { capability: Some(tag.into()), ..self }
    }

    /// The URL where the defect is tracked.
    #[must_use]
    pub fn issue(self, url: impl Into<String>) -> Self {
        Self { issue: Some(url.into()), ..self }
    }

    pub(crate) fn check(&self, gate: &Gate<'_>) -> Result<(), ConfigError> {
        if self.summary.trim().is_empty() {
            return Err(ConfigError::NoSummary);
        }
        self.capability.as_deref().map(|tag| gate.require_declarable(tag)).transpose()?;
        self.issue.as_deref().map(require_url).transpose()?;
        let is_withheld = |tag: &String| !gate.declares(tag) && !gate.claims.not_applicable.contains_key(tag);
        if self.scenarios.is_empty() && !self.capability.as_ref().is_some_and(is_withheld) {
            return Err(ConfigError::NoScenarios { summary: self.summary.clone() });
        }
        Ok(())
    }

    /// The envelope's deviations name one capability each and no scenario, so this one may take several to state.
    fn entries(&self, mut uncovered: Vec<Scenario<'_>>) -> Vec<KnownDeviation> {
        let mut entries = Vec::new();
        while let Some(first) = uncovered.first() {
            let carriers = |tag: &str| uncovered.iter().filter(|scenario| covers(Some(tag), **scenario)).count();
            // Of equals the last is taken, which is the narrowest: a feature's tags come before a row's.
            let tag = first.tags().max_by_key(|tag| (self.capability.as_deref() == Some(*tag), carriers(tag)));
            uncovered.retain(|scenario| !covers(tag, *scenario));
            entries.push(self.entry(tag));
        }
        entries
    }

    fn entry(&self, capability: Option<&str>) -> KnownDeviation {
        let mut entry = KnownDeviation::new(&self.summary);
        entry.capability = capability.map(str::to_owned);
        entry.issue.clone_from(&self.issue);
        entry
    }
}

fn covers(capability: Option<&str>, scenario: Scenario<'_>) -> bool {
    capability.map_or_else(|| scenario.tags().next().is_none(), |tag| scenario.tags().any(|carried| carried == tag))
}

fn is_named(scenario: Scenario<'_>, name: &str) -> bool {
    let is_row = |rest: &str| rest.starts_with(" [") && scenario.example().is_some();
    scenario.key().strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_row(rest))
        || scenario.line().is_some_and(|line| name == format!("{}:{line}", scenario.path()))
}

/// The fewest names that list exactly these scenarios of the run: an outline's own where all its rows are among them.
pub(crate) fn names_for(scenarios: &[Scenario<'_>], suite: &Suite, run: &Run) -> Vec<String> {
    let keys: IndexSet<&str> = scenarios.iter().map(|scenario| scenario.key()).collect();
    let lists_no_other = |name: &&str| run.all_scenarios().all(|it| !is_named(it, name) || keys.contains(it.key()));
    let names = scenarios.iter().map(|scenario| {
        let key = scenario.key();
        let outline = key.rmatch_indices(" [").map(|(at, _)| &key[..at]).find(|name| name.ends_with(scenario.name()));
        outline.filter(|name| is_named(*scenario, name)).filter(lists_no_other).unwrap_or(key)
    });
    IndexSet::<&str>::from_iter(names).into_iter().map(|name| suite.name_in_any_run(name)).collect()
}

/// What an adoption's deviations come to in one run.
#[derive(Debug, Default)]
pub(crate) struct ListedFailures {
    /// The keys of the scenarios that must fail.
    pub(crate) keys: IndexSet<String>,
    /// The names that fit no scenario.
    pub(crate) unknown: Vec<String>,
    /// What the envelope says. Extensions have no part in it, as they have none in the verdict.
    pub(crate) entries: Vec<KnownDeviation>,
}

impl ListedFailures {
    pub(crate) fn new(deviations: &[Deviation], suite: &Suite, run: &Run) -> Self {
        let mut all = Self::default();
        for deviation in deviations {
            let mut listed = Vec::new();
            for name in deviation.scenarios.iter().filter_map(|name| suite.name_in_this_run(name)) {
                let before = listed.len();
                listed.extend(run.all_scenarios().filter(|scenario| is_named(*scenario, &name)));
                if listed.len() == before {
                    all.unknown.push(name);
                }
            }
            all.keys.extend(listed.iter().map(|scenario| scenario.key().to_owned()));
            listed.retain(|scenario| !scenario.is_extension());
            all.entries.extend(deviation.entries(listed));
            let withheld = deviation.capability.as_deref().filter(|_| deviation.scenarios.is_empty());
            all.entries.extend(withheld.filter(|tag| suite.examines(tag)).map(|tag| deviation.entry(Some(tag))));
        }
        all
    }
}
