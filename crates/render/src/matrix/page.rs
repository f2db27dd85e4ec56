use cukeproof_compare::Matrix;
use maud::{Markup, html};

use super::filters::Filters;
use super::labels::Heading;
use super::{listings, overview, scenarios};
use crate::html::{Page, count, plain};

/// With more reports than this, columns get narrow and their heads turn sideways.
const FEW_REPORTS: usize = 10;

/// What each part of the page draws from.
pub(super) struct View<'a> {
    pub matrix: &'a Matrix,
    pub headings: Vec<Heading<'a>>,
    pub filters: Filters<'a>,
}

pub(super) fn page(title: &str, matrix: &Matrix) -> Markup {
    let title = &plain(title);
    let view = View { matrix, headings: Heading::list(matrix), filters: Filters::new(matrix) };
    let body = html! {
        div.wrap.many[matrix.reports.len() > FEW_REPORTS] {
            header { h1 { (title) } (contents(matrix)) }
            main {
                @if matrix.reports.is_empty() {
                    p.notice.bad { "No report can be counted, so there is nothing to compare." }
                } @else {
                    (view.filters.bar())
                    (overview::section(&view))
                    (scenarios::canonical(&view))
                    (scenarios::extensions(&view))
                }
                (listings::uncounted(matrix))
                (listings::reports(&view))
            }
            footer {
                "Made by cukeproof. A verdict says whether a report's results match what it claims: it is no grade, "
                "and the order here is no ranking. " a href="matrix.json" { "matrix.json" } " holds the same data."
            }
        }
    };
    Page { title, styles: &[include_str!("matrix.css")], script: include_str!("matrix.js") }.around(body)
}

fn contents(matrix: &Matrix) -> Markup {
    html! {
        nav aria-label="Contents" {
            @if !matrix.reports.is_empty() {
                a href="#reports" { (count(matrix.reports.len(), "verified report")) }
                a href="#scenarios" { (count(matrix.scenarios.len(), "scenario")) }
            }
            @if matrix.revisions.len() > 1 { a href="#revisions" { (count(matrix.revisions.len(), "suite revision")) } }
            @if !matrix.extensions.is_empty() {
                a href="#extensions" { (count(matrix.extensions.len(), "extension scenario")) }
            }
            @if !matrix.uncounted.is_empty() {
                a.pill.bad href="#uncounted" { (count(matrix.uncounted.len(), "input")) " not counted" }
            }
        }
    }
}
