//! The conformance suite that an [OpenFeature](https://openfeature.dev) provider adopts: one in Rust as a test, and one
//! in any other language through an [`Adapter`] and the command `cukeproof-tck`.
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
#![deny(missing_docs)]

mod adapter;
mod assessment;
mod assessment_text;
mod backend;
mod capability;
mod claims;
mod controller;
mod deviation;
mod error;
mod evaluation;
mod failure;
mod flags;
mod in_memory;
mod late_start;
mod limits;
mod provenance;
mod report;
mod run;
mod run_lock;
mod runner;
mod sdk;
mod steps;
mod subject;
mod suite;
mod tck;
mod url;
mod value;
mod worker;
mod world;

pub use adapter::{ADAPTER_SCHEMA, Adapter, AdapterCheck, FlagSource};
pub use assessment::{Assessment, Problem};
pub use backend::{
    Backend, ComposeBackend, Control, ControlKind, Endpoint, FileBackend, HttpBackend, MemoryBackend, Setup,
};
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
