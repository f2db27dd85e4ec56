//! How a counted report is told from the others.

use std::collections::HashMap;

use cukeproof_compare::{Column, Identity, Matrix, layout};
use maud::{Markup, html};

use super::labels::revision_letter;
use crate::html::plain;

/// A counted report as the tables head it.
pub(super) struct Heading<'a> {
    pub report: &'a Column,
    /// Its version, and its id too if another report of its provider has that version.
    pub version: String,
    /// The path of its provider's page, or of its run report in a matrix that was stored without providers.
    pub page: String,
    /// The letter of its revision, if that is not the first.
    other_revision: Option<String>,
}

impl<'a> Heading<'a> {
    pub fn list(matrix: &'a Matrix, reports: &[&'a Column]) -> Vec<Self> {
        let release = |report: &'a Column| (Identity::from(&report.provider), &report.provider.version);
        let mut namesakes = HashMap::<_, usize>::new();
        reports.iter().for_each(|report| *namesakes.entry(release(report)).or_default() += 1);
        let heading = |report: &'a Column| {
            let id = (namesakes[&release(report)] > 1).then_some(report.id.as_str());
            let version: Vec<_> = report.provider.version.as_deref().into_iter().chain(id).collect();
            let provider = matrix.provider(&Identity::from(&report.provider));
            let revision = matrix.revisions.iter().position(|revision| revision.id == report.revision);
            Heading {
                report,
                version: plain(&version.join(" · ")).into_owned(),
                page: provider.map_or_else(|| layout::run_page(&report.address), |it| layout::provider_page(&it.id)),
                other_revision: revision.filter(|place| *place > 0).map(revision_letter),
            }
        };
        reports.iter().copied().map(heading).collect()
    }

    /// On one line: `flagd 1.2.0 (go, rpc)`.
    pub fn name(&self) -> String {
        let mut provider = self.report.provider.clone();
        provider.version = Some(self.version.clone()).filter(|version| !version.is_empty());
        plain(&crate::words::provider(&provider)).into_owned()
    }

    /// Its version, where the provider goes without saying.
    pub fn version_or_none(&self) -> &str {
        if self.version.is_empty() { "No version given" } else { &self.version }
    }

    /// The head of its column among many providers'.
    pub fn among_providers(&self) -> Markup {
        let provider = &self.report.provider;
        html! {
            div {
                span.name {
                    a href=(self.page) { (plain(&provider.name)) }
                    @if !self.version.is_empty() { " " span.version { (self.version) } }
                }
                small { b { (plain(&provider.language)) } " " (plain(provider.configuration.as_deref().unwrap_or_default())) }
                (self.remarks())
            }
        }
    }

    /// The head of its column on its provider's page.
    pub fn among_versions(&self) -> Markup {
        html! { div { span.name { (self.version_or_none()) } (self.remarks()) } }
    }

    fn remarks(&self) -> Markup {
        html! {
            @if self.report.superseded || self.other_revision.is_some() {
                span.remarks {
                    @if self.report.superseded { span.superseded { "superseded" } " " }
                    @if let Some(letter) = &self.other_revision { span.revision { "revision " (letter) } }
                }
            }
        }
    }
}
