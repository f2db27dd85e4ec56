//! The keys that release 0.1.0 gave, which users' lists and histories still hold. They had the checkout's folder, no
//! environment that a file names, and a Cucumber JSON row's order in place of its steps.

use foldhash::HashMap;

use super::key::{self, SEPARATOR, environment_prefix, split_environment};
use super::path::{feature_path, within_checkout};
use crate::{Run, Scenario};

/// The key that a scenario from Cucumber JSON had, [upgraded](upgraded_key) and without its counter.
pub(crate) struct FormerKey {
    pub key: String,
    /// Whether no other scenario of the run had it, and it does not depend on a row's order.
    pub is_unique: bool,
    /// Whether a scenario that is not in the run may have had it too.
    pub is_shared_by_features: bool,
}

/// A stored key with its path as keys have it today.
pub(crate) fn upgraded_key(key: &str) -> String {
    let (environment, rest) = split_environment(key);
    match rest.split_once(SEPARATOR) {
        Some((path, title)) => format!("{environment}{}{SEPARATOR}{title}", within_checkout(&feature_path(path), 0)),
        None => key.to_owned(),
    }
}

/// One for each of the run's scenarios, if its key has changed in more than its path.
pub(crate) fn former_keys(run: &Run) -> Vec<Option<FormerKey>> {
    let former = |scenario: Scenario<'_>| {
        let prefix = scenario.shard().environment().map(environment_prefix).unwrap_or_default();
        let is_kept = scenario.entry.is_converted && key::embedded_digest(scenario.key()).is_none();
        is_kept.then(|| prefix + &key::plain(&within_checkout(&feature_path(scenario.uri()), 0), scenario.name()))
    };
    // The rows of an outline have their steps on the same lines.
    let outline = |scenario: Scenario<'_>| {
        let last_step = scenario.written().filter(|_| scenario.entry.is_row)?.scenario.steps.last()?;
        Some((scenario.entry.path.clone(), scenario.entry.environment.clone(), last_step.location.line))
    };
    let keys: Vec<_> = run.all_scenarios().map(former).collect();
    let (mut holders, mut rows) = (HashMap::<_, usize>::default(), HashMap::<_, usize>::default());
    for (scenario, key) in run.all_scenarios().zip(&keys).filter(|(_, key)| key.is_some()) {
        *holders.entry(key).or_default() += 1;
        outline(scenario).into_iter().for_each(|outline| *rows.entry(outline).or_default() += 1);
    }
    let describe = |(scenario, key): (Scenario<'_>, &Option<String>)| {
        // Only another row with another name shows that the outline's name holds each row's values.
        let is_named_apart = !scenario.entry.is_row || outline(scenario).is_some_and(|it| rows.get(&it) > Some(&1));
        Some(FormerKey {
            key: key.clone().filter(|key| key != scenario.key())?,
            is_unique: holders[key] == 1 && is_named_apart,
            is_shared_by_features: scenario.source_path().is_none(),
        })
    };
    run.all_scenarios().zip(&keys).map(describe).collect()
}
