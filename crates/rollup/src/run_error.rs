//! Failures of a run that are no scenario's.

use cukeproof_messages::{TestRunFinished, TestStepResult};
use cukeproof_text::more_like_it;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::run_notes::ONLY_INCOMPLETE;
use crate::step_text::message_of;
use crate::{Shard, Status};

const LISTED_OF_A_KIND: usize = 50;

/// The sort of a [`RunError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunErrorKind {
    /// A feature did not parse.
    ParseError,
    /// A before-all or after-all hook failed.
    HookFailed,
    /// The run itself threw.
    Exception,
    /// A step failed in an attempt that the stream does not declare.
    StrayFailure,
    /// The producer says `success: false`, and no scenario's last attempt or other error says why.
    Unsuccessful,
}

/// A failure of a run that is no scenario's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunError {
    /// Its sort.
    pub kind: RunErrorKind,
    /// What happened.
    pub message: String,
    /// Where it was thrown.
    pub stack_trace: Option<String>,
    /// The name of its input.
    pub path: String,
    /// Its line there.
    pub line: u64,
}

pub(crate) fn errors_of(shard: &Shard) -> Vec<RunError> {
    let error = |kind, line, what: &str, detail: Option<&str>, stack_trace| RunError {
        kind,
        message: detail.map_or_else(|| what.to_owned(), |detail| format!("{what}: {detail}")),
        stack_trace,
        path: shard.name.clone(),
        line,
    };
    let failure = |kind, line, what: &str, result: &TestStepResult| {
        let stack_trace = result.exception.as_ref().and_then(|exception| exception.stack_trace.clone());
        error(kind, line, what, message_of(result), stack_trace)
    };

    let mut errors = Vec::new();
    for (line, parse_error) in &shard.parse_errors {
        let what = format!("{} did not parse", parse_error.source.uri.as_deref().unwrap_or("A feature"));
        errors.push(error(RunErrorKind::ParseError, *line, &what, Some(&parse_error.message), None));
    }
    for run_hook in shard.run_hooks.iter().filter(|run_hook| run_hook.status().is_failure()) {
        let what = format!("{} failed", run_hook.label());
        errors.extend(
            run_hook.result.iter().map(|result| failure(RunErrorKind::HookFailed, run_hook.line, &what, result)),
        );
    }
    for (line, result) in &shard.stray_failures {
        errors.push(failure(RunErrorKind::StrayFailure, *line, "A step of an undeclared attempt failed", result));
    }
    for (line, finish) in &shard.finishes {
        if let Some(exception) = &finish.exception {
            let detail = exception.message.as_deref().unwrap_or(&exception.exception_type);
            errors.push(error(
                RunErrorKind::Exception,
                *line,
                "The run failed",
                Some(detail),
                exception.stack_trace.clone(),
            ));
        }
    }
    let is_explained = |finish: &TestRunFinished| {
        let is_only_incomplete = finish.message.as_deref() == Some(ONLY_INCOMPLETE);
        let statuses = || shard.deciding_attempts().map(|attempt| attempt.status);
        // Some runners say that a dry run did not succeed.
        let is_all_skipped = statuses().next().is_some() && statuses().all(|status| status == Status::Skipped);
        is_all_skipped
            || !shard.notes.missing.is_empty()
            || statuses().any(|status| status.is_failure() || (is_only_incomplete && status.is_inconclusive()))
    };
    if let Some((line, finish)) = shard.finishes.iter().find(|(_, finish)| finish.success == Some(false))
        && errors.is_empty()
        && !is_explained(finish)
    {
        let what = "The producer says that the run did not succeed";
        errors.push(error(RunErrorKind::Unsuccessful, *line, what, finish.message.as_deref(), None));
    }
    errors
}

pub(crate) fn fold(errors: impl Iterator<Item = RunError>) -> Vec<RunError> {
    let mut listed = Vec::new();
    // How many of each kind there are, and where the last one that is listed stands.
    let mut kinds = HashMap::<_, (usize, usize)>::default();
    for error in errors {
        let (count, last) = kinds.entry(error.kind).or_default();
        *count += 1;
        if *count <= LISTED_OF_A_KIND {
            *last = listed.len();
            listed.push(error);
        }
    }
    for (count, last) in kinds.into_values().filter(|(count, _)| *count > LISTED_OF_A_KIND) {
        listed[last].message += &more_like_it((count - LISTED_OF_A_KIND) as u64);
    }
    listed
}
