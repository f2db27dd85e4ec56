//! Inputs whose results other inputs hold too. What they hold decides, never their names alone.

use std::cmp::Reverse;
use std::hash::Hash;
use std::path::Path;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use crate::identity::twins::Unclaimed;
use crate::roster::ScenarioEntry;
use crate::run_error::errors_of;
use crate::{Attempt, Scenario, Shard};

/// What one input holds.
struct InputResults<'a> {
    index: usize,
    shards: &'a [Shard],
    scenarios: Vec<Scenario<'a>>,
}

/// The places of the inputs that add nothing to the others. A report makes a claim of its own, and is never one.
pub(crate) fn find(shards: &[Shard], roster: &[ScenarioEntry], may_rerun: bool) -> HashSet<usize> {
    let new = |shards| InputResults {
        index: <[Shard]>::first(shards).map_or(0, |it| it.input),
        shards,
        scenarios: Vec::new(),
    };
    let mut inputs: Vec<_> = shards.chunk_by(|a, b| a.input == b.input).map(new).collect();
    if inputs.len() < 2 {
        return HashSet::default();
    }
    for entry in roster.iter().filter(|entry| entry.has_started) {
        let place = inputs.partition_point(|input| input.index < shards[entry.shard].input);
        inputs[place].scenarios.push(Scenario { shards, entry });
    }
    let mut copies: HashSet<_> = inputs.iter().map(|input| input.index).collect();
    drop_duplicates(&mut inputs);
    // Twins go before merged streams, which do not hold the Cucumber JSON of their shards.
    drop_json_twins(&mut inputs);
    drop_converted_json(&mut inputs, may_rerun);
    drop_merged_copies(&mut inputs);
    for input in inputs {
        copies.remove(&input.index);
    }
    copies
}

impl<'a> InputResults<'a> {
    fn is_bare(&self) -> bool {
        !self.shards[0].is_of_report
    }

    fn is_json(&self) -> bool {
        self.shards[0].is_from_cucumber_json
    }

    fn is_merged(&self) -> bool {
        self.shards.iter().any(|shard| shard.merged_runs().is_some())
    }

    fn has_errors(&self) -> bool {
        self.shards.iter().any(|shard| !errors_of(shard).is_empty())
    }

    fn is_cut_short(&self) -> bool {
        !self.shards.iter().any(Shard::holds_run)
            || self.shards.iter().flat_map(Shard::flaws).any(|it| it.hides_results)
    }

    /// Whether whatever is wrong with it, besides its scenarios, is wrong with one of `others` too.
    fn adds_no_fault_to(&self, mut others: impl Iterator<Item = &'a Self> + Clone) -> bool {
        (!self.has_errors() || others.clone().any(Self::has_errors))
            && (!self.is_cut_short() || others.any(Self::is_cut_short))
    }

    fn run_count(&self) -> usize {
        self.shards.iter().filter(|shard| shard.holds_run()).map(|shard| shard.merged_runs().unwrap_or(1)).sum()
    }

    fn span(&self) -> Option<(Duration, Duration)> {
        self.shards.iter().filter_map(Shard::span).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    fn stem(&self) -> &'a str {
        let name = self.shards[0].name();
        let name = name.strip_suffix(".gz").unwrap_or(name);
        &name[..name.len() - Path::new(name).extension().map_or(0, |extension| extension.len())]
    }

    /// What tells each attempt from any other, and survives merging.
    fn attempts(&self) -> impl Iterator<Item = impl Eq + Hash + Clone + use<'a>> {
        self.scenarios.iter().flat_map(|scenario| {
            let place = (scenario.environment(), scenario.file_path(), scenario.line(), scenario.name());
            scenario
                .attempts()
                .map(move |it| (place, it.started().since_epoch(), it.duration(), it.status().is_failure()))
        })
    }
}

/// The same run twice, as when a zip lies beside its content. Only its times show that it is the same.
fn drop_duplicates(inputs: &mut Vec<InputResults<'_>>) {
    let mut by_span = HashMap::<_, Vec<usize>>::default();
    for (place, input) in inputs.iter().enumerate().filter(|(_, input)| !input.scenarios.is_empty()) {
        input.span().into_iter().for_each(|span| by_span.entry((span, input.is_json())).or_default().push(place));
    }
    let mut dropped = HashSet::default();
    for mut places in by_span.into_values().filter(|places| places.len() > 1) {
        places.sort_by_key(|place| (inputs[*place].is_bare(), inputs[*place].shards[0].is_rerun));
        let mut firsts = HashMap::default();
        for input in places.into_iter().map(|place| &inputs[place]) {
            let first = *firsts.entry((input.run_count(), input.attempts().collect::<Vec<_>>())).or_insert(input);
            if first.index != input.index && input.is_bare() && input.adds_no_fault_to([first].into_iter()) {
                dropped.insert(input.index);
            }
        }
    }
    inputs.retain(|input| !dropped.contains(&input.index));
}

/// Cucumber JSON whose scenarios are all among the Messages, each as good or as bad. One stream has one twin.
fn drop_json_twins(inputs: &mut Vec<InputResults<'_>>) {
    let (jsons, streams): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| input.is_json());
    if jsons.is_empty() || streams.is_empty() {
        return;
    }
    let stems: HashSet<_> = streams.iter().map(|stream| stream.stem()).collect();
    let mut unclaimed = Unclaimed::new(streams.iter().flat_map(|stream| &stream.scenarios).copied());
    let streams_have_errors = streams.iter().any(|stream| stream.has_errors());
    let mut dropped = HashSet::default();
    for json in jsons.into_iter().filter(|json| json.is_bare() && (streams_have_errors || !json.has_errors())) {
        // One that is empty or cut short may be all that another shard left.
        if (json.is_cut_short() || json.scenarios.is_empty()) && !stems.contains(json.stem()) {
            continue;
        }
        if unclaimed.claim_all(&json.scenarios) {
            dropped.insert(json.index);
        }
    }
    inputs.retain(|input| !dropped.contains(&input.index));
}

/// Cucumber JSON whose every result, down to its steps' durations, another input has: what `cucumber-json` wrote.
fn drop_converted_json(inputs: &mut Vec<InputResults<'_>>, may_rerun: bool) {
    if inputs.len() < 2 || !inputs.iter().any(InputResults::is_json) {
        return;
    }
    let results: Vec<Vec<_>> =
        inputs.iter().map(|input| input.scenarios.iter().map(|it| exact_result(*it)).collect()).collect();
    let mut holders = HashMap::<_, usize>::default();
    results.iter().flat_map(HashSet::from_iter).for_each(|result| *holders.entry(result).or_default() += 1);
    let mut places: Vec<_> = (0..inputs.len()).filter(|it| inputs[*it].is_json() && inputs[*it].is_bare()).collect();
    places.sort_by_key(|it| {
        (Reverse(results[*it].len()), inputs[*it].attempts().count(), inputs[*it].shards[0].pickles.len())
    });
    let mut dropped = HashSet::default();
    for place in places {
        let (input, own) = (&inputs[place], HashSet::from_iter(&results[place]));
        // Without durations, a rerun that fails again looks just like its run.
        let may_be_rerun = may_rerun && own.iter().all(|(.., time)| time.is_zero());
        let others = inputs.iter().filter(|other| other.index != input.index && !dropped.contains(&other.index));
        if !own.is_empty()
            && !may_be_rerun
            && own.iter().all(|result| holders[result] > 1)
            && input.adds_no_fault_to(others)
        {
            own.into_iter().for_each(|result| *holders.entry(result).or_default() -= 1);
            dropped.insert(input.index);
        }
    }
    inputs.retain(|input| !dropped.contains(&input.index));
}

type ExactResult<'a> = (Option<&'a str>, &'a str, Option<u32>, &'a str, u64, bool, Duration);

fn exact_result(it: Scenario<'_>) -> ExactResult<'_> {
    let time = it.last_attempt().map(Attempt::step_time).unwrap_or_default();
    (it.environment(), it.file_path(), it.line(), it.name(), it.steps_digest(), it.status().is_bad(), time)
}

/// A merged stream is a copy if all its shards are there. Otherwise those that are there are copies.
fn drop_merged_copies(inputs: &mut Vec<InputResults<'_>>) {
    if !inputs.iter().any(InputResults::is_merged) {
        return;
    }
    let counts: Vec<_> = inputs.iter().map(|input| counted(input.attempts())).collect();
    let mut holders = HashMap::<_, Vec<usize>>::default();
    for (place, counts) in counts.iter().enumerate() {
        counts.keys().for_each(|attempt| holders.entry(attempt).or_default().push(place));
    }
    let without_results: Vec<_> = (0..inputs.len()).filter(|place| counts[*place].is_empty()).collect();
    let mut merged: Vec<_> = (0..inputs.len()).filter(|place| inputs[*place].is_merged()).collect();
    merged.sort_by_key(|place| Reverse(counts[*place].len()));
    let mut dropped = HashSet::default();
    for place in merged {
        let (whole, held) = (&inputs[place], &counts[place]);
        let is_within_span = |part: &InputResults<'_>| match (part.span(), whole.span()) {
            (Some((start, _)), Some((first, last))) => (first..=last).contains(&start),
            (part, whole) => part == whole,
        };
        let is_part = |other: &usize| {
            let part = &inputs[*other];
            *other != place
                && !dropped.contains(&part.index)
                && part.is_bare()
                && counts[*other].iter().all(|(attempt, count)| held.get(attempt) >= Some(count))
                && (!part.scenarios.is_empty() || part.is_cut_short() || is_within_span(part))
                && part.adds_no_fault_to([whole].into_iter())
        };
        let candidates: HashSet<_> = held.keys().flat_map(|it| &holders[it]).chain(&without_results).copied().collect();
        let parts: Vec<_> = candidates.into_iter().filter(is_part).map(|it| &inputs[it]).collect();
        if dropped.contains(&whole.index) || parts.is_empty() {
            continue;
        }
        let all_are_there = counted(parts.iter().flat_map(|part| part.attempts())) == *held
            && parts.iter().map(|part| part.run_count()).sum::<usize>() == whole.run_count()
            && parts.iter().map(|part| part.scenarios.len()).sum::<usize>() == whole.scenarios.len()
            && whole.adds_no_fault_to(parts.iter().copied());
        match all_are_there && whole.is_bare() {
            true => dropped.extend([whole.index]),
            false => dropped.extend(parts.iter().map(|part| part.index)),
        }
    }
    inputs.retain(|input| !dropped.contains(&input.index));
}

fn counted<T: Eq + Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
