//! Makes each key unique in its run. The order of the files, and how scenarios were dealt to them, play no part.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::ScenarioEntry;
use crate::identity::key;
use crate::{Scenario, Shard};

pub(crate) fn settle_keys(shards: &[Shard], roster: &mut Vec<ScenarioEntry>) {
    if places_sharing_a_key(roster).is_empty() {
        return;
    }
    key_namesakes_by_steps(shards, roster);
    drop_what_is_listed_elsewhere(shards, roster);
    let mut keys = UniqueKeys(roster.iter().map(|entry| (entry.key.clone(), 1)).collect());
    for mut places in places_sharing_a_key(roster) {
        places.sort_by_cached_key(|place| {
            let scenario = Scenario { shards, entry: &roster[*place] };
            let first = scenario.attempts().next().map(|it| (it.started().since_epoch(), it.duration()));
            let line = scenario.line().filter(|_| scenario.entry.is_converted);
            (line, !scenario.entry.has_started, first, scenario.status().as_str())
        });
        add_counters(roster, &places, &mut keys);
    }
}

fn places_sharing_a_key(roster: &[ScenarioEntry]) -> Vec<Vec<usize>> {
    let mut firsts = HashMap::with_capacity_and_hasher(roster.len(), Default::default());
    let mut groups = indexmap::IndexMap::<usize, Vec<usize>>::new();
    for (place, entry) in roster.iter().enumerate() {
        let first = *firsts.entry(&*entry.key).or_insert(place);
        if first != place {
            groups.entry(first).or_insert_with(|| vec![first]).push(place);
        }
    }
    groups.into_values().collect()
}

/// Cucumber JSON does not always show that a scenario is a row, or under which rule it is.
fn key_namesakes_by_steps(shards: &[Shard], roster: &mut [ScenarioEntry]) {
    for mut places in places_sharing_a_key(roster) {
        places.retain(|place| roster[*place].is_converted && key::without_steps(&roster[*place].key).is_none());
        let digests: Vec<_> = places.iter().map(|it| Scenario { shards, entry: &roster[*it] }.steps_digest()).collect();
        if digests.iter().any(|digest| *digest != digests[0]) {
            for (place, digest) in places.into_iter().zip(digests) {
                roster[place].key = key::with_steps(&roster[place].key, digest).into();
            }
        }
    }
}

/// Each shard lists the scenarios that the others ran, and those did run.
fn drop_what_is_listed_elsewhere(shards: &[Shard], roster: &mut Vec<ScenarioEntry>) {
    let identity = |entry: &ScenarioEntry| (entry.key.clone(), entry.feature_line.filter(|_| entry.is_converted));
    let document = |entry: &ScenarioEntry| {
        let shard = &shards[entry.shard];
        (entry.shard, shard.pickle(entry.pickle).and_then(|it| it.written(&shard.documents)).map(|(index, _)| index))
    };
    let mut listed_by = HashMap::default();
    // What started outranks what was planned, and that outranks what was only compiled.
    for is_ranked in [|it: &ScenarioEntry| it.has_started, |it: &ScenarioEntry| it.case.is_some(), |_: &_| true] {
        for entry in roster.iter().filter(|entry| is_ranked(entry)) {
            listed_by.entry(identity(entry)).or_insert_with(|| document(entry));
        }
    }
    roster.retain(|entry| entry.has_started || listed_by[&identity(entry)] == document(entry));
}

fn add_counters(roster: &mut [ScenarioEntry], places: &[usize], keys: &mut UniqueKeys) {
    let shared_key = roster[places[0]].key.clone();
    let mut lines = HashSet::default();
    for (order, place) in places.iter().enumerate() {
        let entry = &mut roster[*place];
        entry.is_repeat = entry.has_started && entry.feature_line.is_some_and(|line| !lines.insert(line));
        if order > 0 {
            entry.key = keys.take(shared_key.clone());
            entry.rare_mut().shared_key = Some(shared_key.clone());
        }
    }
    let are_repeats = places[1..].iter().all(|place| roster[*place].is_repeat && !roster[*place].is_row);
    places.iter().for_each(|place| roster[*place].is_ambiguous = roster[*place].is_converted && !are_repeats);
}

/// The keys that are taken, each with the last counter tried on it.
#[derive(Default)]
pub(super) struct UniqueKeys(HashMap<Arc<str>, usize>);

impl UniqueKeys {
    pub fn take(&mut self, key: Arc<str>) -> Arc<str> {
        let mut candidate = key.clone();
        loop {
            if let Entry::Vacant(free) = self.0.entry(candidate.clone()) {
                free.insert(1);
                return candidate;
            }
            let counter = self.0.entry(key.clone()).or_default();
            *counter += 1;
            candidate = format!("{key} #{counter}").into();
        }
    }
}
