//! Arranges the tests that only a log knows of as features, rules and outlines.

use std::hash::Hash;

use cukeproof_captures::Test;
use indexmap::{IndexMap, IndexSet};

use super::case::Case;
use super::node::{Node, NodeKind};
use super::tags::TagMeaning;

pub(super) fn features(tests: &[Test]) -> impl Iterator<Item = Node<'_>> {
    grouped(tests, |test| test.feature.as_str()).into_iter().map(|(name, tests)| {
        let tags = shared_tags(&tests);
        let mut children = Vec::new();
        for (rule, tests) in grouped(tests.iter().copied(), |test| test.rule.as_deref()) {
            let items = items(tests, &tags);
            match rule {
                Some(name) => {
                    children.push(Node { children: items, ..Node::new(NodeKind::Rule, "Rule", name, "", &[]) })
                }
                None => children.extend(items),
            }
        }
        let description = first(&tests, |test| &test.feature_description);
        let path = first(&tests, |test| &test.source_file).to_owned();
        let file = Node { kind: NodeKind::File, description, tags, path, children, ..Node::default() };
        Node { kind: NodeKind::Feature, name: name.into(), children: vec![file], ..Node::default() }
    })
}

fn items<'a>(tests: Vec<&'a Test>, inherited: &[&str]) -> Vec<Node<'a>> {
    let item = |(outline, tests): (Result<&'a str, &str>, Vec<&'a Test>)| {
        let mut tags = shared_tags(&tests);
        tags.retain(|tag| !inherited.contains(tag) || TagMeaning::of(tag) == TagMeaning::HappyPath);
        let node = Node { description: first(&tests, |test| &test.description), tags, ..Node::default() };
        match outline {
            Ok(name) => Node { kind: NodeKind::Outline, name: name.into(), children: blocks(tests), ..node },
            Err(_) => Node {
                kind: NodeKind::Scenario,
                name: (&tests[0].name).into(),
                own: vec![Case::of_test(tests[0])],
                ..node
            },
        }
    };
    grouped(tests, |test| test.outline.as_deref().ok_or(test.id.as_str())).into_iter().map(item).collect()
}

fn blocks(mut rows: Vec<&Test>) -> Vec<Node<'_>> {
    rows.sort_by_key(|row| row.examples_index);
    let blocks = grouped(rows, |row| (row.examples_index, row.examples_name.as_deref())).into_iter();
    let blocks = blocks.map(|((_, name), rows)| {
        let columns: IndexSet<&str> = rows.iter().flat_map(|row| &row.example).map(|(name, _)| name.as_str()).collect();
        let in_columns = |row| {
            let case = Case::of_test(row);
            let value = |column| case.cells.iter().find(|(name, _)| *name == column).map_or("", |(_, value)| *value);
            Case { cells: columns.iter().map(|column| (*column, value(*column))).collect(), ..case }
        };
        let description = first(&rows, |row| &row.examples_description);
        Node {
            own: rows.into_iter().map(in_columns).collect(),
            columns: columns.into_iter().collect(),
            ..Node::new(NodeKind::Examples, "Examples", name.unwrap_or_default(), description, &[])
        }
    });
    blocks.collect()
}

fn grouped<'a, K: Hash + Eq>(
    tests: impl IntoIterator<Item = &'a Test>,
    key: impl Fn(&'a Test) -> K,
) -> IndexMap<K, Vec<&'a Test>> {
    let mut groups: IndexMap<K, Vec<&Test>> = IndexMap::new();
    tests.into_iter().for_each(|test| groups.entry(key(test)).or_default().push(test));
    groups
}

fn shared_tags<'a>(tests: &[&'a Test]) -> Vec<&'a str> {
    let candidates = tests.iter().take(1).flat_map(|test| &test.tags);
    candidates.filter(|tag| tests.iter().all(|test| test.tags.contains(tag))).map(String::as_str).collect()
}

fn first<'a>(tests: &[&'a Test], field: impl Fn(&'a Test) -> &'a Option<String>) -> &'a str {
    tests.iter().find_map(|test| field(test).as_deref()).unwrap_or_default()
}
