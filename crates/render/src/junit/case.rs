//! What one `testcase` says.

use std::borrow::Cow;
use std::time::Duration;

use cukeproof_rollup::{Attempt, Scenario, Status};

use super::attachments::AttachmentLinks;
use super::names::CaseName;
use crate::failures::{self, RunFailure};

/// What pads a step to the width that Cucumber gives it.
const DOTS: &str = "..........................................................................";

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
}

/// Why an attempt did not pass.
#[derive(Default)]
pub(super) struct Cause<'a> {
    /// The exception's type, or else the status. Surefire's parser takes a failure without one for a pass.
    pub kind: &'a str,
    pub message: Option<String>,
    pub details: Option<Cow<'a, str>>,
}

impl<'a> Cause<'a> {
    fn of(attempt: Attempt<'a>) -> Self {
        let status = attempt.status();
        let result = attempt.deciding_step().and_then(|step| step.result());
        let thrown = result.and_then(|it| it.exception.as_deref()).map(|it| it.exception_type.trim());
        let unexplained = || (status != Status::Skipped).then(|| format!("The scenario's status is {status}"));
        Cause {
            kind: thrown.filter(|kind| !kind.is_empty()).unwrap_or(status.as_str()),
            message: attempt.message().map(str::to_owned).or_else(unexplained),
            details: result.and_then(failures::details).or(attempt.message().map(Cow::from)),
        }
    }

    /// Some consumers show only the message, and some only the details.
    fn quarantined(self) -> Self {
        let message = format!("quarantined: {}", self.message.unwrap_or_default());
        let details = self.details.map_or_else(|| message.clone(), |details| format!("quarantined: {details}"));
        Cause { message: Some(message), details: Some(details.into()), ..self }
    }
}

#[derive(Default)]
pub(super) struct Case<'a> {
    pub name: CaseName,
    pub file: Option<&'a str>,
    pub line: Option<u32>,
    pub time: Duration,
    pub properties: Vec<(&'static str, &'a str)>,
    pub verdict: Verdict,
    pub cause: Cause<'a>,
    /// Each other attempt that did not pass.
    pub other_attempts: Vec<Cause<'a>>,
    /// Text of the user's.
    pub output: String,
    /// The paths of attachments.
    pub attachments: Vec<String>,
}

impl<'a> Case<'a> {
    pub fn of_scenario(scenario: Scenario<'a>, name: CaseName, links: Option<&AttachmentLinks>) -> Self {
        let (status, deciding) = (scenario.status(), scenario.last_attempt());
        let cause = deciding.map(Cause::of).unwrap_or_default();
        let others = scenario.attempts().filter(|it| Some(*it) != deciding && it.status() != Status::Passed);
        let mut properties: Vec<_> = scenario.tags().map(|tag| ("tag", tag)).collect();
        properties.extend(scenario.environment().map(|name| ("environment", name)));
        properties.extend(scenario.is_quarantined().then_some(("quarantined", "true")));
        let (logs, attachments) = links.map(|links| links.of(scenario)).unwrap_or_default();
        Case {
            name,
            file: Some(scenario.file_path()).filter(|file| !file.is_empty()),
            line: scenario.line(),
            time: scenario.duration().unwrap_or_default(),
            properties,
            verdict: Verdict::of(status),
            cause: if scenario.is_quarantined() { cause.quarantined() } else { cause },
            other_attempts: others.map(Cause::of).collect(),
            output: deciding.map(steps).unwrap_or_default() + &logs,
            attachments,
        }
    }

    pub fn of_run(failure: RunFailure, name: CaseName) -> Self {
        let kind = if failure.is_incompleteness { Status::Incomplete } else { Status::Failed }.as_str();
        let cause = Cause { kind, message: Some(failure.message), details: Some(failure.details.into()) };
        Case { name, cause, ..Case::default() }
    }
}

/// Its steps, with any hook that did not pass.
fn steps(attempt: Attempt<'_>) -> String {
    let mut listing = String::with_capacity(1024);
    for step in attempt.steps() {
        if !step.is_hook() || Verdict::of(step.status()) == Verdict::Failure {
            let label = step.label();
            let padding = &DOTS[label.chars().count().min(DOTS.len())..];
            listing.extend([&label, padding, "..", step.status().as_str(), "\n"]);
        }
    }
    listing
}
