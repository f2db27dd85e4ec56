//! Remember Cucumber runs, and tell a new failure from a known or flaky one.
//!
//! A [`RunRecord`] is what is kept of one run. A [`History`] holds records: a `Database` in one SQLite file, or a
//! `Vec` in memory. [`Trends`] says how each scenario fared over a [`Window`] of a history.
//!
//! ```
//! use cukeproof_history::rollup::{Outcome, Status};
//! use cukeproof_history::{RunRecord, ScenarioResult, Trend, Trends, Window};
//!
//! let key = "pay.feature :: Pay by card";
//! let history = vec![
//!     RunRecord::new("2026-03-01T02:00:00Z".parse()?, Outcome::Passed, vec![ScenarioResult::new(key, Status::Passed)]),
//!     RunRecord::new("2026-03-02T02:00:00Z".parse()?, Outcome::Failed, vec![ScenarioResult::new(key, Status::Failed)]),
//! ];
//!
//! let trends = Trends::of(&history, &Window::new())?;
//! let scenario = trends.get(key).unwrap();
//! assert_eq!((scenario.trend, scenario.strip.to_string()), (Trend::NewlyFailing, ".F".to_owned()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `Database` needs the default feature `sqlite`, and with it a C compiler. Nothing else here does.
#![deny(missing_docs)]

mod as_text;
mod changes;
#[cfg(feature = "sqlite")]
mod database;
mod error;
mod plan;
mod record;
mod run_info;
mod slowdown;
mod strip;
mod tracks;
mod trend;
mod trends;
mod window;

pub use changes::{Added, Pruned};
pub use cukeproof_rollup as rollup;
#[cfg(feature = "sqlite")]
pub use database::{AddOutput, Database, Retention};
pub use error::{Error, ParseError};
pub use jiff::Timestamp;
pub use plan::deal_to_shards;
pub use record::{RunRecord, ScenarioResult};
pub use run_info::{RunInfo, StartSource};
pub use slowdown::Slowdown;
pub use strip::{Mark, Strip};
pub use trend::Trend;
pub use trends::{FailureAge, ScenarioTrend, Trends};
pub use window::{History, Window};
