use std::collections::HashSet;
use std::time::Duration;

use cukeproof_rollup::Status;
use indexmap::IndexMap;

use crate::nest::{self, Node, Part};
use crate::record::Record;
use crate::{Assertion, Call, CallKind, Participant, Phase};

/// One attempt's traffic in the order that a diagram draws it: a request, what it caused, then its response.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sequence {
    /// Every call, repeats included.
    pub calls: Vec<Call>,
    /// What happened. Of the rounds of a loop only the first is here.
    pub events: Vec<Event>,
}

/// One row of a [`Sequence`]. A number is a place in its `calls`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A step begins.
    Step(Bar),
    /// A check is made.
    Assertion(Assertion),
    /// The capture remarks on something.
    Note(String),
    /// A call is made.
    Request(usize),
    /// A call is answered.
    Response(usize),
    /// What follows, up to the matching [`Event::LoopEnd`], happened once for each of these calls.
    Loop(Vec<usize>),
    /// The innermost loop ends.
    LoopEnd,
}

/// The start of a step, across a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bar {
    /// Its keyword and text.
    pub label: String,
    /// How it went, if that is known.
    pub status: Option<Status>,
    /// The phase that it begins or continues.
    pub phase: Option<Phase>,
    /// Whether it is a hook, which has a bar only if something happened in it.
    pub is_hook: bool,
}

impl Sequence {
    /// Who takes part, each with the first category that any call gives it.
    ///
    /// So that calls run one way, those who are never called come first, then what users act on, then the rest.
    pub fn participants(&self) -> Vec<&Participant> {
        let mut found: IndexMap<&str, &Participant> = IndexMap::new();
        for participant in self.calls.iter().flat_map(|call| [&call.caller, &call.service]) {
            let known = found.entry(&participant.name).or_insert(participant);
            if known.category.is_none() {
                *known = participant;
            }
        }
        let called = |by_user: bool| -> HashSet<&str> {
            let calls = self.calls.iter().filter(|call| (call.kind == CallKind::Action) == by_user);
            calls.map(|call| call.service.name.as_str()).collect()
        };
        let (by_users, by_others) = (called(true), called(false));
        found.sort_by_cached_key(|name, _| (by_others.contains(name), by_users.contains(name)));
        found.into_values().collect()
    }

    /// The shortest and longest time that these calls took.
    pub fn spread(&self, calls: &[usize]) -> Option<(Duration, Duration)> {
        let times = calls.iter().filter_map(|call| self.calls.get(*call)?.duration);
        times.clone().min().zip(times.max())
    }

    pub(crate) fn of(records: Vec<Record>, collapse: bool) -> Sequence {
        let mut nodes = nest::nest(records);
        let is_bar = |node: &Node| matches!(node.part, Part::Marker(Event::Step(_)));
        let followed_by_traffic: Vec<_> =
            (1..=nodes.len()).map(|next| nodes.get(next).is_some_and(|it| !is_bar(it))).collect();
        let mut followed_by_traffic = followed_by_traffic.into_iter();
        nodes.retain(|node| {
            followed_by_traffic.next() == Some(true)
                || !matches!(&node.part, Part::Marker(Event::Step(bar)) if bar.is_hook)
        });
        let mut flattener = Flattener { sequence: Sequence::default(), collapse, phase: None };
        flattener.add_all(nodes);
        flattener.sequence
    }
}

struct Flattener {
    sequence: Sequence,
    collapse: bool,
    phase: Option<Phase>,
}

impl Flattener {
    fn add_all(&mut self, nodes: Vec<Node>) {
        let mut nodes = nodes.into_iter().peekable();
        while let Some(node) = nodes.next() {
            let repeats: Vec<_> =
                std::iter::from_fn(|| nodes.next_if(|next| self.collapse && node.is_like(next))).collect();
            let (first_event, mut rounds) = (self.sequence.events.len(), vec![self.sequence.calls.len()]);
            self.add(node);
            if repeats.is_empty() {
                continue;
            }
            let after_first_round = self.sequence.events.len();
            for repeat in repeats {
                rounds.push(self.sequence.calls.len());
                self.add(repeat);
                self.sequence.events.truncate(after_first_round);
            }
            self.sequence.events.insert(first_event, Event::Loop(rounds));
            self.sequence.events.push(Event::LoopEnd);
        }
    }

    fn add(&mut self, node: Node) {
        match node.part {
            Part::Marker(event) => {
                if let Event::Step(bar) = &event {
                    self.phase = bar.phase;
                }
                self.sequence.events.push(event);
            }
            Part::Call(mut call) => {
                let (index, answered) = (self.sequence.calls.len(), call.response.is_some());
                call.phase = call.phase.or(self.phase);
                self.sequence.events.extend(call.request.is_some().then_some(Event::Request(index)));
                self.sequence.calls.push(*call);
                self.add_all(node.children);
                self.sequence.events.extend(answered.then_some(Event::Response(index)));
            }
        }
    }
}
