//! Draws runs, verdicts and comparisons as HTML, JUnit XML, Markdown and badges. It decides no outcome.
//!
//! A [`report::Reporter`] publishes one run as living documentation, and a [`matrix::Site`] sets many conformance
//! reports side by side. [`text`] is for a terminal. [`junit`], [`cucumber_json`], [`ctrf`], [`json`], [`github`],
//! [`markdown`], [`rerun`] and [`csv`] write for other programs. Get the run from a [`load::Loader`], which hides its
//! secrets.
//!
//! ```
//! use cukeproof_render::report::Reporter;
//! use cukeproof_render::rollup::{Input, Outcome};
//!
//! # std::env::set_current_dir("../..")?;
//! # let site = tempfile::tempdir()?;
//! let shards = Input::find(["fixtures/runs/shard-1.ndjson", "fixtures/runs/shard-2.ndjson"])?;
//! let written = Reporter::new().title("The shop").write(&shards, site.path())?;
//!
//! assert_eq!((written.outcome, written.counts.failed), (Outcome::Failed, 1));
//! assert!(std::fs::read_to_string(written.index)?.contains("expected 13, found 12"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod calendar;
pub mod csv;
pub mod ctrf;
pub mod cucumber_json;
mod diagram;
mod failures;
pub mod github;
mod groups;
pub mod history;
mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod matrix;
pub mod report;
pub mod rerun;
pub mod steps;
pub mod text;
pub mod traffic;
mod words;

pub use cukeproof_captures as captures;
pub use cukeproof_compare as compare;
pub use cukeproof_load as load;
pub use cukeproof_rollup as rollup;
pub use cukeproof_verify as verify;

pub use groups::Grouping;
