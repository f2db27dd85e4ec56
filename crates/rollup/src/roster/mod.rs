//! A run's scenarios in authored order, each with its key.

mod naming;
mod uniqueness;

use std::sync::Arc;

pub(crate) use self::naming::{Namer, keyed, list};
pub(crate) use self::uniqueness::settle_keys;
use crate::identity::key::split_environment;

/// One scenario or outline row of a run. Numbers index the run's shards, and a shard's lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScenarioEntry {
    pub shard: usize,
    pub pickle: Option<usize>,
    /// None if no test case was made for it.
    pub case: Option<usize>,
    pub line: u64,
    pub feature_line: Option<u32>,
    pub key: Arc<str>,
    pub path: Arc<str>,
    pub environment: Option<Arc<str>>,
    pub has_started: bool,
    pub is_extension: bool,
    /// Whether it comes from Cucumber JSON.
    pub is_converted: bool,
    /// Whether it is a row of an outline in Cucumber JSON.
    pub is_row: bool,
    pub has_placeholder_uri: bool,
    /// Whether it is one more run of an earlier entry's scenario.
    pub is_repeat: bool,
    /// Whether another scenario has the same name and steps, so that only their order tells them apart.
    pub is_ambiguous: bool,
    pub rare: Option<Box<RareFields>>,
}

/// What few scenarios have, and so would waste room in each.
#[derive(Clone, Debug, Default)]
pub(crate) struct RareFields {
    /// The shard and test case of each rerun, in order.
    pub reruns: Vec<(usize, usize)>,
    /// The key before a counter made it unique in the run, if it needed one.
    pub shared_key: Option<Arc<str>>,
    /// The places of the pickle's tags that an earlier one repeats.
    pub repeated_tags: Vec<usize>,
    /// Set if a quarantine lists it. It is empty if that line has no comment.
    pub quarantine_comment: Option<Box<str>>,
}

impl ScenarioEntry {
    pub fn rare(&self) -> &RareFields {
        static NONE: RareFields =
            RareFields { reruns: Vec::new(), shared_key: None, repeated_tags: Vec::new(), quarantine_comment: None };
        self.rare.as_deref().unwrap_or(&NONE)
    }

    pub fn rare_mut(&mut self) -> &mut RareFields {
        self.rare.get_or_insert_default()
    }

    pub fn key_without_run_counter(&self) -> &str {
        self.rare().shared_key.as_deref().unwrap_or(&self.key)
    }

    pub fn key_without_environment(&self) -> &str {
        split_environment(&self.key).1
    }
}
