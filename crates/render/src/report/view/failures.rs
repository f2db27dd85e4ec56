//! What went wrong, by cause.

use cukeproof_rollup::{Reason, Status};
use maud::{Markup, html};

use super::page_view::PageView;
use super::steps::error_text;
use crate::html::{Look, count, grouped, plain};
use crate::report::case::Case;
use crate::report::cause::{Cause, Occurrence, causes};
use crate::report::step_view::ErrorText;

const CAUSES_LISTED: usize = 500;
const CAUSES_OPEN: usize = 20;
const CASES_IN_VIEW: usize = 5;
const CASES_LISTED: usize = 50;

impl PageView<'_, '_> {
    pub(super) fn failures(self) -> Markup {
        let (run, names) = (self.data.run, &self.data.names);
        let failures = causes(self.tree, self.data, Case::went_wrong);
        let flaky = causes(self.tree, self.data, Case::is_flaky);
        let is_shown = |it: &Reason| it.kind.is_shown_by_results() && self.data.joined.run_status().is_none();
        let reasons = if run.reasons().iter().all(is_shown) { &[] } else { run.reasons() };
        html! {
            @for error in run.errors() {
                div.notice.bad.run-error {
                    b { "The run failed outside any scenario " }
                    code.soft { (plain(&names.short(&error.path))) ":" (error.line) }
                    (error_text(ErrorText::new(Some(&error.message), error.stack_trace.as_deref()), Status::Failed))
                }
            }
            @if !reasons.is_empty() {
                div #reasons class={ "notice " (Look::from(run.outcome()).tone.class()) } {
                    b { "The outcome is " (run.outcome()) "." }
                    ul { @for reason in reasons { li { (plain(&names.within(&reason.message))) } } }
                }
            }
            @if !failures.is_empty() { section #failures { (self.causes("What went wrong", &failures, CAUSES_OPEN)) } }
            @if !flaky.is_empty() { section #flaky { (self.causes("Passed only on a retry", &flaky, 0)) } }
        }
    }

    fn causes(self, heading: &str, causes: &[Cause<'_>], open: usize) -> Markup {
        let cases = causes.iter().map(|cause| cause.occurrences.len()).sum();
        html! {
            h2 { (heading) " " small { (count(cases, "scenario")) ", " (count(causes.len(), "cause")) } }
            @for (place, cause) in causes.iter().enumerate().take(CAUSES_LISTED) { (self.cause(cause, place < open)) }
            @if causes.len() > CAUSES_LISTED {
                p.soft { "The other " (grouped(causes.len() - CAUSES_LISTED)) " are with their scenarios: filter by status." }
            }
        }
    }

    fn cause(self, cause: &Cause<'_>, open: bool) -> Markup {
        let first = cause.occurrences[0].error;
        let message = plain(first.message);
        let unexplained = match cause.status {
            Status::Undefined => "No step definition matches",
            Status::Ambiguous => "Several step definitions match",
            Status::Pending => "A step is not finished",
            Status::Incomplete => "It never finished, or a step has no result",
            Status::Unknown => "The runner gave a step no status",
            _ => "The runner gave no message",
        };
        // Many messages open with the same line, so a cause that is closed shows more than that.
        let lines = message.lines().map(str::trim).filter(|line| !line.is_empty()).take(if open { 1 } else { 20 });
        let headline = if message.is_empty() { unexplained.to_owned() } else { lines.collect::<Vec<_>>().join(" ") };
        let is_all_said = !message.contains('\n') && message.len() < 200;
        let rest = if is_all_said { ErrorText { message: "", ..first } } else { first };
        // Only those that say just what the first says are folded away.
        let (in_view, others): (Vec<_>, Vec<_>) = cause
            .occurrences
            .iter()
            .enumerate()
            .partition(|(at, it)| *at < CASES_IN_VIEW || it.error.message != first.message);
        let list = |occurrences: &[(usize, &Occurrence<'_>)]| {
            html! {
                ul.entries {
                    @for (_, it) in occurrences.iter().take(CASES_LISTED) {
                        li {
                            (self.case_link(it.place)) (self.follow_ups(&self.tree.cases[it.place]))
                            @if let Some(step) = &it.step { div.soft dir="auto" { (plain(step)) } }
                            @if it.error.message != first.message { (error_text(it.error, cause.status)) }
                        }
                    }
                    @if occurrences.len() > CASES_LISTED {
                        li.soft { "The other " (grouped(occurrences.len() - CASES_LISTED)) " are with their scenarios: search for the message." }
                    }
                }
            }
        };
        html! {
            details.cause.panel open[open] {
                summary {
                    (Look::from(cause.status).pill())
                    span.name { (format!("{headline:.200}")) }
                    span.time { (count(cause.occurrences.len(), "scenario")) }
                }
                div.padded {
                    (error_text(rest, cause.status)) (list(&in_view))
                    @if !others.is_empty() { details { summary.soft { (grouped(others.len())) " more with this message" } (list(&others)) } }
                }
            }
        }
    }

    pub(super) fn case_link(self, place: usize) -> Markup {
        let case = &self.tree.cases[place];
        html! {
            a href=(self.link(self.page_kind, place, &case.anchor)) { (self.case_name(place)) }
            (self.case_row(place)) (self.context(case))
        }
    }

    pub(super) fn case_name(self, place: usize) -> Markup {
        html! { span dir="auto" { (plain(self.tree.feature_of(place))) " › " (plain(self.tree.cases[place].name)) } }
    }

    pub(super) fn case_row(self, place: usize) -> Markup {
        let case = &self.tree.cases[place];
        html! { @if !case.cells.is_empty() { " " code.soft { (plain(&case.row_text())) } } }
    }
}
