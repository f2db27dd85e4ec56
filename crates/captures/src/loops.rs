//! Draws calls that repeat once. Rounds that overlap anything are no loop, since that would hide their order.

use crate::call::Call;
use crate::event::Event;
use crate::sequence::Sequence;

/// The events of a sequence that has no loops yet.
pub(crate) fn collapsed(sequence: &Sequence) -> Vec<Event> {
    // For each call, how many arrows it and all that it caused have. A child comes after its parent.
    let mut arrows = vec![0; sequence.calls.len()];
    for (index, call) in sequence.calls.iter().enumerate().rev() {
        arrows[index] += usize::from(call.request.is_some()) + usize::from(call.response.is_some());
        if let Some(parent) = call.parent {
            arrows[parent] += arrows[index];
        }
    }
    let mut events = Vec::new();
    Collapser { calls: &sequence.calls, arrows }.add(&sequence.events, 0, &mut events);
    events
}

struct Collapser<'a> {
    calls: &'a [Call],
    arrows: Vec<usize>,
}

/// A call, and the events of it and of all that it caused.
type Round<'e> = (usize, &'e [Event]);

impl Collapser<'_> {
    /// Calls before `first_call` start no loop here.
    fn add(&self, mut rest: &[Event], first_call: usize, out: &mut Vec<Event>) {
        while let Some(event) = rest.first() {
            let first = self.round(rest).filter(|(call, _)| *call >= first_call);
            let next = |(_, events): &Round<'_>, count: usize| self.round(rest.get(events.len() * count..)?);
            let alike = |count| first.and_then(|it| next(&it, count).filter(|next| self.are_alike(it, *next)));
            let repeats: Vec<_> = (1..).map_while(alike).map(|(call, _)| call).collect();
            match first.filter(|_| !repeats.is_empty()) {
                Some((call, events)) => {
                    rest = &rest[events.len() * (repeats.len() + 1)..];
                    out.push(Event::Loop([vec![call], repeats].concat()));
                    self.add(events, call + 1, out);
                    out.push(Event::LoopEnd);
                }
                None => {
                    out.push(event.clone());
                    rest = &rest[1..];
                }
            }
        }
    }

    /// The call that `events` start with, if nothing else happens until it and all that it caused are done.
    fn round<'e>(&self, events: &'e [Event]) -> Option<Round<'e>> {
        let call = match events.first()? {
            Event::Response(call) if self.calls[*call].request.is_none() => *call,
            Event::Request(call) => *call,
            _ => return None,
        };
        let is_of_call = |event: &Event| {
            let Some((arrow, _)) = arrow(event) else { return false };
            std::iter::successors(Some(arrow), |at| self.calls[*at].parent).any(|at| at == call)
        };
        let own = events.get(..self.arrows[call])?;
        own.iter().all(is_of_call).then_some((call, own))
    }

    fn are_alike(&self, (one, of_one): Round<'_>, (two, of_two): Round<'_>) -> bool {
        let match_up = |(first, second): (&Event, &Event)| {
            arrow(first).zip(arrow(second)).is_some_and(|((first, is_request), (second, is_request_too))| {
                (first - one, is_request) == (second - two, is_request_too)
                    && is_same_call(&self.calls[first], &self.calls[second])
            })
        };
        self.calls[one].parent == self.calls[two].parent
            && of_one.len() == of_two.len()
            && of_one.iter().zip(of_two).all(match_up)
    }
}

/// Its call, and whether it is the request.
fn arrow(event: &Event) -> Option<(usize, bool)> {
    match event {
        Event::Request(call) => Some((*call, true)),
        Event::Response(call) => Some((*call, false)),
        _ => None,
    }
}

fn is_same_call(one: &Call, two: &Call) -> bool {
    (one.kind, &one.caller.name, &one.service.name, &one.method, &one.status)
        == (two.kind, &two.caller.name, &two.service.name, &two.method, &two.status)
        && (one.uri == two.uri || one.target() == two.target())
        && one.operation() == two.operation()
}
