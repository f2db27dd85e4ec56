//! `index.html`: every counted report side by side.

use cukeproof_compare::Matrix;
use maud::{Markup, html};

use super::heading::Heading;
use super::view::{FEW_REPORTS, STYLE, TABLES_SCRIPT, View};
use super::{filters, listings, overview, scenarios};
use crate::html::{Page, count, plain, theme_button};

pub(super) fn page(title: &str, matrix: &Matrix) -> Markup {
    let title = &plain(title);
    let view = View::new(matrix, &Vec::from_iter(&matrix.reports), "");
    let body = html! {
        div.wrap.many[matrix.reports.len() > FEW_REPORTS] {
            header { h1 { (title) } (contents(matrix)) }
            main {
                @if matrix.reports.is_empty() {
                    p.notice.bad { "No report can be counted, so there is nothing to compare." }
                } @else {
                    (filters::bar(matrix))
                    (overview::section(&view, "Capabilities", Heading::among_providers))
                    (scenarios::canonical(&view))
                    (scenarios::extensions(&view))
                }
                (listings::uncounted(&view, &Vec::from_iter(&matrix.uncounted)))
                (listings::reports(&view))
                (view.notes.popovers())
            }
            (view.footer())
        }
    };
    let script = &[TABLES_SCRIPT, include_str!("arrow_keys.js"), include_str!("matrix.js")].concat();
    Page { title, styles: &[STYLE], script }.around(body)
}

fn contents(matrix: &Matrix) -> Markup {
    let providers = matrix.reports.iter().filter(|report| !report.superseded).count();
    html! {
        nav aria-label="Contents" {
            @if !matrix.reports.is_empty() {
                a href="#reports" {
                    (count(matrix.reports.len(), "counted report"))
                    @if providers < matrix.reports.len() { " of " (count(providers, "provider")) }
                }
                a href="#scenarios" { (count(matrix.scenarios.len(), "scenario")) }
            }
            @if matrix.revisions.len() > 1 { a href="#revisions" { (count(matrix.revisions.len(), "suite revision")) } }
            @if !matrix.extensions.is_empty() {
                a href="#extensions" { (count(matrix.extensions.len(), "extension scenario")) }
            }
            @if !matrix.uncounted.is_empty() {
                a.pill.bad href="#uncounted" { (count(matrix.uncounted.len(), "input")) " not counted" }
            }
            (theme_button())
        }
    }
}
