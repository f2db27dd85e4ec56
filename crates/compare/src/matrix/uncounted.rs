use cukeproof_envelope::Provider;
use cukeproof_verify::{OpenError, Signature, Verdict, Verification};
use serde::{Deserialize, Serialize};

use super::finding_summary::{FindingSummary, file_name, published_signature};
use super::stored_fields;
use crate::registry::{Checked, Origin};

/// An input, or an entry of the manifest, that is listed and plays no other part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Uncounted {
    /// See [`Entry::id`](crate::Entry::id).
    #[serde(deserialize_with = "stored_fields::id")]
    pub id: String,
    /// See [`Entry::address`](crate::Entry::address).
    #[serde(default, deserialize_with = "stored_fields::id")]
    pub address: String,
    /// See [`Entry::path`](crate::Entry::path).
    pub path: String,
    /// The provider, if that much could be read.
    pub provider: Option<Provider>,
    /// Why it is not counted.
    pub reason: Reason,
    /// What stopped it from being read.
    pub error: Option<String>,
    /// Who signed it, as far as that was checked.
    #[serde(default)]
    pub signature: Signature,
    /// What verifying it found, gravest first.
    pub findings: Vec<FindingSummary>,
}

impl Uncounted {
    pub(crate) fn new<T>(input: &Checked<T>) -> Self {
        let verification = input.verification.as_ref().ok();
        let reason = match (input.origin, verification) {
            (Origin::MissingEntry, _) => Reason::Missing,
            (Origin::UnlistedInput, _) => Reason::Unlisted,
            (Origin::Input, Some(verification)) => Reason::of(verification).unwrap_or(Reason::Invalid),
            (Origin::Input, None) => Reason::Unreadable,
        };
        Uncounted {
            id: input.id.clone(),
            address: input.address.clone(),
            path: input.path.clone(),
            provider: input.provider.clone(),
            reason,
            error: input.verification.as_ref().err().map(cause),
            signature: verification.map(published_signature).unwrap_or_default(),
            findings: verification.into_iter().flat_map(Verification::findings).map(FindingSummary::from).collect(),
        }
    }

    /// Why it is not counted, in a phrase. It quotes the input, so escape it for wherever it goes.
    pub fn explanation(&self) -> String {
        self.error.clone().unwrap_or_else(|| explain(self.reason, self.findings.first()))
    }

    /// The [explanation](Self::explanation) that a matrix will give of this input. None if it is counted.
    pub fn explanation_of(verification: &Verification) -> Option<String> {
        let gravest = verification.findings().first().map(FindingSummary::from);
        Some(explain(Reason::of(verification)?, gravest.as_ref()))
    }
}

fn explain(reason: Reason, gravest: Option<&FindingSummary>) -> String {
    let state = match reason {
        Reason::NoEnvelope => return "it is a stream with no envelope, so it names no provider".to_owned(),
        Reason::Missing => "a report is missing",
        Reason::Unlisted => "it is not listed",
        Reason::Invalid | Reason::Unreadable => "it is invalid",
    };
    gravest.map_or_else(|| state.to_owned(), |finding| format!("{state} ({}): {}", finding.code, finding.message))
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
    /// It is an entry of the manifest, and there is no report of its provider.
    Missing,
    /// The manifest admits only the providers that it lists, and this is not one.
    Unlisted,
}

impl Reason {
    fn of(verification: &Verification) -> Option<Reason> {
        if !verification.is_report() {
            return Some(Reason::NoEnvelope);
        }
        (verification.verdict() == Verdict::Invalid).then_some(Reason::Invalid)
    }

    /// Whether an input with this reason was read, and so has a run report.
    pub fn has_run_report(self) -> bool {
        matches!(self, Reason::Invalid | Reason::NoEnvelope)
    }
}

fn cause(error: &OpenError) -> String {
    match error {
        OpenError::Io { path, source } => format!("cannot open {}: {source}", file_name(path)),
        OpenError::Stream { name, source } => format!("cannot read {}: {source}", file_name(name)),
        OpenError::Envelope { path, source } => format!("{}: {source}", file_name(path)),
        OpenError::Results { path, source } => format!("{}: {source}", file_name(path)),
        other => other.to_string(),
    }
}
