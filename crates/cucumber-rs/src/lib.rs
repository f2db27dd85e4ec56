//! Makes the [`cucumber`] crate write [Cucumber Messages](https://github.com/cucumber/messages).
//!
//! [`Messages`] is a [`Writer`](cucumber::Writer) that records the run and passes every event on to
//! cucumber's usual terminal output.
//!
//! ```
//! use cucumber::World;
//! use cukeproof_cucumber_rs::Messages;
//!
//! #[derive(Debug, Default, World)]
//! struct Basket;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("run.ndjson");
//! let cucumber = Basket::cucumber().with_writer(Messages::create(&path)?);
//! # let cucumber = cucumber.with_default_cli();
//! futures::executor::block_on(cucumber.run_and_exit("tests/features/rows.feature"));
//!
//! // This world has no steps. cucumber-rs calls such a step skipped, and the stream says what it is.
//! assert!(std::fs::read_to_string(&path)?.contains("UNDEFINED"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod attempt;
mod feature;
mod reconstruct;
mod recording;
mod writer;

pub use writer::{Messages, Terminal};
