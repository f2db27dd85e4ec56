//! The map of the services, and the scenarios behind each of its edges.

use cukeproof_captures::ServiceMap;
use foldhash::HashMap;
use maud::{Markup, html};

use super::page_view::PageView;
use crate::diagram;
use crate::html::{count, grouped, nothing, plain};
use crate::report::case::Subject;

/// A larger map cannot be read, so only its list is shown.
const MOST_EDGES_DRAWN: usize = 80;
const EDGES_LISTED: usize = 300;
const SCENARIOS_LISTED: usize = 50;

impl PageView<'_, '_> {
    pub(super) fn services(self) -> Markup {
        let map = if self.overview.has_traffic {
            ServiceMap::of(self.data.run, self.data.joined)
        } else {
            ServiceMap::default()
        };
        if map.edges.is_empty() {
            return nothing();
        }
        let cases = self.tree.cases.iter().enumerate();
        let places: HashMap<_, _> = cases
            .filter_map(
                |(place, it)| if let Subject::Scenario(it) = it.subject { Some((it.key(), place)) } else { None },
            )
            .collect();
        html! {
            section #services {
                h2 { "Services " small { (count(map.edges.iter().map(|edge| edge.calls).sum(), "call")) " among " (grouped(map.participants.len())) } }
                div.panel.padded {
                    @if map.edges.len() <= MOST_EDGES_DRAWN { (diagram::service_map(&map)) }
                    @for (number, edge) in map.edges.iter().enumerate().take(EDGES_LISTED) {
                        @let (failing, sound): (Vec<_>, Vec<_>) = edge.scenarios.iter().partition(|(_, errors)| *errors > 0);
                        details.edge {
                            summary {
                                bdi { (plain(&map.participants[edge.caller].name)) } " → " bdi { (plain(&map.participants[edge.service].name)) } " "
                                span.soft { (count(edge.calls, "call")) " in " (count(edge.scenarios.len(), "scenario")) }
                                @if edge.errors > 0 { " " span.word.bad { (count(edge.errors, "error")) } }
                            }
                            ul.entries id={ "edge-" (number) } {
                                @for (scenario, errors) in failing.into_iter().chain(sound).take(SCENARIOS_LISTED) {
                                    @if let Some(place) = places.get(scenario.key()) {
                                        li { (self.case_link(*place)) @if errors > 0 { " " span.word.bad { (count(errors, "error")) } } }
                                    }
                                }
                                @if edge.scenarios.len() > SCENARIOS_LISTED { li.soft { "Filter by service for the others." } }
                            }
                        }
                    }
                    @if map.edges.len() > EDGES_LISTED { p.soft { "The first " (EDGES_LISTED) " are listed." } }
                }
            }
        }
    }
}
