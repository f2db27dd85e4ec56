//! Whose a recorded call is: by an attached trace id, then by a span that names the scenario, then by time.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use cukeproof_rollup::{AttachmentId, Attempt, Run, Scenario, feature_path};
use foldhash::HashMap;
use regex::Regex;

use super::spans::{Role, Texts};
use super::trace_calls::Trace;
use crate::timing::has_times;
use crate::{JoinMethod, TestIds};

/// Runners and tracers cut their times to whole milliseconds.
const MILLISECOND: u64 = 1_000_000;

/// A `traceparent`, a `traceId` in JSON or after a label, or an id alone.
static TRACE_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let id = "[0-9a-f]{8}-?[0-9a-f]{4}-?[0-9a-f]{4}-?[0-9a-f]{4}-?[0-9a-f]{12}";
    let pattern = format!(
        r#"(?i-u)(?:\b00-|trace[ _-]?id["':= ]+|^["\s]*)({id})\b(?:(?:-|["', ]+span[ _-]?id["':= ]+)([0-9a-f]{{16}}))?"#
    );
    Regex::new(&pattern).expect("a valid pattern")
});

/// A trace, and perhaps a span of it, that an attempt says is its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TraceRef {
    trace: [u64; 2],
    span: Option<u64>,
}

impl TraceRef {
    pub fn find_in(text: &str) -> Option<TraceRef> {
        let found = TRACE_REFERENCE.captures(text)?;
        let trace = u128::from_str_radix(&found[1].replace('-', ""), 16).ok()?;
        Some(TraceRef {
            trace: [(trace >> 64) as u64, trace as u64],
            span: found.get(2).and_then(|it| u64::from_str_radix(it.as_str(), 16).ok()),
        })
    }
}

/// A scenario's place among those that started, and an attempt's place among its own.
pub(crate) type Owner = (usize, usize);

/// Why a call is no one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unjoined {
    /// Several scenarios could have made it.
    InParallel,
    /// The results do not say when scenarios ran.
    NoTimes,
    /// No scenario of the run was running.
    Outside,
}

pub(super) type Found = Result<(Owner, JoinMethod), Unjoined>;

pub(super) struct Owners<'a> {
    scenarios: Vec<Scenario<'a>>,
    pub of_attachments: HashMap<AttachmentId, Owner>,
    of_traces: HashMap<[u64; 2], Vec<(Owner, Option<u64>)>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// From each of these times until the next, who was running.
    timeline: Vec<(u64, Result<Owner, Unjoined>)>,
}

impl<'a> Owners<'a> {
    pub fn new(run: &'a Run, ids: &TestIds) -> Self {
        let scenarios: Vec<_> = run.scenarios().collect();
        let (of_attachments, of_traces, by_name) = Default::default();
        let mut owners =
            Owners { timeline: timeline(&scenarios), scenarios: scenarios.clone(), of_attachments, of_traces, by_name };
        for (place, scenario) in scenarios.into_iter().enumerate() {
            owners.by_name.entry(scenario.name().trim()).or_default().push(place);
            for (index, attempt) in scenario.attempts().enumerate() {
                for attachment in attempt.steps().flat_map(|step| step.attachments()).chain(attempt.attachments()) {
                    owners.of_attachments.insert(attachment.id, (place, index));
                    ids.traces.get(&attachment.id).into_iter().for_each(|trace| owners.claim((place, index), *trace));
                }
            }
        }
        owners
    }

    pub fn claim(&mut self, owner: Owner, reference: TraceRef) {
        self.of_traces.entry(reference.trace).or_default().push((owner, reference.span));
    }

    /// What finds the owner of each call of a trace, given the place of the call's first span.
    pub fn in_trace<'t>(&'t self, trace: Trace<'t>, names: &'t Texts) -> impl Fn(usize) -> Found + 't {
        let claims = trace.0.first().and_then(|span| self.of_traces.get(&span.trace)).map_or(&[][..], Vec::as_slice);
        let named = trace.0.iter().filter(|span| matches!(span.role, Role::Naming { is_certain: true, .. }));
        // One trace may hold the whole run.
        let is_shared = named.count() > 1 || claims.iter().any(|(owner, _)| owner.0 != claims[0].0.0);
        let mut by_span = HashMap::<u64, Option<Owner>>::default();
        for (owner, span) in claims.iter().filter_map(|(owner, span)| Some((*owner, (*span)?))) {
            by_span.entry(span).and_modify(|known| *known = known.filter(|it| it.0 == owner.0)).or_insert(Some(owner));
        }
        move |place| {
            let (span, lineage) = (&trace.0[place], std::iter::once(place).chain(trace.ancestors(place)));
            let time = moment(span.start, span.end);
            let above =
                lineage.clone().flat_map(|it| [trace.0[it].id, trace.0[it].parent]).find_map(|id| *by_span.get(&id)?);
            if let Some(owner) = above.or(claims.first().filter(|_| !is_shared).map(|(owner, _)| *owner)) {
                // A scenario's attempts may share a trace.
                return Ok((self.attempt_at(owner.0, time).unwrap_or(owner), JoinMethod::TraceId));
            }
            let by_name = lineage.filter_map(|it| match trace.0[it] {
                super::spans::Span {
                    role: Role::Naming { scenario, file, feature, is_certain }, start, end, ..
                } => {
                    let found =
                        self.by_name([scenario, file, feature].map(|it| names.get(it)), start.midpoint(end), time);
                    found.or(is_certain.then_some(Err(Unjoined::Outside)).filter(|_| self.by_time(time).is_err()))
                }
                _ => None,
            });
            { by_name }.next().unwrap_or_else(|| self.by_time(time))
        }
    }

    /// None if no scenario has the name. Rows of one outline may share it, and are told apart by the time `during`.
    pub fn by_name(&self, [name, file, feature]: [&str; 3], during: u64, time: u64) -> Option<Found> {
        let (mut namesakes, file) = (self.by_name.get(name.trim())?.clone(), feature_path(file));
        let is_in_file =
            |it: Scenario<'_>| !file.is_empty() && (it.file_path().ends_with(&file) || file.ends_with(it.file_path()));
        let is_in_feature =
            |it: Scenario<'_>| it.document().and_then(|it| it.feature.as_ref()).is_some_and(|it| it.name == feature);
        let running =
            self.by_time(during).ok().map(|(owner, _)| owner.0).filter(|it| namesakes.binary_search(it).is_ok());
        let tests: [&dyn Fn(usize) -> bool; 3] =
            [&|it| is_in_file(self.scenarios[it]), &|it| is_in_feature(self.scenarios[it]), &|it| {
                self.attempt_at(it, during).is_some()
            }];
        if let Some(place) = running.filter(|it| file.is_empty() || tests[0](*it)) {
            namesakes = vec![place];
        }
        for fits in tests {
            if namesakes.len() > 1 && namesakes.iter().any(|it| fits(*it)) {
                namesakes.retain(|it| fits(*it));
            }
        }
        let [place] = namesakes[..] else { return Some(Err(Unjoined::InParallel)) };
        let last = (place, self.scenarios[place].attempts().len().saturating_sub(1));
        Some(Ok((self.attempt_at(place, time).or(self.attempt_at(place, during)).unwrap_or(last), JoinMethod::Name)))
    }

    pub fn by_time(&self, time: u64) -> Found {
        let begun = self.timeline.partition_point(|(from, _)| *from <= time);
        let before = if self.timeline.is_empty() { Unjoined::NoTimes } else { Unjoined::Outside };
        begun.checked_sub(1).map_or(Err(before), |place| self.timeline[place].1).map(|owner| (owner, JoinMethod::Time))
    }

    fn attempt_at(&self, place: usize, time: u64) -> Option<Owner> {
        let is_running =
            |it: Attempt<'_>| window(it).is_some_and(|(start, end)| (start..end + MILLISECOND).contains(&time));
        Some((place, self.scenarios[place].attempts().rposition(is_running)?))
    }
}

/// The time that stands for a call: a little after its start, which may have been cut to before its scenario's.
pub(super) fn moment(start: u64, end: u64) -> u64 {
    start.saturating_add(MILLISECOND).min(start.midpoint(end))
}

fn window(attempt: Attempt<'_>) -> Option<(u64, u64)> {
    let nanoseconds =
        |time: cukeproof_rollup::messages::Timestamp| time.since_epoch().as_nanos().min(i64::MAX as u128) as u64;
    let start = Some(nanoseconds(attempt.started())).filter(|_| has_times(attempt))?;
    // One that never finished ran for as long as its shard did.
    let last_in_shard =
        || attempt.shard().finishes().last().map_or(i64::MAX as u64, |(_, it)| nanoseconds(it.timestamp));
    Some((start, attempt.finished().map_or_else(last_in_shard, nanoseconds).max(start)))
}

fn timeline(scenarios: &[Scenario<'_>]) -> Vec<(u64, Result<Owner, Unjoined>)> {
    let mut changes = Vec::new();
    for (place, scenario) in scenarios.iter().enumerate() {
        for (index, (start, end)) in
            scenario.attempts().enumerate().filter_map(|(index, it)| Some((index, window(it)?)))
        {
            changes.extend(
                [(start, true, (place, index)), (end, false, (place, index))].into_iter().filter(|_| start < end),
            );
        }
    }
    changes.sort_unstable();
    let (mut running, mut timeline) = (BTreeSet::new(), Vec::<(u64, _)>::new());
    for (number, (time, starts, owner)) in changes.iter().copied().enumerate() {
        let _ = if starts { running.insert(owner) } else { running.remove(&owner) };
        timeline.push(match (running.first(), running.len()) {
            (Some(only), 1) => (time, Ok(*only)),
            (Some(_), _) => (time, Err(Unjoined::InParallel)),
            // An end was cut to its millisecond, so the rest of that is still the attempt's.
            _ => (
                (time + MILLISECOND).min(changes.get(number + 1).map_or(u64::MAX, |next| next.0)),
                Err(Unjoined::Outside),
            ),
        });
    }
    timeline
}
