//! Features, and the backgrounds and scenarios that they list.

use std::borrow::Cow;
use std::cell::RefCell;

use cukeproof_cucumber_json::markers;
use cukeproof_gherkin_join::Lineage;
use cukeproof_messages::{self as messages, HookType};
use cukeproof_rollup::{Attempt, Outcome, Run, Scenario, Status, StepKind};

use super::model::{Element, Execution, Feature, FeatureTag, Hooks, Location, Step, Tag};
use super::{AttachmentBodies, step};
use crate::calendar::calendar_time;
use crate::failures::{self, RUN_NAME, RunFailure};

/// An environment goes in front, as playwright-bdd writes its projects.
pub(super) fn uri(scenario: Scenario<'_>) -> Cow<'_, str> {
    match scenario.environment() {
        Some(environment) => format!("[{environment}]:{}", scenario.file_path()).into(),
        None => scenario.uri().into(),
    }
}

/// `scenarios` are of one feature, and there is at least one.
pub(super) fn feature<'a>(scenarios: &[Scenario<'a>], bodies: &'a RefCell<AttachmentBodies>) -> Feature<'a> {
    let elements = scenarios.iter().flat_map(|scenario| elements(*scenario, bodies)).collect();
    let (uri, path) = (uri(scenarios[0]), scenarios[0].file_path());
    let Some(Lineage { feature, .. }) = scenarios.iter().find_map(|scenario| scenario.lineage()) else {
        return Feature { uri, id: id([path]), keyword: "Feature", name: path, elements, ..Feature::default() };
    };
    let tag = |tag: &'a messages::Tag| {
        let location = Location { line: tag.location.line, column: tag.location.column.unwrap_or(0) };
        FeatureTag { name: &tag.name, kind: "Tag", location }
    };
    Feature {
        uri,
        id: id([&*feature.name]),
        line: feature.location.line,
        keyword: &feature.keyword,
        name: &feature.name,
        description: &feature.description,
        elements,
        tags: feature.tags.iter().map(tag).collect(),
    }
}

/// The failures and doubts that no scenario shows, if there are any.
pub(super) fn run_feature<'a>(run: &Run) -> Option<Feature<'a>> {
    let element = |(failure, number): (RunFailure, u32)| {
        let id = if failure.is_incompleteness {
            markers::INCOMPLETE_RUN_ID.to_owned()
        } else {
            format!("test-run;failure-{number}")
        };
        let execution = step::failure(failure.details);
        let name = Cow::<str>::from(failure.title);
        let steps = vec![Step { keyword: "* ", line: number, name: name.clone(), execution, ..Step::default() }];
        Element { line: number, id: Some(id), kind: "scenario", keyword: "Scenario", name, steps, ..Element::default() }
    };
    let mut elements: Vec<_> = failures::of_run(run).into_iter().zip(1..).map(element).collect();
    if let Some(why) = failures::reasons_for(run, |_| run.outcome() == Outcome::Partial) {
        let execution = Execution { result: step::result(Status::Skipped, None), ..Execution::default() };
        let steps = vec![Step { keyword: "* ", line: 1, name: why.into(), execution, ..Step::default() }];
        let (id, name) = (Some(markers::PARTIAL_RUN_ID.to_owned()), "The run is partial".into());
        elements.push(Element {
            line: 1,
            id,
            kind: "scenario",
            keyword: "Scenario",
            name,
            steps,
            ..Element::default()
        });
    }
    let (uri, id) = (markers::RUN_FEATURE_URI.into(), id([RUN_NAME]));
    let feature = Feature { uri, id, line: 1, keyword: "Feature", name: RUN_NAME, elements, ..Feature::default() };
    Some(feature).filter(|feature| !feature.elements.is_empty())
}

/// The scenario, after its background if it has one. The format has room for one, so a rule's joins the feature's.
fn elements<'a>(scenario: Scenario<'a>, bodies: &'a RefCell<AttachmentBodies>) -> impl Iterator<Item = Element<'a>> {
    let (attempt, lineage) = (scenario.last_attempt(), scenario.lineage());
    let (mut steps, hooks) = attempt.map(|it| steps_and_hooks(it, scenario.status(), bodies)).unwrap_or_default();
    let in_background = steps.iter().take_while(|(background, _)| background.is_some()).count();
    let own_steps = steps.split_off(in_background);
    let background = steps.first().and_then(|(background, _)| *background).map(|background| Element {
        line: background.location.line,
        kind: "background",
        keyword: &background.keyword,
        name: background.name.as_str().into(),
        description: &background.description,
        steps: steps.into_iter().map(|(_, step)| step).collect(),
        ..Element::default()
    });
    // Time 0 stands for a start that the input lacks.
    let started = attempt.map(Attempt::started).filter(|time| !time.since_epoch().is_zero()).and_then(calendar_time);
    background.into_iter().chain([Element {
        start_timestamp: started.map(|time| format!("{time:.3}")),
        line: scenario.line().unwrap_or(0),
        id: Some(lineage.map_or_else(|| id([scenario.file_path(), scenario.name()]), scenario_id)),
        kind: "scenario",
        keyword: lineage.map_or("Scenario", |lineage| &lineage.scenario.keyword),
        name: scenario.name().into(),
        description: lineage.map_or("", |lineage| &lineage.scenario.description),
        steps: own_steps.into_iter().map(|(_, step)| step).collect(),
        hooks,
        tags: scenario.tags().map(|name| Tag { name }).collect(),
    }])
}

type StepsWithBackgrounds<'a> = Vec<(Option<&'a messages::Background>, Step<'a>)>;

/// Older streams give a hook no type, so where it ran decides.
fn steps_and_hooks<'a>(
    attempt: Attempt<'a>,
    status: Status,
    bodies: &'a RefCell<AttachmentBodies>,
) -> (StepsWithBackgrounds<'a>, Hooks<'a>) {
    let is_written = |step: &cukeproof_rollup::Step<'_>| match status {
        Status::Incomplete => true,
        // playwright-bdd gives a retry that passed a skipped hook of the attempt before.
        Status::Passed => step.status() == Status::Passed,
        _ => step.result().is_some(),
    };
    let (mut steps, mut hooks) = (StepsWithBackgrounds::new(), Hooks::default());
    let (mut before_step, mut untyped) = (Vec::new(), Vec::new());
    for ran in attempt.steps().filter(is_written) {
        let execution = step::execution(ran, bodies);
        let StepKind::Hook(hook) = ran.kind() else {
            if let Some((_, previous)) = steps.last_mut() {
                previous.hooks.after.append(&mut untyped);
            }
            let mut step = step::with_text(ran, execution);
            step.hooks.before = std::mem::take(&mut before_step);
            steps.push((ran.written().and_then(|written| written.background), step));
            continue;
        };
        match (hook.and_then(|hook| hook.hook_type), steps.last_mut()) {
            (Some(HookType::BeforeTestStep), _) => before_step.push(execution),
            (Some(HookType::AfterTestStep), Some((_, step))) => step.hooks.after.push(execution),
            (Some(HookType::AfterTestCase), _) => hooks.after.push(execution),
            (Some(HookType::BeforeTestCase), _) | (_, None) => hooks.before.push(execution),
            (_, Some(_)) => untyped.push(execution),
        }
    }
    hooks.after.splice(..0, before_step.into_iter().chain(untyped));

    // An attempt that never finished may have every result.
    if status != Status::Passed && !attempt.steps().any(|step| step.status() == status) {
        hooks.after.push(Execution { result: step::result(status, None), ..Execution::default() });
    }
    let mut of_attempt = Execution { result: step::result(Status::Passed, None), ..Execution::default() };
    step::attach(&mut of_attempt, attempt.attachments(), bodies);
    if !(of_attempt.embeddings.is_empty() && of_attempt.output.is_empty()) {
        hooks.after.push(of_attempt);
    }
    (steps, hooks)
}

/// A row's number counts the table's header as 1.
fn scenario_id(lineage: Lineage<'_>) -> String {
    let row = lineage.example.map(|example| (example.examples.name.as_str(), (example.row_index + 2).to_string()));
    let names = [Some(&lineage.feature.name), lineage.rule.map(|rule| &rule.name), Some(&lineage.scenario.name)];
    id(names.into_iter().flatten().map(String::as_str).chain(row.iter().flat_map(|(name, number)| [*name, number])))
}

fn id<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let is_separator = |it: char| it.is_ascii_whitespace() || "'_,!".contains(it);
    names.into_iter().collect::<Vec<_>>().join(";").replace(is_separator, "-").to_lowercase()
}
