//! The flags that a backend must serve.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::BoxError;

const CHANGING_FLAG: &str = "changing-flag";
const MISSING_FLAG: &str = "missing-flag";

/// The flags of a suite, in flagd's definition format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlagSet(Definitions);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object with a member `flags`")]
struct Definitions {
    flags: IndexMap<String, Flag>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a flag definition")]
pub(crate) struct Flag {
    pub(crate) state: State,
    pub(crate) default_variant: String,
    pub(crate) variants: IndexMap<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) targeting: Option<Json>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(crate) metadata: Map<String, Json>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum State {
    Enabled,
    Disabled,
}

impl FlagSet {
    /// The definitions as JSON, from which to seed a backend. `10.0` stays a float in it.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("every key is a string")
    }

    /// Gives `changing-flag` its next variant, as [`Control::change`](crate::Control::change) must.
    pub fn change(&mut self) -> Result<(), BoxError> {
        let flag = self.0.flags.get_mut(CHANGING_FLAG).filter(|flag| flag.variants.len() > 1);
        let flag = flag.ok_or_else(|| format!("the flag set has no {CHANGING_FLAG} with two variants"))?;
        let next = flag.variants.get_index_of(&flag.default_variant).map_or(0, |index| index + 1);
        flag.default_variant = flag.variants.keys()[next % flag.variants.len()].clone();
        Ok(())
    }

    pub(crate) fn parse(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json).map(Self)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Flag> {
        self.0.flags.get(key)
    }

    /// Whether a scenario may read `key`: it is defined, or is the one that must be absent.
    pub(crate) fn accounts_for(&self, key: &str) -> bool {
        key == MISSING_FLAG || self.get(key).is_some()
    }

    /// The key of a flag of `other` that must stay absent, or that this set defines differently.
    pub(crate) fn clash<'a>(&self, other: &'a Self) -> Option<&'a str> {
        let clashes = |key: &str, flag| key == MISSING_FLAG || self.get(key).is_some_and(|own| own != flag);
        other.0.flags.iter().find(|(key, flag)| clashes(key, *flag)).map(|(key, _)| key.as_str())
    }

    /// Adds the flags of `other` whose keys are new.
    pub(crate) fn fill_from(&mut self, other: Self) {
        for (key, flag) in other.0.flags {
            self.0.flags.entry(key).or_insert(flag);
        }
    }
}

/// The flags that a [`MemoryBackend`](crate::MemoryBackend) holds. Every clone sees its resets and changes.
#[derive(Clone, Debug, Default)]
pub struct LiveFlags(Arc<Mutex<FlagSet>>);

impl LiveFlags {
    /// The flags as they are now.
    pub fn current(&self) -> FlagSet {
        self.lock().clone()
    }

    /// Serves these flags from now on. It is for a [`Control`](crate::Control) of the adopter's own.
    pub fn replace(&self, flags: FlagSet) {
        *self.lock() = flags;
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, FlagSet> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
