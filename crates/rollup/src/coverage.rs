//! Scenarios that are written, and for which a run has no result.

use std::fmt;

use cukeproof_gherkin_join::{Documents, Expected};
use cukeproof_messages::{GherkinDocument, Pickle};
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use crate::identity::key::{after_path, split_project};
use crate::identity::same_run::{Description, KnownFiles, pair_with_suite};
use crate::identity::wording::steps_digest;
use crate::roster::{Namer, keyed};
use crate::{Run, Scenario, feature_path};

/// Says whether a scenario with these tags was meant to run.
pub(crate) type IsWanted<'a> = &'a dyn Fn(&[&str]) -> bool;

/// A scenario, as a message names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Named {
    name: String,
    path: String,
    line: Option<u32>,
    environment: Option<String>,
}

impl From<Scenario<'_>> for Named {
    fn from(it: Scenario<'_>) -> Self {
        let environment = it.environment().map(str::to_owned);
        Named { name: it.name().to_owned(), path: it.file_path().to_owned(), line: it.line(), environment }
    }
}

impl Named {
    pub fn place(self) -> (String, Option<u32>) {
        (self.path, self.line)
    }

    fn written(expected: &Expected<'_>, path: &str, environment: Option<&str>) -> Self {
        let (path, line) = (split_project(path).1.to_owned(), Some(expected.location().line));
        Named { name: expected.name(), path, line, environment: environment.map(str::to_owned) }
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\" ({}", self.name, self.path)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))?;
        self.environment.as_ref().map_or(Ok(()), |name| write!(f, ", in {name}"))?;
        f.write_str(")")
    }
}

/// The scenarios and rows in the run's own documents for which no shard has a pickle, each with whether a report
/// owes a result for it.
pub(crate) fn without_pickle(run: &Run, is_wanted: IsWanted<'_>) -> Vec<(Named, bool)> {
    let (mut missing, mut known) = (IndexMap::new(), None);
    for shard in run.shards().iter().filter(|shard| !shard.is_rerun && !shard.has_a_pickle_for_each_scenario()) {
        let (namer, listed): &(_, HashSet<_>) = known.get_or_insert_with(|| {
            (Namer::new(run.shards()), run.roster.iter().map(|entry| entry.key_without_run_counter()).collect())
        });
        for (index, document) in shard.documents().as_slice().iter().enumerate() {
            let file = namer.file(shard, Some(index), "");
            let (path, environment) = (&file.shared.path, file.shared.environment.as_deref());
            // A document from Cucumber JSON holds nothing that the file did not list.
            let written = keyed(shard.documents(), index, &file.prefix, path).filter(|_| !file.shared.is_converted);
            for (it, key) in written.filter(|(it, key)| !listed.contains(&**key) && is_wanted(&tags_of(it, document))) {
                let is_owed = shard.is_of_report && !file.shared.is_extension;
                missing.entry(key).or_insert_with(|| (Named::written(&it, path, environment), is_owed));
            }
        }
    }
    missing.into_values().collect()
}

/// How a run compares with the features that it should have run.
#[derive(Default)]
pub(crate) struct SuiteCoverage<'a> {
    /// What did not start, in each environment.
    pub missing: Vec<Named>,
    /// The Cucumber JSON scenarios that have fewer steps than are written.
    pub short_of_steps: Vec<Scenario<'a>>,
    /// The keys of those that have them all.
    pub with_every_step: HashSet<&'a str>,
}

pub(crate) fn compare_with_suite<'a>(
    run: &'a Run,
    suite: &[GherkinDocument],
    is_wanted: IsWanted<'_>,
) -> SuiteCoverage<'a> {
    let mut coverage = SuiteCoverage::default();
    if suite.is_empty() {
        return coverage;
    }
    let mut documents = Documents::new();
    suite.iter().for_each(|document| drop(documents.add(document.clone())));
    let paths: Vec<_> = suite.iter().map(|it| feature_path(it.uri.as_deref().unwrap_or_default())).collect();
    let started = started_by_file(run, suite, &paths);
    let mut environments: IndexSet<_> = run.shards().iter().map(|shard| shard.environment()).collect();
    environments.extend(run.unread.iter().filter_map(|it| it.environment.as_deref()).map(Some));
    environments.extend(environments.is_empty().then_some(None));
    let mut pickle = Pickle::default();
    for (index, (document, path)) in suite.iter().zip(&paths).enumerate() {
        let written: Vec<_> = keyed(&documents, index, "", path).collect();
        let mut step_counts = Vec::new();
        let mut describe = |(it, key): &'_ (Expected<'_>, std::sync::Arc<str>)| {
            let is_compiled = it.compile_into(&mut pickle, document, 1 << 28).is_ok();
            step_counts.push(if is_compiled { pickle.steps.len() } else { usize::MAX });
            (after_path(key).to_owned(), it.name(), it.location().line, steps_digest(&pickle))
        };
        let facts: Vec<_> = written.iter().map(&mut describe).collect();
        let descriptions: Vec<_> = (facts.iter())
            .map(|(title, name, line, steps)| Description {
                environment: None,
                path,
                title,
                name: name.into(),
                line: Some(*line),
                steps: *steps,
                is_from_source: true,
            })
            .collect();
        for environment in environments.iter().copied() {
            // Projects and browsers that the files name may each run a part of the suite.
            let mut has_run = vec![false; written.len()];
            for scenarios in started.get(&(environment, path.as_str())).into_iter().flat_map(IndexMap::values) {
                let ran: Vec<_> = scenarios
                    .iter()
                    .map(|it| Description { environment: None, path, ..Description::of(*it) })
                    .collect();
                for (place, own) in pair_with_suite(&descriptions, &ran) {
                    has_run[place] = true;
                    match scenarios[own] {
                        scenario if scenario.step_count() >= step_counts[place] => {
                            coverage.with_every_step.insert(scenario.key());
                        }
                        scenario => coverage.short_of_steps.extend(scenario.entry.is_converted.then_some(scenario)),
                    }
                }
            }
            let missing =
                written.iter().zip(has_run).filter(|((it, _), has_run)| !has_run && is_wanted(&tags_of(it, document)));
            coverage.missing.extend(missing.map(|((it, _), _)| Named::written(it, path, environment)));
        }
    }
    coverage
}

/// By the environment that its input was given and the suite's path for its file, and then by its own environment.
type Started<'a, 'p> = HashMap<(Option<&'a str>, &'p str), IndexMap<Option<&'a str>, Vec<Scenario<'a>>>>;

fn started_by_file<'a, 'p>(run: &'a Run, suite: &'p [GherkinDocument], paths: &'p [String]) -> Started<'a, 'p> {
    let files = KnownFiles::new(paths.iter().map(String::as_str));
    let names =
        suite.iter().zip(paths).filter_map(|(it, path)| Some((it.feature.as_ref()?.name.as_str(), path.as_str())));
    let (by_name, mut found): (HashMap<_, _>, HashMap<_, _>) = (names.collect(), HashMap::default());
    let mut started = Started::default();
    for scenario in run.scenarios() {
        // The path with its checkout's folders tells apart the most files.
        let find = || match scenario.source_path() {
            Some(path) => files.find(&path).or_else(|| files.find(scenario.file_path())),
            None => by_name.get(scenario.file_path()).copied(),
        };
        if let Some(path) = *found.entry((scenario.uri(), scenario.path())).or_insert_with(find) {
            let of_file = started.entry((scenario.shard().environment(), path)).or_default();
            of_file.entry(scenario.environment()).or_default().push(scenario);
        }
    }
    started
}

fn tags_of<'a>(expected: &Expected<'a>, document: &'a GherkinDocument) -> Vec<&'a str> {
    document.feature.iter().flat_map(|feature| expected.tags(feature)).map(|tag| tag.name.as_str()).collect()
}
