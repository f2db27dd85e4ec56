//! Finds the calls among the spans of one trace, and what caused each.

use super::attributes::{End, Family};
use super::spans::{CallEnd, Role, Span};

/// No real chain of spans is longer, and one that loops must end.
const DEEPEST: usize = 256;

/// A call, by the places in its trace of the spans at its two ends. It has at least one.
#[derive(Clone, Copy, Debug)]
pub(super) struct TracedCall {
    pub client: Option<u32>,
    pub server: Option<u32>,
    /// The place among the trace's calls of the one that caused it, which comes before it.
    pub parent: Option<u32>,
}

impl TracedCall {
    pub fn first_span(self) -> usize {
        self.client.or(self.server).unwrap_or_default() as usize
    }
}

/// The spans of one trace, in the order of their ids.
#[derive(Clone, Copy)]
pub(super) struct Trace<'a>(pub &'a [Span]);

impl<'a> Trace<'a> {
    /// The places of the spans above one, nearest first.
    pub fn ancestors(self, place: usize) -> impl Iterator<Item = usize> + Clone + 'a {
        let parent = move |place: &usize| {
            let id = Some(self.0[*place].parent).filter(|id| *id != 0)?;
            self.0.binary_search_by_key(&id, |span| span.id).ok()
        };
        std::iter::successors(parent(&place), parent).take(DEEPEST)
    }

    pub fn call_end(self, place: usize) -> Option<CallEnd> {
        if let Role::Call(end) = self.0[place].role { Some(end) } else { None }
    }

    /// Its calls, each after the one that caused it.
    pub fn calls(self) -> Vec<TracedCall> {
        let mut ends: Vec<_> = (0..self.0.len()).filter_map(|place| Some((place, self.call_end(place)?))).collect();
        // Where a span is missing, the trace is in pieces. They go by their starts.
        let top = |place: usize| self.ancestors(place).last().unwrap_or(place);
        ends.sort_by_cached_key(|(place, _)| {
            (self.0[top(*place)].start, self.ancestors(*place).count(), self.0[*place].start)
        });
        // For each span that is an end of a call, or wraps one, that call.
        let (mut calls, mut call_of) = (Vec::<TracedCall>::new(), vec![None::<u32>; self.0.len()]);
        for (place, own) in ends {
            let above = self.ancestors(place).find_map(|above| Some((above, self.call_end(above)?, call_of[above]?)));
            let (span, mut parent) = (Some(place as u32), above.map(|(.., call)| call));
            if let Some((above, other, number)) = above {
                let (call, is_same_process) =
                    (&mut calls[number as usize], self.0[above].service == self.0[place].service);
                call_of[place] = Some(number);
                match (other.end, own.end) {
                    // A framework's span lies within its server's.
                    (End::Called, End::Called) if is_same_process && other.family == own.family => continue,
                    (End::Calling, End::Called)
                        if own.family != Family::Messaging && other.family != Family::Messaging =>
                    {
                        if call.server.is_none() {
                            call.server = span;
                            continue;
                        }
                        parent = call.parent;
                    }
                    // A database's client speaks HTTP.
                    (End::Calling, End::Calling) if is_same_process && other.family != own.family => continue,
                    // A library wraps its driver, which knows more, and may make several calls.
                    (End::Calling, End::Calling)
                        if is_same_process && call.client == Some(above as u32) && call.server.is_none() =>
                    {
                        call.client = span;
                        continue;
                    }
                    (End::Calling, End::Calling) if is_same_process => parent = call.parent,
                    _ => {}
                }
            }
            call_of[place] = Some(calls.len() as u32);
            let (client, server) = if own.end == End::Calling { (span, None) } else { (None, span) };
            calls.push(TracedCall { client, server, parent });
        }
        calls
    }
}

/// For a call whose parent span never arrived: the latest call of its trace that was open when it began.
pub(super) fn cause_by_time(trace: Trace<'_>, earlier: &[TracedCall], call: TracedCall) -> Option<u32> {
    const LOOKED_AT: usize = 200;
    let (place, span) = (call.first_span(), &trace.0[call.first_span()]);
    let top = trace.ancestors(place).last().unwrap_or(place);
    let is_open = |it: &TracedCall| {
        let outer = &trace.0[it.first_span()];
        let is_called = it.server.map_or(outer.service != span.service, |server| {
            (trace.0[server as usize].service == span.service) == call.client.is_some()
        });
        is_called
            && trace.call_end(it.first_span()).is_some_and(|it| it.family != Family::Database)
            && (outer.start..outer.end).contains(&span.start)
    };
    let open =
        earlier.iter().enumerate().rev().take(LOOKED_AT).filter(|(_, it)| trace.0[top].parent != 0 && is_open(it));
    open.max_by_key(|(_, it)| trace.0[it.first_span()].start).map(|(number, _)| number as u32)
}
