//! The conformance suite that a Rust [OpenFeature](https://openfeature.dev) provider adopts.
//!
//! A [`Tck`] names a provider, a [`Backend`] that serves the flags, the capabilities that the provider claims and any
//! [`Deviation`]s. It runs every scenario, writes a conformance report, and judges it as `cukeproof verify` would.
//!
//! ```
//! use cukeproof_tck::{InMemoryProvider, MemoryBackend, Tck, Verdict};
//!
//! let tck = Tck::new("in-memory", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)))
//!     .all_capabilities()
//!     .not_applicable("@outage", "there is no connection to lose");
//!
//! // In a `#[test]`, `tck.test()` does this, prints the outcome and panics unless it is accepted.
//! let assessment = tck.run()?;
//! assert!(assessment.is_accepted(), "{assessment}");
//! assert_eq!(assessment.verification().verdict(), Verdict::Passed);
//! # Ok::<(), cukeproof_tck::Error>(())
//! ```
//!
//! The scenarios that come with this crate are its own, so `verify` calls the completeness of their reports unproven.
//! For OpenFeature's official ones, see [`Tck::suite_dir`].
//!
//! The cargo feature `compose` adds `ComposeBackend`.
#![deny(missing_docs)]

mod assessment;
mod backend;
mod capability;
mod controller;
mod deviation;
mod error;
mod evaluation;
mod flags;
mod in_memory;
mod limits;
mod provider;
mod report;
mod run;
mod runner;
mod sandbox;
mod steps;
mod suite;
mod tck;
mod turn;
mod value;
mod world;

pub use assessment::{Assessment, Problem};
#[cfg(feature = "compose")]
pub use backend::ComposeBackend;
pub use backend::{Backend, Control, ControlKind, Endpoint, FileBackend, HttpBackend, MemoryBackend, Setup};
pub use capability::{EXTRA_CAPABILITIES, OFFICIAL_CAPABILITIES};
pub use cukeproof_verify as verify;
#[doc(no_inline)]
pub use cukeproof_verify::Verdict;
pub use deviation::Deviation;
pub use error::{BoxError, ConfigError, Error, SuiteError};
pub use flags::{FlagSet, LiveFlags};
pub use in_memory::InMemoryProvider;
pub use limits::Limit;
pub use open_feature;
pub use steps::StepArgs;
pub use tck::Tck;
pub use world::World;
