//! Finds one scenario in two accounts of the same features: a run and its rerun, two formats, or a run and its suite.

use foldhash::{HashMap, HashSet};

use super::key::{after_path, without_row_number};
use super::pairing::{Pairing, any_number, as_many, one_each};
use super::path::path_endings;
use crate::Scenario;

/// What an account says of a scenario.
#[derive(Clone, Debug)]
pub(crate) struct Description<'a> {
    pub environment: Option<&'a str>,
    pub path: &'a str,
    /// Its key after the path.
    pub title: &'a str,
    pub name: std::borrow::Cow<'a, str>,
    pub line: Option<u32>,
    pub steps: u64,
    /// Whether it has its rule and cells, as Cucumber JSON has not.
    pub is_from_source: bool,
}

impl<'a> Description<'a> {
    pub fn of(scenario: Scenario<'a>) -> Self {
        Description {
            environment: scenario.environment(),
            path: scenario.file_path(),
            title: after_path(scenario.entry.key_without_run_counter()),
            name: without_row_number(scenario.name()).into(),
            line: scenario.line(),
            steps: scenario.steps_digest(),
            is_from_source: !scenario.entry.is_converted,
        }
    }
}

/// Says which of some known paths another one means.
#[derive(Debug)]
pub struct KnownFiles<'a> {
    paths: HashSet<&'a str>,
    /// The path that has each ending. None if several have.
    by_ending: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> KnownFiles<'a> {
    /// These [paths](crate::feature_path).
    pub fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let (paths, mut by_ending) = (HashSet::from_iter(paths), HashMap::default());
        for path in paths.iter().copied() {
            for ending in path_endings(path) {
                by_ending.entry(ending).and_modify(|only| *only = None).or_insert(Some(path));
            }
        }
        KnownFiles { paths, by_ending }
    }

    /// The same path, or else the only one that ends in it, or else the longest that it ends in. A `classpath:` and a
    /// `file:` uri of one feature differ so.
    pub fn find(&self, path: &str) -> Option<&'a str> {
        match self.by_ending.get(path) {
            Some(only) if !self.paths.contains(path) => *only,
            _ => path_endings(path).find_map(|ending| self.paths.get(ending).copied()),
        }
    }
}

/// The places of the scenarios that both lists have, with the same steps and in the same environment and file.
pub(crate) fn pair_results(first: &[Description<'_>], second: &[Description<'_>]) -> Vec<(usize, usize)> {
    let mut pairing = Pairing::new(first, second);
    pair_by_steps(&mut pairing);
    pairing.pairs
}

/// The same for a suite and a run, in which a scenario may have lost steps, or been edited since.
pub(crate) fn pair_with_suite(suite: &[Description<'_>], run: &[Description<'_>]) -> Vec<(usize, usize)> {
    let mut pairing = Pairing::new(suite, run);
    pairing.by(|it| Some(it.title), any_number);
    pair_by_steps(&mut pairing);
    // Some dialects leave the placeholders in a row's name, and others give a row its outline's line.
    let unless_from_source = |it: &Description<'_>| (!it.is_from_source).then_some(());
    pairing.by_marks(
        |it| Some((it.line?, &it.name)),
        |it| unless_from_source(it).and(Some((it.line?, &it.name))),
        one_each,
    );
    pairing.by_marks(|it| Some(&it.name), |it| unless_from_source(it).and(Some(&it.name)), as_many);
    pairing.pairs
}

fn pair_by_steps<'a>(pairing: &mut Pairing<'a, Description<'a>, Description<'a>>) {
    let place = |it: &'a Description<'a>| (it.environment, it.path, it.steps);
    pairing.by(|it| Some((place(it), it.title, it.line)), as_many);
    pairing.by(|it| Some((place(it), &it.name, it.line?)), as_many);
    pairing.by(|it| Some((place(it), it.title)), one_each);
    // Between Messages and Cucumber JSON, which has no rule or cells, and in some dialects no row's line or name.
    for is_from_source in [true, false] {
        let of = |side: bool| move |it: &'a Description<'a>| (it.is_from_source == side).then(|| place(it));
        let (first, second) = (of(is_from_source), of(!is_from_source));
        pairing.by_marks(|it| first(it).zip(it.line), |it| second(it).zip(it.line), one_each);
        pairing.by_marks(|it| Some((first(it)?, &it.name)), |it| Some((second(it)?, &it.name)), as_many);
    }
}
