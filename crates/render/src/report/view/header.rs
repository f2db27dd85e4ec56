//! The top of a page: what ran, when, and how it went.

use cukeproof_messages::{Ci, Product, Timestamp};
use cukeproof_rollup::{Build, Counts};
use cukeproof_verify::{Verdict, Verification};
use indexmap::IndexSet;
use maud::{Markup, html};

use super::conformance::assurances;
use super::page_view::PageView;
use crate::html::{Look, bar, count, duration, grouped, moment, period, plain, present, theme_button, web_link};
use crate::report::paging::PageKind;
use crate::words;

impl PageView<'_, '_> {
    pub(super) fn title(self) -> String {
        let provider = self.only_verification().and_then(Verification::envelope).map(|it| &*it.provider.name);
        let only_feature = if let [feature] = &self.tree.features[..] { Some(feature.title()) } else { None };
        let fallback = if self.is_results() { "Test run" } else { "Specifications" };
        self.data.title.or(provider).or(only_feature).unwrap_or(fallback).to_owned()
    }

    pub(super) fn header(self) -> Markup {
        let counts = self.overview.counts;
        let look = self.overview.look;
        html! {
            header.top { div.wrap {
                nav aria-label="Report" {
                    @for (href, label) in self.data.links { a.home href=(href) { "← " (label) } }
                    @for (page_kind, name) in PageKind::BOTH.into_iter().zip(["Results", "Specifications"]) {
                        a href=(self.link_to_start(page_kind)) aria-current=[(page_kind == self.page_kind).then_some("page")] { (name) }
                    }
                    (theme_button())
                }
                div.headline {
                    h1 { (plain(&self.title())) }
                    @if self.is_results() || self.data.not_counted.is_some() { span #outcome { (look.pill()) } }
                    @if let Some(part) = self.part { span.soft { "page " (part + 1) " of " (self.overview.paging.parts.len()) } }
                }
                @if let Some(why) = self.data.not_counted { p #not-counted .notice.odd { b { "Not counted. " } (plain(why)) } }
                @if self.is_results() && self.fails_only_in_quarantine() {
                    p #gate .notice.odd { b { "The gate passes. " } "Every scenario that failed is in quarantine." }
                }
                @if !self.is_results() {
                    p.facts {
                        span { (count(self.tree.features.len(), "feature")) ", " (count(self.tree.by_scenario(0..self.tree.cases.len()).count(), "scenario")) }
                        span { "Last run: " a href="index.html" { (look.pill()) } }
                        (self.completeness())
                    }
                } @else {
                    p.facts { (self.completeness()) (self.window()) (self.producers()) }
                    (figures(counts)) (bar(counts))
                }
            } }
        }
    }

    /// On a site of many reports, this stays in view and says whose report it is.
    pub(super) fn provider_strip(self) -> Markup {
        let envelope =
            self.only_verification().filter(|_| !self.data.links.is_empty()).and_then(Verification::envelope);
        html! {
            @if let Some(envelope) = envelope {
                div #provider-strip { div.wrap { (self.overview.look.pill()) " " b { (plain(&words::provider(&envelope.provider))) } } }
            }
        }
    }

    fn fails_only_in_quarantine(self) -> bool {
        let run = self.data.run;
        run.passes_gate() && !run.reasons().is_empty() && self.data.verdict != Some(Verdict::Invalid)
    }

    fn only_verification(&self) -> Option<&Verification> {
        if let [only] = self.data.verifications { Some(only) } else { None }
    }

    fn completeness(self) -> Markup {
        match self.only_verification() {
            Some(verification) => assurances(verification),
            None => html! { @for note in words::outcome_notes(self.data.run) { span { (note) } } },
        }
    }

    fn window(self) -> Markup {
        let run = self.data.run;
        let logged = || self.data.joined.tests().iter().flat_map(|test| &test.attempts);
        let started = run.started().or_else(|| logged().filter_map(|it| it.started).min().map(Timestamp::from_epoch));
        let last_logged = || logged().filter_map(|it| it.started?.checked_add(it.duration?)).max();
        let finished = if run.started().is_some() { run.finished() } else { last_logged().map(Timestamp::from_epoch) };
        html! {
            @if let Some(started) = started {
                span { (finished.map_or_else(|| moment(started), |finished| period(started, finished))) }
                span { (finished.map_or("never finished".to_owned(), |end| duration(run.duration().unwrap_or(end.duration_since(started))))) }
            }
        }
    }

    fn producers(self) -> Markup {
        let named = |it: &Product| format!("{} {}", it.name, it.version.as_deref().unwrap_or_default());
        let metas = || self.data.run.shards().iter().filter_map(|shard| Some(shard.meta()?.1));
        let runners: IndexSet<_> = metas().map(|meta| named(&meta.implementation)).collect();
        let shards = self.data.run.shards().iter().filter(|shard| !shard.is_rerun()).count();
        html! {
            @for runner in runners.iter().filter(|it| !it.trim().is_empty()).take(3) { span { (plain(runner.trim())) } }
            @if shards > 1 { span { (count(shards, "shard")) } }
            @if let environments @ 2.. = self.overview.environments.len() { span { (count(environments, "environment")) } }
            (build(&self.data.run.build(), metas().find_map(|meta| meta.ci.as_ref())))
        }
    }
}

fn build(build: &Build, ci: Option<&Ci>) -> Markup {
    let label = ci.map(|ci| format!("{} {}", ci.name, ci.build_number.as_deref().unwrap_or_default()));
    let name = build.branch.as_ref().or_else(|| ci?.git.as_ref()?.tag.as_ref());
    html! {
        @if ci.is_some() || build.build_url.is_some() {
            span { (web_link(build.build_url.as_deref().unwrap_or_default(), plain(label.as_deref().unwrap_or("Build")).trim())) }
        }
        @if name.is_some() || build.commit.is_some() {
            span {
                @if let Some(name) = name { (plain(name)) " " }
                @if let Some(commit) = &build.commit { code { (plain(&format!("{commit:.10}"))) } }
            }
        }
    }
}

fn figures(counts: Counts) -> Markup {
    let others = [(Look::FLAKY, counts.flaky), (Look::QUARANTINED, counts.quarantined)]
        .into_iter()
        .filter(|(_, count)| *count > 0);
    html! {
        ul #counts {
            li { b { (grouped(counts.total)) } @if counts.total == 1 { " scenario" } @else { " scenarios" } }
            @for (look, count) in present(counts).map(|(status, count)| (Look::from(status), count)).chain(others) {
                li class=(look.tone.class()) { b { (grouped(count)) } " " (look.word) }
            }
            @if counts.retried > counts.flaky { li { b { (grouped(counts.retried)) } " retried" } }
        }
    }
}
