use std::collections::BTreeMap;

use cukeproof_envelope::Provider;
use cukeproof_rollup::{Capability, Counts, Outcome, Reason, Warning};
use cukeproof_signature::Signature;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::finding::Finding;
use crate::verdict::{SuiteCheck, Verdict};
use crate::{OpenError, Verification};

/// What `cukeproof verify --format json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VerifyOutput {
    /// The version of this shape, which is 1.
    pub schema_version: u32,
    /// One for each input that could be read.
    pub reports: Vec<VerificationRecord>,
    /// A message for each input that could not.
    pub unreadable: Vec<String>,
    /// Always empty: a file that may hold results and is not read is `unreadable`.
    #[serde(default)]
    pub warnings: Vec<Warning>,
}

impl VerifyOutput {
    /// The output for these results.
    pub fn new(verifications: &[Verification], unreadable: &[OpenError]) -> Self {
        let (reports, unreadable) =
            (verifications.iter().map(Verification::record), unreadable.iter().map(OpenError::to_string));
        VerifyOutput {
            schema_version: 1,
            reports: reports.collect(),
            unreadable: unreadable.collect(),
            warnings: Vec::new(),
        }
    }
}

/// One of the `reports` of `cukeproof verify --format json`. [`Verification`] has the
/// details of each field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VerificationRecord {
    /// The input's path as it was given.
    pub path: String,
    /// Whether it is a report.
    pub kind: InputKind,
    /// The verdict.
    pub verdict: Verdict,
    /// As in the envelope.
    pub provider: Option<Provider>,
    /// What the features were compared with.
    pub suite: SuiteCheck,
    /// What is known of who made it.
    #[serde(default)]
    pub signature: Signature,
    /// Whether the producer gave no result for each step.
    #[serde(default)]
    pub results_per_scenario_only: bool,
    /// How the run went, if it could be read.
    pub outcome: Option<Outcome>,
    /// Why that is not `passed`.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// The canonical scenarios by status.
    pub scenarios: Counts,
    /// The extension scenarios by status.
    pub extensions: Counts,
    /// A report's untagged scenarios.
    pub mandatory: Option<Capability>,
    /// A report's capabilities by tag.
    pub capabilities: BTreeMap<String, Capability>,
    /// The scenarios that failed.
    pub failures: Vec<Failure>,
    /// What the rules found, gravest first.
    pub findings: Vec<Finding>,
}

/// What was verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputKind {
    /// An envelope and its results.
    Report,
    /// Results with no envelope.
    Stream,
}
