use std::fmt;

use serde::{Deserialize, Serialize};

/// What is known of who made a report.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SignatureState {
    /// The signer that was asked for signed these bytes.
    Verified,
    /// There is a bundle, and no signer was asked for. It proves nothing.
    Unchecked,
    /// There is no bundle.
    #[default]
    Absent,
    /// The bundle does not show that the signer who was asked for signed these bytes.
    Invalid,
}

impl SignatureState {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Words to put beside a verdict.
    pub fn phrase(self) -> &'static str {
        match self {
            SignatureState::Verified => "signature verified",
            SignatureState::Unchecked => "signature unchecked",
            SignatureState::Absent => "signature absent",
            SignatureState::Invalid => "signature invalid",
        }
    }
}

/// A signature's state, and what it proves. It displays as its state's phrase, with the signer.
///
/// Only a verified one names a signer: anyone can write any name into a bundle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signature {
    /// Whether it holds.
    pub state: SignatureState,
    /// A certificate's identity, or `key sha256:` and the digest of the public key in DER.
    pub signer: Option<String>,
    /// Who vouched for a certificate's identity.
    pub issuer: Option<String>,
    /// The repository whose CI signed.
    pub repository: Option<String>,
    /// The commit that it ran on.
    pub commit: Option<String>,
    /// The workflow that it ran.
    pub workflow: Option<String>,
    /// The bundle's path.
    pub bundle: Option<String>,
    /// Why it is invalid.
    pub reason: Option<String>,
}

impl Signature {
    /// One of which only the state is known.
    pub fn new(state: SignatureState) -> Self {
        Signature { state, ..Signature::default() }
    }

    /// One that is invalid for this reason.
    pub fn invalid(reason: impl Into<String>) -> Self {
        Signature { reason: Some(reason.into()), ..Signature::new(SignatureState::Invalid) }
    }

    /// Whether it is verified.
    pub fn is_verified(&self) -> bool {
        self.state == SignatureState::Verified
    }

    /// What it proves, or why it is invalid, as labels and values for a table.
    pub fn details(&self) -> Vec<(&'static str, &str)> {
        let details = [
            ("signer", &self.signer),
            ("issuer", &self.issuer),
            ("repository", &self.repository),
            ("commit", &self.commit),
            ("workflow", &self.workflow),
            ("reason", &self.reason),
        ];
        details.into_iter().filter_map(|(label, value)| Some((label, value.as_deref()?))).collect()
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.state.phrase())?;
        match &self.signer {
            Some(signer) if self.is_verified() => write!(f, ": signed by {signer}"),
            _ => Ok(()),
        }
    }
}
