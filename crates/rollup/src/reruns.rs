//! Makes a rerun's results the next attempts of the scenarios that it repeats.

use std::time::Duration;

use foldhash::{HashMap, HashSet};

use crate::identity::same_run::{Description, KnownFiles, pair_results};
use crate::roster::ScenarioEntry;
use crate::{Scenario, Shard, Status, Warning};

/// A test case, by its shard's place and its own.
pub(crate) type CasePlace = (usize, usize);

/// What joining found.
#[derive(Debug, Default)]
pub(crate) struct Reruns {
    /// Each test case that continues an earlier one, after that one.
    pub joins: Vec<(CasePlace, CasePlace)>,
    /// Whether a rerun gave a result to a scenario that had none.
    pub fills_a_gap: bool,
    /// The shards in the order that they were joined in.
    pub order: Vec<usize>,
    pub warnings: Vec<Warning>,
}

/// With `detect`, any shard may be a rerun of those before it. Otherwise only those that are marked are.
pub(crate) fn join(shards: &mut [Shard], roster: &mut Vec<ScenarioEntry>, detect: bool) -> Reruns {
    let mut reruns = Reruns { order: order(shards, detect), ..Reruns::default() };
    if !detect && !shards.iter().any(|shard| shard.is_rerun) {
        return reruns;
    }
    let (joined, found) = Joiner::new(shards, roster, detect).run(&mut reruns);
    found.into_iter().for_each(|shard| shards[shard].is_rerun = true);
    let mut is_joined = vec![false; roster.len()];
    for (later, first) in joined {
        is_joined[later] = true;
        let (rerun, entry) = (roster[later].clone(), &mut roster[first]);
        let Some(case) = rerun.case.map(|case| (rerun.shard, case)) else { continue };
        reruns.joins.extend(entry.case.map(|own| ((entry.shard, own), case)));
        if entry.has_started {
            entry.rare_mut().reruns.push(case);
        } else {
            let ScenarioEntry { shard, pickle, case, line, has_started, .. } = rerun;
            *entry = ScenarioEntry { shard, pickle, case, line, has_started, ..entry.clone() };
            entry.rare_mut().repeated_tags.clone_from(&rerun.rare().repeated_tags);
        }
    }
    // A rerun is filtered by its nature, so what it did not plan is not missing.
    let mut is_joined = is_joined.into_iter();
    roster.retain(|entry| is_joined.next() == Some(false) && (entry.has_started || !shards[entry.shard].is_rerun));
    reruns
}

/// Shards keep their order, but for those that a search found or that are marked as reruns, which go by time.
fn order(shards: &[Shard], detect: bool) -> Vec<usize> {
    let mut order: Vec<_> = (0..shards.len()).collect();
    order.sort_by_key(|place| shards[*place].is_rerun);
    let goes_by_time = |place: &usize| shards[*place].is_rerun || (detect && shards[*place].is_from_search);
    let are_alike =
        |a: &usize, b: &usize| goes_by_time(a) && goes_by_time(b) && shards[*a].is_rerun == shards[*b].is_rerun;
    for group in order.chunk_by_mut(are_alike) {
        if group.iter().all(|place| shards[*place].span().is_some() || shards[*place].attempts.is_empty()) {
            group.sort_by_key(|place| shards[*place].span().map(|(start, _)| start));
        }
    }
    order
}

struct Joiner<'a> {
    shards: &'a [Shard],
    roster: &'a [ScenarioEntry],
    spans: Vec<Option<(Duration, Duration)>>,
    detect: bool,
    /// The scenarios so far, each with its place in the roster and that of its latest run.
    known: Vec<(usize, usize)>,
    descriptions: Vec<Description<'a>>,
    /// Each entry that continues another, with that one.
    joined: Vec<(usize, usize)>,
}

impl<'a> Joiner<'a> {
    fn new(shards: &'a [Shard], roster: &'a [ScenarioEntry], detect: bool) -> Self {
        let spans = shards.iter().map(Shard::span).collect();
        Joiner { shards, roster, spans, detect, known: Vec::new(), descriptions: Vec::new(), joined: Vec::new() }
    }

    fn scenario(&self, place: usize) -> Scenario<'a> {
        Scenario { shards: self.shards, entry: &self.roster[place] }
    }

    /// Returns the joins, and the shards that turned out to be reruns.
    fn run(mut self, reruns: &mut Reruns) -> (Vec<(usize, usize)>, Vec<usize>) {
        let mut by_shard = vec![Vec::new(); self.shards.len()];
        self.roster.iter().enumerate().for_each(|(place, entry)| by_shard[entry.shard].push(place));
        let mut found = Vec::new();
        for (turn, index) in reruns.order.clone().into_iter().enumerate() {
            let shard = &self.shards[index];
            let mut places = std::mem::take(&mut by_shard[index]);
            // What a shard only lists is no candidate, since every other shard lists it too.
            places.retain(|place| self.roster[*place].case.is_some());
            let (retries, has_results) = (self.take_retries(&mut places), !shard.attempts.is_empty());
            let before = self.joined.len();
            if shard.is_rerun || (self.detect && turn > 0) {
                self.join_shard(index, &mut places, reruns);
            }
            if self.joined.len() > before {
                found.push(index);
            } else if has_results
                && (shard.is_rerun || (self.detect && found.is_empty() && turn > 0 && turn + 1 == reruns.order.len()))
            {
                let message = "it reruns none of the earlier inputs' scenarios; a rerun must start after its run, \
                               and have the same environment, files and steps";
                reruns.warnings.push(Warning::new(shard.name(), None, message));
            }
            let firsts: HashMap<_, _> = self.joined[before..].iter().copied().collect();
            self.joined
                .extend(retries.into_iter().map(|(later, first)| (later, *firsts.get(&first).unwrap_or(&first))));
            for place in places {
                self.known.push((place, place));
                self.descriptions.push(Description::of(self.scenario(place)));
            }
        }
        (self.joined, found)
    }

    /// Takes out each test case that ran after the same one failed in the same shard, as TestNG's retries do.
    fn take_retries(&self, places: &mut Vec<usize>) -> Vec<(usize, usize)> {
        let (mut latest, mut retries) = (HashMap::default(), Vec::new());
        places.retain(|place| {
            let scenario = self.scenario(*place);
            let (Some(line), Some(attempt), true) = (scenario.line(), scenario.attempts().next(), self.detect) else {
                return true;
            };
            let (first, last) = latest.entry((scenario.key(), line)).or_insert((*place, *place));
            let earlier = self.scenario(std::mem::replace(last, *place));
            let end = earlier.attempts().next_back().and_then(|it| it.finished()).map(|end| end.since_epoch());
            // Cucumber JSON gives starts in milliseconds, and ends by adding up the steps.
            let follows = end.is_some_and(|end| end <= attempt.started().since_epoch() + Duration::from_millis(1));
            let is_retry = *first != *place && earlier.status().is_failure() && follows && scenario.shard().has_times();
            if is_retry {
                retries.push((*place, *first))
            } else {
                *first = *place
            }
            !is_retry
        });
        retries
    }

    /// Leaves in `places` the scenarios that no earlier shard has.
    fn join_shard(&mut self, index: usize, places: &mut Vec<usize>, reruns: &mut Reruns) {
        let may_follow = |earlier: usize| match (self.spans[earlier], self.spans[index]) {
            (Some((_, earlier_end)), Some((start, _))) if earlier_end <= start => true,
            // The order in which a user names runs to `merge` outranks their clocks, unless they overlap.
            (Some((earlier_start, _)), Some((_, end))) => !self.shards[index].is_rerun && end <= earlier_start,
            _ => true,
        };
        let candidates: Vec<_> =
            (0..self.known.len()).filter(|it| may_follow(self.roster[self.known[*it].1].shard)).collect();
        let earlier: Vec<_> = candidates.iter().map(|it| self.descriptions[*it].clone()).collect();
        let files = KnownFiles::new(earlier.iter().map(|it| it.path));
        places.retain(|place| self.roster[*place].has_started || !self.shards[index].is_rerun);
        let started: Vec<_> = places.iter().copied().filter(|place| self.roster[*place].has_started).collect();
        let describe = |place: &usize| {
            let own = Description::of(self.scenario(*place));
            Description { path: files.find(own.path).unwrap_or(own.path), ..own }
        };
        let pairs = pair_results(&earlier, &started.iter().map(describe).collect::<Vec<_>>());
        reruns.fills_a_gap |= self.shards[index].is_rerun && pairs.len() < started.len();
        let (mut paired, mut is_out_of_order) = (HashSet::default(), false);
        for (candidate, own) in pairs {
            let ((first, latest), own) = (self.known[candidates[candidate]], started[own]);
            let status = self.scenario(latest).status();
            reruns.fills_a_gap |= status == Status::NotRun || status.is_inconclusive();
            is_out_of_order |= self.spans[index].is_some() && self.spans[index] < self.spans[self.roster[latest].shard];
            self.known[candidates[candidate]].1 = own;
            self.joined.push((own, first));
            paired.insert(own);
        }
        if is_out_of_order {
            let message = "it started before a run that is named ahead of it, but is joined as that run's rerun";
            reruns.warnings.push(Warning::new(self.shards[index].name(), None, message));
        }
        places.retain(|place| !paired.contains(place));
    }
}
