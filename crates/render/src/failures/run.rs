//! Failures that are no scenario's, for formats that can only list tests.

use cukeproof_rollup::{Outcome, Reason, ReasonKind, Run, RunError};

use crate::words;

/// What the class or feature of such failures is called.
pub(crate) const RUN_NAME: &str = "Test run";

pub(crate) struct RunFailure {
    /// One short line.
    pub title: String,
    pub message: String,
    /// The message, and its stack trace or causes.
    pub details: String,
    pub is_incompleteness: bool,
}

/// The run's own errors, any failure that only a log shows, and then whether results are missing.
pub(crate) fn of_run(run: &Run) -> Vec<RunFailure> {
    let failed = |RunError { message, stack_trace, .. }| RunFailure {
        title: words::first_lines(message.lines().next().unwrap_or_default(), 1).concat(),
        details: stack_trace.map_or_else(|| message.clone(), |trace| format!("{message}\n{trace}")),
        message,
        is_incompleteness: false,
    };
    let mut failures: Vec<_> = run.errors().into_iter().map(failed).collect();
    let is_shown = !failures.is_empty() || run.scenarios().any(|it| it.status().is_bad());
    let of_logs = reasons_for(run, |kind| kind.outcome() == Outcome::Failed).filter(|_| !is_shown);
    failures.extend(of_logs.map(|why| RunFailure { is_incompleteness: false, ..missing(run, "The run failed", why) }));
    let is_missing =
        |kind: ReasonKind| kind.outcome() == Outcome::Incomplete && !(is_shown && kind.is_shown_by_results());
    let is_cut_short = reasons_for(run, |kind| kind == ReasonKind::CutShort).is_some();
    let title = if is_cut_short { "The run was cut short" } else { "The run is incomplete" };
    failures.extend(reasons_for(run, is_missing).map(|why| missing(run, title, why)));
    failures
}

/// A CI server takes a file without failures for a pass, even if it has no tests.
pub(crate) fn of_empty_run(run: &Run) -> Option<RunFailure> {
    let has_no_case = run.outcome() == Outcome::Empty && run.scenarios().next().is_none();
    has_no_case.then(|| missing(run, "The run is empty", "No scenario ran".to_owned()))
}

/// The messages of the reasons of some kinds, if there are any.
pub(crate) fn reasons_for(run: &Run, is_wanted: impl Fn(ReasonKind) -> bool) -> Option<String> {
    let wanted: Vec<_> = run.reasons().iter().filter(|reason| is_wanted(reason.kind)).map(Reason::to_string).collect();
    (!wanted.is_empty()).then(|| wanted.join("; "))
}

fn missing(run: &Run, title: &str, message: String) -> RunFailure {
    let details = run.warnings().iter().fold(message.clone(), |text, warning| format!("{text}\n{warning}"));
    RunFailure { title: title.to_owned(), message, details, is_incompleteness: true }
}
