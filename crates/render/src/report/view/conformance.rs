//! What an envelope claims, and what verifying it found.

use cukeproof_envelope::{Envelope, KnownDeviation};
use cukeproof_rollup::Capability;
use cukeproof_text::more_like_it;
use cukeproof_verify::Verdict;
use cukeproof_verify::{Finding, RESULTS_PER_SCENARIO_ONLY, Severity, Verification};
use maud::{Markup, html};

use super::page_view::PageView;
use crate::html::{Look, Tone, count, plain, tally, web_link};
use crate::report::REGISTRY_WARNINGS;
use crate::report::case::anchor;

impl PageView<'_, '_> {
    pub(super) fn conformance(self) -> Markup {
        html! {
            @for verification in self.data.verifications {
                section.conformance {
                    h2 { "Conformance" }
                    div.panel {
                        p.verdict {
                            (Look::from(verification.verdict()).pill())
                            (assurances(verification))
                            code.soft { (plain(&self.data.names.short(verification.path()))) }
                        }
                        @if let Some(envelope) = verification.envelope() { (claim(envelope)) }
                        (signer(verification))
                        (self.findings(verification))
                        (capabilities(verification))
                        @let deviations = verification.envelope().map_or(&[][..], |it| &it.known_deviations);
                        @if !deviations.is_empty() {
                            h3 { "Known deviations" }
                            ul.entries { @for it in deviations { li { (deviation(it)) } } }
                        }
                    }
                }
            }
        }
    }

    fn findings(self, verification: &Verification) -> Markup {
        let findings = verification.findings();
        html! {
            @if !findings.is_empty() {
                @let casts_doubt = |it: &Finding| it.severity == Severity::Error || REGISTRY_WARNINGS.contains(&it.code);
                details open[findings.iter().any(casts_doubt)] {
                    summary { h3 { (count(findings.len(), "finding")) } }
                    ul.entries { @for finding in findings { li { (self.finding(finding)) } } }
                }
            }
        }
    }

    fn finding(self, finding: &Finding) -> Markup {
        let (tone, sign) = if finding.severity == Severity::Error { (Tone::Bad, "✕") } else { (Tone::Warn, "!") };
        let anchor = finding.scenario.as_deref().map(|key| anchor('s', key));
        let place = anchor.as_ref().and_then(|anchor| self.tree.cases.iter().position(|case| case.anchor == *anchor));
        html! {
            (Look::new(tone, sign, finding.code.as_str()).pill()) " " (plain(&finding.message))
            (more_like_it(finding.count.saturating_sub(1)))
            @if let Some((place, anchor)) = place.zip(anchor) { " " a href=(self.link(self.page_kind, place, &anchor)) { "Show" } }
            div.soft {
                code { (plain(&self.data.names.short(&finding.path))) @if let Some(line) = finding.line { ":" (line) } }
                " " (finding.advice)
            }
        }
    }
}

/// How far a verdict goes: whether the suite is whole, whether steps were reported, and who vouches for it.
pub(super) fn assurances(verification: &Verification) -> Markup {
    let mut signature = Look::from(verification.signature().state);
    // A signature must not make an invalid report look sound.
    if verification.verdict() == Verdict::Invalid && signature.tone == Tone::Good {
        signature.tone = Tone::Muted;
    }
    html! {
    span { (verification.suite()) }
            @if verification.has_results_per_scenario_only() { span { (RESULTS_PER_SCENARIO_ONLY) } }
            span.signature { (signature.pill()) }
        }
}

fn signer(verification: &Verification) -> Markup {
    let details = verification.signature().details();
    html! {
        @if !details.is_empty() {
            dl.claim.signer { @for (name, value) in details { div { dt { (name) } dd { (plain(value)) } } } }
        }
    }
}

fn claim(envelope: &Envelope) -> Markup {
    let (provider, sdk, tck) = (&envelope.provider, &envelope.sdk, &envelope.tck);
    let provenance = envelope.provenance.as_ref();
    let facts = [
        ("Provider", Some(format!("{} {}", provider.name, provider.version.as_deref().unwrap_or_default()))),
        ("Language", Some(provider.language.clone())),
        ("Configuration", provider.configuration.clone()),
        ("SDK", Some(format!("{} {}", sdk.name, sdk.version))),
        ("Suite", Some(format!("{} {}", tck.implementation, tck.version))),
        ("Backend", envelope.backend.as_ref().and_then(|backend| backend.description.clone())),
        ("Repository", provider.repository.clone()),
        ("Run", provenance.and_then(|provenance| provenance.run_url.clone())),
    ];
    html! {
        dl.claim {
            @for (name, value) in facts {
                @if let Some(value) = value { div { dt { (name) } dd { (web_link(&value, &plain(&value))) } } }
            }
        }
    }
}

fn capabilities(verification: &Verification) -> Markup {
    let row = |name: Markup, capability: &Capability| {
        html! {
            li {
                span { (name) } (Look::from(capability.state).pill())
                span.soft { (tally(capability.scenarios)) (plain(capability.reason.as_deref().unwrap_or_default())) }
            }
        }
    };
    html! {
        @if let Some(all) = verification.capabilities() {
            h3 { "Capabilities" }
            ul.capabilities {
                (row(html! { "Mandatory" }, &all.mandatory))
                @for (tag, capability) in &all.tags { (row(html! { code { (plain(tag)) } }, capability)) }
            }
        }
    }
}

fn deviation(deviation: &KnownDeviation) -> Markup {
    html! {
        span.tag { (plain(deviation.capability.as_deref().unwrap_or("mandatory"))) } " "
        (plain(deviation.summary.as_deref().unwrap_or_default()))
        @if let Some(issue) = &deviation.issue { " " (web_link(issue, &plain(issue))) }
    }
}
