//! How a run used its step definitions, and which of its steps had none or several.

use std::collections::BTreeSet;
use std::ptr;
use std::time::Duration;

use cukeproof_messages::{Id, PickleStep, SourceReference, StepDefinition, Suggestion};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::summary::milliseconds;
use crate::{Outcome, Reason, Run, Scenario, Shard, Status, Step, StepKind, feature_path};

/// A run's step definitions, summed over its shards. It serialises as `cukeproof steps --format json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepUsage {
    /// How the run went. Release 0.1.0 did not print it.
    pub outcome: Option<Outcome>,
    /// Why that is not `passed`.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// The definitions, with the greatest total time first and the unused last.
    pub definitions: Vec<DefinitionUsage>,
    /// The steps that no definition matches.
    pub undefined: Vec<UnmatchedStep>,
    /// The steps that several definitions match.
    pub ambiguous: Vec<UnmatchedStep>,
    /// How many steps ran without the stream saying by which definition. They may use one that looks unused.
    pub unattributed_steps: usize,
    /// How many scenarios never started. They too may use a definition that looks unused.
    pub scenarios_not_run: usize,
}

/// A step definition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Definition {
    /// Its Cucumber expression or regular expression.
    pub pattern: String,
    /// Where its code is: `path:line`, or a class and method. Shards may differ in the folder; this is the first's.
    pub location: Option<String>,
}

/// How one definition was used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DefinitionUsage {
    /// The definition.
    #[serde(flatten)]
    pub definition: Definition,
    /// How many steps of scenarios match it, even if they were skipped or ambiguous. A retry adds none.
    pub uses: usize,
    /// How many times its code ran, retries included.
    pub executions: usize,
    /// The milliseconds that those took together.
    pub total_ms: f64,
    /// The milliseconds that the slowest took.
    pub worst_ms: f64,
}

/// The steps with one text that do not match exactly one definition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnmatchedStep {
    /// The text, without its keyword.
    pub text: String,
    /// How many steps of scenarios have it.
    pub uses: usize,
    /// Where it is written.
    pub places: BTreeSet<StepPlace>,
    /// The definitions that match it, if it is ambiguous.
    pub definitions: BTreeSet<Definition>,
    /// The code that the runner proposes for it, if it is undefined. They are alternatives.
    pub snippets: Vec<String>,
    /// What the runner says of it.
    pub message: Option<String>,
}

/// Where a step is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepPlace {
    /// Its feature's [file](Scenario::file_path).
    pub path: String,
    /// Its line, or else its scenario's.
    pub line: Option<u32>,
}

impl StepUsage {
    /// Sums a run.
    pub fn of(run: &Run) -> StepUsage {
        let mut sums = Sums::default();
        run.shards().iter().for_each(|shard| sums.declare(shard));
        run.scenarios().for_each(|scenario| sums.add(scenario));

        let usage = |(definition, tally): (Definition, Tally)| DefinitionUsage {
            definition,
            uses: tally.uses,
            executions: tally.executions,
            total_ms: milliseconds(tally.total),
            worst_ms: milliseconds(tally.worst),
        };
        sums.tallies.sort_by(|a, a_tally, b, b_tally| {
            (b_tally.total, b_tally.uses).cmp(&(a_tally.total, a_tally.uses)).then_with(|| a.cmp(b))
        });
        let in_order = |steps: IndexMap<&str, UnmatchedStep>| {
            let mut steps: Vec<_> = steps.into_values().collect();
            steps.sort_by(|a, b| (&a.places, &a.text).cmp(&(&b.places, &b.text)));
            steps
        };
        StepUsage {
            outcome: Some(run.outcome()),
            reasons: run.reasons().to_vec(),
            definitions: sums.tallies.into_iter().map(usage).collect(),
            undefined: in_order(sums.undefined),
            ambiguous: in_order(sums.ambiguous),
            unattributed_steps: sums.unattributed_steps,
            scenarios_not_run: run.all_scenarios().len() - run.scenarios().count(),
        }
    }

    /// The definitions that no step matches.
    pub fn unused(&self) -> impl Iterator<Item = &DefinitionUsage> + Clone {
        self.definitions.iter().filter(|definition| definition.uses == 0)
    }
}

#[derive(Default)]
struct Tally {
    uses: usize,
    executions: usize,
    total: Duration,
    worst: Duration,
}

#[derive(Default)]
struct Sums<'a> {
    tallies: IndexMap<Definition, Tally>,
    /// The place in `tallies` of each shard's copy of a definition.
    places: HashMap<*const StepDefinition, usize>,
    /// The places of the definitions that differ at most in their folder.
    namesakes: HashMap<Definition, Vec<usize>>,
    suggestions: HashMap<(*const Shard, &'a Id), &'a Suggestion>,
    undefined: IndexMap<&'a str, UnmatchedStep>,
    ambiguous: IndexMap<&'a str, UnmatchedStep>,
    unattributed_steps: usize,
}

impl<'a> Sums<'a> {
    fn declare(&mut self, shard: &'a Shard) {
        let own: Vec<_> = shard.step_definitions().map(|declared| (declared, Definition::of(declared))).collect();
        let mut taken: HashSet<_> = own.iter().filter_map(|(_, it)| self.tallies.get_index_of(it)).collect();
        for (declared, definition) in own {
            // Ids differ from shard to shard, and so may the folder that the code was checked out in.
            let namesakes = self.namesakes.entry(definition.without_folder()).or_default();
            let moved = || namesakes.iter().copied().find(|place| !taken.contains(place));
            let place = self.tallies.get_index_of(&definition).or_else(moved).unwrap_or_else(|| {
                namesakes.push(self.tallies.len());
                self.tallies.insert_full(definition, Tally::default()).0
            });
            taken.insert(place);
            self.places.insert(declared, place);
        }
        for suggestion in shard.suggestions() {
            self.suggestions.entry((shard, &suggestion.pickle_step_id)).or_insert(suggestion);
        }
    }

    fn add(&mut self, scenario: Scenario<'a>) {
        for attempt in scenario.attempts() {
            let is_last = Some(attempt) == scenario.last_attempt();
            for step in attempt.steps() {
                let StepKind::Gherkin(gherkin) = step.kind() else { continue };
                let declared = step.definitions().into_iter().flatten();
                let mut matched: Vec<_> =
                    declared.filter_map(|it| self.places.get(&ptr::from_ref(it)).copied()).collect();
                matched.sort_unstable();
                matched.dedup();
                self.time(step, &matched);
                if is_last {
                    self.count(scenario, step, gherkin, &matched);
                }
            }
        }
    }

    fn time(&mut self, step: Step<'a>, matched: &[usize]) {
        let (Some(result), [only], true) = (step.result(), matched, ran_code(step)) else { return };
        let (tally, time) = (&mut self.tallies[*only], Duration::from(result.duration));
        tally.executions += 1;
        tally.total = tally.total.saturating_add(time);
        tally.worst = tally.worst.max(time);
    }

    fn count(&mut self, scenario: Scenario<'a>, step: Step<'a>, gherkin: &'a PickleStep, matched: &[usize]) {
        matched.iter().for_each(|place| self.tallies[*place].uses += 1);
        self.unattributed_steps += usize::from(matched.is_empty() && ran_code(step));

        let suggestion = self.suggestions.get(&(ptr::from_ref(step.shard), &gherkin.id));
        // After a failure some runners call every step skipped, whatever it matches.
        let steps = match step.status() {
            Status::Undefined => &mut self.undefined,
            Status::Ambiguous => &mut self.ambiguous,
            Status::Skipped if suggestion.is_some() => &mut self.undefined,
            Status::Skipped if matched.len() > 1 => &mut self.ambiguous,
            _ => return,
        };
        let unmatched = steps.entry(&gherkin.text).or_default();
        let line = step.written().map(|written| written.step.location.line).or(scenario.line());
        unmatched.text.clone_from(&gherkin.text);
        unmatched.uses += 1;
        unmatched.places.insert(StepPlace { path: scenario.file_path().to_owned(), line });
        unmatched.definitions.extend(matched.iter().map(|place| self.tallies.keys()[*place].clone()));
        unmatched.message = unmatched.message.take().or_else(|| step.message().map(str::to_owned));
        if unmatched.snippets.is_empty() {
            let snippets = suggestion.map_or(&[][..], |it| &it.snippets);
            unmatched.snippets = snippets.iter().map(|snippet| snippet.code.clone()).collect();
        }
    }
}

fn ran_code(step: Step<'_>) -> bool {
    matches!(step.status(), Status::Passed | Status::Failed | Status::Pending)
}

impl Definition {
    fn of(declared: &StepDefinition) -> Definition {
        Definition { pattern: declared.pattern.source.clone(), location: location(&declared.source_reference) }
    }

    fn without_folder(&self) -> Definition {
        let file = self.location.as_deref().and_then(|location| location.rsplit('/').next());
        Definition { pattern: self.pattern.clone(), location: file.map(str::to_owned) }
    }
}

fn location(reference: &SourceReference) -> Option<String> {
    if let Some(method) = &reference.java_method {
        return Some(format!(
            "{}.{}({})",
            method.class_name,
            method.method_name,
            method.method_parameter_types.join(", ")
        ));
    }
    let in_frame = reference.java_stack_trace_element.as_ref().map(|frame| frame.file_name.clone());
    let file = reference.uri.as_deref().map(feature_path).or(in_frame).filter(|file| !file.is_empty())?;
    let line = reference.location.map(|location| location.line).filter(|line| *line > 0);
    Some(line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
}
