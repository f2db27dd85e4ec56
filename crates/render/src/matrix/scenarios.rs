//! Scenario rows by provider.

use std::collections::HashSet;

use cukeproof_compare::{Cell, CellState, Column, Row, Tally, layout};
use maud::{Markup, html};

use super::filters::answers;
use super::heading::Heading;
use super::labels::{ABSENT, MANDATORY, REWORDED, cell_look};
use super::notes::issue_links;
use super::view::{FEW_REPORTS, View};
use crate::html::{count, grouped, plain};
use crate::report::scenario_link;

pub(super) fn canonical(view: &View<'_>) -> Markup {
    let rows = &view.matrix.scenarios;
    html! {
        section #scenarios {
            h2 { "Scenarios" }
            (legend(view, rows))
            p #everyone-fails.notice.muted hidden {
                "Two or more of the reports shown ran each of these scenarios, and all of them failed it. "
                "The fault may be the suite's, or its backend's."
            }
            p #arrow-keys .soft hidden { "The table is one stop for the Tab key. The arrow keys move within it." }
            (table(view, "Scenarios by provider", &view.headings.iter().collect::<Vec<_>>(), rows, Some(MANDATORY)))
            p #nothing.soft hidden { "No scenario matches these filters." }
        }
    }
}

/// Few reports share an extension, so each feature gets a table of those that have it.
pub(super) fn extensions(view: &View<'_>) -> Markup {
    html! {
        @if !view.matrix.extensions.is_empty() {
            section #extensions {
                h2 { "Extensions" }
                p.soft { "The adopters' own scenarios. They bear on no verdict or capability." }
                @for rows in view.matrix.extensions.chunk_by(|a, b| a.path == b.path) {
                    @let ids: HashSet<_> = rows.iter().flat_map(|row| row.cells.keys()).collect();
                    @let headings: Vec<_> = view.headings.iter().filter(|it| ids.contains(&it.report.id)).collect();
                    details {
                        summary {
                            code { (plain(&rows[0].path)) } " "
                            span.soft { (count(rows.len(), "scenario")) " in " (count(headings.len(), "report")) }
                            (not_passed(rows))
                        }
                        (table(view, &plain(&rows[0].path), &headings, rows, None))
                    }
                }
            }
        }
    }
}

/// A closed table must not look as if all in it passed.
fn not_passed(rows: &[Row]) -> Markup {
    let tally: Tally = rows.iter().flat_map(|row| row.cells.values()).map(|cell| cell.state).collect();
    html! {
        @for state in CellState::ALL.iter().filter(|state| **state != CellState::Passed && tally.of(**state) > 0) {
            @let look = cell_look(*state);
            " " span class={ "pill " (look.tone.class()) } { (grouped(tally.of(*state))) " " (look.word) }
        }
    }
}

/// Only the signs that the table uses.
fn legend(view: &View<'_>, rows: &[Row]) -> Markup {
    let cells = || rows.iter().flat_map(|row| row.cells.values());
    html! {
        ul.legend {
            @for state in CellState::ALL.iter().filter(|state| cells().any(|cell| cell.state == **state)) {
                @let look = cell_look(*state);
                li { span class={ "mark " (look.tone.class()) } aria-hidden="true" { (look.sign) } " " (look.word) }
            }
            @if cells().any(|cell| cell.reworded) {
                li { span.mark.reworded aria-hidden="true" { (REWORDED.sign) } " " (REWORDED.word) ", so not compared" }
            }
            @if rows.iter().any(|row| row.cells.len() < view.headings.len()) {
                li { span.mark.absent aria-hidden="true" { (ABSENT.sign) } " " (ABSENT.word) }
            }
        }
    }
}

/// `untagged` is the capability that a row with no tag is filtered by.
fn table<'a>(
    view: &View<'a>,
    label: &str,
    headings: &[&Heading<'a>],
    rows: &'a [Row],
    untagged: Option<&str>,
) -> Markup {
    html! {
        div.frame.panel tabindex="0" role="region" aria-label=(label) {
            table.grid.results.sideways[headings.len() > FEW_REPORTS] data-few=(FEW_REPORTS) {
                thead { tr {
                    td {}
                    @for heading in headings {
                        th scope="col" data-report=(heading.report.id) title=(heading.name()) { (heading.among_providers()) }
                    }
                } }
                @for rows in rows.chunk_by(|a, b| a.path == b.path) {
                    tbody {
                        tr.feature {
                            th scope="rowgroup" { div { (plain(&rows[0].feature)) " " small { (plain(&rows[0].path)) } } }
                            td colspan=(headings.len()) {}
                        }
                        @for row in rows {
                            @let tags = row.tags.iter().map(String::as_str).chain(untagged.filter(|_| row.tags.is_empty()));
                            tr data-tags=(tags.collect::<Vec<_>>().join(" ")) data-shows=(answers(row, headings)) {
                                th scope="row" { div { (title(row)) } }
                                @for heading in headings { (cell(view, heading, row)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn title(row: &Row) -> Markup {
    html! {
        @if let Some(rule) = &row.rule { span.soft { (plain(rule)) " › " } }
        (plain(&row.name))
        @for tag in &row.tags { " " span.tag { (plain(tag)) } }
        @if let Some(example) = &row.example {
            " " small.example { @for (column, value) in example { span { (plain(column)) "=" b { (plain(value)) } } " " } }
        }
    }
}

fn cell<'a>(view: &View<'a>, heading: &Heading<'a>, row: &'a Row) -> Markup {
    let id = &heading.report.id;
    let Some(cell) = row.cells.get(id) else {
        return html! { td { span.mark.absent role="img" title=(ABSENT.word) { (ABSENT.sign) } } };
    };
    let look = cell_look(cell.state);
    let link = link(row, heading.report);
    html! {
        td {
            @if cell.reworded {
                @let words = format!("{}; as worded there: {}", REWORDED.word, look.word);
                a.mark.reworded href=(link) aria-label=(words) title=(words) { (REWORDED.sign) }
                small.there aria-hidden="true" { (look.sign) }
            } @else {
                a class={ "mark " (look.tone.class()) } href=(link) aria-label=(look.word) title=(tip(cell)) { (look.sign) }
            }
            (issue_links(&cell.deviations))
            @if !cell.deviations.is_empty() {
                " " button.why popovertarget=(view.notes.id_of(heading, &cell.deviations, view.root)) { "why" }
            }
        }
    }
}

/// The path of a scenario in a run report.
pub(super) fn link(row: &Row, report: &Column) -> String {
    let key = row.cells.get(&report.id).and_then(|cell| cell.key.as_ref()).unwrap_or(&row.key);
    format!("{}/{}", layout::run_folder(&report.address), scenario_link(key))
}

fn tip(cell: &Cell) -> String {
    let word = cell_look(cell.state).word;
    cell.message.as_ref().map_or_else(|| word.to_owned(), |message| format!("{word}: {}", plain(message)))
}
