use std::collections::HashSet;
use std::time::Duration;

use indexmap::IndexMap;

use crate::call::{Call, CallKind, Participant};
use crate::event::Event;

/// One attempt's traffic, in the order captured.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sequence {
    /// Every call in the order that they began, repeats included, and then the [assets](Call::is_asset). The rounds
    /// of a loop have as many calls each.
    pub calls: Vec<Call>,
    /// What happened. Of the rounds of a loop only the first is here.
    pub events: Vec<Event>,
}

impl Sequence {
    /// Who takes part, each with the first category that any call gives it.
    ///
    /// So that calls run one way, those who are never called come first, then what users act on, then the rest.
    pub fn participants(&self) -> Vec<&Participant> {
        let mut found: IndexMap<&str, &Participant> = IndexMap::new();
        for participant in
            self.calls.iter().filter(|call| !call.is_asset).flat_map(|call| [&call.caller, &call.service])
        {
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

    /// The place of every call with its depth, each followed by all that it caused.
    pub fn by_cause(&self) -> Vec<(usize, usize)> {
        let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); self.calls.len()]);
        for (place, call) in self.calls.iter().enumerate() {
            call.parent.filter(|parent| *parent < place).map_or(&mut roots, |parent| &mut children[parent]).push(place);
        }
        if self.calls.iter().any(|call| call.is_asset) {
            roots.sort_by_key(|place| self.calls[*place].started);
        }
        let (mut ordered, mut waiting) = (Vec::new(), Vec::from_iter(roots.into_iter().rev().map(|place| (place, 0))));
        while let Some((place, depth)) = waiting.pop() {
            ordered.push((place, depth));
            waiting.extend(children[place].iter().rev().map(|child| (*child, depth + 1)));
        }
        ordered
    }

    /// The shortest and longest time that these calls took.
    pub fn spread(&self, calls: &[usize]) -> Option<(Duration, Duration)> {
        let times = calls.iter().filter_map(|call| self.calls.get(*call)?.duration);
        times.clone().min().zip(times.max())
    }
}
