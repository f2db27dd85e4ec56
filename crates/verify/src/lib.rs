//! Says whether an OpenFeature provider conformance report is complete and honest, and whether its
//! results match what it claims.
//!
//! A [`Verifier`] turns an [`Input`] into a [`Verification`]: a [`Verdict`], the [`Finding`]s behind it,
//! the state of each capability, and each [`Failure`] down to its outline row.
//!
//! It works on bytes, so a service can verify an upload with no file on disk:
//!
//! ```
//! use cukeproof_verify::inputs::{InputFile, ReportFiles};
//! use cukeproof_verify::{Code, Verdict, Verifier};
//!
//! # macro_rules! upload { ($name:literal) => {
//! #     InputFile::in_memory($name, &include_bytes!(concat!("../../../fixtures/reports/", $name))[..])
//! # } }
//! let honest = ReportFiles::new(upload!("failing.json")).with_results(upload!("failing.ndjson"));
//! let honest = Verifier::new().verify(&honest.into())?;
//! assert_eq!(honest.verdict(), Verdict::Failed);
//! println!("{} failed", honest.failures()[0].key);
//!
//! // The same run with its failing row cut out and its digest made again.
//! let doctored = ReportFiles::new(upload!("doctored.json")).with_results(upload!("doctored.ndjson"));
//! let doctored = Verifier::new().verify(&doctored.into())?;
//! assert_eq!(doctored.verdict(), Verdict::Invalid);
//! assert_eq!(doctored.findings()[0].code, Code::MissingScenario);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the `sigstore` feature, a [`Signer`] says who must have signed each report.
#![deny(missing_docs)]

mod code;
mod failure;
mod finding;
mod producer;
mod record;
mod release;
mod results;
mod rules;
mod seal;
mod suite;
mod threads;
mod verdict;
mod verification;
mod verifier;
mod warning_policy;

pub use code::{Code, Effect, ParseCodeError};
pub use cukeproof_inputs as inputs;
pub use cukeproof_rollup as rollup;
#[doc(no_inline)]
pub use cukeproof_rollup::{Completeness, Input, KeyList, OpenError};
pub use cukeproof_signature::{Signature, SignatureState, Signer, TrustError, TrustedRoot};
pub use failure::Failure;
pub use finding::{Finding, Severity};
pub use record::{InputKind, VerificationRecord, VerifyOutput};
pub use release::Release;
pub use seal::{SealError, Sealer, UNKNOWN_VERSION};
pub use suite::Suite;
pub use verdict::{SuiteCheck, Verdict};
pub use verification::{RESULTS_PER_SCENARIO_ONLY, Verification};
pub use verifier::Verifier;
