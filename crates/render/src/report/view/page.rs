//! A page as a whole.

use maud::{Markup, html};

use super::page_view::PageView;
use crate::html::{Page, plain};
use crate::report::paging::PageKind;
use crate::{diagram, history};

impl PageView<'_, '_> {
    pub fn page(self) -> Markup {
        let is_summary = self.is_results() && self.part.is_none();
        let outside = self.data.joined.outside_any_test().filter(|_| is_summary);
        let body = html! {
            a.skip href="#features" { "Skip to the features" }
            (self.provider_strip()) (self.header()) (self.filter_notice())
            main.wrap.specs[!self.is_results()] {
                @if is_summary { (self.summary()) }
                section #features {
                    h2.unseen[!self.is_results()] { "Features" }
                    (self.filters())
                    @if self.embedding.is_some() { (self.both_views()) }
                    @else if self.is_catalog() { (self.catalog()) }
                    @else { (self.features()) }
                    (self.pager())
                }
                @if let Some(sequence) = outside {
                    section #outside-any-test .of-results {
                        h2 { (plain(self.data.outside_title)) }
                        p.soft { "This traffic belongs to no test, and counts for nothing." }
                        div.panel.padded { (diagram::traffic(sequence, "outside")) }
                    }
                }
                footer { "Made by cukeproof " (env!("CARGO_PKG_VERSION")) }
            }
        };
        let has_verdict = self.is_results() || self.data.not_counted.is_some();
        let kind = if has_verdict { self.overview.look.word } else { "specifications" };
        let title = format!("{} – {kind}", plain(&self.title()));
        Page { title: &title, styles: &self.styles(), script: &self.script() }.around(body)
    }

    fn summary(self) -> Markup {
        let parts = html! { (self.conformance()) (self.failures()) (self.environments()) (self.services()) (self.history()) (self.notes()) };
        if self.embedding.is_some() {
            html! { div.of-results { (parts) } }
        } else {
            parts
        }
    }

    /// The script shows one at a time. Without it one follows the other.
    fn both_views(self) -> Markup {
        let specifications = PageView { page_kind: PageKind::Specifications, ..self };
        html! {
            div.of-results id=(PageKind::Results.view_id()) { (self.features()) }
            div.of-specifications.specs id=(PageKind::Specifications.view_id()) {
                h2.without-script { "Specifications" }
                (specifications.features())
            }
        }
    }

    fn history(self) -> Markup {
        html! {
            @if let Some(trends) = self.data.trends {
                section #history {
                    h2 { "History " small { (history::words::window(trends)) } }
                    div.panel.padded { p { (history::words::trend_counts(trends)) } (history::charts(trends)) }
                }
            }
        }
    }

    fn pager(self) -> Markup {
        let parts = self.overview.paging.parts.len();
        html! {
            @if parts > 0 {
                nav.pager aria-label="Pages" {
                    a href=(self.page_kind.file(None)) aria-current=[self.part.is_none().then_some("page")] { "Overview" }
                    @for part in 0..parts {
                        a href=(self.page_kind.file(Some(part))) aria-current=[(self.part == Some(part)).then_some("page")] { (part + 1) }
                    }
                }
            }
        }
    }
}
