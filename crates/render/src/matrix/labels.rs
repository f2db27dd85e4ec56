//! How reports, revisions and states are named wherever the page shows them.

use std::borrow::Cow;

use cukeproof_compare::{CellState, Column, Matrix, Reason};
use cukeproof_envelope::{KnownDeviation, Provider};
use cukeproof_rollup::{CapabilityState, Status};
use cukeproof_verify::Verdict;
use indexmap::IndexMap;
use maud::{Markup, html};

use super::filters::Filters;
use super::site::run_page;
use crate::html::{Look, Tone, is_web_url, plain, web_link};

pub(super) const REWORDED: Look = Look::new(Tone::Muted, "≠", "worded differently");
pub(super) const ABSENT: Look = Look::new(Tone::Muted, "·", "not in its suite");

/// A counted report as the tables head it.
pub(super) struct Heading<'a> {
    pub report: &'a Column,
    /// What tells it from other reports of its provider: its configuration and, if need be, its id.
    pub variant: String,
    /// The letter of its revision, if that is not the first.
    pub other_revision: Option<String>,
}

impl<'a> Heading<'a> {
    pub fn list(matrix: &'a Matrix) -> Vec<Self> {
        let name = |provider: &'a Provider| (&provider.name, &provider.language, &provider.configuration);
        let mut namesakes = IndexMap::<_, usize>::new();
        matrix.reports.iter().for_each(|report| *namesakes.entry(name(&report.provider)).or_default() += 1);
        let heading = |report: &'a Column| {
            let id = (namesakes[&name(&report.provider)] > 1).then_some(report.id.as_str());
            let variant: Vec<_> = report.provider.configuration.as_deref().into_iter().chain(id).collect();
            let revision = matrix.revisions.iter().position(|revision| revision.id == report.revision);
            Heading {
                report,
                variant: plain(&variant.join(" · ")).into_owned(),
                other_revision: revision.filter(|place| *place > 0).map(revision_letter),
            }
        };
        matrix.reports.iter().map(heading).collect()
    }

    /// On one line: `flagd (go, rpc)`.
    pub fn name(&self) -> String {
        let Provider { name, language, .. } = &self.report.provider;
        let comma = if self.variant.is_empty() { "" } else { ", " };
        format!("{} ({}{comma}{})", plain(name), plain(language), self.variant)
    }

    /// The head of its column, which carries what the script filters columns by.
    pub fn cell(&self, filters: &Filters<'_>) -> Markup {
        let provider = &self.report.provider;
        let (language, name) = filters.places(provider);
        html! {
            th scope="col" data-language=(language) data-provider=(name) title=(self.name()) {
                div {
                    a href=(run_page(&self.report.id)) { (plain(&provider.name)) }
                    small { b { (plain(&provider.language)) } " " (self.variant) }
                    @if let Some(letter) = &self.other_revision { span.revision { "revision " (letter) } }
                }
            }
        }
    }
}

/// `A` for the first revision, `AA` for the one after `Z`.
pub(super) fn revision_letter(place: usize) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    if place < 26 { last.to_string() } else { format!("{}{last}", revision_letter(place / 26 - 1)) }
}

pub(super) fn cell_look(state: CellState) -> Look {
    match state {
        CellState::Passed => CapabilityState::Passed.into(),
        CellState::Failed => CapabilityState::Failed.into(),
        CellState::KnownDeviation => CapabilityState::KnownDeviation.into(),
        CellState::NotDeclared => CapabilityState::NotDeclared.into(),
        CellState::NotApplicable => CapabilityState::NotApplicable.into(),
        CellState::UnexplainedSkip => Look::new(Tone::Bad, "!", "skipped though declared"),
        CellState::Skipped => Status::Skipped.into(),
        _ => Look::new(Tone::Odd, "?", "no answer"),
    }
}

pub(super) fn reason_look(reason: Reason) -> Look {
    match reason {
        Reason::Invalid => Verdict::Invalid.into(),
        Reason::NoEnvelope => Look::new(Tone::Muted, "○", "no envelope"),
        _ => Look::new(Tone::Odd, "!", "unreadable"),
    }
}

/// A short link to each deviation's issue, where that is on the web.
pub(super) fn issue_links(deviations: &[KnownDeviation]) -> Markup {
    let mut issues = IndexMap::new();
    for deviation in deviations {
        if let Some(url) = deviation.issue.as_deref().filter(|url| is_web_url(url)) {
            issues.entry(url).or_insert(deviation.summary.as_deref());
        }
    }
    html! {
        @for (url, summary) in issues {
            " " span.issue title=[summary.map(plain)] { (web_link(url, &issue_name(url))) }
        }
    }
}

/// What the provider says of each deviation, a line for each, for a tooltip.
pub(super) fn summaries(deviations: &[KnownDeviation]) -> impl Iterator<Item = Cow<'_, str>> {
    deviations.iter().filter_map(|deviation| deviation.summary.as_deref()).map(plain)
}

fn issue_name(url: &str) -> String {
    let last = url.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    last.parse::<u32>().map_or_else(|_| "issue".to_owned(), |number| format!("#{number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn revisions_never_run_out_of_letters() {
        assert_eq!([0, 25, 26, 27, 701, 702].map(revision_letter), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }
}
