//! What really happened in a Cucumber run, and what that says of an OpenFeature provider.
//!
//! A [`RunBuilder`] reads [`Input`]s into a [`Run`], which holds [`Scenario`]s with their attempts and steps and sums
//! them in a [`Summary`]. A [`Gate`] says what is expected of it, and its [`Outcome`] carries the [`Reason`]s
//! why it is not green. A [`Report`] is a run with the envelope
//! that makes a claim about it, and gives [`Capabilities`].
//!
//! ```
//! use cukeproof_rollup::{Outcome, Run, Status};
//!
//! let json = r#"[{"uri": "till.feature", "name": "Till", "elements": [
//!     {"name": "Pay", "line": 3, "steps": [{"keyword": "When ", "name": "I pay", "result": {"status": "failed"}}]}
//! ]}]"#;
//! let run = Run::read(json.as_bytes())?;
//! let results: Vec<_> = run.scenarios().map(|scenario| (scenario.key(), scenario.status())).collect();
//! assert_eq!(results, [("till.feature :: Pay", Status::Failed)]);
//! assert_eq!(run.outcome(), Outcome::Failed);
//! # Ok::<(), cukeproof_rollup::OpenError>(())
//! ```
//!
//! Only this crate decides a key, a status, flakiness or an outcome.
//!
//! This crate believes what it reads. `cukeproof-verify` says whether a report deserves that.
#![deny(missing_docs)]

mod assemble;
mod attachment;
mod attempt;
mod build;
mod builder;
mod capability;
mod cause;
mod claim;
mod copies;
mod counts;
mod coverage;
mod error;
mod exit_status;
mod flaw;
mod gate;
mod hashed_stream;
mod identity;
mod key_list;
mod losses;
mod merge;
mod outcome;
mod output;
mod pickle_variant;
mod pickles;
mod quarantine;
mod reasons;
mod repeats;
mod report;
mod reruns;
mod results_checksum;
mod rewrite;
mod roster;
mod run;
mod run_error;
mod run_notes;
mod scenario;
mod scenario_record;
mod shard;
mod short_id;
mod status;
mod step;
mod step_records;
mod step_text;
pub mod step_usage;
mod stream;
mod summary;
mod warning;

pub use attachment::{Attachment, AttachmentId, AttachmentSink};
pub use attempt::Attempt;
pub use build::Build;
pub use builder::{Progress, RunBuilder, without_copies};
pub use capability::{Capabilities, Capability, CapabilityState};
pub use cause::cause_digest;
pub use claim::{Claim, Standing};
pub use counts::{Counts, StepCounts};
pub use cukeproof_cucumber_json as cucumber_json;
pub use cukeproof_envelope as envelope;
pub use cukeproof_gherkin_join as gherkin_join;
pub use cukeproof_inputs as inputs;
pub use cukeproof_inputs::Input;
pub use cukeproof_messages as messages;
pub use error::OpenError;
pub use exit_status::ExitStatus;
pub use flaw::{Flaw, FlawKind};
pub use gate::Gate;
pub use identity::key::split_environment;
pub use identity::same_run::KnownFiles;
pub use identity::{
    Fingerprint, Likeness, feature_path, is_extension, pair_across_runs, path_endings, redacted_key, scenario_key,
    split_project,
};
pub use indexmap;
pub use key_list::{KeyList, KeyMatch};
pub use merge::MergeError;
pub use outcome::{Completeness, Outcome, Reason, ReasonKind};
pub use output::{ScenariosOutput, SummaryOutput};
pub use pickles::KeptPickle;
pub use quarantine::Quarantine;
pub use report::{Report, ReportRecord};
pub use rewrite::{TextKind, TextRewriter};
pub use run::Run;
pub use run_error::{RunError, RunErrorKind};
pub use scenario::Scenario;
pub use scenario_record::{RunData, ScenarioRecord};
pub use shard::{RunHook, Shard};
pub use status::{ParseStatusError, Status};
pub use step::{Step, StepKind};
pub use summary::{Group, Summary};
pub use warning::Warning;
