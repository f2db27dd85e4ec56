//! The search box and filters, which the script shows and runs.

use cukeproof_rollup::{Counts, Status};
use maud::{Markup, html};

use super::page_view::PageView;
use crate::html::{Look, grouped, plain};
use crate::report::case::Case;

const SEARCH_HELP: [(&str, &str); 7] = [
    ("late fee", "both words, also written late && fee"),
    ("\"late fee\"", "the phrase, with any signs in it"),
    ("@web", "that tag"),
    (
        "$failed",
        "that status: also $passed, $flaky, $skipped, $pending, $undefined, $ambiguous, $incomplete, $unknown, \
        $not-run, $absent, $quarantined",
    ),
    ("$failed || $flaky", "either side"),
    ("-@web", "anything else, also written !!@web"),
    ("/", "from anywhere on the page, goes to the box"),
];

impl<'a> PageView<'_, 'a> {
    pub(super) fn filters(self) -> Markup {
        let all = self.overview;
        let here = self.part.map_or(0..self.tree.cases.len(), |part| all.paging.parts[part].clone());
        let chip = |name: &str, value: &str, look: Look, count: &dyn Fn(Counts) -> usize| {
            html! {
                @if count(all.counts) > 0 {
                    button class={ "chip " (look.tone.class()) } name=(name) value=(value) aria-pressed="false" {
                        span aria-hidden="true" { (look.sign) " " } (look.word) " "
                        span.soft { (self.counts_by_environment(here.clone(), |it| html! { (grouped(count(it))) })) }
                    }
                }
            }
        };
        let menus: [(&str, &str, Vec<&str>); 6] = [
            ("env", "Environment", all.environments.iter().copied().collect()),
            ("owner", "Owner", all.owners.iter().copied().collect()),
            ("trend", "Trend", all.trends.iter().copied().collect()),
            ("tag", "Tag", all.tags.iter().copied().collect()),
            ("category", "Category", all.categories.iter().copied().collect()),
            ("service", "Service", all.services.iter().copied().collect()),
        ];
        let hint = if self.part.is_some() { "Search this page" } else { "Search" };
        html! {
            div #filters role="search" hidden {
                input #search type="search" name="q" aria-label=(hint) aria-describedby="query-problem"
                    placeholder={ (hint) ": words, \"a phrase\", @tag, $failed" };
                details #search-help {
                    summary { "Search help" }
                    dl.panel { @for (query, finds) in SEARCH_HELP { dt { code { (query) } } dd { (finds) } } }
                }
                @if self.is_results() {
                    @for status in Status::ALL { (chip("status", status.as_str(), Look::from(*status), &|it| it.of(*status))) }
                    (chip("flaky", "1", Look::FLAKY, &|it| it.flaky))
                    (chip("quarantined", "1", Look::QUARANTINED, &|it| it.quarantined))
                }
                @for (name, label, values) in menus.iter().filter(|(.., values)| !values.is_empty()) {
                    select name=(name) aria-label=(label) {
                        option value="" { (label) }
                        @for value in values { option value=(plain(value)) { (option_label(name, value)) } }
                    }
                }
                @if !self.is_catalog() { button #expand { "Expand all" } }
                p #query-problem .warn role="alert" hidden {}
            }
        }
    }

    /// It stays in view while a filter is on, wherever the reader is.
    pub(super) fn filter_notice(self) -> Markup {
        html! {
            div #found .notice.warn hidden {
                span { b #filtered-by {} " " span role="status" {} " " span #hidden-count {} }
                @if self.part.is_some() { a href=(self.page_kind.file(None)) { "Search all pages" } }
                button #clear { "Show all" }
            }
        }
    }

    /// What the filters know of a case, as the script reads it: one fact on each line.
    pub(super) fn facets(self, case: &Case<'a>) -> Option<String> {
        let services = case.services(self.data.joined);
        let facts = (case.tags.iter().map(|tag| ("", *tag)))
            .chain(services.into_iter().map(|name| ("service:", name)))
            .chain(case.environment().map(|name| ("env:", name)))
            .chain(case.owners(self.data).into_iter().map(|name| ("owner:", name)))
            .chain(case.trend_names().map(|name| ("trend:", name)))
            .chain(case.is_quarantined().then_some(("is:", "quarantined")));
        let mut lines = String::new();
        for (kind, value) in facts {
            lines.extend([if lines.is_empty() { "" } else { "\n" }, kind, &plain(value)]);
        }
        Some(lines).filter(|lines| !lines.is_empty())
    }
}

fn option_label(menu: &str, value: &str) -> String {
    if menu == "trend" { value.replace('-', " ") } else { plain(value).into_owned() }
}
