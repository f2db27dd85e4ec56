use cukeproof_rollup::{ReasonKind, RunError};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::side::Side;

/// Something that got worse, and is no one scenario's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunRegression {
    /// The kind of regression.
    pub kind: RunRegressionKind,
    /// What happened.
    pub message: String,
}

/// The kind of a [`RunRegression`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunRegressionKind {
    /// The new report is invalid and the old one was not, or it lacks the signature that was asked for.
    Invalid,
    /// The new run is cut short and the old one was not, or it lacks what was expected of it.
    CutShort,
    /// The new run has more errors of some kind, such as a run hook that failed or a feature that did not parse.
    RunError,
    /// On either side, a file that may hold results could not be compared.
    Unread,
    /// The new folder gains a `failed` report that another of its provider supersedes, so that no pair shows it.
    SupersededFailure,
}

impl RunRegression {
    pub(super) fn new(kind: RunRegressionKind, message: impl Into<String>) -> Self {
        RunRegression { kind, message: message.into() }
    }
}

/// `2 setbacks`, if there are any.
pub(super) fn count(setbacks: &[RunRegression]) -> Option<String> {
    let plural = if setbacks.len() == 1 { "" } else { "s" };
    (!setbacks.is_empty()).then(|| format!("{} setback{plural}", setbacks.len()))
}

pub(super) fn between(old: &Side, new: &Side) -> Vec<RunRegression> {
    let mut setbacks = Vec::new();
    for (label, side) in [("old", old), ("new", new)] {
        let unread = side.run().reasons().iter().filter(|reason| reason.kind == ReasonKind::Unread);
        setbacks.extend(
            unread.map(|it| RunRegression::new(RunRegressionKind::Unread, format!("In the {label} run, {it}"))),
        );
    }
    // Whoever asks for a signer is not content with two reports that both lack it.
    let newly_invalid = new.why_invalid().filter(|_| old.why_invalid().is_none());
    if let Some(finding) = newly_invalid.or(new.signature_fault()) {
        let message = format!("The new report is invalid ({}): {}", finding.code, finding.message);
        setbacks.push(RunRegression::new(RunRegressionKind::Invalid, message));
    }
    for reason in new.run().reasons() {
        use ReasonKind::*;
        let is_new = old.run().reasons().iter().all(|earlier| earlier.kind != reason.kind);
        if (is_new && matches!(reason.kind, CutShort | MayHaveDropped))
            || matches!(reason.kind, ShardCount | MissingFromSuite | TooFewPassed)
        {
            let message = format!("The new run is {}: {reason}", reason.kind.outcome());
            setbacks.push(RunRegression::new(RunRegressionKind::CutShort, message));
        }
    }
    let errors = further_errors(&old.run().errors(), new.run().errors());
    setbacks.extend(errors.into_iter().map(|error| RunRegression::new(RunRegressionKind::RunError, error.message)));
    setbacks
}

/// Messages hold ports, times and paths that differ on every run, so it takes one more of a kind to be worse.
fn further_errors(old: &[RunError], mut new: Vec<RunError>) -> Vec<RunError> {
    let known: HashSet<_> = old.iter().map(|error| &error.message).collect();
    let mut allowance = HashMap::<_, usize>::default();
    old.iter().for_each(|error| *allowance.entry(error.kind).or_default() += 1);
    new.sort_by_key(|error| !known.contains(&error.message));
    new.retain(|error| {
        let left = allowance.entry(error.kind).or_default();
        let is_further = *left == 0;
        *left = left.saturating_sub(1);
        is_further
    });
    new
}
