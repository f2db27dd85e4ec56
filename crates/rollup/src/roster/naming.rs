//! Lists each shard's scenarios, and gives each the key that it has by itself.

use std::sync::Arc;

use cukeproof_cucumber_json::FeatureNotes;
use cukeproof_gherkin_join::{Documents, Expected};
use cukeproof_messages::{GherkinDocument, Id, PickleTag};
use foldhash::{HashMap, HashSet};

use super::uniqueness::UniqueKeys;
use super::{RareFields, ScenarioEntry};
use crate::identity::key::{self, environment_prefix, split_project};
use crate::identity::path::{NamedFile, extra_folders, is_placeholder, within_checkout};
use crate::pickles::PickleView;
use crate::{Shard, feature_path, is_extension};

/// Every test case of every shard, and every pickle that has none.
pub(crate) fn list(shards: &[Shard]) -> Vec<ScenarioEntry> {
    let mut roster = Vec::with_capacity(shards.iter().map(|shard| shard.pickles.len()).sum());
    let namer = Namer::new(shards);
    for (index, shard) in shards.iter().enumerate() {
        list_shard(&namer, index, shard, &mut roster);
    }
    roster
}

fn list_shard(namer: &Namer, index: usize, shard: &Shard, roster: &mut Vec<ScenarioEntry>) {
    let mut cases: Vec<_> = shard.cases.iter().enumerate().collect();
    cases.sort_by_key(|(_, case)| (case.pickle.unwrap_or(usize::MAX), case.attempts.is_empty(), case.line));
    let mut cases = cases.into_iter().peekable();
    let mut list_cases = |entry: ScenarioEntry, roster: &mut Vec<ScenarioEntry>| {
        let before = roster.len();
        while let Some((place, case)) = cases.next_if(|(_, case)| case.pickle == entry.pickle) {
            let has_started = !case.attempts.is_empty();
            if has_started || (roster.len() == before && entry.pickle.is_some()) {
                let line = if has_started { case.line } else { entry.line };
                roster.push(ScenarioEntry { case: Some(place), has_started, line, ..entry.clone() });
            }
        }
        if roster.len() == before && entry.pickle.is_some() {
            roster.push(entry);
        }
    };
    let mut files = HashMap::default();
    for (place, (line, pickle)) in shard.pickle_views().enumerate() {
        let written = pickle.written(&shard.documents);
        let document = written.map(|(document, _)| document);
        let file = files.entry((document, document.is_none().then(|| pickle.uri())));
        let file = file.or_insert_with(|| namer.file(shard, document, pickle.uri()));
        let entry = file.entry_for(pickle, written.map(|(_, written)| written));
        list_cases(ScenarioEntry { shard: index, pickle: Some(place), line, ..entry }, roster);
    }
    let file = namer.file(shard, None, "");
    let key = format!("{}(a scenario whose pickle is missing)", file.prefix).into();
    list_cases(ScenarioEntry { shard: index, key, ..file.shared }, roster);
}

/// Each scenario or row of a document with its key. Counters follow the document, not the pickles, so that
/// filtering a run changes no key.
pub(crate) fn keyed<'a>(
    documents: &'a Documents,
    document_index: usize,
    prefix: &str,
    path: &str,
) -> impl Iterator<Item = (Expected<'a>, Arc<str>)> {
    let mut keys = UniqueKeys::default();
    documents.expected(document_index).map(move |expected| {
        let (rule, cells) = (expected.rule.map(|rule| rule.name.as_str()), expected.example.map(|it| it.cells()));
        let key = key::compose(path, rule, &expected.scenario.name, cells);
        (expected, keys.take(if prefix.is_empty() { key.into() } else { [prefix, &key].concat().into() }))
    })
}

/// Gives the feature files of a run their paths.
pub(crate) struct Namer {
    extra_folders: HashMap<String, usize>,
}

/// What the scenarios of one feature file share.
pub(crate) struct File<'a> {
    pub shared: ScenarioEntry,
    /// The environments that its keys start with, besides a project in its path.
    pub prefix: String,
    notes: FeatureNotes,
    /// For a document from source, the key of each scenario and row. For one from Cucumber JSON, its rows.
    keys: HashMap<&'a Id, Arc<str>>,
    rows: HashSet<&'a Id>,
}

impl Namer {
    pub fn new(shards: &[Shard]) -> Self {
        let mut files = Vec::new();
        for (index, shard) in shards.iter().enumerate() {
            // A merged stream, and files that were joined end to end, may come from several agents.
            let process = (shard.merged_runs().is_none() && !shard.is_from_cucumber_json).then_some(index);
            files.extend(shard.documents.as_slice().iter().map(|document| NamedFile {
                path: feature_path(document.uri.as_deref().unwrap_or_default()),
                feature_name: name_of(document),
                shard: process,
            }));
        }
        Namer { extra_folders: extra_folders(&files) }
    }

    pub fn file<'a>(&self, shard: &'a Shard, document_index: Option<usize>, uri: &str) -> File<'a> {
        let document = document_index.map(|index| &shard.documents.as_slice()[index]);
        let notes = document.map(FeatureNotes::of).unwrap_or_default();
        let full = feature_path(document.and_then(|it| it.uri.as_deref()).unwrap_or(uri));
        let has_placeholder_uri = notes.is_converted && is_placeholder(&full);
        let path = match document.map(name_of).filter(|name| has_placeholder_uri && !name.is_empty()) {
            Some(name) => split_project(&full).0.map(environment_prefix).unwrap_or_default() + name,
            None => within_checkout(&full, self.extra_folders.get(&within_checkout(&full, 0)).copied().unwrap_or(0)),
        };
        let mut names: Vec<_> = shard.environment().into_iter().chain(notes.environment.as_deref()).collect();
        names.dedup_by(|named_by_file, named_by_user| named_by_file.eq_ignore_ascii_case(named_by_user));
        let prefix: String = names.iter().copied().map(environment_prefix).collect();
        names.extend(split_project(&path).0);
        let (mut keys, mut rows) = (HashMap::default(), HashSet::default());
        match document_index {
            Some(index) if notes.is_converted => {
                let scenarios = shard.documents.expected(index).enumerate();
                rows.extend(scenarios.filter(|(place, _)| notes.rows.contains(place)).map(|(_, it)| it.ast_node_id()));
            }
            Some(index) => {
                keys.extend(keyed(&shard.documents, index, &prefix, &path).map(|(it, key)| (it.ast_node_id(), key)));
            }
            None => {}
        }
        let shared = ScenarioEntry {
            environment: (!names.is_empty()).then(|| names.join("/").into()),
            is_extension: is_extension(&full),
            is_converted: notes.is_converted,
            has_placeholder_uri,
            path: path.as_str().into(),
            ..ScenarioEntry::default()
        };
        File { shared, prefix, notes, keys, rows }
    }
}

impl File<'_> {
    fn entry_for(&self, pickle: PickleView<'_>, written: Option<Expected<'_>>) -> ScenarioEntry {
        let id = written.map(|written| written.ast_node_id());
        let is_row = id.is_some_and(|id| self.rows.contains(id));
        let key = id.and_then(|id| self.keys.get(id).cloned()).unwrap_or_else(|| {
            let name = if is_row { key::without_row_number(pickle.name()) } else { pickle.name() };
            let key = self.prefix.clone() + &key::plain(&self.shared.path, name);
            let is_known_by_steps = is_row || self.notes.hides_rows;
            if is_known_by_steps { key::with_steps(&key, pickle.steps_digest()) } else { key }.into()
        });
        let repeated_tags = repeated_tags(pickle.tags());
        let location = pickle.location().or(written.map(|written| written.location()));
        ScenarioEntry {
            key,
            is_row,
            // Producers that do not know a line write 0.
            feature_line: location.map(|location| location.line).filter(|line| *line > 0),
            rare: (!repeated_tags.is_empty()).then(|| Box::new(RareFields { repeated_tags, ..RareFields::default() })),
            ..self.shared.clone()
        }
    }
}

fn name_of(document: &GherkinDocument) -> &str {
    document.feature.as_ref().map_or("", |feature| &feature.name)
}

fn repeated_tags(tags: &[PickleTag]) -> Vec<usize> {
    // That is most scenarios, and needs no set.
    if tags.len() <= 8 && (1..tags.len()).all(|at| tags[..at].iter().all(|earlier| earlier.name != tags[at].name)) {
        return Vec::new();
    }
    let mut seen = HashSet::default();
    tags.iter().enumerate().filter(|(_, tag)| !seen.insert(&tag.name)).map(|(index, _)| index).collect()
}
