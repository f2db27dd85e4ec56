//! Finds the pickle for each scenario that cucumber runs.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use cucumber::gherkin;
use cukeproof_gherkin_join::{
    CompileError, Compiled, Documents, IdGenerator, compile_feature, compile_pickles, read_feature,
};
use cukeproof_messages::{Message, Pickle};

use crate::reconstruct;

/// The pickles of one feature that have not run yet, by rule and scenario. A custom parser may give
/// scenarios no position, so nothing less than the whole scenario tells them apart.
#[derive(Default)]
pub(crate) struct Pickles(HashMap<(Option<String>, gherkin::Scenario), VecDeque<Pickle>>);

impl Pickles {
    pub fn take(&mut self, rule: Option<&gherkin::Rule>, scenario: &gherkin::Scenario) -> Option<Pickle> {
        self.0.get_mut(&(rule.map(|rule| rule.name.clone()), scenario.clone()))?.pop_front()
    }

    fn add(&mut self, rule: Option<&gherkin::Rule>, scenario: &gherkin::Scenario, pickle: &Pickle) {
        self.0.entry((rule.map(|rule| rule.name.clone()), scenario.clone())).or_default().push_back(pickle.clone());
    }
}

/// The messages that declare a feature, and its pickles.
///
/// They come from its file if that says what cucumber is about to run. Otherwise they come from cucumber's
/// own syntax tree, and the stream has no source for the feature.
pub(crate) fn compile(
    feature: &gherkin::Feature,
    ids: &mut IdGenerator,
) -> Result<(Vec<Message>, Pickles), CompileError> {
    let uri = feature.path.as_deref().map_or_else(|| format!("{}.feature", feature.name), uri);
    let text = feature.path.as_deref().and_then(|path| read_feature(path).ok());
    if let Some(compiled) = text.and_then(|text| compile_feature(&uri, &text, ids).ok())
        && let Some(pickles) = join(feature, &compiled)
    {
        return Ok((compiled.into_messages().collect(), pickles));
    }

    let document = reconstruct::document(uri, feature, ids);
    let compiled = compile_pickles(&document, ids)?;
    let mut pickles = Pickles::default();
    scenarios(feature).zip(&compiled).for_each(|((rule, scenario), pickle)| pickles.add(rule, scenario, pickle));
    let messages = [Message::GherkinDocument(document)].into_iter().chain(compiled.into_iter().map(Message::Pickle));
    Ok((messages.collect(), pickles))
}

/// cucumber makes paths absolute. A stream's are relative, so that two checkouts give the same keys.
pub(crate) fn uri(path: &Path) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let shared = here.ancestors().enumerate().find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)));
    let (up, rest) = shared.unwrap_or((0, path));
    format!("{}{}", "../".repeat(up), rest.display())
}

/// The steps that cucumber runs before a scenario's own.
pub(crate) fn background<'a>(
    feature: &'a gherkin::Feature,
    rule: Option<&'a gherkin::Rule>,
) -> impl Iterator<Item = &'a gherkin::Step> {
    feature.background.iter().chain(rule.and_then(|rule| rule.background.as_ref())).flat_map(|it| &it.steps)
}

fn scenarios(feature: &gherkin::Feature) -> impl Iterator<Item = (Option<&gherkin::Rule>, &gherkin::Scenario)> {
    let in_rules = feature.rules.iter().flat_map(|rule| rule.scenarios.iter().map(move |it| (Some(rule), it)));
    feature.scenarios.iter().map(|scenario| (None, scenario)).chain(in_rules)
}

/// None unless each scenario has a pickle with the very steps that cucumber will run.
fn join(feature: &gherkin::Feature, compiled: &Compiled) -> Option<Pickles> {
    let mut documents = Documents::new();
    documents.add(compiled.document.clone());
    let by_place: HashMap<_, _> = (documents.expected(0).zip(&compiled.pickles))
        .map(|(expected, pickle)| match expected.example {
            Some(row) => ((row.examples.location.line as usize, Some(row.row_index)), pickle),
            None => ((expected.scenario.location.line as usize, None), pickle),
        })
        .collect();

    let mut pickles = Pickles::default();
    for (rule, scenario) in scenarios(feature) {
        let pickle = by_place.get(&place(scenario)?)?;
        let steps = background(feature, rule).filter(|_| !scenario.steps.is_empty()).chain(&scenario.steps);
        if !steps.map(|step| step.value.trim()).eq(pickle.steps.iter().map(|step| step.text.trim())) {
            return None;
        }
        pickles.add(rule, scenario, pickle);
    }
    Some(pickles)
}

/// A scenario's line, or the line of a row's `Examples` and its index there.
///
/// cucumber gives a row the line of its `Examples` plus its index plus 2. After a description, a comment or a
/// blank line that is not the row's line, but it still holds the index.
fn place(scenario: &gherkin::Scenario) -> Option<(usize, Option<usize>)> {
    let Some(examples) = scenario.examples.first() else { return Some((scenario.position.line, None)) };
    Some((examples.position.line, Some(scenario.position.line.checked_sub(examples.position.line + 2)?)))
}
