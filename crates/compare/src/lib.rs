//! Sets verified OpenFeature conformance reports side by side, and says what changed between two Cucumber runs.
//!
//! A [`Matrix`] has a [`Column`] for each report that can be trusted and a [`Row`] for each scenario.
//! A [`Diff`] lists the [`Change`]s from one run to the next, and says whether anything got worse.
//!
//! ```
//! use cukeproof_compare::{Agreement, Diff, Input, Matrix, Verifier};
//!
//! # std::env::set_current_dir("../..")?;
//! let matrix = Matrix::verify(&Verifier::new(), &Input::find(["fixtures/reports"])?);
//! let disputed = matrix.scenarios.iter().find(|row| row.agreement == Agreement::Disagreement).unwrap();
//! for (report, cell) in &disputed.cells {
//!     println!("{}: {} in {report}", disputed.key, cell.state);
//! }
//! assert_eq!(matrix.uncounted[0].id, "doctored");
//!
//! let diff = Diff::open(&Verifier::new(), "fixtures/reports/sound.json", "fixtures/reports/failing.json")?;
//! assert!(diff.worse);
//! assert_eq!(diff.regressed[0].key, disputed.key);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod diff;
mod json;
mod matrix;
mod question;

pub use cukeproof_verify as verify;
#[doc(no_inline)]
pub use cukeproof_verify::{Input, Verifier};
pub use diff::{Change, ChangeKind, ClaimChanges, Diff, DiffError, Setback, SetbackKind, Side, SideSummary};
pub use matrix::{
    Agreement, CapabilityCell, Cell, CellState, Column, Entry, FindingSummary, Matrix, ReadMatrixError, Reason,
    Revision, Row, Tally, Uncounted,
};
