//! The search box and filters, which the script shows and runs.

use maud::{Markup, html};

use super::page_view::PageView;
use crate::html::{Look, grouped, plain, present};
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
        let here = self.part.map_or(all.counts, |part| self.tree.counts(all.paging.parts[part].clone()));
        let statuses = present(all.counts).map(|(it, _)| ("status", it.as_str(), Look::from(it), here.of(it)));
        let flags = [
            (all.counts.flaky > 0).then_some(("flaky", "1", Look::FLAKY, here.flaky)),
            (all.counts.quarantined > 0).then_some(("quarantined", "1", Look::QUARANTINED, here.quarantined)),
        ];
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
                    @for (name, value, look, count) in statuses.chain(flags.into_iter().flatten()) {
                        button class={ "chip " (look.tone.class()) } name=(name) value=(value) aria-pressed="false" {
                            span aria-hidden="true" { (look.sign) " " } (look.word) " " span.soft { (grouped(count)) }
                        }
                    }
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
