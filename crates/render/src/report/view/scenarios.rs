//! Scenarios, outlines and their attempts.

use cukeproof_captures::JoinMethod;
use cukeproof_rollup::{Scenario, Standing, Status};
use maud::{Markup, PreEscaped, html};

use super::attachments::attachments;
use super::entries::ListEntry;
use super::features::heading;
use super::page_view::PageView;
use super::print::{fitted_to_paper, longest_word};
use super::prose::prose;
use super::steps::{assertions, error_text, step_list, time, written};
use crate::html::{Look, Tone, count, duration, nothing, plain, tally, web_link};
use crate::report::attempt_view::AttemptView;
use crate::report::case::{Case, Subject};
use crate::report::node::Node;
use crate::report::paging::PageKind;
use crate::report::step_view::{Role, StepView};
use crate::{diagram, history, words};

/// The columns that a row's result and remarks need on paper.
const OWN_COLUMNS: [usize; 2] = [11, 11];
const ABSENT: &str = "The feature has this, and the run does not: it was filtered out, or is missing.";

impl<'a> PageView<'_, 'a> {
    pub(super) fn scenario(self, node: &Node<'a>) -> Markup {
        let is_results = self.is_results();
        html! {
            @for entry in self.entries(node) {
                @let (place, case) = (entry.place, &self.tree.cases[entry.place]);
                @let attempts = self.attempts_shown(case);
                details.scenario.case.happy-path[node.is_happy_path()] id=(self.id(&case.anchor)) open[!is_results || self.tree.cases.len() == 1]
                    data-status=(case.status_name()) data-flaky[case.is_flaky()] data-facets=[self.facets_of_entry(&entry)] {
                    summary.row {
                        (case.look().mark())
                        span.name dir="auto" { (heading(node)) " " (self.remarks(case, &attempts)) (self.other_environments(&entry)) }
                        @if is_results { (time(case.duration())) }
                    }
                    div.body {
                        (prose(node.description))
                        @if !is_results && !node.steps.is_empty() { (written(node.steps, &[])) }
                        @else if !is_results { (step_list(&steps_without_results(case, self), None)) }
                        @else if attempts.is_empty() { p.soft { (ABSENT) } (written(node.steps, &[])) }
                        (self.attempts(case, &attempts)) (self.source_and_links(place))
                    }
                }
            }
        }
    }

    pub(super) fn outline(self, node: &Node<'a>) -> Markup {
        let columns: Vec<&str> = node.children.iter().flat_map(|block| &block.columns).copied().collect();
        html! {
            details.outline.group.happy-path[node.is_happy_path()].without-rows[node.is_outline_without_rows()]
                id=[node.is_outline_without_rows().then(|| self.id(&node.anchor))] open {
                summary.row.head {
                    span.mark.muted aria-hidden="true" { "⊞" }
                    span.name dir="auto" { (heading(node)) }
                    @if self.is_results() { (self.counts_by_environment(node.cases.clone(), tally)) }
                }
                div.body {
                    div.head { (prose(node.description)) (written(node.steps, &columns)) (step_list(&node.inferred_steps, None)) }
                    (self.children(node))
                }
            }
        }
    }

    pub(super) fn examples(self, node: &Node<'a>) -> Markup {
        let rows = &self.tree.cases[self.overview.paging.cases(self.part, node)];
        let widths = node.columns.iter().enumerate().map(|(column, heading)| {
            let values = rows.iter().filter_map(|row| row.cells.get(column)).map(|(_, value)| value);
            values.chain([heading]).map(|text| longest_word(text)).max().unwrap_or(0)
        });
        html! {
            div.examples.group {
                div.head { h5 dir="auto" { (heading(node)) } (prose(node.description)) }
                div.scroll { table style=[fitted_to_paper(widths.chain(OWN_COLUMNS))] {
                    thead { tr {
                        th scope="col" { "Result" }
                        @for column in &node.columns { th.column scope="col" { (plain(column)) } }
                        th scope="col" { span.unseen { "Remarks" } }
                    } }
                    @for entry in self.entries(node) {
                        @if self.overview.paging.is_brief_row(entry.place) { (self.brief_row(&entry, node)) } @else { (self.row(&entry, node)) }
                    }
                } }
            }
        }
    }

    fn row(self, entry: &ListEntry, block: &Node<'a>) -> Markup {
        let (place, case) = (entry.place, &self.tree.cases[entry.place]);
        let (attempts, id) = (self.attempts_shown(case), self.id(&case.anchor));
        let is_results = self.is_results();
        let opens = is_results || self.overview.has_traffic || matches!(case.subject, Subject::Test(_));
        html! {
            tbody.case id=(id) data-status=(case.status_name()) data-flaky[case.is_flaky()] data-facets=[self.facets_of_entry(entry)] {
                tr {
                    td.result {
                        @if opens { details { summary { (case.look().pill()) } } }
                        @else { a href=(self.link(PageKind::Results, place, &case.anchor)) { (case.look().pill()) } }
                    }
                    @for column in 0..block.columns.len() {
                        td.value { (plain(case.cells.get(column).map_or("", |(_, value)| value))) }
                    }
                    td.remarks {
                        (self.badges(case, &attempts)) (self.other_environments(entry))
                        @if is_results { " " (time(case.duration())) }
                        " " a.anchor href={ "#" (id) } title="Link to this row" { "#" }
                    }
                }
                @if opens {
                    tr.more { td colspan=(block.columns.len() + 2) { div {
                        p.filled dir="auto" { (plain(case.name)) }
                        @if case.tested.is_none() { p.soft { (ABSENT) } }
                        @if !is_results { (step_list(&steps_without_results(case, self), None)) }
                        (self.attempts(case, &attempts)) (self.source_and_links(place))
                    } } }
                }
            }
        }
    }

    /// A row without its steps, which `brief_rows.js` fills in from the outline when the row is opened. A large run has
    /// tens of thousands of these, so each byte counts.
    fn brief_row(self, entry: &ListEntry, block: &Node<'a>) -> Markup {
        let (case, is_results) = (&self.tree.cases[entry.place], self.is_results());
        let (look, line) = (case.look(), case.line().filter(|_| is_results));
        let link = self.link(PageKind::Results, entry.place, &case.anchor);
        let start = html! {
            tbody.case.brief id=(self.id(&case.anchor)) data-status=(case.status_name()) data-facets=[self.facets_of_entry(entry)] data-line=[line] {}
        };
        // HTML needs no end tags for these.
        let cell = PreEscaped("<td>");
        html! {
            (PreEscaped(start.0.trim_end_matches("</tbody>"))) (PreEscaped("<tr>"))
            (cell) a class={ "pill " (look.tone.class()) } href=(link) { (look.sign) " " (look.word) }
            @for column in 0..block.columns.len() { (cell) (plain(case.cells.get(column).map_or("", |(_, value)| value))) }
            (cell) (self.context(case)) (self.other_environments(entry))
            @if let Some(time) = case.duration().filter(|_| is_results) { " " (duration(time)) }
        }
    }

    /// The specifications show nothing of an attempt but its traffic.
    fn attempts_shown(self, case: &Case<'a>) -> Vec<AttemptView<'a>> {
        if self.is_results() || self.overview.has_traffic { AttemptView::all(case, self.data) } else { Vec::new() }
    }

    /// What a result needs beside it wherever it is listed: its environment, standing, quarantine and history.
    pub(super) fn context(self, case: &Case<'a>) -> Markup {
        let (environment, standing) = (case.environment(), self.standing(case));
        let history = self.data.trends.zip(case.trend).filter(|_| self.is_results());
        if environment.is_none() && standing.is_none() && history.is_none() && !case.is_quarantined() {
            return nothing();
        }
        html! {
            @if let Some(name) = environment { " " bdi.tag.environment title="Environment" { (plain(name)) } }
            @if let Some(look) = standing { " " (look.pill()) }
            @if case.is_quarantined() { " " (Look::QUARANTINED.pill()) }
            @if let Some((trends, trend)) = history {
                @if let Some(age) = trends.failure_age(trend) { " " (history::failure_pill(age)) }
                " " (history::trend_pill(trend)) " " (history::strip(trend))
            }
        }
    }

    /// Where to take a failure: its owners, its tickets, its source, and why it is in quarantine.
    pub(super) fn follow_ups(self, case: &Case<'a>) -> Markup {
        let (Subject::Scenario(scenario), context) = (case.subject, self.data.context) else { return nothing() };
        html! {
            (self.owners_and_tickets(scenario))
            @if let Some(url) = context.source_url(scenario) { " " code { (web_link(&url, &plain(&place_of(scenario)))) } }
            @if let Some(comment) = scenario.quarantine_comment().filter(|it| !it.is_empty()) {
                div.soft dir="auto" { "In quarantine: " (plain(comment)) }
            }
        }
    }

    fn owners_and_tickets(self, scenario: Scenario<'a>) -> Markup {
        html! {
            @for owner in self.data.context.owners(scenario) { " " bdi.tag.owner title="Owner" { (plain(owner)) } }
            @for (tag, url) in self.data.context.tag_urls(scenario) { " " span.tag { (web_link(&url, &plain(tag))) } }
        }
    }

    /// What an envelope makes of a case, where its status alone would mislead.
    fn standing(self, case: &Case<'a>) -> Option<Look> {
        match (case.subject, &self.data.claim) {
            (Subject::Scenario(scenario), Some(_)) if scenario.is_extension() => Some(Look::EXTENSION),
            (Subject::Scenario(scenario), Some(claim)) => match claim.standing(scenario) {
                Standing::Passed | Standing::Failed => None,
                standing => Some(Look::from(standing)),
            },
            _ => None,
        }
    }

    /// Its status in words unless that is a plain pass or failure, its badges, and why it was skipped.
    fn remarks(self, case: &Case<'a>, attempts: &[AttemptView<'a>]) -> Markup {
        let skip = attempts.last().filter(|_| case.status() == Some(Status::Skipped) && self.is_results());
        let reason = plain(skip.map_or("", |attempt| attempt.reason().message));
        html! {
            @if case.status() != Some(Status::Passed) { span class={ "word " (case.look().tone.class()) } { (case.look().word) } " " }
            (self.badges(case, attempts))
            @if let Some(reason) = reason.lines().next() { " " span.reason { (format!("{reason:.160}")) } }
        }
    }

    fn badges(self, case: &Case<'a>, attempts: &[AttemptView<'a>]) -> Markup {
        let evidence = AttemptView::deciding(attempts, case).and_then(|at| attempts[at].evidence);
        let has_failed_assertion =
            evidence.is_some_and(|it| it.assertions.iter().any(|it| it.status == Status::Failed));
        html! {
            (self.context(case))
            @if case.is_flaky() { " " (Look::FLAKY.pill()) }
            @if self.is_results() {
                @if attempts.len() > 1 { " " span.tag { "retry " (attempts.len() - 1) } }
                @if let Some(ending) = evidence.and_then(|it| it.ending.as_ref()) { " " span.tag { (plain(ending)) } }
                @if has_failed_assertion && !case.went_wrong() { " " (Look::new(Tone::Warn, "!", "an assertion failed").pill()) }
            }
        }
    }

    /// Every attempt in the results, and the last one's traffic in the specifications.
    fn attempts(self, case: &Case<'a>, attempts: &[AttemptView<'a>]) -> Markup {
        let id = |attempt: usize| format!("{}-a{attempt}", self.id(&case.anchor));
        html! {
            @if !self.is_results() {
                @if let Some(evidence) = attempts.last().and_then(|attempt| attempt.evidence).filter(|it| !it.sequence.calls.is_empty()) {
                    details.sequence {
                        summary.soft { "Sequence diagram, " (count(evidence.sequence.calls.len(), "call")) }
                        (diagram::traffic(&evidence.sequence, &id(attempts.len())))
                    }
                }
            } @else if let [only] = attempts {
                (self.attempt(only, &id(1)))
            } @else {
                @for (attempt, number) in attempts.iter().zip(1..) {
                    details.attempt id=(id(number)) open[Some(number - 1) == AttemptView::deciding(attempts, case)] {
                        summary { "Attempt " (number) " of " (attempts.len()) " " (Look::from(attempt.status).pill()) " " (time(attempt.duration)) }
                        (self.attempt(attempt, &id(number)))
                    }
                }
            }
        }
    }

    fn attempt(self, attempt: &AttemptView<'a>, id: &str) -> Markup {
        html! {
            (step_list(&attempt.steps, self.embedding)) (assertions(&attempt.assertions)) (error_text(attempt.error, attempt.status))
            @if attempt.status == Status::Incomplete && attempt.deciding_step().is_none() { p.soft { "Nothing says that it ended." } }
            (attachments(&attempt.attachments, self.embedding))
            @match attempt.evidence {
                Some(it) if !it.sequence.events.is_empty() => {
                    (diagram::traffic(&it.sequence, id))
                    @if it.joined_by != [JoinMethod::TestId] && !it.joined_by.is_empty() { p.soft.joined-by { "Joined by " (crate::traffic::methods(it)) "." } }
                },
                _ if self.overview.has_traffic && attempt.status != Status::NotRun => p.soft { "No traffic was captured." },
                _ => {}
            }
        }
    }

    /// Where it is written, and links to it.
    fn source_and_links(self, place: usize) -> Markup {
        let case = &self.tree.cases[place];
        let (source, scenario) = match case.subject {
            Subject::Scenario(scenario) => (Some(place_of(scenario)), Some(scenario)),
            Subject::Test(test) => (test.source_file.as_deref().map(|path| words::place(path, test.source_line)), None),
            Subject::Absent => (None, None),
        };
        let url = scenario.and_then(|scenario| self.data.context.source_url(scenario)).unwrap_or_default();
        let is_results = self.is_results();
        let (other, label) =
            if is_results { (PageKind::Specifications, "Specification") } else { (PageKind::Results, "Result") };
        html! {
            p.colophon {
                @if let Some(source) = source.filter(|_| is_results) { code { (web_link(&url, &plain(&source))) } }
                @if let Some(scenario) = scenario { (self.owners_and_tickets(scenario)) }
                a href={ "#" (self.id(&case.anchor)) } { "Link" }
                a href=(self.link(other, place, &case.anchor)) { (label) }
            }
        }
    }
}

/// The steps of a case's last attempt, without what became of them.
fn steps_without_results<'a>(case: &Case<'a>, page: PageView<'_, 'a>) -> Vec<StepView<'a>> {
    let lines = AttemptView::all(case, page.data).pop().into_iter().flat_map(|attempt| attempt.steps);
    let bare = |StepView { role, keyword, text, arguments, level, .. }| StepView {
        role,
        keyword,
        text,
        arguments,
        level,
        ..StepView::default()
    };
    lines.filter(|line| line.role != Role::Hook).map(bare).collect()
}

fn place_of(scenario: Scenario<'_>) -> String {
    words::place(scenario.path(), scenario.line())
}
