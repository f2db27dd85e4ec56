//! New ids for old.

use std::collections::HashMap;

use crate::{GherkinDocument, Id, Step, TableRow, Tag};

#[derive(Default)]
pub(super) struct Counter(u64);

impl Counter {
    pub fn next(&mut self) -> Id {
        self.0 += 1;
        (self.0 - 1).to_string().into()
    }
}

/// What an id is unique among.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    /// Some parsers count from 0 in each file.
    NodesOf(String),
    Nodes,
    Pickles,
    PickleSteps,
    Hooks,
    StepDefinitions,
    Cases,
    StepsOf(Id),
    Attempts,
    RunHooks,
}

/// One segment's ids.
#[derive(Default)]
pub(super) struct Renames(HashMap<(Scope, Id), Id>);

impl Renames {
    pub fn get(&self, scope: Scope, old: &Id) -> Option<&Id> {
        self.0.get(&(scope, old.clone()))
    }

    /// Makes `old` stand for `new`, unless it stands for something already.
    pub fn alias(&mut self, scope: Scope, old: &Id, new: &Id) {
        self.0.entry((scope, old.clone())).or_insert_with(|| new.clone());
    }

    /// Makes `old` stand for `new`, whatever it stood for.
    pub fn replace(&mut self, scope: Scope, old: Id, new: Id) {
        self.0.insert((scope, old), new);
    }

    /// An id that was never declared gets a new one too, so that it still resolves to nothing.
    pub fn rename(&mut self, scope: Scope, id: &mut Id, counter: &mut Counter) {
        *id = self.0.entry((scope, id.clone())).or_insert_with(|| counter.next()).clone();
    }

    pub fn rename_optional(&mut self, scope: Scope, id: &mut Option<Id>, counter: &mut Counter) {
        id.take_if(|id| id.is_empty());
        id.iter_mut().for_each(|id| self.rename(scope.clone(), id, counter));
    }
}

/// Every id in a document, in an order that depends only on its shape.
pub(super) fn ids_in(document: &mut GherkinDocument) -> Vec<&mut Id> {
    fn rows(rows: &mut [TableRow]) -> impl Iterator<Item = &mut Id> {
        rows.iter_mut().map(|row| &mut row.id)
    }
    fn tags(tags: &mut [Tag]) -> impl Iterator<Item = &mut Id> {
        tags.iter_mut().map(|tag| &mut tag.id)
    }
    fn steps(steps: &mut [Step]) -> impl Iterator<Item = &mut Id> {
        steps.iter_mut().flat_map(|it| it.data_table.iter_mut().flat_map(|it| rows(&mut it.rows)).chain([&mut it.id]))
    }

    let Some(feature) = &mut document.feature else { return Vec::new() };
    let mut ids: Vec<_> = tags(&mut feature.tags).collect();
    let mut children = Vec::new();
    for child in &mut feature.children {
        children.push((&mut child.background, &mut child.scenario));
        if let Some(rule) = &mut child.rule {
            ids.extend(tags(&mut rule.tags).chain([&mut rule.id]));
            children.extend(rule.children.iter_mut().map(|child| (&mut child.background, &mut child.scenario)));
        }
    }
    for (background, scenario) in children {
        if let Some(background) = background {
            ids.extend(steps(&mut background.steps).chain([&mut background.id]));
        }
        if let Some(scenario) = scenario {
            ids.extend(steps(&mut scenario.steps).chain(tags(&mut scenario.tags)).chain([&mut scenario.id]));
            for block in &mut scenario.examples {
                ids.extend(rows(block.table_header.as_mut_slice()).chain(rows(&mut block.table_body)));
                ids.extend(tags(&mut block.tags).chain([&mut block.id]));
            }
        }
    }
    ids
}
