//! The entries of a list of scenarios or rows. The results have one for each case, and the specifications one for all
//! of a scenario's environments.

use std::ops::Range;

use cukeproof_rollup::{Counts, Status};
use indexmap::IndexSet;
use maud::{Markup, html};

use super::page_view::PageView;
use crate::html::{Look, plain};
use crate::report::node::Node;
use crate::report::paging::PageKind;

pub(super) struct ListEntry {
    /// The place of the case that is shown: the worst, so that no failure reads as a pass.
    pub place: usize,
    /// The places of all the cases that it stands for.
    pub places: Range<usize>,
}

impl<'a> PageView<'_, 'a> {
    pub(super) fn entries(self, node: &Node<'a>) -> Vec<ListEntry> {
        let on_page = self.overview.paging.cases(self.part, node);
        if self.is_results() {
            return on_page.map(|place| ListEntry { place, places: place..place + 1 }).collect();
        }
        let mildness = |place: &usize| {
            let case = &self.tree.cases[*place];
            let has_failed = case.status().is_some_and(Status::is_failure);
            (!has_failed, !case.went_wrong(), case.status() == Some(Status::Passed), !case.is_flaky())
        };
        let entry = |places: Range<usize>| Some(ListEntry { place: places.clone().min_by_key(mildness)?, places });
        self.tree.by_scenario(on_page).filter_map(entry).collect()
    }

    pub(super) fn facets_of_entry(self, entry: &ListEntry) -> Option<String> {
        if entry.places.len() == 1 {
            return self.facets(&self.tree.cases[entry.place]);
        }
        let of_each: Vec<_> = self.tree.cases[entry.places.clone()].iter().filter_map(|it| self.facets(it)).collect();
        let facts: IndexSet<_> = of_each.iter().flat_map(|facets| facets.lines()).collect();
        Some(Vec::from_iter(facts).join("\n"))
    }

    /// The result in each of its other environments. Links to those cases land here.
    pub(super) fn other_environments(self, entry: &ListEntry) -> Markup {
        html! {
            @for place in entry.places.clone().filter(|place| *place != entry.place) {
                @let case = &self.tree.cases[place];
                " " a.tag.environment id=(self.id(&case.anchor)) href=(self.link(PageKind::Results, place, &case.anchor)) {
                    bdi { (plain(case.environment().unwrap_or("(none)"))) } " " (case.look().mark())
                    @if case.is_flaky() { (Look::FLAKY.mark()) }
                }
            }
        }
    }

    /// The counts of these cases, and hidden beside them those of each environment, for its filter to show.
    pub(super) fn counts_by_environment(self, cases: Range<usize>, draw: impl Fn(Counts) -> Markup) -> Markup {
        let whole = draw(self.tree.counts(cases.clone()));
        if self.overview.environments.is_empty() {
            return whole;
        }
        html! {
            span data-counts-of="" { (whole) }
            @for name in &self.overview.environments {
                span data-counts-of=(plain(name)) hidden { (draw(self.tree.counts_in(cases.clone(), name))) }
            }
        }
    }
}
