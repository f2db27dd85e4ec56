//! Providers by capability.

use cukeproof_compare::{CapabilityCell, CellState, Column, Matrix, Tally};
use cukeproof_rollup::CapabilityState;
use cukeproof_verify::Completeness;
use maud::{Markup, html};

use super::filters::MANDATORY;
use super::labels::{ABSENT, cell_look, issue_links, revision_letter, summaries};
use super::page::View;
use crate::html::{Look, count, grouped, plain};

pub(super) fn section(view: &View<'_>) -> Markup {
    let matrix = view.matrix;
    let fact = |name: &str, cell: &dyn Fn(&Column) -> Markup| {
        html! { tr { th scope="row" { (name) } @for report in &matrix.reports { td { (cell(report)) } } } }
    };
    html! {
        section #overview {
            h2 { "Capabilities" }
            div.frame.panel tabindex="0" role="region" aria-label="Providers by capability" {
                table.grid {
                    thead { tr { td {} @for heading in &view.headings { (heading.cell(&view.filters)) } } }
                    tbody.facts {
                        (fact("Verdict", &|report| Look::from(report.verdict).pill()))
                        (fact("Suite", &|report| suite(matrix, report)))
                        (fact("SDK", &|report| html! { (plain(&report.sdk.name)) " " (plain(&report.sdk.version)) }))
                        @if matrix.reports.iter().any(|report| report.provider.version.is_some()) {
                            (fact("Version", &|report| html! { (plain(report.provider.version.as_deref().unwrap_or("not given"))) }))
                        }
                        (fact("Run on", &date))
                    }
                    tbody {
                        tr data-tags=(MANDATORY) {
                            th scope="row" { "Mandatory" small { "scenarios with no tag" } }
                            @for report in &matrix.reports { (cell(Some(&report.mandatory))) }
                        }
                        @for tag in &matrix.capabilities {
                            tr data-tags=(tag) {
                                th scope="row" { code { (plain(tag)) } }
                                @for report in &matrix.reports { (cell(report.capabilities.get(tag))) }
                            }
                        }
                    }
                }
            }
            (revisions(matrix))
        }
    }
}

fn suite(matrix: &Matrix, report: &Column) -> Markup {
    let place = matrix.revisions.iter().position(|revision| revision.id == report.revision).unwrap_or_default();
    let claimed = plain(&report.tck.spec_revision);
    html! {
        @if matrix.revisions.len() > 1 { span.revision.first[place == 0] { (revision_letter(place)) } " " }
        @match &report.release {
            Some(release) => { "official " code { (release) } }
            None => {
                @if report.completeness == Completeness::Proven { "the one given; " }
                "says " code.claimed title=(claimed) { (claimed) }
            }
        }
        small.unproven[report.completeness != Completeness::Proven] { "completeness " (report.completeness) }
    }
}

fn date(report: &Column) -> Markup {
    html! {
        @match report.started.as_deref().and_then(|time| Some((time, time.split_once('T')?.0))) {
            Some((time, day)) => time datetime=(time) title=(time) { (day) },
            None => "not given",
        }
    }
}

fn cell(capability: Option<&CapabilityCell>) -> Markup {
    let Some(capability) = capability else { return html! { td.absent { (ABSENT.word) } } };
    let look = Look::from(capability.state);
    let tip = Vec::from_iter(summaries(&capability.deviations)).join("\n");
    html! {
        td class={ (look.tone.class()) " " (capability.state) } title=[(!tip.is_empty()).then_some(tip)] {
            span.state { span aria-hidden="true" { (look.sign) } " " (look.word) }
            (issue_links(&capability.deviations))
            small { (shares(capability)) }
            @if let Some(reason) = &capability.reason { small.reason title=(plain(reason)) { (plain(reason)) } }
        }
    }
}

/// The figures behind a state, always out of all the scenarios that carry the tag.
fn shares(capability: &CapabilityCell) -> String {
    let tally: Tally = capability.scenarios;
    let unasked = tally.not_declared + tally.not_applicable;
    if tally.total == 0 {
        return "no scenario has it".to_owned();
    }
    if unasked == tally.total {
        let why =
            if capability.state == CapabilityState::Unexamined { ": they need an undeclared tag too" } else { "" };
        return format!("0 of {} ran{why}", grouped(tally.total));
    }
    let others = [CellState::Failed, CellState::UnexplainedSkip, CellState::Missing];
    let others = others.into_iter().map(|state| (tally.of(state), cell_look(state).word));
    let others = others.chain([(tally.known_deviation, "known to fail"), (unasked, "not asked")]);
    let others =
        others.filter(|(number, _)| *number > 0).map(|(number, word)| format!(", {}\u{a0}{word}", grouped(number)));
    format!("{} of {} passed{}", grouped(tally.passed), grouped(tally.total), others.collect::<String>())
}

fn revisions(matrix: &Matrix) -> Markup {
    html! {
        @if matrix.revisions.len() > 1 {
            div #revisions.notice.warn {
                "These reports did not all run the same scenarios, so compare their figures with care."
                ul {
                    @for (place, revision) in matrix.revisions.iter().enumerate() {
                        li {
                            span.revision.first[place == 0] { (revision_letter(place)) } " "
                            @match &revision.release {
                                Some(release) => { "Official suite " code { (release) } }
                                None => { "No official suite, checksum " code { (revision.id) } }
                            }
                            ": " (count(revision.scenarios, "scenario")) ", " (count(revision.reports, "report"))
                        }
                    }
                }
            }
        }
    }
}
