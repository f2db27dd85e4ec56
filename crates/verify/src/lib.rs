//! Says whether an OpenFeature provider conformance report is complete and honest, and whether its
//! results match what it claims.
//!
//! A [`Verifier`] turns an [`Input`] into a [`Verification`]: a [`Verdict`], the [`Finding`]s behind it,
//! the state of each capability, and each [`Failure`] down to its outline row.
//!
//! ```
//! use cukeproof_verify::{Code, Input, Suite, Verdict, Verifier};
//!
//! # std::env::set_current_dir("../..")?;
//! let verifier = Verifier::new().suite(Suite::open("fixtures/suite")?);
//!
//! let honest = verifier.verify(&Input::Envelope("fixtures/reports/failing.json".into()))?;
//! assert_eq!(honest.verdict(), Verdict::Failed);
//! println!("{} failed", honest.failures()[0].key);
//!
//! // The same run with its failing row cut out and its digest made again.
//! let doctored = verifier.verify(&Input::Envelope("fixtures/reports/doctored.json".into()))?;
//! assert_eq!(doctored.verdict(), Verdict::Invalid);
//! assert_eq!(doctored.findings()[0].code, Code::MissingScenario);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod code;
mod failure;
mod finding;
mod release;
mod rules;
mod suite;
mod threads;
mod verdict;
mod verification;
mod verifier;

pub use code::{Code, Effect, ParseCodeError};
pub use cukeproof_rollup as rollup;
#[doc(no_inline)]
pub use cukeproof_rollup::{Input, OpenError};
pub use failure::{Failure, read_expected_failures};
pub use finding::{Finding, Severity};
pub use release::Release;
pub use suite::Suite;
pub use verdict::{Completeness, SuiteCheck, Verdict};
pub use verification::Verification;
pub use verifier::Verifier;
