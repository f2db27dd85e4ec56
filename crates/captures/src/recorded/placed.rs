//! Gives each recorded call to its attempt, and makes it a [`Call`] only when that attempt is drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use cukeproof_rollup::Run;
use foldhash::{HashMap, HashSet};

use super::Recorded;
use super::attributes::Family;
use super::har::Archive;
use super::owners::{Found, Owner, Owners, TraceRef, Unjoined, moment};
use super::span_calls::Timed;
use super::spans::{Spans, Text};
use super::trace_calls::{Trace, TracedCall, cause_by_time};
use crate::error::Warning;
use crate::record::{Content, Record};
use crate::{Call, JoinMethod, JoinOptions, Payload, TestIds};

#[derive(Default)]
pub(crate) struct Placed {
    pub(super) spans: Spans,
    /// The service that answers at each address. None if several do.
    pub(super) services: HashMap<String, Option<Text>>,
    shares: HashMap<Owner, Share>,
}

/// One attempt's calls.
#[derive(Default)]
struct Share {
    methods: BTreeSet<JoinMethod>,
    /// Each with the place of its trace among the spans. A `parent` is a place here.
    traced: Vec<(Range<u32>, TracedCall)>,
    archived: Vec<Call>,
}

impl Recorded {
    pub fn place(mut self, run: &Run, ids: &TestIds, options: &JoinOptions, warnings: &mut Vec<Warning>) -> Placed {
        warnings.append(&mut self.warnings);
        if self.spans.all.is_empty() && self.archives.is_empty() {
            return Placed::default();
        }
        let without_network: Vec<_> = self.archives.iter().filter(|it| it.lacks_network).collect();
        if self.archives.iter().all(|it| it.calls.is_empty()) {
            let hint = "a Playwright trace holds no calls; it records them only with `snapshots: true`";
            warnings.extend(Warning::folding(&without_network, |_| hint.to_owned()));
        }
        self.spans.settle();
        let (mut placed, mut owners, mut left) = (Placed::default(), Owners::new(run, ids), BTreeMap::new());
        placed.add_archives(self.archives, &mut owners, &mut left);
        placed.add_spans(self.spans, &owners, &mut left);
        warnings.extend(
            left.into_iter().filter(|(why, _)| !(options.fold_unknown && *why == Unjoined::Outside)).map(left_over),
        );
        placed
    }
}

fn left_over((why, count): (Unjoined, usize)) -> Warning {
    let remedy =
        "attach each scenario's trace id, `traceparent` or own recording, or give it a span with `test.case.name`";
    let why = match why {
        Unjoined::InParallel => format!("several scenarios were running; {remedy}"),
        Unjoined::NoTimes => format!("the results do not say when scenarios ran; {remedy}"),
        Unjoined::Outside => format!("no scenario of this run was running; if the clocks differ, {remedy}"),
    };
    let calls = if count == 1 { "1 recorded call is".to_owned() } else { format!("{count} recorded calls are") };
    Warning { message: format!("{calls} not joined to a scenario, because {why}"), path: None, line: None, count: 1 }
}

fn nanoseconds(call: &Call) -> (u64, u64) {
    let [start, length] =
        [call.started, call.duration].map(|it| it.unwrap_or_default().as_nanos().min(i64::MAX as u128) as u64);
    (start, start + length)
}

impl Placed {
    fn share_for(&mut self, (owner, method): (Owner, JoinMethod)) -> &mut Share {
        let share = self.shares.entry(owner).or_default();
        share.methods.insert(method);
        share
    }

    fn add_archives(
        &mut self,
        mut archives: Vec<Archive>,
        owners: &mut Owners<'_>,
        left: &mut BTreeMap<Unjoined, usize>,
    ) {
        // The same recording may be both attached and among the captures.
        archives.sort_by_key(|archive| archive.attachment.is_none());
        let mut seen = HashSet::default();
        for Archive { calls, title, attachment, .. } in archives {
            let attached = attachment
                .and_then(|id| owners.of_attachments.get(&id))
                .map(|owner| Ok((*owner, JoinMethod::Attachment)));
            let identity = |call: &Call| (call.started, call.duration, call.method.clone(), call.uri.clone());
            let new: Vec<_> = calls.into_iter().filter(|call| !seen.contains(&identity(call))).collect();
            seen.extend(new.iter().map(identity));
            for call in new {
                let (start, end) = nanoseconds(&call);
                let time = moment(start, end);
                let named = || owners.by_name([title.as_deref()?, "", ""], time, time);
                match attached.or_else(named).unwrap_or_else(|| owners.by_time(time)) {
                    Ok(found) => {
                        let sent = call
                            .request
                            .iter()
                            .flat_map(|it| &it.headers)
                            .filter(|(name, _)| name.eq_ignore_ascii_case("traceparent"));
                        sent.filter_map(|(_, value)| TraceRef::find_in(value))
                            .for_each(|trace| owners.claim(found.0, trace));
                        self.share_for(found).archived.push(call);
                    }
                    Err(why) => *left.entry(why).or_default() += 1,
                }
            }
        }
    }

    fn add_spans(&mut self, spans: Spans, owners: &Owners<'_>, left: &mut BTreeMap<Unjoined, usize>) {
        let (mut first, mut services) = (0, HashMap::<Text, Option<Text>>::default());
        for trace in spans.all.chunk_by(|a, b| a.trace == b.trace).map(Trace) {
            let (range, owner_of) = (first..first + trace.0.len() as u32, owners.in_trace(trace, &spans.names));
            let (calls, mut found) = (trace.calls(), Vec::<(Found, u32)>::new());
            for (number, call) in calls.iter().enumerate() {
                for (end, server) in call
                    .client
                    .into_iter()
                    .chain(call.server)
                    .filter_map(|it| trace.call_end(it as usize).zip(call.server))
                {
                    let service = Some(trace.0[server as usize].service);
                    if end.family != Family::Messaging && end.address != 0 {
                        services
                            .entry(end.address)
                            .and_modify(|known| *known = known.filter(|_| *known == service))
                            .or_insert(service);
                    }
                }
                let cause = call.parent.or_else(|| cause_by_time(trace, &calls[..number], *call));
                let (owner, parent) = cause.map_or_else(
                    || (owner_of(call.first_span()), None),
                    |it| (found[it as usize].0, Some(found[it as usize].1)),
                );
                let mut place = 0;
                match owner {
                    Ok(owner) => {
                        let traced = &mut self.share_for(owner).traced;
                        place = traced.len() as u32;
                        traced.push((range.clone(), TracedCall { parent, ..*call }));
                    }
                    Err(why) => *left.entry(why).or_default() += 1,
                }
                found.push((owner, place));
            }
            first = range.end;
        }
        self.services =
            services.into_iter().map(|(address, service)| (spans.texts.get(address).to_owned(), service)).collect();
        self.spans = spans;
    }

    pub fn has(&self, owner: Owner) -> bool {
        self.shares.contains_key(&owner)
    }

    /// Adds an attempt's calls to its records, and says how they were joined.
    pub fn take_into(&mut self, owner: Owner, options: &JoinOptions, records: &mut Vec<Record>) -> Vec<JoinMethod> {
        let Some(Share { methods, traced, archived }) = self.shares.remove(&owner) else { return Vec::new() };
        let mut calls: Vec<Timed> = Vec::with_capacity(traced.len() + archived.len());
        for (range, call) in traced {
            let trace = Trace(&self.spans.all[range.start as usize..range.end as usize]);
            calls.push(self.timed(trace, call, call.parent.map(|parent| &calls[parent as usize]), options));
        }
        let traced_count = calls.len();
        for mut call in archived {
            let (start, end) = nanoseconds(&call);
            call.service.name = self.name_at(&call.service.name, options).unwrap_or(&call.service.name).to_owned();
            // A service's span of a call that the browser recorded too.
            let is_same = |it: &&mut Timed| {
                it.call.parent.is_none()
                    && it.start <= end
                    && start <= it.end
                    && (&it.call.method, it.call.path()) == (&call.method, call.path())
                    && it.call.request == Some(Payload::default())
            };
            match calls[..traced_count].iter_mut().find(is_same) {
                Some(same) => {
                    same.call =
                        Call { service: same.call.service.clone(), trace: std::mem::take(&mut same.call.trace), ..call }
                }
                None => calls.push(Timed { call, start, end, skew: 0 }),
            }
        }
        add_records(calls, records);
        methods.into_iter().collect()
    }
}

/// Each call opens before those that it caused, and closes after them, so that a stable sort by time keeps them so.
fn add_records(calls: Vec<Timed>, records: &mut Vec<Record>) {
    let at = |time: u64| Some(Duration::from_nanos(time));
    let mut order: Vec<_> = (0..calls.len()).collect();
    order.sort_by_key(|number| std::cmp::Reverse((calls[*number].start, calls[*number].call.started, *number)));
    let (mut waiting, mut children) = (Vec::new(), vec![Vec::new(); calls.len()]);
    order
        .into_iter()
        .for_each(|it| calls[it].call.parent.map_or(&mut waiting, |parent| &mut children[parent]).push((it, None)));
    let mut calls: Vec<_> = calls.into_iter().map(Some).collect();
    while let Some((number, closes_at)) = waiting.pop() {
        match (calls[number].take(), closes_at) {
            (Some(Timed { call, start, end, .. }), _) => {
                records.push(Record::at(at(start), Content::Opening(number, Box::new(call))));
                waiting.push((number, Some(end)));
                waiting.append(&mut children[number]);
            }
            (None, end) => records.push(Record::at(end.and_then(at), Content::Closing(number))),
        }
    }
}
