//! What one `testcase` says.

use std::fmt::Write;
use std::time::Duration;

use cukeproof_rollup::{Attempt, Run, RunError, Scenario, Status, StepKind};

/// The class of the cases that stand for the run itself.
const RUN_CLASS: &str = "Test run";
const STEP_WIDTH: usize = 74;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Verdict {
    Passed,
    Skipped,
    #[default]
    Failure,
}

impl Verdict {
    pub fn of(status: Status) -> Self {
        match status {
            Status::Passed => Verdict::Passed,
            Status::Skipped => Verdict::Skipped,
            _ => Verdict::Failure,
        }
    }

    pub fn element(self) -> Option<&'static str> {
        match self {
            Verdict::Passed => None,
            Verdict::Skipped => Some("skipped"),
            Verdict::Failure => Some("failure"),
        }
    }
}

#[derive(Default)]
pub(super) struct Case<'a> {
    pub class: &'a str,
    pub name: String,
    pub time: Option<Duration>,
    pub verdict: Verdict,
    pub kind: Option<&'a str>,
    pub message: Option<String>,
    pub details: Option<String>,
    pub steps: String,
}

impl<'a> Case<'a> {
    pub fn of_scenario(scenario: Scenario<'a>) -> Self {
        let (lineage, status, last) = (scenario.lineage(), scenario.status(), scenario.last_attempt());
        let result = last.and_then(Attempt::deciding_step).and_then(|step| step.result());
        let exception = result.and_then(|result| result.exception.as_deref());
        let verdict = Verdict::of(status);
        let unexplained = || (verdict == Verdict::Failure).then(|| format!("The scenario's status is {status}"));
        Case {
            class: lineage
                .map(|it| it.feature.name.as_str())
                .filter(|name| !name.is_empty())
                .unwrap_or(scenario.path()),
            name: lineage.map_or_else(|| scenario.name().to_owned(), |lineage| lineage.long_name()),
            time: scenario.duration(),
            verdict,
            kind: exception.map(|it| it.exception_type.as_str()).filter(|_| verdict == Verdict::Failure),
            message: last.and_then(Attempt::message).map(str::to_owned).or_else(unexplained),
            details: (exception.and_then(|it| it.stack_trace.clone()))
                .or_else(|| result?.message.clone())
                .or_else(|| exception?.message.clone()),
            steps: steps(scenario),
        }
    }

    pub fn of_run(run: &Run) -> Vec<Self> {
        let failed = |error: RunError| Case {
            class: RUN_CLASS,
            name: error.message.lines().next().unwrap_or_default().to_owned(),
            details: error.stack_trace,
            message: Some(error.message),
            ..Case::default()
        };
        let cut_short = run.is_cut_short().then(|| Case {
            class: RUN_CLASS,
            name: "The run was cut short".to_owned(),
            message: Some("Results may be missing".to_owned()),
            details: Some(run.warnings().iter().map(|warning| format!("{warning}\n")).collect()),
            ..Case::default()
        });
        run.errors().into_iter().map(failed).chain(cut_short).collect()
    }
}

/// The last attempt's steps, with any hook that did not pass, and then how each earlier attempt went.
fn steps(scenario: Scenario<'_>) -> String {
    let mut listing = String::new();
    for step in scenario.last_attempt().iter().flat_map(|attempt| attempt.steps()) {
        if !matches!(step.kind(), StepKind::Hook(_)) || Verdict::of(step.status()) == Verdict::Failure {
            let _ = write!(listing, "\n{:.<STEP_WIDTH$}..{}", step.label(), step.status());
        }
    }
    let earlier = scenario.attempts().take(scenario.attempts().len().saturating_sub(1));
    for (attempt, number) in earlier.zip(1..) {
        let message = attempt.message().and_then(|it| it.lines().next()).map(|it| format!(": {it}"));
        let _ = write!(listing, "\nAttempt {number} {}{}", attempt.status(), message.unwrap_or_default());
    }
    if listing.is_empty() { listing } else { listing + "\n" }
}
