//! Finds the scenarios of a file of Cucumber JSON among those of some streams. Each of those is claimed once.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::same_run::{Description, KnownFiles, pair_results};
use crate::Scenario;

/// A file, a digest of steps, and whether the result is bad. Twins agree in all three.
type Group<'a> = (&'a str, u64, bool);

/// Twins also agree in one of these.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Line(Option<u32>),
    Text(String),
}

pub(crate) struct Unclaimed<'a> {
    descriptions: Vec<Description<'a>>,
    places: HashMap<(Group<'a>, Mark), Vec<usize>>,
    claimed: HashSet<usize>,
    files: KnownFiles<'a>,
}

impl<'a> Unclaimed<'a> {
    pub fn new(scenarios: impl Iterator<Item = Scenario<'a>>) -> Self {
        let (mut descriptions, mut places) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for (place, scenario) in scenarios.enumerate() {
            let it = descriptions.push_mut(Description::of(scenario));
            let group = (it.path, it.steps, scenario.status().is_bad());
            marks(it).into_iter().for_each(|mark| places.entry((group, mark)).or_default().push(place));
        }
        let files = KnownFiles::new(descriptions.iter().map(|it| it.path));
        Unclaimed { descriptions, places, claimed: HashSet::default(), files }
    }

    /// Claims a twin for each of these, or nothing if one has none.
    pub fn claim_all(&mut self, scenarios: &[Scenario<'a>]) -> bool {
        let mut groups = HashMap::<_, Vec<_>>::default();
        for scenario in scenarios {
            let it = Description::of(*scenario);
            let path = self.files.find(it.path).unwrap_or(it.path);
            groups.entry((path, it.steps, scenario.status().is_bad())).or_default().push(Description { path, ..it });
        }
        let twins: Option<Vec<_>> = groups.iter().map(|(group, own)| self.twins_of(*group, own)).collect();
        twins.map(|twins| self.claimed.extend(twins.into_iter().flatten())).is_some()
    }

    fn twins_of(&self, group: Group<'a>, own: &[Description<'a>]) -> Option<Vec<usize>> {
        let marks: HashSet<_> = own.iter().flat_map(marks).collect();
        let alike = marks.into_iter().filter_map(|mark| self.places.get(&(group, mark))).flatten().copied();
        let places = Vec::from_iter(BTreeSet::from_iter(alike.filter(|place| !self.claimed.contains(place))));
        let candidates: Vec<_> = places.iter().map(|place| self.descriptions[*place].clone()).collect();
        let pairs = match pair_results(&candidates, own) {
            // A run and its rerun may both have the scenario.
            pairs if pairs.len() < own.len() => pair_results(&candidates[..own.len().min(candidates.len())], own),
            pairs => pairs,
        };
        (pairs.len() == own.len()).then(|| pairs.into_iter().map(|(candidate, _)| places[candidate]).collect())
    }
}

fn marks(it: &Description<'_>) -> [Mark; 3] {
    [Mark::Line(it.line), Mark::Text(it.name.to_string()), Mark::Text(it.title.to_owned())]
}
