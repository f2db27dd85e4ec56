use cukeproof_rollup::{Run, Scenario};
use indexmap::IndexMap;

use crate::{Joined, Participant};

/// Who calls whom, over every attempt of a run. A browser's [assets](crate::Call::is_asset) are left out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ServiceMap<'a> {
    /// Each caller and service, in order of first appearance.
    pub participants: Vec<&'a Participant>,
    /// Each pair of them with a call, in the same order.
    pub edges: Vec<Edge<'a>>,
}

/// The calls from one participant to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// The place of the caller among the participants.
    pub caller: usize,
    /// That of the service.
    pub service: usize,
    /// How many calls there are.
    pub calls: usize,
    /// How many of them [are errors](crate::Call::is_error).
    pub errors: usize,
    /// The scenarios that made them, each with how many of its own are errors.
    pub scenarios: Vec<(Scenario<'a>, usize)>,
}

impl<'a> ServiceMap<'a> {
    /// The map of a run's traffic.
    pub fn of(run: &'a Run, joined: &'a Joined) -> Self {
        let (mut participants, mut edges) = (IndexMap::<&str, &Participant>::new(), IndexMap::new());
        for scenario in run.scenarios() {
            let evidence = (0..scenario.attempts().len()).filter_map(|attempt| joined.evidence(scenario, attempt));
            for call in evidence.flat_map(|it| &it.sequence.calls).filter(|call| !call.is_asset) {
                let [caller, service] = [&call.caller, &call.service].map(|it| {
                    let entry = participants.entry(&it.name);
                    let place = entry.index();
                    entry.and_modify(|known| *known = if known.category.is_some() { known } else { it }).or_insert(it);
                    place
                });
                let edge = edges.entry((caller, service)).or_insert(Edge {
                    caller,
                    service,
                    calls: 0,
                    errors: 0,
                    scenarios: Vec::new(),
                });
                let errors = usize::from(call.is_error());
                (edge.calls, edge.errors) = (edge.calls + 1, edge.errors + errors);
                match edge.scenarios.last_mut().filter(|(last, _)| last.key() == scenario.key()) {
                    Some((_, own)) => *own += errors,
                    None => edge.scenarios.push((scenario, errors)),
                }
            }
        }
        ServiceMap { participants: participants.into_values().collect(), edges: edges.into_values().collect() }
    }
}
