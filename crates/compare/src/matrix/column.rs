use std::collections::BTreeMap;

use cukeproof_envelope::{KnownDeviation, Provider, Sdk, Tck};
use cukeproof_rollup::CapabilityState;
use cukeproof_verify::{Completeness, Severity, Verdict};
use serde::{Deserialize, Serialize};

use super::stored;
use crate::Tally;

/// A report that can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Column {
    /// See [`Entry::id`](crate::Entry::id).
    #[serde(deserialize_with = "stored::id")]
    pub id: String,
    /// See [`Entry::path`](crate::Entry::path).
    pub path: String,
    /// The provider, as its envelope names it.
    pub provider: Provider,
    /// The SDK that it ran in.
    pub sdk: Sdk,
    /// The test kit, with the revision that the report says it ran.
    pub tck: Tck,
    /// The [id](Revision::id) of the scenarios that it really ran.
    pub revision: String,
    /// The official release that its features are, if they are one.
    pub release: Option<String>,
    /// Whether it is shown to hold every scenario of its suite.
    #[serde(deserialize_with = "stored::by_name")]
    pub completeness: Completeness,
    /// When its stream says that the run started, as in RFC 3339, in UTC and whole seconds.
    pub started: Option<String>,
    /// Its verdict, which is never `invalid`.
    #[serde(deserialize_with = "stored::by_name")]
    pub verdict: Verdict,
    /// Its canonical scenarios.
    pub scenarios: Tally,
    /// Its extension scenarios.
    pub extensions: Tally,
    /// Its untagged scenarios.
    pub mandatory: CapabilityCell,
    /// Each tag that it declares, calls not applicable, or has on a canonical scenario.
    pub capabilities: BTreeMap<String, CapabilityCell>,
    /// What verifying it found, gravest first.
    pub findings: Vec<FindingSummary>,
}

/// What one report shows of one capability, or of the mandatory scenarios.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CapabilityCell {
    /// Its state, as `verify` gives it.
    #[serde(deserialize_with = "stored::by_name")]
    pub state: CapabilityState,
    /// The scenarios that carry its tag in the report's revision.
    pub scenarios: Tally,
    /// The deviations behind its failures, or behind its being withheld.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deviations: Vec<KnownDeviation>,
    /// Why it does not apply, in the provider's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A set of canonical scenarios with one wording. It is read from the streams, whatever the envelopes say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Revision {
    /// Twelve digits of a checksum of its scenarios' names, rows, tags and steps.
    pub id: String,
    /// The official release that has these scenarios, if a report shows that.
    pub release: Option<String>,
    /// How many scenarios it has.
    pub scenarios: usize,
    /// How many counted reports ran it.
    pub reports: usize,
}

/// An input that is listed and plays no other part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Uncounted {
    /// See [`Entry::id`](crate::Entry::id).
    #[serde(deserialize_with = "stored::id")]
    pub id: String,
    /// See [`Entry::path`](crate::Entry::path).
    pub path: String,
    /// The provider, if that much could be read.
    pub provider: Option<Provider>,
    /// Why it is not counted.
    pub reason: Reason,
    /// What stopped it from being read.
    pub error: Option<String>,
    /// What verifying it found, gravest first.
    pub findings: Vec<FindingSummary>,
}

impl Uncounted {
    /// Why it is not counted, in a phrase. It quotes the input, so escape it for wherever it goes.
    pub fn explanation(&self) -> String {
        match (self.reason, &self.error, self.findings.first()) {
            (Reason::NoEnvelope, ..) => "it is a stream with no envelope, so it names no provider".to_owned(),
            (_, Some(error), _) => error.clone(),
            (.., Some(finding)) => format!("it is invalid ({}): {}", finding.code, finding.message),
            (.., None) => "it is invalid".to_owned(),
        }
    }
}

/// Why an input is [`Uncounted`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Its verdict is `invalid`.
    Invalid,
    /// A file could not be read.
    Unreadable,
    /// It is a stream with no envelope, so it names no provider and claims nothing.
    NoEnvelope,
}

/// A [`Finding`](cukeproof_verify::Finding) as a matrix stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingSummary {
    /// The name of its [`Code`](cukeproof_verify::Code).
    pub code: String,
    /// Whether it bears on the verdict.
    #[serde(deserialize_with = "stored::by_name")]
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The name of the envelope or stream that shows it.
    pub file: String,
    /// The line there.
    pub line: Option<u64>,
    /// How many instances it stands for.
    pub count: u64,
}
