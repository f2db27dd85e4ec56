//! Lists a run's scenarios in authored order, and gives each its key.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use cukeproof_messages::{Id, Pickle};
use foldhash::{HashMap, HashSet};

use crate::{Shard, feature_path, is_extension, scenario_key};

#[derive(Debug)]
pub(crate) struct Listed {
    pub shard: usize,
    pub pickle: Option<usize>,
    /// None if it never started.
    pub case: Option<usize>,
    pub line: u64,
    pub key: Arc<str>,
    pub path: Arc<str>,
    pub is_extension: bool,
    /// The places of the pickle's tags that an earlier one repeats.
    pub repeated_tags: Box<[usize]>,
}

pub(crate) fn list(shards: &[Shard]) -> Vec<Listed> {
    let mut roster = Vec::with_capacity(shards.iter().map(|shard| shard.pickles.len()).sum());
    for (index, shard) in shards.iter().enumerate() {
        list_shard(index, shard, &mut roster);
    }
    if shards.len() > 1 {
        drop_what_other_shards_list(&mut roster);
    }
    let mut keys = Keys(HashMap::with_capacity_and_hasher(roster.len(), Default::default()));
    for started in [true, false] {
        for listed in roster.iter_mut().filter(|listed| listed.case.is_some() == started) {
            listed.key = keys.unique(listed.key.clone());
        }
    }
    roster
}

fn list_shard(index: usize, shard: &Shard, roster: &mut Vec<Listed>) {
    let mut started: Vec<_> = shard.cases.iter().enumerate().filter(|(_, case)| !case.attempts.is_empty()).collect();
    started.sort_by_key(|(_, case)| (case.pickle.unwrap_or(usize::MAX), case.line));
    let mut started = started.into_iter().peekable();
    let mut namer = Namer { shard, paths: HashMap::default(), keys: HashMap::default() };

    for (pickle_index, (pickle_line, pickle)) in shard.pickles.iter().enumerate() {
        let (path, is_extension) = namer.path(&pickle.uri);
        let key = namer.key(pickle, &path);
        let listed = |case, line| Listed {
            shard: index,
            pickle: Some(pickle_index),
            case,
            line,
            key: key.clone(),
            path: path.clone(),
            is_extension,
            repeated_tags: repeated_tags(pickle),
        };
        let before = roster.len();
        while let Some((case_index, case)) = started.next_if(|(_, case)| case.pickle == Some(pickle_index)) {
            roster.push(listed(Some(case_index), case.line));
        }
        if roster.len() == before {
            roster.push(listed(None, *pickle_line));
        }
    }
    roster.extend(started.map(|(case_index, case)| Listed {
        shard: index,
        pickle: None,
        case: Some(case_index),
        line: case.line,
        key: "(a scenario whose pickle is missing)".into(),
        path: "".into(),
        is_extension: false,
        repeated_tags: Box::default(),
    }));
}

/// Each shard carries the pickles that the others ran, and those did run.
fn drop_what_other_shards_list(roster: &mut Vec<Listed>) {
    let started = roster.iter().filter(|listed| listed.case.is_some());
    let mut listed_by: HashMap<_, _> = started.map(|listed| (listed.key.clone(), listed.shard)).collect();
    roster.retain(|listed| {
        listed.case.is_some() || *listed_by.entry(listed.key.clone()).or_insert(listed.shard) == listed.shard
    });
}

fn repeated_tags(pickle: &Pickle) -> Box<[usize]> {
    if pickle.tags.len() < 2 {
        return Box::default();
    }
    let mut seen = HashSet::default();
    pickle.tags.iter().enumerate().filter(|(_, tag)| !seen.insert(&tag.name)).map(|(index, _)| index).collect()
}

struct Namer<'a> {
    shard: &'a Shard,
    paths: HashMap<&'a str, (Arc<str>, bool)>,
    /// The keys of a document's scenarios and rows, by the document's place.
    keys: HashMap<usize, HashMap<&'a Id, Arc<str>>>,
}

impl<'a> Namer<'a> {
    fn path(&mut self, uri: &'a str) -> (Arc<str>, bool) {
        let known = self.paths.entry(uri).or_insert_with(|| {
            let path = feature_path(uri);
            (path.as_str().into(), is_extension(&path))
        });
        known.clone()
    }

    /// Counters follow the document, not the pickles, so that filtering a run changes no key.
    fn key(&mut self, pickle: &'a Pickle, path: &str) -> Arc<str> {
        let documents = &self.shard.documents;
        let written = documents.lineage(pickle).and_then(|lineage| {
            let keys = self.keys.entry(lineage.document_index).or_insert_with(|| {
                let path = lineage.document.uri.as_deref().map_or_else(|| path.to_owned(), feature_path);
                let mut keys = Keys::default();
                let keyed = documents.expected(lineage.document_index).map(|expected| {
                    let rule = expected.rule.map(|rule| rule.name.as_str());
                    let key = scenario_key(&path, rule, &expected.scenario.name, expected.example);
                    (expected.ast_node_id(), keys.unique(key.into()))
                });
                keyed.collect()
            });
            keys.get(pickle.ast_node_ids.last()?).cloned()
        });
        written.unwrap_or_else(|| scenario_key(path, None, &pickle.name, None).into())
    }
}

/// The keys that are taken, each with the last counter tried on it.
#[derive(Default)]
struct Keys(HashMap<Arc<str>, usize>);

impl Keys {
    fn unique(&mut self, key: Arc<str>) -> Arc<str> {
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
