//! Makes a [`Call`] of the spans at its ends.

use std::time::Duration;

use super::TESTS;
use super::attributes::{End, Family};
use super::placed::Placed;
use super::spans::{CallEnd, Text};
use super::trace_calls::{Trace, TracedCall};
use crate::{Call, CallKind, JoinOptions, Participant, Payload};

/// A call, and when it starts and ends by the clock of the first caller.
pub(super) struct Timed {
    pub call: Call,
    pub start: u64,
    pub end: u64,
    /// What to add to a time of its service's clock.
    pub skew: i64,
}

impl Placed {
    pub(super) fn name_at<'s>(&'s self, address: &str, options: &'s JoinOptions) -> Option<&'s str> {
        options.name_of(address).or_else(|| Some(self.spans.texts.get((*self.services.get(address)?)?)))
    }

    pub(super) fn timed(
        &self,
        trace: Trace<'_>,
        ends: TracedCall,
        parent: Option<&Timed>,
        options: &JoinOptions,
    ) -> Timed {
        let (first, inherited) = (&trace.0[ends.first_span()], parent.map_or(0, |parent| parent.skew));
        let (mut start, mut end) =
            (first.start.saturating_add_signed(inherited), first.end.saturating_add_signed(inherited));
        if let Some(parent) = parent {
            let latest = if parent.call.kind == CallKind::Event { u64::MAX } else { parent.end };
            start = start.clamp(parent.start, latest);
            end = end.clamp(start, latest);
        }
        // A server whose span does not start within its client's has another clock.
        let server = ends.server.map(|server| &trace.0[server as usize]);
        let is_skewed = |it: &&super::spans::Span| !(start..=end).contains(&it.start.saturating_add_signed(inherited));
        let skew = server.filter(is_skewed).map_or(inherited, |server| start.wrapping_sub(server.start) as i64);
        let mut call = self.call(trace, ends, parent.map(|it| &it.call), options);
        (call.started, call.duration) =
            (Some(Duration::from_nanos(start)), Some(Duration::from_nanos(first.end - first.start)));
        call.parent = ends.parent.map(|parent| parent as usize);
        if parent.is_none() {
            call.trace = vec![("traceId".to_owned(), format!("{:016x}{:016x}", first.trace[0], first.trace[1]))];
        }
        Timed { call, start, end, skew }
    }

    fn call(&self, trace: Trace<'_>, ends: TracedCall, parent: Option<&Call>, options: &JoinOptions) -> Call {
        let (text, place) = (|text: Text| self.spans.texts.get(text), ends.first_span());
        let known = |it: Text| Some(text(it)).filter(|it| !it.is_empty());
        let Some(own) = trace.call_end(place) else {
            return Call::new(Participant::named(TESTS), Participant::named(TESTS), String::new(), String::new());
        };
        let service_of = |place: usize| Participant::named(text(trace.0[place].service));
        let other_end = || {
            let named = known(own.peer)
                .filter(|_| own.end == End::Calling)
                .or_else(|| self.name_at(text(own.address), options));
            let name = named
                .filter(|_| own.end == End::Calling)
                .or(known(own.system))
                .or(known(own.address))
                .unwrap_or("(unknown)");
            Participant { name: name.to_owned(), category: category(own, text(own.system)).map(str::to_owned) }
        };
        let caller = match (own.end, own.family) {
            (End::Calling, _) => service_of(place),
            (_, Family::Messaging) => {
                parent.filter(|it| it.kind == CallKind::Event).map_or_else(other_end, |it| it.service.clone())
            }
            _ => {
                let above = trace
                    .ancestors(place)
                    .next()
                    .filter(|it| trace.0[*it].service != trace.0[place].service)
                    .map(service_of);
                above.or(parent.map(|it| it.service.clone())).unwrap_or_else(|| Participant::named(TESTS))
            }
        };
        let service = ends.server.map_or_else(other_end, |server| service_of(server as usize));
        let mut call = Call::new(caller, service, text(own.method).to_owned(), text(own.uri).to_owned());
        let headers_of =
            |place: u32| self.spans.headers.get(&(trace.0[place as usize].trace, trace.0[place as usize].id));
        let headers = ends.client.into_iter().chain(ends.server).find_map(headers_of).cloned().unwrap_or_default();
        let [sent, received] = [0, 1]
            .map(|side| Payload { headers: headers[side].clone(), body: known(own.bodies[side]).map(str::to_owned) });
        call.kind = if own.family == Family::Messaging { CallKind::Event } else { CallKind::Exchange };
        call.status = known(own.status).map(str::to_owned);
        // Nothing answers a message, unless it failed.
        (call.request, call.response) =
            (Some(sent), Some(received).filter(|_| call.kind == CallKind::Exchange || call.is_error()));
        call
    }
}

fn category(end: CallEnd, system: &str) -> Option<&'static str> {
    match end.family {
        Family::Database if ["redis", "valkey", "memcached"].contains(&system) => Some("cache"),
        Family::Database => Some("database"),
        Family::Messaging => Some("queue"),
        _ => None,
    }
}
