use std::borrow::Cow;

use cukeproof_history::FailureAge;
use cukeproof_load::LoadedRun;
use cukeproof_messages::TestStepResult;
use cukeproof_rollup::{Attempt, Counts, Run, Scenario};
use indexmap::IndexMap;

use crate::{history, words};

/// A scenario that failed, gave no answer, or passed only on a retry.
#[derive(Debug)]
pub struct FailedScenario<'a> {
    /// The scenario.
    pub scenario: Scenario<'a>,
    /// Its [title].
    pub title: String,
    /// The step or hook at which it last went wrong.
    pub step: Option<String>,
    /// What that said.
    pub message: Option<&'a str>,
    /// Whether it is new, if there is a history.
    pub age: Option<FailureAge<'a>>,
    pub owners: Vec<&'a str>,
}

impl FailedScenario<'_> {
    /// Whether it is neither quarantined nor flaky.
    pub fn fails_the_run(&self) -> bool {
        !self.scenario.is_flaky() && !self.scenario.is_quarantined()
    }

    /// `failed`, `undefined, quarantined`, `failed, new`, or `flaky`.
    pub fn state(&self) -> String {
        let status = if self.scenario.is_flaky() { "flaky" } else { words::status(self.scenario.status()) };
        let quarantined = self.scenario.is_quarantined().then(|| "quarantined".to_owned());
        let remarks = quarantined.into_iter().chain(self.age.map(history::words::failure_age));
        remarks.fold(status.to_owned(), |state, remark| format!("{state}, {remark}"))
    }

    /// Whose it is and why it is in quarantine, each with a label.
    pub fn notes(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let comment = self.scenario.quarantine_comment().unwrap_or_default().to_owned();
        [("Owner", self.owners.join(", ")), ("Quarantine", comment)].into_iter().filter(|(_, note)| !note.is_empty())
    }
}

/// Those that fail the run with the new ones first, then the quarantined, then the flaky. Scenarios that never started
/// are left out.
pub fn among<'a>(loaded: &'a LoadedRun) -> Vec<FailedScenario<'a>> {
    let went_wrong = |it: &Scenario<'_>| it.is_flaky() || it.status().is_failure() || it.status().is_inconclusive();
    let describe = |scenario: Scenario<'a>| {
        let attempt = if scenario.is_flaky() { scenario.failed_attempt() } else { scenario.last_attempt() };
        let trends = loaded.trends.as_ref().filter(|_| !scenario.is_flaky());
        FailedScenario {
            scenario,
            title: title_of(scenario),
            step: attempt.and_then(Attempt::deciding_step).map(|step| step.label()),
            message: attempt.and_then(Attempt::message),
            age: trends.and_then(|trends| trends.failure_age(trends.get(scenario.key())?)),
            owners: loaded.context.owners(scenario),
        }
    };
    let mut failures: Vec<_> = loaded.run.scenarios().filter(went_wrong).map(describe).collect();
    failures.sort_by_key(|it| (it.scenario.is_flaky(), it.scenario.is_quarantined(), it.age != Some(FailureAge::New)));
    failures
}

/// `Name [column=value] in firefox`.
pub fn title(name: &str, row: Option<String>, environment: Option<&str>) -> String {
    let row = row.map(|row| format!(" [{row}]")).unwrap_or_default();
    format!("{name}{row}{}", environment.map(|name| format!(" in {name}")).unwrap_or_default())
}

/// A scenario's [title].
pub fn title_of(scenario: Scenario<'_>) -> String {
    title(scenario.name(), scenario.cells().map(words::cells), scenario.environment())
}

/// The step and its message on lines of their own, or `otherwise` if there is neither.
pub(crate) fn explanation(step: Option<&str>, message: Option<&str>, otherwise: &str) -> String {
    let lines: Vec<_> = step.into_iter().chain(message).collect();
    if lines.is_empty() { otherwise.to_owned() } else { lines.join("\n") }
}

/// All that a result says: its stack trace, after its message if the trace lacks that.
pub(crate) fn details(result: &TestStepResult) -> Option<Cow<'_, str>> {
    let exception = result.exception.as_deref();
    let thrown = exception.and_then(|exception| exception.message.as_deref());
    match (exception.and_then(|exception| exception.stack_trace.as_deref()), thrown) {
        (Some(trace), Some(thrown)) if !trace.contains(thrown.trim()) => Some(format!("{thrown}\n{trace}").into()),
        (trace, _) => trace.or(result.message.as_deref()).or(thrown).map(Cow::from),
    }
}

/// The counts of each environment, even one that gave no result. It is empty if the run has none.
pub fn counts_by_environment(run: &Run) -> IndexMap<&str, Counts> {
    let mut environments: IndexMap<_, _> = run.environments().into_iter().map(|it| (it, Counts::default())).collect();
    if !environments.is_empty() {
        for scenario in run.all_scenarios() {
            environments.entry(scenario.environment().unwrap_or("(none)")).or_default().add(scenario);
        }
    }
    environments
}
