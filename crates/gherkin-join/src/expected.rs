use cukeproof_messages::{Feature, Id, Location, Rule, Scenario, Tag};

use crate::NodePlace;
use crate::documents::Leaf;
use crate::placeholders::{Budget, fill};
use crate::{Documents, ExampleRow};

const LONGEST_NAME: usize = 1 << 20;

/// A scenario or outline row that should have a pickle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Expected<'a> {
    /// Its rule.
    pub rule: Option<&'a Rule>,
    /// Its scenario or outline.
    pub scenario: &'a Scenario,
    /// Its row, if the scenario is an outline.
    pub example: Option<ExampleRow<'a>>,
}

impl<'a> Expected<'a> {
    /// Where its row is, or else its scenario.
    pub fn location(&self) -> Location {
        self.example.map_or(self.scenario.location, |example| example.row.location)
    }

    /// Its name, with any values filled in.
    pub fn name(&self) -> String {
        let mut name = String::new();
        let filled = fill(&mut name, &self.scenario.name, self.example, &mut Budget(LONGEST_NAME));
        if filled.is_ok() { name } else { self.scenario.name.clone() }
    }

    /// The [name that Cucumber's reports give it](crate::Lineage::long_name), if its pickle is called `pickle_name`.
    pub fn long_name(&self, pickle_name: &str) -> String {
        let mut parts = vec![self.rule.map_or("", |rule| &rule.name), &self.scenario.name];
        let number;
        if let Some(example) = self.example {
            let position = format!("#{}.{}", example.examples_index + 1, example.row_index + 1);
            number = if pickle_name == self.scenario.name { position } else { format!("{position}: {pickle_name}") };
            parts.extend([example.examples.name.as_str(), &number]);
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" - ")
    }

    /// Its tags, from those of its `feature` down to those of its `Examples` block.
    pub fn tags(&self, feature: &'a Feature) -> impl Iterator<Item = &'a Tag> + use<'a> {
        let (rule, block) = (self.rule.map(|rule| &rule.tags), self.example.map(|example| &example.examples.tags));
        [Some(&feature.tags), rule, Some(&self.scenario.tags), block].into_iter().flatten().flatten()
    }

    /// The last of its pickle's `astNodeIds`: the row's id, or else the scenario's.
    pub fn ast_node_id(&self) -> &'a Id {
        self.example.map_or(&self.scenario.id, |example| &example.row.id)
    }
}

impl Documents {
    /// Where the node with this id is. `uri` decides between documents that share the id.
    pub fn place_of(&self, uri: &str, id: &Id) -> Option<NodePlace> {
        self.find(uri, id).map(NodePlace)
    }

    /// The scenario or row at a place that these documents gave.
    pub fn expected_at(&self, NodePlace(node): NodePlace) -> Option<Expected<'_>> {
        let feature = self.as_slice().get(node.document as usize)?.feature.as_ref()?;
        let rule = node.rule_child.and(feature.children.get(node.child as usize)?.rule.as_deref());
        let scenario = node.holders(self.as_slice())?.1?;
        let example = match node.leaf {
            Leaf::Scenario => None,
            Leaf::Row { block, row } => {
                let (examples_index, row_index) = (block as usize, row as usize);
                let examples = scenario.examples.get(examples_index)?;
                Some(ExampleRow { examples, examples_index, row: examples.table_body.get(row_index)?, row_index })
            }
            Leaf::ScenarioStep(_) | Leaf::BackgroundStep(_) => return None,
        };
        Some(Expected { rule, scenario, example })
    }

    /// Every scenario or row of one [document](Self::as_slice) that should have a pickle, in authored order.
    pub fn expected(&self, document_index: usize) -> impl Iterator<Item = Expected<'_>> {
        self.as_slice()
            .get(document_index)
            .and_then(|document| document.feature.as_ref())
            .into_iter()
            .flat_map(expected_in)
    }
}

pub(crate) fn expected_in(feature: &Feature) -> impl Iterator<Item = Expected<'_>> {
    let scenarios = feature.children.iter().flat_map(|child| {
        let rule = child.rule.as_deref();
        let in_rule = rule.into_iter().flat_map(|rule| &rule.children).filter_map(|child| child.scenario.as_ref());
        child.scenario.iter().map(|scenario| (None, scenario)).chain(in_rule.map(move |scenario| (rule, scenario)))
    });
    scenarios.flat_map(|(rule, scenario)| {
        let blocks = scenario.examples.iter().enumerate().filter(|(_, examples)| examples.table_header.is_some());
        let rows = blocks.flat_map(|(examples_index, examples)| {
            let rows = examples.table_body.iter().enumerate();
            rows.map(move |(row_index, row)| Some(ExampleRow { examples, examples_index, row, row_index }))
        });
        let plain = scenario.examples.is_empty().then_some(None);
        plain.into_iter().chain(rows).map(move |example| Expected { rule, scenario, example })
    })
}
