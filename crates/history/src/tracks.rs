//! Follows each scenario through a window's runs, also when its key changes.

use cukeproof_rollup::{Fingerprint, Status, pair_across_runs};
use foldhash::HashMap;

use crate::{RunRecord, ScenarioResult};

/// With fewer failures than this, a run is too small to be told from a real regression.
const FEWEST_IN_AN_OUTAGE: usize = 3;

/// One scenario's results, oldest first, each with its run's place.
pub(crate) type Track<'a> = Vec<(usize, &'a ScenarioResult)>;

pub(crate) fn follow(records: &[RunRecord]) -> Vec<Track<'_>> {
    let mut by_key = indexmap::IndexMap::<&str, Track<'_>, foldhash::fast::RandomState>::default();
    for (place, record) in records.iter().enumerate() {
        record.results.iter().for_each(|result| by_key.entry(&result.key).or_default().push((place, result)));
    }
    let mut tracks: Vec<_> = by_key.into_values().collect();
    let (mut starting, mut ending) = (vec![Vec::new(); records.len()], vec![Vec::new(); records.len()]);
    for (index, track) in tracks.iter().enumerate() {
        starting[track[0].0].push(index);
        ending[track[track.len() - 1].0].push((index, track[track.len() - 1].1.fingerprint()));
    }
    // A key that comes back later was only filtered out, so only one that has ended can have become another.
    let mut ended: Vec<(usize, Fingerprint)> = Vec::new();
    for (starting, ending) in starting.into_iter().zip(ending) {
        if !starting.is_empty() && !ended.is_empty() {
            let new: Vec<_> = starting.iter().map(|index| tracks[*index][0].1.fingerprint()).collect();
            let old: Vec<_> = ended.iter().map(|(_, fingerprint)| fingerprint).collect();
            for (old, new, _) in pair_across_runs(&old, &new.iter().collect::<Vec<_>>()) {
                let past = std::mem::take(&mut tracks[ended[old].0]);
                tracks[starting[new]].splice(..0, past);
            }
            ended.retain(|(index, _)| !tracks[*index].is_empty());
        }
        ended.extend(ending);
    }
    tracks.retain(|track| !track.is_empty());
    tracks
}

/// For each run, whether most of its scenarios failed and then passed in the next run that was no outage.
pub(crate) fn outages(tracks: &[Track<'_>], runs: usize) -> Vec<bool> {
    let mut by_run = vec![Vec::new(); runs];
    for (index, track) in tracks.iter().enumerate() {
        let ran = track.iter().filter(|(_, result)| result.status != Status::Skipped);
        ran.for_each(|(place, result)| by_run[*place].push((index, result.status)));
    }
    let (mut next_statuses, mut outages) = (HashMap::default(), vec![false; runs]);
    for (place, statuses) in by_run.into_iter().enumerate().rev() {
        let recovers =
            |(index, status): &&(usize, Status)| status.is_bad() && next_statuses.get(index) == Some(&Status::Passed);
        let recovered = statuses.iter().filter(recovers).count();
        outages[place] = recovered >= FEWEST_IN_AN_OUTAGE && 2 * recovered > statuses.len();
        if !outages[place] {
            next_statuses.extend(statuses);
        }
    }
    outages
}
