//! `providers/ID/index.html`: one provider's versions, deviations, signers and badge.

use cukeproof_compare::{Matrix, ProviderListing, Row, Uncounted, layout};
use maud::{Markup, html};

use super::badge::NamedBadge;
use super::findings::findings;
use super::heading::Heading;
use super::labels::{ABSENT, MANDATORY, STALE, cell_look};
use super::notes::deviation_list;
use super::view::{STYLE, TABLES_SCRIPT, View};
use super::{listings, overview, scenarios};
use crate::html::{Look, Page, count, plain, theme_button, web_link};
use crate::words;

/// `site_url` is where the site will be served, if that is known.
pub(super) fn page(matrix: &Matrix, provider: &ProviderListing, badge: &NamedBadge, site_url: Option<&str>) -> Markup {
    let view = View::new(matrix, &Vec::from_iter(matrix.reports_of(provider)), "../../");
    let uncounted: Vec<_> = matrix.uncounted_of(provider).collect();
    let look = view.headings.first().map_or(Look::NOT_COUNTED, |leading| leading.report.verdict.into());
    let name = plain(&provider.identity.to_string()).into_owned();
    let body = html! {
        div.wrap.provider {
            header {
                nav aria-label="Site" { a href=(view.link("index.html")) { "← All providers" } (theme_button()) }
                h1 { (name) " " span #outcome { (look.pill()) } }
                (standing(&view, &uncounted))
            }
            main {
                @if !view.headings.is_empty() {
                    (overview::section(&view, "Capabilities by version", Heading::among_versions))
                    (changes(&view))
                    (by_version(&view, "deviations", "Known deviations", deviations))
                    (by_version(&view, "signatures", "Who signed it", signature))
                    @if view.headings.iter().any(|it| !it.report.findings.is_empty()) {
                        (by_version(&view, "findings", "Findings", |it| or_none(findings(&it.report.findings))))
                    }
                }
                (listings::uncounted(&view, &uncounted))
                (badge_to_copy(provider, badge, site_url))
                (view.notes.popovers())
            }
            (view.footer())
        }
    };
    let script = [include_str!("provider.js"), TABLES_SCRIPT].concat();
    Page { title: &format!("{name} – {}", look.word), styles: &[STYLE], script: &script }.around(body)
}

/// What the verdict in the heading is of, and whatever should temper it.
fn standing(view: &View<'_>, uncounted: &[&Uncounted]) -> Markup {
    let Some(leading) = view.headings.first() else {
        return html! {
            @if let Some(input) = uncounted.first() { p #not-counted .notice.odd { b { "Not counted: " } (plain(&input.explanation())) } }
        };
    };
    let report = leading.report;
    html! {
        p.soft {
            @if let Some(version) = &report.provider.version { "Version " (plain(version)) ": " }
            (report.scenarios.failing()) " of " (count(report.scenarios.total, "scenario")) " failing; completeness "
            (report.completeness) "; " (plain(&report.signature.to_string())) "."
            @if let Some(url) = &report.provider.repository { " Source: " (web_link(url, &plain(url))) }
        }
        @if let Some(days) = view.matrix.stale_after_days.filter(|_| report.stale) {
            p.notice.warn { (STALE.pill()) " This report is not shown to have been made in the last " (count(days as usize, "day")) "." }
        }
        @if !uncounted.is_empty() {
            p.notice.odd { a href="#uncounted" { (count(uncounted.len(), "other report")) " in this name" } " cannot be counted." }
        }
    }
}

fn changes(view: &View<'_>) -> Markup {
    html! {
        @if view.headings.len() > 1 {
            section #changes {
                h2 { "What changed" }
                div.panel { @for pair in view.headings.windows(2) { (changes_between(view, &pair[1], &pair[0])) } }
            }
        }
    }
}

fn changes_between(view: &View<'_>, old: &Heading<'_>, new: &Heading<'_>) -> Markup {
    let changes = view.matrix.changes_between(old.report, new.report);
    let transition = |old: Option<Look>, new: Option<Look>| {
        html! { span.transition { (old.unwrap_or(ABSENT).pill()) " → " (new.unwrap_or(ABSENT).pill()) } " " }
    };
    let scenario = |row: &Row| {
        let report = if row.cells.contains_key(&new.report.id) { new.report } else { old.report };
        html! { a href=(view.link(&scenarios::link(row, report))) { (scenarios::title(row)) } }
    };
    html! {
        article.listing {
            h3 { (old.version_or_none()) " → " (new.version_or_none()) }
            @if changes.is_empty() { p.soft { "The same results and deviations." } }
            ul.changes {
                @for change in &changes.capabilities {
                    li {
                        (transition(change.old.map(Look::from), change.new.map(Look::from)))
                        span { code { (plain(change.subject.unwrap_or(MANDATORY))) } }
                    }
                }
                @for change in &changes.scenarios {
                    li { (transition(change.old.map(cell_look), change.new.map(cell_look))) (scenario(change.subject)) }
                }
            }
            @for (label, deviations) in [("New", &changes.deviations_added), ("Dropped", &changes.deviations_removed)] {
                @if !deviations.is_empty() { h4 { (label) " deviations" } (deviation_list(deviations)) }
            }
        }
    }
}

fn by_version(view: &View<'_>, id: &str, title: &str, content: impl Fn(&Heading<'_>) -> Markup) -> Markup {
    html! {
        section id=(id) {
            h2 { (title) }
            div.panel {
                @for heading in &view.headings { article.listing { h3 { (heading.version_or_none()) } (content(heading)) } }
            }
        }
    }
}

fn or_none(content: Markup) -> Markup {
    if content.0.is_empty() {
        html! { p.soft { "None." } }
    } else {
        content
    }
}

fn deviations(heading: &Heading<'_>) -> Markup {
    let deviations = &heading.report.deviations;
    or_none(html! { @if !deviations.is_empty() { (deviation_list(deviations)) } })
}

fn signature(heading: &Heading<'_>) -> Markup {
    let (signature, tck) = (&heading.report.signature, &heading.report.tck);
    let written_by = format!("{} {}, on suite {}", tck.implementation, tck.version, tck.spec_revision);
    html! {
        p {
            (Look::from(signature.state).pill())
            @if !signature.is_verified() { " " span.soft { "Nothing shows who made this report." } }
        }
        dl.details {
            @for (label, value) in signature.details().into_iter().chain([("says it is from", written_by.as_str())]) {
                dt { (label) } dd { (words::one_line(value)) }
            }
        }
    }
}

fn badge_to_copy(provider: &ProviderListing, badge: &NamedBadge, site_url: Option<&str>) -> Markup {
    let root = site_url.map(|url| format!("{}/", url.trim_end_matches('/'))).unwrap_or_default();
    let (image, page) = (layout::provider_badge(&provider.id), layout::provider_page(&provider.id));
    html! {
        section #badge {
            h2 { "Badge" }
            div.panel.listing {
                img src={ "../../" (image) } alt=(badge.text()) height="20";
                p.soft { "It shows this provider's newest counted report, and its address stays the same." }
                pre { "[![OpenFeature conformance](" span.root { (root) } (image) ")](" span.root { (root) } (page) ")" }
                p { button #copy hidden { "Copy Markdown" } " " span #copied role="status" {} }
            }
        }
    }
}
