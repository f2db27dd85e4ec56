//! What a change to a stored history did.

use serde::{Deserialize, Serialize};

/// What `Database::add` did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Added {
    /// False if the database held the run already, and nothing changed.
    pub added: bool,
    /// How many stored runs were this run with fewer or earlier shards, and gave way to it.
    pub replaced: usize,
    /// How many runs the database now holds.
    pub stored_runs: usize,
}

/// What `Database::prune` did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pruned {
    /// How many runs it removed.
    pub removed: usize,
    /// How many runs the database now holds.
    pub stored_runs: usize,
}
