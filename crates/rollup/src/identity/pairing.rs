//! Pairs the items of two lists one to one, by one test after another.

use std::hash::Hash;

use foldhash::HashMap;

/// The places of the items that have no partner yet, and of the pairs so far.
pub(crate) struct Pairing<'a, A, B> {
    lists: (&'a [A], &'a [B]),
    pub unpaired: (Vec<usize>, Vec<usize>),
    pub pairs: Vec<(usize, usize)>,
}

impl<'a, A, B> Pairing<'a, A, B> {
    pub fn new(first: &'a [A], second: &'a [B]) -> Self {
        let unpaired = ((0..first.len()).collect(), (0..second.len()).collect());
        Pairing { lists: (first, second), unpaired, pairs: Vec::new() }
    }

    /// Pairs those that have equal marks, where `accept` allows that many of each list to share one. They are taken
    /// in order.
    pub fn by_marks<K: Eq + Hash>(
        &mut self,
        of_first: impl Fn(&'a A) -> Option<K>,
        of_second: impl Fn(&'a B) -> Option<K>,
        accept: fn(usize, usize) -> bool,
    ) {
        if self.unpaired.0.is_empty() || self.unpaired.1.is_empty() {
            return;
        }
        let mut groups = HashMap::<K, (Vec<usize>, Vec<usize>)>::default();
        for place in &self.unpaired.1 {
            of_second(&self.lists.1[*place])
                .into_iter()
                .for_each(|mark| groups.entry(mark).or_default().1.push(*place));
        }
        for place in &self.unpaired.0 {
            if let Some(group) = of_first(&self.lists.0[*place]).and_then(|mark| groups.get_mut(&mark)) {
                group.0.push(*place);
            }
        }
        let accepted = groups.into_values().filter(|(first, second)| accept(first.len(), second.len()));
        let mut pairs: Vec<_> = accepted.flat_map(|(first, second)| first.into_iter().zip(second)).collect();
        pairs.sort_unstable_by_key(|pair| pair.1);
        self.unpaired.1.retain(|place| pairs.binary_search_by_key(place, |pair| pair.1).is_err());
        pairs.sort_unstable();
        self.unpaired.0.retain(|place| pairs.binary_search_by_key(place, |pair| pair.0).is_err());
        self.pairs.extend(pairs);
    }
}

impl<'a, A> Pairing<'a, A, A> {
    /// The same for two lists of one type.
    pub fn by<K: Eq + Hash>(&mut self, mark: impl Fn(&'a A) -> Option<K>, accept: fn(usize, usize) -> bool) {
        self.by_marks(&mark, &mark, accept);
    }
}

pub(crate) fn one_each(first: usize, second: usize) -> bool {
    (first, second) == (1, 1)
}

pub(crate) fn as_many(first: usize, second: usize) -> bool {
    first == second
}

pub(crate) fn any_number(_: usize, _: usize) -> bool {
    true
}
