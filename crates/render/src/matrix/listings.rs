//! Each input with its badge, deviations and findings.

use cukeproof_compare::{Column, FindingSummary, Matrix, Reason, Uncounted};
use cukeproof_verify::{Code, Severity};
use indexmap::IndexSet;
use maud::{Markup, html};

use super::Badge;
use super::labels::reason_look;
use super::page::View;
use super::site::{badge_file, run_page};
use crate::html::{count, grouped, plain, web_link};

pub(super) fn uncounted(matrix: &Matrix) -> Markup {
    html! {
        @if !matrix.uncounted.is_empty() {
            section #uncounted {
                h2 { "Not counted" }
                p.soft { "These inputs prove nothing, and have no part in any table or figure here." }
                div.panel { @for input in &matrix.uncounted { (uncounted_input(input)) } }
            }
        }
    }
}

fn uncounted_input(input: &Uncounted) -> Markup {
    html! {
        article.listing {
            h3 {
                (reason_look(input.reason).pill()) " "
                @if input.reason == Reason::Unreadable { (plain(&input.path)) }
                @else { a href=(run_page(&input.id)) { (plain(&input.path)) } }
                @if let Some(provider) = &input.provider {
                    " " span.soft { (plain(&provider.name)) " (" (plain(&provider.language)) ")" }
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
                        @let (language, provider) = view.filters.places(&report.provider);
                        details.listing data-language=(language) data-provider=(provider) {
                            summary {
                                span { (heading.name()) }
                                @if !report.findings.is_empty() {
                                    " " span.soft { (count(report.findings.len(), "finding")) }
                                }
                                img src=(badge_file(&report.id)) alt=(Badge::from(report).text()) height="20" loading="lazy";
                            }
                            (details(report))
                        }
                    }
                }
            }
        }
    }
}

fn details(report: &Column) -> Markup {
    let capabilities = [&report.mandatory].into_iter().chain(report.capabilities.values());
    let deviations = capabilities.flat_map(|capability| &capability.deviations);
    let deviations: IndexSet<_> = deviations.map(|it| (&it.capability, &it.summary, &it.issue)).collect();
    html! {
        p {
            a href=(run_page(&report.id)) { "Run report" } " of " code { (plain(&report.path)) }
            ", written by " (plain(&report.tck.implementation)) " " (plain(&report.tck.version)) ". Badge: "
            a href=(badge_file(&report.id)) { code { (badge_file(&report.id)) } } "."
            @if let Some(url) = &report.provider.repository { " Source: " (web_link(url, &plain(url))) }
        }
        @for (capability, summary, issue) in deviations {
            p {
                span.pill.warn { "deviation" } " "
                code { (plain(capability.as_deref().unwrap_or("mandatory"))) } " "
                @if let Some(summary) = summary { (plain(summary)) " " }
                @if let Some(issue) = issue { (web_link(issue, &plain(issue))) }
            }
        }
        (findings(&report.findings))
    }
}

fn findings(findings: &[FindingSummary]) -> Markup {
    html! {
        @for (index, finding) in findings.iter().enumerate() {
            p.finding {
                span class={ "pill " (if finding.severity == Severity::Error { "bad" } else { "warn" }) } {
                    (finding.severity) ": " (finding.code)
                }
                " " (plain(&finding.message))
                @if finding.count > 1 { " (and " (grouped(usize::try_from(finding.count - 1).unwrap_or(usize::MAX))) " more like it)" }
                " " code.soft { (plain(&finding.file)) @if let Some(line) = finding.line { ":" (line) } }
                @let is_last_of_its_code = findings.get(index + 1).is_none_or(|next| next.code != finding.code);
                @if is_last_of_its_code { @if let Ok(code) = finding.code.parse::<Code>() { (advice(code)) } }
            }
        }
    }
}

fn advice(code: Code) -> Markup {
    html! {
        small {
            @for (index, part) in code.advice().split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}
