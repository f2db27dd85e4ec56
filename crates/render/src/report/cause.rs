//! Groups the cases that went wrong by why they did.

use std::cmp::Reverse;

use cukeproof_history::FailureAge;
use cukeproof_rollup::{Status, cause_digest};
use indexmap::IndexMap;

use super::attempt_view::AttemptView;
use super::case::Case;
use super::data::ReportData;
use super::feature_tree::FeatureTree;
use super::step_view::ErrorText;
use crate::html::plain;

pub(super) struct Cause<'a> {
    pub status: Status,
    /// At least one, with new failures first.
    pub occurrences: Vec<Occurrence<'a>>,
}

pub(super) struct Occurrence<'a> {
    /// The case's place in the tree.
    pub place: usize,
    /// Where it went wrong.
    pub step: Option<String>,
    pub error: ErrorText<'a>,
    is_new: bool,
}

/// The causes of the `chosen` cases' latest attempts that did not pass: new ones first and quarantined ones last,
/// and otherwise failures, then the most common.
pub(super) fn causes<'a>(
    tree: &FeatureTree<'a>,
    data: &ReportData<'a>,
    chosen: fn(&Case<'a>) -> bool,
) -> Vec<Cause<'a>> {
    let mut causes = IndexMap::<_, Vec<Occurrence<'a>>>::new();
    for (place, case) in tree.cases.iter().enumerate().filter(|(_, case)| chosen(case)) {
        let attempts = AttemptView::all(case, data);
        let before_the_pass = || attempts.iter().rposition(|attempt| attempt.status != Status::Passed);
        let at = if case.is_flaky() { before_the_pass() } else { AttemptView::deciding(&attempts, case) };
        let Some(attempt) = at.map(|at| &attempts[at]) else { continue };
        let (error, step) = (attempt.reason(), attempt.deciding_step().map(|step| step.label()));
        let said = match attempt.status {
            _ if !error.is_empty() => attempt.unredacted_cause.unwrap_or_else(|| cause_digest(&plain(error.message))),
            status if status.is_inconclusive() => 0,
            _ => cause_digest(step.as_deref().unwrap_or_default()),
        };
        let age = data.trends.zip(case.trend).and_then(|(trends, trend)| trends.failure_age(trend));
        let occurrence = Occurrence { place, step, error, is_new: age == Some(FailureAge::New) };
        causes.entry((attempt.status, said)).or_default().push(occurrence);
    }
    causes
        .values_mut()
        .for_each(|occurrences| occurrences.sort_by_key(|it| (tree.cases[it.place].is_quarantined(), !it.is_new)));
    let mut causes: Vec<_> =
        causes.into_iter().map(|((status, _), occurrences)| Cause { status, occurrences }).collect();
    causes.sort_by_cached_key(|Cause { status, occurrences }| {
        let is_quarantined = occurrences.iter().all(|it| tree.cases[it.place].is_quarantined());
        (is_quarantined, !occurrences[0].is_new, !status.is_failure(), Reverse(occurrences.len()))
    });
    causes
}
