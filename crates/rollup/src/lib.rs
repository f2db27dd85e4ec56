//! What really happened in a Cucumber run, and what that says of an OpenFeature provider.
//!
//! A [`Run`] holds [`Scenario`]s with their attempts and steps, and sums them in a [`Summary`].
//! A [`Report`] is a run with the envelope that makes a claim about it, and gives [`Capabilities`].
//!
//! ```
//! use cukeproof_rollup::{CapabilityState, Report};
//!
//! # std::env::set_current_dir("../..")?;
//! let report = Report::open("fixtures/reports/failing.json")?;
//! let capabilities = report.capabilities();
//! for (tag, capability) in &capabilities.tags {
//!     println!("{tag}: {} ({} passed)", capability.state, capability.scenarios.passed);
//! }
//! assert_eq!(capabilities.tags["@object"].state, CapabilityState::Passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate believes what it reads. `cukeproof-verify` says whether a report deserves that.
#![deny(missing_docs)]

mod assemble;
mod attachment;
mod attempt;
mod builder;
mod capability;
mod claim;
mod counts;
mod error;
mod flaw;
mod input;
mod key;
mod report;
mod roster;
mod run;
mod run_error;
mod scenario;
mod shard;
mod sniff;
mod status;
mod summary;

pub use attachment::{Attachment, AttachmentId, AttachmentSink};
pub use attempt::{Attempt, Step, StepKind};
pub use builder::{Progress, RunBuilder};
pub use capability::{Capabilities, Capability, CapabilityState};
pub use claim::{Claim, Standing};
pub use counts::{Counts, StepCounts};
pub use cukeproof_envelope as envelope;
pub use cukeproof_gherkin_join as gherkin_join;
pub use cukeproof_messages as messages;
pub use error::OpenError;
pub use flaw::{Flaw, FlawKind, Warning};
pub use input::Input;
pub use key::{feature_path, is_extension, scenario_key};
pub use report::Report;
pub use run::Run;
pub use run_error::{RunError, RunErrorKind};
pub use scenario::Scenario;
pub use shard::{RunHook, Shard};
pub use status::{Outcome, ParseStatusError, Status};
pub use summary::{Group, Summary};
