use cukeproof_rollup::RunError;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::Side;

/// Something that got worse, and is no one scenario's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Setback {
    /// Its sort.
    pub kind: SetbackKind,
    /// What happened.
    pub message: String,
}

/// The sort of a [`Setback`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SetbackKind {
    /// The new report is invalid, and the old one was not.
    Invalid,
    /// The new run is cut short, and the old one was not.
    CutShort,
    /// The new run has more errors of some sort, such as a run hook that failed or a feature that did not parse.
    RunError,
}

pub(super) fn between(old: &Side, new: &Side) -> Vec<Setback> {
    let mut setbacks = Vec::new();
    if let (None, Some(finding)) = (old.why_invalid(), new.why_invalid()) {
        let message = format!("The new report is invalid ({}): {}", finding.code, finding.message);
        setbacks.push(Setback { kind: SetbackKind::Invalid, message });
    }
    if new.run().is_cut_short() && !old.run().is_cut_short() {
        let message = "The new run never finished, or results are missing from its stream".to_owned();
        setbacks.push(Setback { kind: SetbackKind::CutShort, message });
    }
    let errors = further_errors(&old.run().errors(), new.run().errors());
    setbacks.extend(errors.into_iter().map(|error| Setback { kind: SetbackKind::RunError, message: error.message }));
    setbacks
}

/// Messages hold ports, times and paths that differ on every run, so it takes one more of a sort to be worse.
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
