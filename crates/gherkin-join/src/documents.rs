use std::hash::BuildHasher;

use cukeproof_messages::{Background, GherkinDocument, Id, Scenario, Step};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The documents of one stream, indexed by the ids of their scenarios, rows and steps.
#[derive(Clone, Debug, Default)]
pub struct Documents {
    documents: Vec<GherkinDocument>,
    /// Each with its id's hash. The ids stay in the documents, since copies would take more room than the nodes.
    nodes: HashTable<(u32, Node)>,
    hasher: RandomState,
    /// Nodes whose id an earlier document has too, by uri: some parsers count from 0 in each file.
    namesakes: HashMap<(String, Id), Node>,
}

/// Where a scenario, row or step is among some [`Documents`]. Keeping it saves looking its id up again.
#[derive(Clone, Copy, Debug)]
pub struct NodePlace(pub(crate) Node);

impl NodePlace {
    /// The place of its document in [`Documents::as_slice`].
    pub fn document_index(self) -> usize {
        self.0.document as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub document: u32,
    pub child: u32,
    pub rule_child: Option<u32>,
    pub leaf: Leaf,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Leaf {
    Scenario,
    Row { block: u32, row: u32 },
    ScenarioStep(u32),
    BackgroundStep(u32),
}

impl Documents {
    /// An empty index.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a document, and returns the ids that it gives to more than one scenario, row or step.
    pub fn add(&mut self, mut document: GherkinDocument) -> Vec<Id> {
        shrink_examples(&mut document);
        let index = self.documents.len() as u32;
        self.documents.push(document);
        let Documents { documents, nodes, hasher, namesakes } = self;
        let document = &documents[index as usize];
        let uri = document.uri.as_deref().unwrap_or_default();
        let mut repeated = Vec::new();
        for_each_node(document, index, |id, node| {
            let hash = hasher.hash_one(id) as u32;
            let earlier = match first_with_id(nodes, documents, hash, id) {
                None => {
                    nodes.insert_unique(widened(hash), (hash, node), |(hash, _)| widened(*hash));
                    None
                }
                Some(first) if first.document == index => Some(first),
                Some(_) => namesakes.insert((uri.to_owned(), id.clone()), node),
            };
            if earlier.is_some_and(|earlier| earlier.document == index) {
                repeated.push(id.clone());
            }
        });
        repeated
    }

    /// The documents, for a caller that changes their text. Their ids and shape must stay as they are.
    pub fn as_mut_slice(&mut self) -> &mut [GherkinDocument] {
        &mut self.documents
    }

    /// The documents, in the order that they were added.
    pub fn as_slice(&self) -> &[GherkinDocument] {
        &self.documents
    }

    /// The step with this id, and the background that holds it, if one does.
    pub(crate) fn step(&self, uri: &str, id: &Id) -> Option<(&Step, Option<&Background>)> {
        let node = self.find(uri, id)?;
        let (background, scenario) = node.holders(&self.documents)?;
        match node.leaf {
            Leaf::ScenarioStep(index) => Some((scenario?.steps.get(index as usize)?, None)),
            Leaf::BackgroundStep(index) => Some((background?.steps.get(index as usize)?, background)),
            Leaf::Scenario | Leaf::Row { .. } => None,
        }
    }

    pub(crate) fn find(&self, uri: &str, id: &Id) -> Option<Node> {
        let first = first_with_id(&self.nodes, &self.documents, self.hasher.hash_one(id) as u32, id)?;
        if self.documents[first.document as usize].uri.as_deref() == Some(uri) {
            return Some(first);
        }
        Some(self.namesakes.get(&(uri.to_owned(), id.clone())).copied().unwrap_or(first))
    }
}

impl Node {
    pub fn holders(self, documents: &[GherkinDocument]) -> Option<(Option<&Background>, Option<&Scenario>)> {
        let child = documents[self.document as usize].feature.as_ref()?.children.get(self.child as usize)?;
        Some(match self.rule_child {
            None => (child.background.as_deref(), child.scenario.as_ref()),
            Some(index) => {
                let child = child.rule.as_deref()?.children.get(index as usize)?;
                (child.background.as_deref(), child.scenario.as_ref())
            }
        })
    }

    fn id(self, documents: &[GherkinDocument]) -> Option<&Id> {
        let (background, scenario) = self.holders(documents)?;
        Some(match self.leaf {
            Leaf::Scenario => &scenario?.id,
            Leaf::Row { block, row } => &scenario?.examples.get(block as usize)?.table_body.get(row as usize)?.id,
            Leaf::ScenarioStep(index) => &scenario?.steps.get(index as usize)?.id,
            Leaf::BackgroundStep(index) => &background?.steps.get(index as usize)?.id,
        })
    }
}

fn first_with_id(nodes: &HashTable<(u32, Node)>, documents: &[GherkinDocument], hash: u32, id: &Id) -> Option<Node> {
    nodes.find(widened(hash), |(its, node)| *its == hash && node.id(documents) == Some(id)).map(|(_, node)| *node)
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn for_each_node(document: &GherkinDocument, index: u32, mut visit: impl FnMut(&Id, Node)) {
    let mut visit_child = |child, rule_child, background: &Option<Box<Background>>, scenario: &Option<Scenario>| {
        let node = |leaf| Node { document: index, child, rule_child, leaf };
        for (at, step) in (0..).zip(background.iter().flat_map(|background| &background.steps)) {
            visit(&step.id, node(Leaf::BackgroundStep(at)));
        }
        let Some(scenario) = scenario else { return };
        visit(&scenario.id, node(Leaf::Scenario));
        for (at, step) in (0..).zip(&scenario.steps) {
            visit(&step.id, node(Leaf::ScenarioStep(at)));
        }
        for (block, examples) in (0..).zip(&scenario.examples) {
            for (row, table_row) in (0..).zip(&examples.table_body) {
                visit(&table_row.id, node(Leaf::Row { block, row }));
            }
        }
    };
    for (at, child) in (0..).zip(document.feature.iter().flat_map(|feature| &feature.children)) {
        visit_child(at, None, &child.background, &child.scenario);
        for (inner_at, inner) in (0..).zip(child.rule.iter().flat_map(|rule| &rule.children)) {
            visit_child(at, Some(inner_at), &inner.background, &inner.scenario);
        }
    }
}

/// Rows are most of a large suite, and reading left room for more of them.
fn shrink_examples(document: &mut GherkinDocument) {
    for child in document.feature.iter_mut().flat_map(|feature| &mut feature.children) {
        let in_rule = child.rule.iter_mut().flat_map(|rule| &mut rule.children).flat_map(|it| &mut it.scenario);
        for examples in child.scenario.iter_mut().chain(in_rule).flat_map(|scenario| &mut scenario.examples) {
            examples.table_body.shrink_to_fit();
            examples.table_body.iter_mut().for_each(|row| row.cells.shrink_to_fit());
        }
    }
}
