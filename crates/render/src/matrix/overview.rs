//! Providers by capability.

use cukeproof_compare::{CapabilityCell, CellState, Column, Matrix, layout};
use cukeproof_rollup::CapabilityState;
use cukeproof_verify::{Completeness, RESULTS_PER_SCENARIO_ONLY};
use maud::{Markup, html};

use super::filters::report_facts;
use super::heading::Heading;
use super::labels::{ABSENT, MANDATORY, STALE, cell_look, revision_letter};
use super::notes::issue_links;
use super::view::View;
use crate::html::{Look, count, grouped, plain};
use crate::words;

/// `head` draws the head of a report's column.
pub(super) fn section<'a>(view: &View<'a>, title: &str, head: impl Fn(&Heading<'a>) -> Markup) -> Markup {
    let reports = || view.headings.iter().map(|heading| heading.report);
    let fact = |name: &str, cell: &dyn Fn(&Heading<'a>) -> Markup| {
        html! { tr { th scope="row" { div { (name) } } @for heading in &view.headings { td { (cell(heading)) } } } }
    };
    let capability = |tag: Option<&str>, name: Markup| {
        html! {
            tr data-tags=(tag.unwrap_or(MANDATORY)) {
                th scope="row" { div { (name) } }
                @for heading in &view.headings { (cell(view, heading, heading.report.capability(tag))) }
            }
        }
    };
    let tags = view.matrix.capabilities.iter().filter(|tag| reports().any(|it| it.capabilities.contains_key(*tag)));
    html! {
        section #overview {
            h2 { (title) }
            div.frame.panel tabindex="0" role="region" aria-label=(title) {
                table.grid {
                    thead { tr {
                        td {}
                        @for heading in &view.headings {
                            th scope="col" data-report=(heading.report.id) data-facts=(report_facts(heading)) { (head(heading)) }
                        }
                    } }
                    tbody.facts {
                        (fact("Verdict", &|it| verdict(view, it)))
                        (fact("Signature", &|it| Look::from(it.report.signature.state).pill()))
                        (fact("Suite", &|it| suite(view.matrix, it.report)))
                        (fact("SDK", &|it| html! { (plain(&it.report.sdk.name)) " " (plain(&it.report.sdk.version)) }))
                        (fact("Run on", &|it| date(it.report)))
                    }
                    tbody {
                        (capability(None, html! { "Mandatory " small { "scenarios with no tag" } }))
                        @for tag in tags { (capability(Some(tag), html! { code { (plain(tag)) } })) }
                    }
                }
            }
            (revisions(view.matrix))
        }
    }
}

fn verdict(view: &View<'_>, heading: &Heading<'_>) -> Markup {
    let report = heading.report;
    html! {
        (Look::from(report.verdict).pill())
        @if report.results_per_scenario_only { small { (RESULTS_PER_SCENARIO_ONLY) } }
        small {
            a href=(view.link(&layout::run_page(&report.address))) { "Run report" }
            @if !report.findings.is_empty() {
                " · " a href={ (view.link(&heading.page)) "#findings" } { (count(report.findings.len(), "finding")) }
            }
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
        @if report.stale { " " (STALE.pill()) }
    }
}

fn cell<'a>(view: &View<'a>, heading: &Heading<'a>, capability: Option<&'a CapabilityCell>) -> Markup {
    let Some(capability) = capability else { return html! { td.absent { (ABSENT.word) } } };
    let (look, deviations) = (Look::from(capability.state), &capability.deviations);
    html! {
        td class={ (look.tone.class()) " " (capability.state) } {
            span.state { span aria-hidden="true" { (look.sign) } " " (look.word) }
            (issue_links(deviations))
            small { (shares(capability)) }
            @if let [first, rest @ ..] = &deviations[..] {
                button.excerpt popovertarget=(view.notes.id_of(heading, deviations, view.root)) {
                    span dir="auto" { (words::first_lines(words::deviation(first), 1).concat()) }
                    @if !rest.is_empty() { " and " (rest.len()) " more" }
                }
            }
            @if let Some(reason) = &capability.reason {
                details.reason { summary { span dir="auto" { (plain(reason)) } } }
            }
        }
    }
}

/// The figures behind a state, always out of all the scenarios that carry the tag.
fn shares(capability: &CapabilityCell) -> String {
    let tally = capability.scenarios;
    if tally.total == 0 {
        return "no scenario has it".to_owned();
    }
    if tally.not_declared + tally.not_applicable == tally.total {
        let why =
            if capability.state == CapabilityState::Unexamined { ": they need an undeclared tag too" } else { "" };
        return format!("0 of {} ran{why}", grouped(tally.total));
    }
    let others = CellState::ALL.iter().filter(|state| **state != CellState::Passed && tally.of(**state) > 0);
    let others = others.map(|state| format!(", {}\u{a0}{}", grouped(tally.of(*state)), cell_look(*state).word));
    format!("{} of {} passed{}", grouped(tally.passed), grouped(tally.total), others.collect::<String>())
}

fn revisions(matrix: &Matrix) -> Markup {
    html! {
        @if matrix.revisions.len() > 1 {
            div #revisions.notice.warn {
                "The reports on this site did not all run the same scenarios, so compare their figures with care."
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
