//! The flags that a backend must serve.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use open_feature::{StructValue, Value};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::BoxError;
use crate::value::from_json;

const CHANGING_FLAG: &str = "changing-flag";
const MISSING_FLAG: &str = "missing-flag";

/// The flags of a suite, in flagd's definition format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlagSet(Definitions);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object with a member `flags`")]
struct Definitions {
    flags: IndexMap<String, Flag>,
    /// Rules that flags share, by `$ref`.
    #[serde(rename = "$evaluators", default, skip_serializing_if = "IndexMap::is_empty")]
    evaluators: IndexMap<String, Json>,
    /// What every flag's metadata starts from.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    metadata: IndexMap<String, Json>,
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
    metadata: Map<String, Json>,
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
    ///
    /// # Errors
    /// When the set has no such flag with two variants.
    pub fn change(&mut self) -> Result<(), BoxError> {
        let flag = self.0.flags.get_mut(CHANGING_FLAG).filter(|flag| flag.variants.len() > 1);
        let flag = flag.ok_or_else(|| format!("the flag set has no {CHANGING_FLAG} with two variants"))?;
        let next = flag.variants.get_index_of(&flag.default_variant).map_or(0, |index| index + 1);
        flag.default_variant = flag.variants.keys()[next % flag.variants.len()].clone();
        Ok(())
    }

    /// The flags as an in-memory provider needs them. It has no rules, so they are left out.
    pub(crate) fn to_value(&self) -> Value {
        let flags = self.0.flags.iter().filter_map(|(key, flag)| {
            let metadata = Map::from_iter(self.metadata(flag).map(|(key, value)| (key.clone(), value.clone())));
            let plain = json!({
            "disabled": flag.state == State::Disabled,
            "defaultVariant": flag.default_variant,
            "variants": flag.variants,
            "metadata": metadata,
            });
            Some((key.clone(), from_json(&plain)?))
        });
        Value::Struct(StructValue { fields: flags.collect() })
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

    pub(crate) fn is_disabled(&self, key: &str) -> bool {
        self.get(key).is_some_and(|flag| flag.state == State::Disabled)
    }

    /// The metadata of `flag`, after that of the whole set, which it overrides.
    pub(crate) fn metadata<'a>(&'a self, flag: &'a Flag) -> impl Iterator<Item = (&'a String, &'a Json)> {
        self.0.metadata.iter().chain(&flag.metadata)
    }

    /// The key of a flag whose default names none of its variants.
    pub(crate) fn without_default(&self) -> Option<&str> {
        let mut flags = self.0.flags.iter();
        flags.find(|(_, flag)| !flag.variants.contains_key(&flag.default_variant)).map(|(key, _)| key.as_str())
    }

    /// A key of `other` that must stay absent, or that this set defines differently.
    pub(crate) fn clash<'a>(&self, Self(other): &'a Self) -> Option<&'a str> {
        (other.flags.contains_key(MISSING_FLAG).then_some(MISSING_FLAG))
            .or_else(|| redefined(&self.0.flags, &other.flags))
            .or_else(|| redefined(&self.0.evaluators, &other.evaluators))
            .or_else(|| redefined(&self.0.metadata, &other.metadata))
    }

    /// Adds the definitions of `other` whose keys are new.
    pub(crate) fn fill_from(&mut self, Self(other): Self) {
        fill(&mut self.0.flags, other.flags);
        fill(&mut self.0.evaluators, other.evaluators);
        fill(&mut self.0.metadata, other.metadata);
    }
}

fn redefined<'a, T: PartialEq>(own: &IndexMap<String, T>, other: &'a IndexMap<String, T>) -> Option<&'a str> {
    other.iter().find(|(key, value)| own.get(*key).is_some_and(|own| own != *value)).map(|(key, _)| key.as_str())
}

fn fill<T>(own: &mut IndexMap<String, T>, other: IndexMap<String, T>) {
    for (key, value) in other {
        own.entry(key).or_insert(value);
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
