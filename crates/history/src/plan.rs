//! Deals a suite's scenarios to shards, so that they finish together.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::time::Duration;

use cukeproof_rollup::{Fingerprint, Status, pair_across_runs, split_environment};
use indexmap::IndexMap;

use crate::{RunRecord, tracks};

/// A scenario that takes no time still counts, so that such scenarios are spread too.
const SHORTEST_TIME: u64 = 1000;
/// Each exchange looks at every scenario, so their number needs a limit.
const MOST_EXCHANGES: usize = 200;

/// For each of `scenarios`, the shard that it goes to, from 0. The same arguments always give the same answer.
///
/// A scenario is expected to take the median of its past passes, summed over its environments. One with no past
/// takes the median of the others.
///
/// ```
/// use cukeproof_history::deal_to_shards;
/// use cukeproof_history::rollup::Fingerprint;
///
/// let scenarios = ["a.feature :: One", "a.feature :: Two", "a.feature :: Three"].map(Fingerprint::of_key);
/// assert_eq!(deal_to_shards(&scenarios, &[], 2.try_into()?), [0, 1, 0]);
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
pub fn deal_to_shards(scenarios: &[Fingerprint], past: &[RunRecord], shards: NonZeroUsize) -> Vec<usize> {
    let known = past_times(scenarios, past);
    let usual = median(known.iter().flatten().copied().collect()).unwrap_or(SHORTEST_TIME);
    let times: Vec<_> = known.into_iter().map(|time| time.unwrap_or(usual).max(SHORTEST_TIME)).collect();
    let mut longest_first: Vec<_> = (0..times.len()).collect();
    longest_first.sort_by_key(|scenario| Reverse(times[*scenario]));
    let (mut loads, mut dealt) = (vec![0_u64; shards.get().min(times.len())], vec![0; times.len()]);
    for scenario in longest_first {
        let lightest = (0..loads.len()).min_by_key(|shard| loads[*shard]).unwrap_or(0);
        (dealt[scenario], loads[lightest]) = (lightest, loads[lightest] + times[scenario]);
    }
    for _ in 0..MOST_EXCHANGES {
        if !relieve_heaviest(&times, &mut dealt, &mut loads) {
            break;
        }
    }
    dealt
}

/// In microseconds.
fn past_times(scenarios: &[Fingerprint], past: &[RunRecord]) -> Vec<Option<u64>> {
    let mut totals = IndexMap::<&str, (Fingerprint, u64)>::new();
    for track in tracks::follow(past) {
        let times_of = |is_wanted: fn(Status) -> bool| {
            let wanted = track.iter().filter(|(_, result)| is_wanted(result.status)).filter_map(|(_, it)| it.duration);
            median(wanted.map(|time| time.min(Duration::from_hours(1000)).as_micros() as u64).collect())
        };
        // A failure stops early or waits for a timeout, so it counts only if there is no pass.
        let time = times_of(|status| status == Status::Passed).or_else(|| times_of(|status| status != Status::Skipped));
        if let Some((time, (_, latest))) = time.zip(track.last()) {
            let key = split_environment(&latest.key).1;
            let mut fingerprint = latest.fingerprint();
            fingerprint.key = key.into();
            totals.entry(key).or_insert((fingerprint, 0)).1 += time;
        }
    }
    let old: Vec<_> = totals.values().map(|(fingerprint, _)| fingerprint).collect();
    let mut times = vec![None; scenarios.len()];
    for (old, new, _) in pair_across_runs(&old, &scenarios.iter().collect::<Vec<_>>()) {
        times[new] = Some(totals[old].1);
    }
    times
}

fn median(mut values: Vec<u64>) -> Option<u64> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

/// Makes the one move or swap that most shortens the heaviest shard. Returns whether there is one.
fn relieve_heaviest(times: &[u64], dealt: &mut [usize], loads: &mut [u64]) -> bool {
    let Some(heaviest) = (0..loads.len()).max_by_key(|shard| loads[*shard]) else { return false };
    let mut own: Vec<_> = (0..times.len()).filter(|it| dealt[*it] == heaviest).collect();
    own.sort_by_key(|scenario| times[*scenario]);
    let others = (0..times.len()).filter(|it| dealt[*it] != heaviest).map(|it| (dealt[it], Some(it)));
    let exchanges = others.chain((0..loads.len()).map(|shard| (shard, None))).flat_map(|(shard, taken)| {
        let (back, gap) = (taken.map_or(0, |it| times[it]), loads[heaviest] - loads[shard]);
        // Half the gap is the best amount to shift.
        let place = own.partition_point(|it| times[*it] < back + gap / 2);
        own[place.saturating_sub(1)..own.len().min(place + 1)].iter().filter_map(move |given| {
            let shift = times[*given].checked_sub(back).filter(|shift| (1..gap).contains(shift))?;
            Some((shift.min(gap - shift), shift, shard, *given, taken))
        })
    });
    let Some((_, shift, shard, given, taken)) = exchanges.max() else { return false };
    dealt[given] = shard;
    taken.into_iter().for_each(|taken| dealt[taken] = heaviest);
    (loads[heaviest], loads[shard]) = (loads[heaviest] - shift, loads[shard] + shift);
    true
}
