//! A document from cucumber's own syntax tree, for a feature whose text is not to be had.

use cucumber::gherkin;
use cukeproof_gherkin_join::IdGenerator;
use cukeproof_messages::{
    Background, DataTable, DocString, Examples, Feature, FeatureChild, GherkinDocument, Location, Rule, RuleChild,
    Scenario, Step, TableCell, TableRow, Tag,
};

/// Its pickles are one for each scenario: first the feature's own, then each rule's.
pub(crate) fn document(uri: String, feature: &gherkin::Feature, ids: &mut IdGenerator) -> GherkinDocument {
    let mut builder = Builder { ids };
    let mut children = Vec::new();
    for RuleChild { background, scenario, .. } in builder.children(feature.background.as_ref(), &feature.scenarios) {
        let mut child = FeatureChild::new();
        (child.background, child.scenario) = (background, scenario);
        children.push(child);
    }
    for rule in &feature.rules {
        let mut child = FeatureChild::new();
        child.rule = Some(builder.rule(rule).into());
        children.push(child);
    }
    let mut document = GherkinDocument::new(Vec::new());
    document.uri = Some(uri);
    document.feature = Some(Feature::new(
        location(feature.position),
        builder.tags(&feature.tags, feature.position),
        // The tree does not say which dialect its keywords are in.
        "en".to_owned(),
        feature.keyword.clone(),
        feature.name.clone(),
        feature.description.clone().unwrap_or_default(),
        children,
    ));
    document
}

pub(crate) fn location(position: gherkin::LineCol) -> Location {
    Location::new(u32::try_from(position.line).unwrap_or_default().max(1))
}

struct Builder<'a> {
    ids: &'a mut IdGenerator,
}

impl Builder<'_> {
    fn rule(&mut self, rule: &gherkin::Rule) -> Rule {
        Rule::new(
            self.ids.next_id(),
            location(rule.position),
            self.tags(&rule.tags, rule.position),
            rule.keyword.clone(),
            rule.name.clone(),
            rule.description.clone().unwrap_or_default(),
            self.children(rule.background.as_ref(), &rule.scenarios),
        )
    }

    fn children(
        &mut self,
        background: Option<&gherkin::Background>,
        scenarios: &[gherkin::Scenario],
    ) -> Vec<RuleChild> {
        let mut children = Vec::new();
        if let Some(background) = background {
            let mut child = RuleChild::new();
            child.background = Some(Box::new(Background::new(
                self.ids.next_id(),
                location(background.position),
                background.keyword.clone(),
                background.name.clone(),
                background.description.clone().unwrap_or_default(),
                self.steps(&background.steps),
            )));
            children.push(child);
        }
        for scenario in scenarios {
            let mut child = RuleChild::new();
            child.scenario = Some(self.scenario(scenario));
            children.push(child);
        }
        children
    }

    fn scenario(&mut self, scenario: &gherkin::Scenario) -> Scenario {
        Scenario::new(
            self.ids.next_id(),
            location(scenario.position),
            self.tags(&scenario.tags, scenario.position),
            scenario.keyword.clone(),
            scenario.name.clone(),
            scenario.description.clone().unwrap_or_default(),
            self.steps(&scenario.steps),
            self.row_of(scenario).into_iter().collect(),
        )
    }

    /// cucumber has already made a scenario of each row, and leaves it that row and the block's tags.
    fn row_of(&mut self, scenario: &gherkin::Scenario) -> Option<Examples> {
        let [block] = &scenario.examples[..] else { return None };
        let [header, row] = &block.table.as_ref()?.rows[..] else { return None };
        let mut examples = Examples::new(
            self.ids.next_id(),
            location(block.position),
            Vec::new(),
            block.keyword.clone(),
            block.name.clone().unwrap_or_default(),
            block.description.clone().unwrap_or_default(),
            vec![self.row(row, scenario.position)],
        );
        examples.table_header = Some(self.row(header, block.position));
        Some(examples)
    }

    fn steps(&mut self, steps: &[gherkin::Step]) -> Vec<Step> {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&mut self, written: &gherkin::Step) -> Step {
        let at = location(written.position);
        let mut step = Step::new(self.ids.next_id(), at, written.keyword.clone(), written.value.clone());
        step.doc_string = written.docstring.clone().map(|text| DocString::new(at, text, "\"\"\"".to_owned()));
        step.data_table = written.table.as_ref().map(|table| {
            let rows = table.rows.iter().map(|cells| self.row(cells, table.position));
            DataTable::new(location(table.position), rows.collect())
        });
        step
    }

    fn row(&mut self, cells: &[String], position: gherkin::LineCol) -> TableRow {
        let cells = cells.iter().map(|cell| TableCell::new(location(position), cell.clone()));
        TableRow::new(self.ids.next_id(), location(position), cells.collect())
    }

    fn tags(&mut self, tags: &[String], position: gherkin::LineCol) -> Vec<Tag> {
        tags.iter().map(|tag| Tag::new(self.ids.next_id(), location(position), format!("@{tag}"))).collect()
    }
}
