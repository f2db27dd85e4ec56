//! The features as their authors wrote them, with each result in its place.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use cukeproof_cucumber_json::FeatureNotes;
use cukeproof_gherkin_join::Expected;
use cukeproof_messages as messages;
use cukeproof_rollup::{Counts, feature_path, scenario_key, split_project};
use foldhash::HashMap;
use indexmap::IndexMap;

use super::case::{Case, Subject, anchor};
use super::data::ReportData;
use super::inferred_outlines::infer_outlines;
use super::logged;
use super::node::{Node, NodeKind};

pub(super) struct FeatureTree<'a> {
    pub features: Vec<Node<'a>>,
    /// Every case, in the order that the pages list them.
    pub cases: Vec<Case<'a>>,
}

impl<'a> FeatureTree<'a> {
    pub fn new(data: &ReportData<'a>) -> Self {
        let mut by_name: IndexMap<_, Node<'a>> = IndexMap::new();
        for file in files(data) {
            let path_if_nameless = if file.name.is_empty() { file.path.clone() } else { String::new() };
            let feature = by_name.entry((file.name.clone(), path_if_nameless.clone())).or_insert_with(|| Node {
                path: path_if_nameless,
                language: file.language,
                name: file.name.clone(),
                ..Node::new(NodeKind::Feature, file.keyword, "", "", &[])
            });
            feature.children.push(file);
        }
        let mut features: Vec<_> = by_name.into_values().chain(logged::features(data.joined.tests())).collect();
        let mut cases = Vec::new();
        for feature in &mut features {
            feature.anchor = anchor('f', &format!("{}{}", feature.name, feature.path));
            feature.order_and_move_cases(&mut cases);
        }

        // A case that ran has the first claim to its key's anchor.
        let (absent, listed): (Vec<_>, Vec<_>) = cases.iter_mut().partition(|case| case.tested.is_none());
        let anchors = listed.into_iter().chain(absent).map(|case| &mut case.anchor);
        let mut uses: HashMap<String, usize> = HashMap::default();
        for anchor in anchors.chain(features.iter_mut().map(|feature| &mut feature.anchor)) {
            let count = uses.entry(anchor.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *anchor = format!("{anchor}-{count}");
            }
        }
        FeatureTree { features, cases }
    }

    pub fn infer_outlines(&mut self) {
        let files = self.features.iter_mut().flat_map(|feature| &mut feature.children);
        files.for_each(|file| infer_outlines(file, &mut self.cases));
    }

    pub fn counts(&self, cases: Range<usize>) -> Counts {
        self.cases[cases].iter().filter_map(|case| case.tested).collect()
    }

    /// The same for the cases of one environment.
    pub fn counts_in(&self, cases: Range<usize>, environment: &str) -> Counts {
        self.cases[cases]
            .iter()
            .filter(|case| case.environment() == Some(environment))
            .filter_map(|it| it.tested)
            .collect()
    }

    /// These places, split into those of each scenario or row. It has one case for each environment.
    pub fn by_scenario(&self, cases: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.cases[cases.clone()].chunk_by(Case::differs_only_in_environment).scan(cases.start, |next, group| {
            *next += group.len();
            Some(*next - group.len()..*next)
        })
    }

    /// The name of the feature that holds the case at this place.
    pub fn feature_of(&self, case: usize) -> &str {
        self.features.get(self.features.partition_point(|feature| feature.cases.end <= case)).map_or("", Node::title)
    }
}

/// The cases of each scenario and row, by the address of that scenario or row in its document.
type Cases<'a> = HashMap<usize, Vec<Case<'a>>>;

fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

fn place(scenario: &messages::Scenario, row: Option<&messages::TableRow>) -> usize {
    row.map_or(address(scenario), address)
}

/// One node for each feature file. Shards and environments repeat a file, and its first copy takes the results of all.
fn files<'a>(data: &ReportData<'a>) -> Vec<Node<'a>> {
    let run = data.run;
    let place_of = |expected: &Expected<'_>| place(expected.scenario, expected.example.map(|example| example.row));
    let mut first_copies = IndexMap::new();
    let mut first_places = HashMap::default();
    let paths: HashMap<_, _> =
        run.all_scenarios().filter_map(|it| Some((address(it.document()?), it.file_path()))).collect();
    for (shard, documents) in run.shards().iter().map(|shard| (shard, shard.documents())) {
        for (index, document) in documents.as_slice().iter().enumerate() {
            let Some(feature) = &document.feature else { continue };
            let expected: Vec<_> = documents.expected(index).collect();
            let path = feature_path(document.uri.as_deref().unwrap_or_default());
            let path = paths.get(&address(document)).copied().unwrap_or(split_project(&path).1);
            let identity = (path.to_owned(), outline_of(feature, &expected));
            // Cucumber JSON lists only what it has a result for, and a rerun repeats the features of its run.
            let is_converted = FeatureNotes::of(document).is_converted;
            let may_lack_cases = !shard.is_rerun() && !is_converted;
            let places: Vec<_> = expected.iter().map(place_of).collect();
            let (_, first, ..) =
                first_copies.entry(identity).or_insert((feature, expected, may_lack_cases, is_converted));
            first_places.extend(places.into_iter().zip(first.iter().map(place_of)));
        }
    }

    let mut cases = Cases::default();
    let mut loose: IndexMap<&str, Vec<Node<'a>>> = IndexMap::new();
    for scenario in run.all_scenarios() {
        let case = Case::of_scenario(scenario, data);
        match scenario.written().and_then(|it| first_places.get(&place_of(&it))) {
            Some(place) => cases.entry(*place).or_default().push(case),
            None => {
                let node = Node {
                    kind: NodeKind::Scenario,
                    name: case.name.into(),
                    tags: case.tags.clone(),
                    ..Node::default()
                };
                loose.entry(scenario.file_path()).or_default().push(Node { own: vec![case], ..node });
            }
        }
    }

    let mut files: Vec<Node<'a>> = Vec::new();
    // Each shard of Cucumber JSON holds only a piece of a file.
    let mut places_of_pieces = HashMap::default();
    for ((path, _), (feature, expected, may_lack_cases, is_converted)) in first_copies {
        let lacking = expected.iter().filter(|it| may_lack_cases && !cases.contains_key(&place_of(it)));
        let lacking: Vec<_> = lacking.map(|it| (place_of(it), absent(&path, feature, it))).collect();
        let selected = lacking.into_iter().filter(|(_, case)| run.gate().selects(case.tags.iter().copied()));
        cases.extend(selected.map(|(place, case)| (place, vec![case])));
        if expected.is_empty() || expected.iter().any(|it| cases.contains_key(&place_of(it))) {
            let node = file(feature, &path, &mut cases);
            let first_piece = is_converted
                .then(|| *places_of_pieces.entry((node.path.clone(), &feature.name)).or_insert(files.len()));
            match first_piece.and_then(|place| files.get_mut(place)) {
                Some(first) => first.add_piece(node),
                None => files.push(node),
            }
        }
    }
    let undocumented =
        |(path, children): (&str, _)| Node { kind: NodeKind::File, path: path.into(), children, ..Node::default() };
    files.extend(loose.into_iter().map(undocumented));
    files
}

/// Tells two versions of a file apart, whatever their ids.
fn outline_of(feature: &messages::Feature, expected: &[Expected<'_>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    feature.name.hash(&mut hasher);
    for expected in expected {
        (expected.rule.map(|rule| &rule.name), &expected.scenario.name).hash(&mut hasher);
        expected.scenario.steps.iter().for_each(|step| step.text.hash(&mut hasher));
        expected.example.iter().flat_map(|row| row.cells()).for_each(|cell| cell.hash(&mut hasher));
    }
    hasher.finish()
}

fn absent<'a>(path: &str, feature: &'a messages::Feature, expected: &Expected<'a>) -> Case<'a> {
    let (rule, scenario, example) = (expected.rule, expected.scenario, expected.example);
    let tags =
        [Some(&feature.tags), rule.map(|it| &it.tags), Some(&scenario.tags), example.map(|it| &it.examples.tags)];
    Case {
        subject: Subject::Absent,
        anchor: anchor('s', &scenario_key(path, rule.map(|rule| rule.name.as_str()), &scenario.name, example)),
        name: &scenario.name,
        tags: tags.into_iter().flatten().flatten().map(|tag| tag.name.as_str()).collect(),
        cells: example.iter().flat_map(|row| row.cells()).collect(),
        has_steps_of_outline: false,
        tested: None,
        trend: None,
    }
}

fn file<'a>(feature: &'a messages::Feature, path: &str, cases: &mut Cases<'a>) -> Node<'a> {
    let mut file = Node::new(NodeKind::File, &feature.keyword, &feature.name, &feature.description, &feature.tags);
    (file.path, file.language) = (path.to_owned(), Some(feature.language.as_str()));
    for child in &feature.children {
        file.children.extend(child.background.as_deref().map(background));
        file.children.extend(child.scenario.iter().filter_map(|it| scenario(it, path, cases)));
        if let Some(rule) = &child.rule {
            let mut node = Node::new(NodeKind::Rule, &rule.keyword, &rule.name, &rule.description, &rule.tags);
            for child in &rule.children {
                node.children.extend(child.background.as_deref().map(background));
                node.children.extend(child.scenario.iter().filter_map(|it| scenario(it, path, cases)));
            }
            file.children.push(node);
        }
    }
    file
}

fn background(it: &messages::Background) -> Node<'_> {
    Node {
        steps: &it.steps,
        line: it.location.line,
        ..Node::new(NodeKind::Background, &it.keyword, &it.name, &it.description, &[])
    }
}

/// None if none of its cases is selected.
fn scenario<'a>(it: &'a messages::Scenario, path: &str, cases: &mut Cases<'a>) -> Option<Node<'a>> {
    let kind = if it.examples.is_empty() { NodeKind::Scenario } else { NodeKind::Outline };
    let own = cases.remove(&address(it)).unwrap_or_default();
    let block = |block: &'a messages::Examples| Node {
        columns: block.table_header.iter().flat_map(|header| &header.cells).map(|cell| cell.value.as_str()).collect(),
        own: block.table_body.iter().filter_map(|row| cases.remove(&address(row))).flatten().collect(),
        ..Node::new(NodeKind::Examples, &block.keyword, &block.name, &block.description, &block.tags)
    };
    let children: Vec<_> = it.examples.iter().map(block).collect();
    let has_no_rows = kind == NodeKind::Outline && it.examples.iter().all(|block| block.table_body.is_empty());
    let is_shown = has_no_rows || !own.is_empty() || children.iter().any(|block| !block.own.is_empty());
    is_shown.then(|| Node {
        anchor: if has_no_rows { anchor('o', &format!("{path} {}", it.location.line)) } else { String::new() },
        line: it.location.line,
        steps: &it.steps,
        own,
        children,
        ..Node::new(kind, &it.keyword, &it.name, &it.description, &it.tags)
    })
}
