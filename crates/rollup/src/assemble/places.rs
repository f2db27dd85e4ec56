use cukeproof_messages::Id;
use foldhash::HashMap;

use crate::short_id::ShortId;

/// The place in a list of the thing with each id. The usual forms of id have maps of their own, which are much smaller.
#[derive(Debug, Default)]
pub(super) struct Places {
    of_uuids: HashMap<[u8; 16], u32>,
    of_numbers: HashMap<u32, u32>,
    of_others: HashMap<ShortId, u32>,
}

impl Places {
    pub fn get(&self, id: &Id) -> Option<usize> {
        let place = match ShortId::from(id) {
            ShortId::Uuid(uuid) => self.of_uuids.get(&uuid),
            ShortId::Number(number) => self.of_numbers.get(&number),
            other => self.of_others.get(&other),
        };
        place.map(|place| *place as usize)
    }

    /// Returns the place that the id had.
    pub fn insert(&mut self, id: &Id, place: usize) -> Option<usize> {
        // Four billion attempts would take over half a terabyte.
        let place = place as u32;
        let earlier = match ShortId::from(id) {
            ShortId::Uuid(uuid) => self.of_uuids.insert(uuid, place),
            ShortId::Number(number) => self.of_numbers.insert(number, place),
            other => self.of_others.insert(other, place),
        };
        earlier.map(|place| place as usize)
    }

    /// Makes room for as many ids, of the same forms, as `other` has.
    pub fn reserve_like(&mut self, other: &Places) {
        self.of_uuids.reserve(other.of_uuids.len());
        self.of_numbers.reserve(other.of_numbers.len());
        self.of_others.reserve(other.of_others.len());
    }
}
