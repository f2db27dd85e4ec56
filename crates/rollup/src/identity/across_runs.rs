//! Finds one scenario in two runs, between which its feature may have been edited.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::former_keys::{former_keys, upgraded_key};
use super::key::{SEPARATOR, after_path, embedded_digest, key_digest, split_environment, without_steps};
use super::pairing::{Pairing, one_each};
use super::wording::{digest_of, texts};
use crate::{Run, Scenario};

/// What it takes to recognise a scenario in another run. A history stores it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fingerprint {
    /// Its [key](Scenario::key).
    pub key: Arc<str>,
    /// The key that release 0.1.0 gave it, if that was another and names it beyond doubt.
    pub former_key: Option<Arc<str>>,
    /// A digest of its steps and their arguments. None if it has none, or they are not known.
    pub steps: Option<u64>,
    /// For a Cucumber JSON row, a digest of the words in which it differs from the others of its outline, or of its
    /// line if it has no others.
    pub row_values: Option<u64>,
}

/// Why two results are taken for one scenario's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Likeness {
    /// They have one key, or keys that differ only in how they are written.
    SameKey,
    /// They are the same row of an outline whose steps were reworded.
    RewordedRow,
    /// They have the same steps, under another name or in another file.
    Moved,
}

impl Fingerprint {
    /// That of a scenario of which only the key is known.
    pub fn of_key(key: impl Into<Arc<str>>) -> Self {
        Fingerprint { key: key.into(), former_key: None, steps: None, row_values: None }
    }
}

impl Run {
    /// One for each of [`all_scenarios`](Self::all_scenarios).
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let mut outlines = HashMap::<_, Vec<_>>::default();
        for scenario in self.all_scenarios() {
            without_steps(scenario.key()).into_iter().for_each(|key| outlines.entry(key).or_default().push(scenario));
        }
        let values: HashMap<_, _> = outlines.values().flat_map(|rows| row_values(rows)).collect();
        let fingerprint = |(scenario, former): (Scenario<'_>, Option<super::FormerKey>)| Fingerprint {
            key: scenario.entry.key.clone(),
            former_key: former.filter(|former| former.is_unique).map(|former| former.key.into()),
            steps: (scenario.step_count() > 0).then(|| scenario.steps_digest()),
            row_values: values.get(scenario.key()).copied(),
        };
        self.all_scenarios().zip(former_keys(self)).map(fingerprint).collect()
    }
}

fn row_values<'a>(rows: &[Scenario<'a>]) -> Vec<(&'a str, u64)> {
    if let [only] = rows {
        // Some dialects give every row its outline's line, which then tells nothing.
        let is_own_line = |line: &u32| {
            only.written().and_then(|it| it.scenario.steps.last()).is_some_and(|it| it.location.line < *line)
        };
        let line = if only.entry.is_row { only.line().filter(is_own_line) } else { Some(0) };
        return Vec::from_iter(line.map(|line| (only.key(), u64::from(line))));
    }
    let words = |row: &Scenario<'a>| {
        row.pickle().into_iter().flat_map(|it| super::wording::by_lines(texts(it))).flat_map(str::split_whitespace)
    };
    let mut holders = HashMap::<&str, usize>::default();
    rows.iter().flat_map(|row| words(row).collect::<HashSet<_>>()).for_each(|it| *holders.entry(it).or_default() += 1);
    let values = |row| words(row).filter(|word| holders[word] < rows.len()).collect::<std::collections::BTreeSet<_>>();
    rows.iter().map(|row| (row.key(), digest_of(values(row)))).collect()
}

/// The places of the scenarios that both runs have. Each is in one pair at most, and only within its environment.
///
/// ```
/// use cukeproof_rollup::{Fingerprint, Likeness, pair_across_runs};
///
/// let [old, new] = ["/agent1/features/pay.feature :: Card", "features/pay.feature :: Card"].map(Fingerprint::of_key);
/// assert_eq!(pair_across_runs(&[&old], &[&new]), [(0, 0, Likeness::SameKey)]);
/// ```
pub fn pair_across_runs(old: &[&Fingerprint], new: &[&Fingerprint]) -> Vec<(usize, usize, Likeness)> {
    let mut pairing = Pairing::new(old, new);
    pairing.by(|it| Some(&*it.key), one_each);
    if old.iter().chain(new).any(|it| embedded_digest(&it.key).is_some()) {
        pairing.by(|it| Some((split_environment(&it.key).0, key_digest(&it.key))), one_each);
    }
    pair_with_former_keys(&mut pairing, old);
    // A name gains or loses the digest of its steps as a namesake comes or goes.
    pairing.by(|it| Some((without_steps(&it.key).unwrap_or(&it.key), it.steps?)), one_each);
    let same_key = pairing.pairs.len();
    pairing.by(|it| Some((without_steps(&it.key)?, it.row_values?)), one_each);
    let reworded = pairing.pairs.len();
    let steps = |it: &Fingerprint| Some((split_environment(&it.key).0.to_owned(), it.steps?));
    pairing.by(|it| Some((steps(it)?, after_path(&it.key))), one_each);
    pairing.by(|it| Some((steps(it)?, it.key.split(SEPARATOR).next())), one_each);
    pairing.by(|it| steps(it), one_each);
    let likeness = |place| match place {
        _ if place < same_key => Likeness::SameKey,
        _ if place < reworded => Likeness::RewordedRow,
        _ => Likeness::Moved,
    };
    pairing.pairs.iter().enumerate().map(|(place, (old, new))| (*old, *new, likeness(place))).collect()
}

fn pair_with_former_keys<'a>(pairing: &mut Pairing<'a, &'a Fingerprint, &'a Fingerprint>, old: &'a [&'a Fingerprint]) {
    let upgraded = |it: &&Fingerprint| it.steps.is_none().then(|| upgraded_key(&it.key));
    pairing.by_marks(upgraded, |it| Some(upgraded(it).unwrap_or_else(|| it.key.to_string())), one_each);
    let with_namesakes: HashSet<_> = old.iter().filter_map(|it| it.key.strip_suffix(" #2")).collect();
    let if_unique = |it: &&Fingerprint| upgraded(it).filter(|_| !with_namesakes.contains(&*it.key));
    pairing.by_marks(if_unique, |it| it.former_key.as_deref().map(str::to_owned), one_each);
}
