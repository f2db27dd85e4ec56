//! Sets verified OpenFeature conformance reports side by side, and says what changed between two Cucumber runs.
//!
//! A [`Registry`] is many providers' reports under the rules of an optional [`Manifest`]. Its [`Matrix`] has a
//! [`Column`] for each report that can be trusted and a [`Row`] for each scenario. A [`Diff`] lists the [`Change`]s
//! from one run to the next and says whether anything got worse, and a [`RegistryDiff`] does so for each provider.
//!
//! ```
//! use cukeproof_compare::verify::rollup::Run;
//! use cukeproof_compare::{Diff, Side};
//!
//! let run_with = |status: &str| {
//!     let step = format!(r#"{{"keyword": "Then ", "name": "it is paid", "result": {{"status": "{status}"}}}}"#);
//!     let scenario = format!(r#"{{"type": "scenario", "keyword": "Scenario", "name": "Pay", "steps": [{step}]}}"#);
//!     let json = format!(r#"[{{"uri": "shop.feature", "keyword": "Feature", "name": "Shop", "elements": [{scenario}]}}]"#);
//!     Run::read(json.as_bytes())
//! };
//! let diff = Diff::between(&Side::from_run("main", run_with("passed")?), &Side::from_run("branch", run_with("failed")?));
//! assert!(diff.worse);
//! assert_eq!(diff.regressed[0].key, "shop.feature :: Pay");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod cross_report_keys;
mod deviations;
mod diff;
mod identity;
mod json;
pub mod layout;
mod matrix;
mod registry;
mod scenario_text;
mod version;

pub use cukeproof_envelope as envelope;
pub use cukeproof_verify as verify;
#[doc(no_inline)]
pub use cukeproof_verify::{Input, Verifier};
pub use diff::{
    Change, ChangeKind, ClaimChanges, Comparison, Diff, DiffError, Edits, RegistryDiff, RunRegression,
    RunRegressionKind, Side, SideSummary,
};
pub use identity::Identity;
pub use indexmap;
pub use matrix::{
    Agreement, CapabilityCell, Cell, CellState, Column, FindingSummary, Matrix, ProviderListing, ReadMatrixError,
    Reason, Revision, Row, StateChange, Tally, Uncounted, VersionChanges,
};
pub use registry::{Entry, Manifest, ManifestError, Registry, RegistryError};
