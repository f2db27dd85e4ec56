//! The one way from inputs, and what is expected of them, to a judged run.
//!
//! [`Sources`] finds the inputs. A [`Loader`] reads them, verifies the reports among them, joins reruns and captures,
//! and hides secrets. The [`LoadedRun`] that it gives is what every output is drawn from.
//!
//! ```
//! use cukeproof_load::rollup::{Gate, Input, Outcome};
//! use cukeproof_load::Loader;
//!
//! # std::env::set_current_dir("../..")?;
//! let inputs = Input::find(["fixtures/reports/sound.json"])?;
//! let loaded = Loader::new().gate(Gate::new().shards(2)).load(&inputs)?;
//! assert_eq!(loaded.run.outcome(), Outcome::Incomplete);
//! assert_eq!(loaded.run.reasons()[0].message, "2 shards were expected, and 1 was read");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod context;
mod diff;
mod diff_environments;
mod error;
mod features;
mod links;
mod loaded;
mod loader;
mod merge;
mod owners;
mod plan;
mod sources;

pub use context::{ContextOptions, RunContext};
pub use cukeproof_captures as captures;
pub use cukeproof_compare as compare;
pub use cukeproof_history as history;
pub use cukeproof_redact as redact;
pub use cukeproof_rollup as rollup;
pub use cukeproof_verify as verify;
pub use diff::DiffInputs;
pub use error::LoadError;
pub use features::Features;
pub use links::{GitHost, TagLinks};
pub use loaded::{LoadedRun, redact_trends};
pub use loader::Loader;
pub use plan::Plan;
pub use sources::Sources;
