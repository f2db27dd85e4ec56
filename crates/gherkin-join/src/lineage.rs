use std::fmt;

use cukeproof_messages::{
    Background, Feature, GherkinDocument, Location, Pickle, PickleStep, PickleTag, Rule, Scenario, Step, Tag,
};

use crate::documents::Documents;
use crate::example_row::ExampleRow;
use crate::expected::Expected;

/// A pickle and everything in its document that it came from.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    pub(crate) documents: &'a Documents,
    /// The pickle.
    pub pickle: &'a Pickle,
    /// Its document.
    pub document: &'a GherkinDocument,
    /// The document's place in [`Documents::as_slice`].
    pub document_index: usize,
    /// Its feature.
    pub feature: &'a Feature,
    /// The feature's background.
    pub background: Option<&'a Background>,
    /// Its rule.
    pub rule: Option<&'a Rule>,
    /// The rule's background.
    pub rule_background: Option<&'a Background>,
    /// Its scenario or outline.
    pub scenario: &'a Scenario,
    /// Its row, if the scenario is an outline.
    pub example: Option<ExampleRow<'a>>,
}

/// A pickle's step as its author wrote it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WrittenStep<'a> {
    /// The step, with its keyword and placeholders.
    pub step: &'a Step,
    /// The background that holds it, if one does.
    pub background: Option<&'a Background>,
}

/// Where one of a pickle's tags is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TagOrigin {
    /// On the feature.
    Feature,
    /// On the rule.
    Rule,
    /// On the scenario or outline.
    Scenario,
    /// On the `Examples` block.
    Examples,
}

impl TagOrigin {
    /// Whether the tag comes from the feature or rule, and is not the scenario's or its block's own.
    pub fn is_inherited(self) -> bool {
        matches!(self, TagOrigin::Feature | TagOrigin::Rule)
    }
}

impl Documents {
    /// Where a pickle came from, found by the last of its `astNodeIds`.
    pub fn lineage<'a>(&'a self, pickle: &'a Pickle) -> Option<Lineage<'a>> {
        let place = self.place_of(&pickle.uri, pickle.ast_node_ids.last()?)?;
        let (document_index, expected) = (place.document_index(), self.expected_at(place)?);
        let Expected { rule, scenario, example } = expected;
        let document = &self.as_slice()[document_index];
        let feature = document.feature.as_ref()?;
        Some(Lineage {
            documents: self,
            pickle,
            document,
            document_index,
            feature,
            // The grammar puts a background before everything else.
            background: feature.children.first().and_then(|child| child.background.as_deref()),
            rule,
            rule_background: rule.and_then(|rule| rule.children.first()?.background.as_deref()),
            scenario,
            example,
        })
    }
}

impl<'a> Lineage<'a> {
    /// The pickle's own location if it has one, else its row's, else its scenario's.
    pub fn location(&self) -> Location {
        let written = self.example.map_or(self.scenario.location, |example| example.row.location);
        self.pickle.location.unwrap_or(written)
    }

    /// How one of the pickle's steps is written, found by the first of its `astNodeIds`.
    pub fn step(&self, step: &PickleStep) -> Option<WrittenStep<'a>> {
        let (step, background) = self.documents.step(&self.pickle.uri, step.ast_node_ids.first()?)?;
        Some(WrittenStep { step, background })
    }

    /// Where one of the pickle's tags is written, found by its `astNodeId`.
    pub fn tag_origin(&self, tag: &PickleTag) -> Option<TagOrigin> {
        self.written_tags().find(|(_, written)| written.id == tag.ast_node_id).map(|(origin, _)| origin)
    }

    /// The tags that the document gives the pickle, from the feature's down to the `Examples` block's.
    pub fn written_tags(&self) -> impl Iterator<Item = (TagOrigin, &'a Tag)> + use<'a> {
        let levels = [
            (TagOrigin::Feature, Some(&self.feature.tags)),
            (TagOrigin::Rule, self.rule.map(|rule| &rule.tags)),
            (TagOrigin::Scenario, Some(&self.scenario.tags)),
            (TagOrigin::Examples, self.example.map(|example| &example.examples.tags)),
        ];
        levels.into_iter().flat_map(|(origin, tags)| tags.into_iter().flatten().map(move |tag| (origin, tag)))
    }

    /// The name that Cucumber's reports give it under its feature: `Rule - Outline - Examples - #2.1`.
    ///
    /// The pickle's name follows the number when filling in values changed it.
    pub fn long_name(&self) -> String {
        self.expected().long_name(&self.pickle.name)
    }

    pub(crate) fn expected(&self) -> Expected<'a> {
        Expected { rule: self.rule, scenario: self.scenario, example: self.example }
    }
}

impl fmt::Debug for Lineage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lineage")
            .field("uri", &self.pickle.uri)
            .field("name", &self.long_name())
            .finish_non_exhaustive()
    }
}
