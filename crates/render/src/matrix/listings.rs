//! The providers with their badges, and the inputs that are not counted.

use cukeproof_compare::{Reason, Uncounted, layout};
use maud::{Markup, html};

use super::badge::NamedBadge;
use super::findings::findings;
use super::labels::reason_look;
use super::view::View;
use crate::html::{Look, count, plain};
use crate::words;

pub(super) fn uncounted(view: &View<'_>, inputs: &[&Uncounted]) -> Markup {
    html! {
        @if !inputs.is_empty() {
            section #uncounted {
                h2 { "Not counted" }
                p.soft { "These prove nothing, and have no part in any table or figure here." }
                div.panel { @for input in inputs { (uncounted_input(view, input)) } }
            }
        }
    }
}

fn uncounted_input(view: &View<'_>, input: &Uncounted) -> Markup {
    html! {
        article.listing {
            h3 {
                (reason_look(input.reason).pill()) " "
                @if input.reason.has_run_report() {
                    a href=(view.link(&layout::run_page(&input.address))) { (plain(&input.path)) }
                } @else { (plain(&input.path)) }
                @if let Some(provider) = &input.provider {
                    @let name = words::provider(provider);
                    " " @match view.matrix.provider(&provider.into()) {
                        Some(it) => a.provider-page href=(view.link(&layout::provider_page(&it.id))) { (plain(&name)) },
                        None => span.soft { (plain(&name)) },
                    }
                    @if input.reason == Reason::Invalid && !input.signature.is_verified() { " " (Look::from(input.signature.state).pill()) }
                }
            }
            @if input.reason == Reason::NoEnvelope {
                p { "A stream alone names no provider and claims nothing. " code { "cukeproof seal" } " writes its envelope." }
            }
            @if let Some(error) = &input.error { p { (plain(error)) } }
            (findings(&input.findings))
        }
    }
}

pub(super) fn reports(view: &View<'_>) -> Markup {
    html! {
        @if !view.headings.is_empty() {
            section #reports {
                h2 { "Reports and badges" }
                div.panel {
                    @for heading in &view.headings {
                        @let report = heading.report;
                        details.listing data-report=(report.id) {
                            summary {
                                span { (heading.name()) }
                                @if report.superseded { " " span.superseded { "superseded" } }
                                @if !report.findings.is_empty() {
                                    " " span.soft { (count(report.findings.len(), "finding")) }
                                }
                                img src=(layout::report_badge(&report.address)) alt=(NamedBadge::from(report).text()) height="20" loading="lazy";
                            }
                            p {
                                a href=(heading.page) { "Its provider's page" } " has the deviations and the badge to copy. "
                                a href=(layout::run_page(&report.address)) { "Run report" } " of " code { (plain(&report.path)) } "; "
                                (plain(&report.signature.to_string())) "."
                            }
                            (findings(&report.findings))
                        }
                    }
                }
            }
        }
    }
}
