//! Rebuilds as much of a Gherkin document and its pickles as a feature's results show.

use std::collections::HashSet;
use std::mem::take;

use cukeproof_messages::{
    Background, DataTable, DocString, Feature, FeatureChild, GherkinDocument, Id, Location, Pickle, PickleDocString,
    PickleStep, PickleStepArgument, PickleTable, PickleTableCell, PickleTableRow, PickleTag, Scenario, Step, TableCell,
    TableRow, Tag,
};

use super::{Of, id};
use crate::case::{Case, Ids};
use crate::element::{GherkinStep, Heading, Role};

/// Steps are counted apart, so that leaving some out changes no scenario's id.
#[derive(Default)]
pub(super) struct NodeIds {
    nodes: Ids,
    steps: Ids,
}

pub(super) struct DocumentBuilder<'a> {
    uri: &'a str,
    language: &'a str,
    ids: &'a mut NodeIds,
}

impl<'a> DocumentBuilder<'a> {
    pub fn new(uri: &'a str, language: &'a str, ids: &'a mut NodeIds) -> Self {
        // The protocol requires a language, and English is Gherkin's default.
        DocumentBuilder { uri, language: if language.is_empty() { "en" } else { language }, ids }
    }

    /// The document, and a pickle for each case. The pickles take the text of the cases' steps.
    pub fn build(
        mut self,
        heading: &Heading,
        cases: &mut [Case],
        shares_repeated_steps: bool,
    ) -> (GherkinDocument, Vec<Pickle>) {
        let Heading { line, keyword, name, description, .. } = heading.clone();
        let tags = self.tags(heading.tags.iter());
        let mut feature =
            Feature::new(Location::new(line), tags, self.language.into(), keyword, name, description, Vec::new());
        let background = self.shared_background(cases);
        let background_steps = background.as_ref().map_or(&[][..], |background| &background.steps);

        let mut pickles = Vec::with_capacity(cases.len());
        let mut last_with_steps = 0;
        feature.children.reserve_exact(cases.len() + usize::from(background.is_some()));
        for case in cases {
            let own = || gherkin_steps(case).skip(background_steps.len()).map(|(_, step)| step);
            let earlier = feature.children.get(last_with_steps).and_then(|it| Some(&it.scenario.as_ref()?.steps[..]));
            let shared = earlier.filter(|earlier| shares_repeated_steps && are_same_lines(earlier, own()));
            let steps = if shared.is_some() { Vec::new() } else { own().map(|step| self.step(step)).collect() };
            let scenario = self.scenario(case, &feature.tags, steps);
            let nodes = background_steps.iter().chain(shared.unwrap_or(&scenario.steps));
            let mut pickle = self.pickle(case, &feature.tags, nodes, &scenario);
            let has_same_tags =
                |it: &&Pickle| it.tags.iter().map(|tag| &tag.name).eq(pickle.tags.iter().map(|tag| &tag.name));
            if let Some(previous) = pickles.last().filter(has_same_tags).filter(|_| shared.is_some()) {
                pickle.tags.clone_from(&previous.tags);
            }
            pickles.push(pickle);
            last_with_steps = if shared.is_some() { last_with_steps } else { feature.children.len() };
            feature.children.push_mut(FeatureChild::new()).scenario = Some(scenario);
        }
        if background.is_some() {
            feature.children.insert_mut(0, FeatureChild::new()).background = background.map(Box::new);
        }
        let mut document = GherkinDocument::new(Vec::new());
        (document.uri, document.feature) = (Some(self.uri.to_owned()), Some(feature));
        (document, pickles)
    }

    fn next_id(&mut self) -> Id {
        id(Of::Node, self.ids.nodes.next())
    }

    fn next_step_id(&mut self) -> Id {
        id(Of::StepNode, self.ids.steps.next())
    }

    /// The background that every scenario begins with. The file does not show rules, so the steps of a rule's
    /// background stay in its scenarios.
    fn shared_background(&mut self, cases: &[Case]) -> Option<Background> {
        let with_steps = || cases.iter().filter(|case| gherkin_steps(case).next().is_some());
        let first: Vec<_> = gherkin_steps(with_steps().next()?).map(|(_, step)| step).collect();
        let heading = first[0].background.as_ref()?;
        let mut shared = first.iter().take_while(|step| step.background.as_ref() == Some(heading)).count();
        for case in with_steps() {
            // Karate writes a step's log as its doc string, so arguments may differ.
            let is_same = |((_, step), other): &((u64, &GherkinStep), &&GherkinStep)| {
                let is_of_heading = |own: &Heading| own.line == heading.line && (own.line > 0 || *own == **heading);
                (step.line, &step.text) == (other.line, &other.text)
                    && step.background.as_deref().is_some_and(is_of_heading)
            };
            shared = gherkin_steps(case).zip(&first[..shared]).take_while(is_same).count();
        }
        let steps: Vec<_> = first[..shared].iter().map(|step| self.step(step)).collect();
        let Heading { line, keyword, name, description, .. } = Heading::clone(heading);
        (shared > 0).then(|| Background::new(self.next_id(), Location::new(line), keyword, name, description, steps))
    }

    fn scenario(&mut self, case: &Case, feature_tags: &[Tag], steps: Vec<Step>) -> Scenario {
        // Some dialects repeat the feature's tags on each scenario.
        let mut seen: HashSet<&str> = feature_tags.iter().map(|tag| tag.name.as_str()).collect();
        let tags = self.tags(case.heading.tags.iter().filter(|(name, _)| seen.insert(name)));
        let Heading { line, keyword, name, description, .. } = case.heading.clone();
        Scenario::new(self.next_id(), Location::new(line), tags, keyword, name, description, steps, Vec::new())
    }

    fn tags<'t>(&mut self, tags: impl Iterator<Item = &'t (String, u32)>) -> Vec<Tag> {
        let mut tags =
            Vec::from_iter(tags.map(|(name, line)| Tag::new(self.next_id(), Location::new(*line), name.clone())));
        tags.shrink_to_fit();
        tags
    }

    fn step(&mut self, written: &GherkinStep) -> Step {
        let mut step =
            Step::new(self.next_step_id(), Location::new(written.line), written.keyword.clone(), written.text.clone());
        if let Some(written) = &written.doc_string {
            let doc_string = DocString::new(Location::new(written.line), written.content.clone(), "\"\"\"".into());
            step.doc_string.insert(doc_string).media_type = written.media_type.clone();
        }
        let row = |(line, cells): &(u32, Vec<String>)| {
            let location = Location::new(*line);
            let cells = cells.iter().map(|cell| TableCell::new(location, cell.clone())).collect();
            TableRow::new(self.next_step_id(), location, cells)
        };
        let rows: Vec<_> = written.rows.iter().map(row).collect();
        step.data_table = rows.first().map(|first| first.location).map(|location| DataTable::new(location, rows));
        step
    }

    fn pickle<'n>(
        &self,
        case: &mut Case,
        feature_tags: &[Tag],
        nodes: impl Iterator<Item = &'n Step>,
        scenario: &Scenario,
    ) -> Pickle {
        let tags =
            feature_tags.iter().chain(&scenario.tags).map(|tag| PickleTag::new(tag.name.clone(), tag.id.clone()));
        let mut steps = Vec::with_capacity(case.plan.len());
        let planned = case.plan.iter_mut().filter_map(|(number, role)| match role {
            Role::Gherkin(written) => Some((*number, written)),
            Role::Hook(_) => None,
        });
        for ((number, written), node) in planned.zip(nodes) {
            let step = PickleStep::new(id(Of::PickleStep, number), take(&mut written.text), vec![node.id.clone()]);
            steps.push_mut(step).argument = take_argument(written);
        }
        let mut pickle = Pickle::new(
            id(Of::Pickle, case.id),
            self.uri.to_owned(),
            scenario.name.clone(),
            self.language.to_owned(),
            steps,
            tags.collect(),
            vec![scenario.id.clone()],
        );
        pickle.location = Some(scenario.location).filter(|location| location.line > 0);
        pickle
    }
}

fn gherkin_steps(case: &Case) -> impl Iterator<Item = (u64, &GherkinStep)> {
    case.plan.iter().filter_map(|(number, role)| Some((*number, role.gherkin()?)))
}

fn are_same_lines<'s>(earlier: &[Step], own: impl Iterator<Item = &'s GherkinStep>) -> bool {
    earlier.iter().map(|it| (it.location.line, &it.keyword)).eq(own.map(|it| (it.line, &it.keyword)))
}

fn take_argument(step: &mut GherkinStep) -> Option<Box<PickleStepArgument>> {
    if step.doc_string.is_none() && step.rows.is_empty() {
        return None;
    }
    let mut argument = PickleStepArgument::new();
    if let Some(written) = step.doc_string.take() {
        argument.doc_string.insert(PickleDocString::new(written.content)).media_type = written.media_type;
    }
    let row =
        |(_, cells): (u32, Vec<String>)| PickleTableRow::new(cells.into_iter().map(PickleTableCell::new).collect());
    argument.data_table = (!step.rows.is_empty()).then(|| PickleTable::new(step.rows.drain(..).map(row).collect()));
    Some(Box::new(argument))
}
