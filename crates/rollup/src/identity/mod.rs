//! Whether two results are of the same scenario. Nothing else in cukeproof decides that.
//!
//! A scenario is named by its key (`key`), which starts with its feature's path (`path`). Results with different keys
//! can still be one scenario's: in two formats or under two uris (`same_run`), or after an edit (`across_runs`).

mod across_runs;
mod former_keys;
pub(crate) mod key;
mod pairing;
pub(crate) mod path;
pub(crate) mod same_run;
pub(crate) mod twins;
pub(crate) mod wording;

pub use across_runs::{Fingerprint, Likeness, pair_across_runs};
pub(crate) use former_keys::{FormerKey, former_keys, upgraded_key};
pub use key::{redacted_key, scenario_key, split_project};
pub use path::{feature_path, is_extension, path_endings};
