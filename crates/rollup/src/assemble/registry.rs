use cukeproof_messages::Id;
use indexmap::IndexMap;

use crate::flaw::Flaws;

/// Things of one kind that may be referred to before they are declared.
#[derive(Debug)]
pub(super) struct Registry<T>(IndexMap<Id, Slot<T>, foldhash::fast::RandomState>);

#[derive(Debug)]
struct Slot<T> {
    declared: Option<T>,
    first_line: u64,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Registry(IndexMap::default())
    }
}

impl<T: PartialEq> Registry<T> {
    pub fn declare(&mut self, thing: &'static str, id: Id, value: T, line: u64, flaws: &mut Flaws) {
        let index = self.refer(&id, line);
        match &mut self.0[index].declared {
            Some(earlier) if *earlier != value => drop(flaws.reused(thing, &id, line)),
            declared => *declared = Some(value),
        }
    }

    /// The place that the thing will have in [`finish`](Self::finish)'s list.
    pub fn refer(&mut self, id: &Id, line: u64) -> usize {
        let known = self.0.get_index_of(id);
        known.unwrap_or_else(|| self.0.insert_full(id.clone(), Slot { declared: None, first_line: line }).0)
    }

    pub fn get(&self, id: &Id) -> Option<&T> {
        self.0.get(id)?.declared.as_ref()
    }

    /// Notes each id in `field` that was never declared.
    pub fn finish(self, field: &'static str, thing: &str, flaws: &mut Flaws) -> Vec<Option<T>> {
        let check = |(id, slot): (Id, Slot<T>)| {
            if slot.declared.is_none() {
                flaws.dangling(field, thing, &id, slot.first_line);
            }
            slot.declared
        };
        self.0.into_iter().map(check).collect()
    }
}
