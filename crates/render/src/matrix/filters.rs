//! The filter bar, and the data that its script works from. The script only shows and hides.

use std::collections::{BTreeMap, HashMap};

use cukeproof_compare::{Agreement, CellState, Matrix, Row, Tally};
use cukeproof_envelope::Provider;
use indexmap::IndexSet;
use maud::{Markup, html};

use crate::html::plain;

/// Stands for the untagged scenarios among the capabilities. It cannot be a tag, which starts with `@`.
pub(super) const MANDATORY: &str = "mandatory";

/// A choice in a menu is known by its place there, and 0 is "all".
pub(super) struct Filters<'a> {
    matrix: &'a Matrix,
    languages: IndexSet<&'a str>,
    providers: IndexSet<&'a str>,
    places_by_id: HashMap<&'a str, (usize, usize)>,
}

impl<'a> Filters<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let providers = matrix.reports.iter().map(|report| &report.provider);
        let mut filters = Filters {
            matrix,
            languages: providers.clone().map(|provider| provider.language.as_str()).collect(),
            providers: providers.map(|provider| provider.name.as_str()).collect(),
            places_by_id: HashMap::new(),
        };
        filters.languages.sort_unstable();
        filters.places_by_id = matrix.reports.iter().map(|it| (it.id.as_str(), filters.places(&it.provider))).collect();
        filters
    }

    /// The places of its language and its name.
    pub fn places(&self, provider: &Provider) -> (usize, usize) {
        let place = |menu: &IndexSet<&str>, choice: &str| menu.get_index_of(choice).map_or(0, |index| index + 1);
        (place(&self.languages, &provider.language), place(&self.providers, &provider.name))
    }

    /// The row's agreement among the reports that each choice of language and provider leaves, where it is
    /// one that can be filtered by: `disagreements:0:0 everyone-fails:2:0`.
    pub fn agreements(&self, row: &Row) -> String {
        let mut states = BTreeMap::<_, Vec<CellState>>::new();
        for (id, state) in row.comparable() {
            let (language, provider) = self.places_by_id[id];
            for choice in [(0, 0), (language, 0), (0, provider), (language, provider)] {
                states.entry(choice).or_default().push(state);
            }
        }
        let words = states.into_iter().filter_map(|((language, provider), states)| {
            let filter = match Tally::from_iter(states).into() {
                Agreement::Disagreement => "disagreements",
                Agreement::EveryoneFails => "everyone-fails",
                _ => return None,
            };
            Some(format!("{filter}:{language}:{provider}"))
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// It stays hidden unless the script runs.
    pub fn bar(&self) -> Markup {
        let capabilities = [MANDATORY].into_iter().chain(self.matrix.capabilities.iter().map(String::as_str));
        html! {
            form #filters role="search" autocomplete="off" hidden {
                (menu("language", "Language", "All languages", self.languages.iter().copied()))
                (menu("provider", "Provider", "All providers", self.providers.iter().copied()))
                (menu("capability", "Capability", "All capabilities", capabilities))
                select name="show" aria-label="Scenarios to show" {
                    option value="" { "All scenarios" }
                    option value="disagreements" { "Only disagreements" }
                    option value="everyone-fails" { "Everyone fails" }
                }
                input type="search" name="q" placeholder="Search scenarios" aria-label="Search scenarios";
                button #clear type="button" hidden { "Clear" }
                a #shown href="#scenarios" aria-live="polite" {}
            }
        }
    }
}

fn menu<'a>(name: &str, label: &str, all: &str, choices: impl Iterator<Item = &'a str>) -> Markup {
    html! {
        select name=(name) aria-label=(label) {
            option value="" { (all) }
            @for choice in choices { option value=(choice) { (plain(choice)) } }
        }
    }
}
