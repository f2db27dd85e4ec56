//! Scenarios, outlines and their attempts.

use cukeproof_rollup::{Standing, Status};
use cukeproof_verify::Verification;
use maud::{Markup, html};

use super::Sheet;
use super::attachments::attachments;
use super::features::heading;
use super::prose::prose;
use super::steps::{assertions, fault, lines, time, written};
use crate::diagram;
use crate::html::{Look, Tone, count, plain, tally};
use crate::report::attempt::Take;
use crate::report::book::Node;
use crate::report::case::{Case, Subject};
use crate::report::paging::Volume;
use crate::report::step::{Line, Role};

const ABSENT: &str = "The feature has this, and the run does not: it was filtered out, or is missing.";

impl<'a> Sheet<'_, 'a> {
    pub(super) fn scenario(self, node: &Node<'a>) -> Markup {
        let is_results = self.volume == Volume::Results;
        html! {
            @for place in self.paging.cases(self.part, node) {
                @let case = &self.book.cases[place];
                @let takes = Take::all(case, self.material);
                details.scenario.case.happy-path[node.is_happy_path()] id=(case.anchor) open[!is_results || self.book.cases.len() == 1]
                    data-status=(case.status_name()) data-flaky[case.is_flaky()] data-facets=[self.facets(case)] {
                    summary.row {
                        (case.look().mark())
                        span.name dir="auto" { (heading(node)) " " (self.remarks(case, &takes)) }
                        @if is_results { (time(case.duration())) }
                    }
                    div.body {
                        (prose(node.description))
                        @if !is_results && !node.steps.is_empty() { (written(node.steps, &[])) }
                        @else if !is_results { (lines(&specified(case, self))) }
                        @else if takes.is_empty() { p.soft { (ABSENT) } (written(node.steps, &[])) }
                        (self.account(case, &takes)) (self.colophon(place))
                    }
                }
            }
        }
    }

    pub(super) fn outline(self, node: &Node<'a>) -> Markup {
        let columns: Vec<&str> = node.children.iter().flat_map(|block| &block.columns).copied().collect();
        let counts = self.book.counts(node.cases.clone());
        html! {
            details.outline.group.happy-path[node.is_happy_path()] open {
                summary.row.head {
                    span.mark.muted aria-hidden="true" { "⊞" }
                    span.name dir="auto" { (heading(node)) }
                    @if self.volume == Volume::Results { (tally(counts)) }
                }
                div.body {
                    div.head { (prose(node.description)) (written(node.steps, &columns)) }
                    (self.children(node))
                }
            }
        }
    }

    pub(super) fn examples(self, node: &Node<'a>) -> Markup {
        html! {
            div.examples.group {
                div.head { h5 dir="auto" { (heading(node)) } (prose(node.description)) }
                div.scroll { table {
                    thead { tr {
                        th scope="col" { "Result" }
                        @for column in &node.columns { th scope="col" { (plain(column)) } }
                        th scope="col" { span.unseen { "Remarks" } }
                    } }
                    @for place in self.paging.cases(self.part, node) { (self.row(place, node)) }
                } }
            }
        }
    }

    fn row(self, place: usize, block: &Node<'a>) -> Markup {
        let case = &self.book.cases[place];
        let takes = Take::all(case, self.material);
        let is_results = self.volume == Volume::Results;
        let opens = is_results || self.has_traffic || matches!(case.subject, Subject::Test(_));
        html! {
            tbody.case id=(case.anchor) data-status=(case.status_name()) data-flaky[case.is_flaky()] data-facets=[self.facets(case)] {
                tr {
                    td.result {
                        @if opens { details { summary { (case.look().pill()) } } }
                        @else { a href=(self.link(Volume::Results, place, &case.anchor)) { (case.look().pill()) } }
                    }
                    @for column in 0..block.columns.len() {
                        td.value { (plain(case.cells.get(column).map_or("", |(_, value)| value))) }
                    }
                    td.remarks {
                        (self.badges(case, &takes))
                        @if is_results { " " (time(case.duration())) }
                        " " a.anchor href={ "#" (case.anchor) } title="Link to this row" { "#" }
                    }
                }
                @if opens {
                    tr.more { td colspan=(block.columns.len() + 2) { div {
                        p.filled dir="auto" { (plain(case.name)) }
                        @if takes.is_empty() { p.soft { (ABSENT) } }
                        @if !is_results { (lines(&specified(case, self))) }
                        (self.account(case, &takes)) (self.colophon(place))
                    } } }
                }
            }
        }
    }

    /// What an envelope makes of a case, where its status alone would mislead.
    pub(super) fn standing(self, case: &Case<'a>) -> Markup {
        let claim = self.material.verifications.iter().find(|it| it.run().is_some()).and_then(Verification::claim);
        let look = match (case.subject, claim) {
            (Subject::Scenario(scenario), Some(_)) if scenario.is_extension() => Some((Tone::Muted, "+", "extension")),
            (Subject::Scenario(scenario), Some(claim)) => match claim.standing(scenario) {
                Standing::KnownDeviation => Some((Tone::Warn, "△", "known deviation")),
                Standing::NotDeclared => Some((Tone::Muted, "–", "not declared")),
                Standing::NotApplicable => Some((Tone::Muted, "∅", "not applicable")),
                Standing::UnexplainedSkip => Some((Tone::Bad, "!", "unexplained skip")),
                Standing::UndeclaredRan => Some((Tone::Odd, "!", "ran undeclared")),
                _ => None,
            },
            _ => None,
        };
        html! { @if let Some((tone, sign, word)) = look { (Look::new(tone, sign, word).pill()) } }
    }

    /// Its status in words unless that is a plain pass or failure, its badges, and why it was skipped.
    fn remarks(self, case: &Case<'a>, takes: &[Take<'a>]) -> Markup {
        let skip = takes.last().filter(|take| take.status == Status::Skipped && self.volume == Volume::Results);
        let reason = plain(skip.map_or("", |take| take.reason().message));
        html! {
            @if case.status() != Some(Status::Passed) { span class={ "word " (case.look().tone.class()) } { (case.look().word) } " " }
            (self.badges(case, takes))
            @if let Some(reason) = reason.lines().next() { " " span.reason { (format!("{reason:.160}")) } }
        }
    }

    fn badges(self, case: &Case<'a>, takes: &[Take<'a>]) -> Markup {
        let evidence = takes.last().and_then(|take| take.evidence);
        let has_failed_assertion =
            evidence.is_some_and(|it| it.assertions.iter().any(|it| it.status == Status::Failed));
        html! {
            (self.standing(case))
            @if case.is_flaky() { " " (Look::FLAKY.pill()) }
            @if self.volume == Volume::Results {
                @if takes.len() > 1 { " " span.tag { "retry " (takes.len() - 1) } }
                @if let Some(ending) = evidence.and_then(|it| it.ending.as_ref()) { " " span.tag { (plain(ending)) } }
                @if has_failed_assertion && !case.went_wrong() { " " (Look::new(Tone::Warn, "!", "an assertion failed").pill()) }
            }
        }
    }

    /// Every attempt in the results, and the last one's traffic in the specifications.
    fn account(self, case: &Case<'a>, takes: &[Take<'a>]) -> Markup {
        let id = |attempt: usize| format!("{}-a{attempt}", case.anchor);
        html! {
            @if self.volume == Volume::Specifications {
                @if let Some(evidence) = takes.last().and_then(|take| take.evidence).filter(|it| !it.sequence.calls.is_empty()) {
                    details.sequence {
                        summary.soft { "Sequence diagram, " (count(evidence.sequence.calls.len(), "call")) }
                        (diagram::traffic(&evidence.sequence, &id(takes.len())))
                    }
                }
            } @else if let [only] = takes {
                (self.take(only, &id(1)))
            } @else {
                @for (take, number) in takes.iter().zip(1..) {
                    details.attempt id=(id(number)) open[number == takes.len()] {
                        summary { "Attempt " (number) " of " (takes.len()) " " (Look::from(take.status).pill()) " " (time(take.duration)) }
                        (self.take(take, &id(number)))
                    }
                }
            }
        }
    }

    fn take(self, take: &Take<'a>, id: &str) -> Markup {
        html! {
            (lines(&take.lines)) (assertions(&take.assertions)) (fault(take.fault, take.status))
            @if take.status == Status::Incomplete && take.deciding_line().is_none() { p.soft { "Nothing says that it ended." } }
            (attachments(&take.attachments))
            @match take.evidence.map(|evidence| &evidence.sequence) {
                Some(sequence) if !sequence.events.is_empty() => (diagram::traffic(sequence, id)),
                _ if self.has_traffic && take.status != Status::NotRun => p.soft { "No traffic was captured." },
                _ => {}
            }
        }
    }

    /// Where it is written, and links to it.
    fn colophon(self, place: usize) -> Markup {
        let case = &self.book.cases[place];
        let source = match case.subject {
            Subject::Scenario(scenario) => Some((scenario.path(), scenario.line().map(|line| line as usize))),
            Subject::Test(test) => test.source_file.as_deref().map(|path| (path, test.source_line)),
            Subject::Absent => None,
        };
        let is_results = self.volume == Volume::Results;
        let (other, label) =
            if is_results { (Volume::Specifications, "Specification") } else { (Volume::Results, "Result") };
        html! {
            p.colophon {
                @if let Some((path, line)) = source.filter(|_| is_results) {
                    code { (plain(path)) @if let Some(line) = line { ":" (line) } }
                }
                a href={ "#" (case.anchor) } { "Link" }
                a href=(self.link(other, place, &case.anchor)) { (label) }
            }
        }
    }
}

/// The steps of a case's last attempt, without what became of them.
fn specified<'a>(case: &Case<'a>, sheet: Sheet<'_, 'a>) -> Vec<Line<'a>> {
    let lines = Take::all(case, sheet.material).pop().into_iter().flat_map(|take| take.lines);
    let bare = |Line { role, keyword, text, arguments, level, .. }| Line {
        role,
        keyword,
        text,
        arguments,
        level,
        ..Line::default()
    };
    lines.filter(|line| line.role != Role::Hook).map(bare).collect()
}
