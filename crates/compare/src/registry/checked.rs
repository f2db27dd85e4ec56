//! An input of a registry after it was verified.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cukeproof_envelope::Provider;
use cukeproof_verify::{Code, OpenError, Verdict, Verification, Verifier};
use jiff::Timestamp;

use crate::identity::Identity;
use crate::version::VersionOrder;

/// Where a [`Checked`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An input that was read.
    Input,
    /// An input that the manifest does not admit, which was not read.
    UnlistedInput,
    /// An entry of the manifest that has no report.
    MissingEntry,
}

/// One input or missing entry after every check. `T` is what the caller took from it while it had its run.
pub(crate) struct Checked<T> {
    pub id: String,
    pub address: String,
    pub path: String,
    pub provider: Option<Provider>,
    pub environment: Option<String>,
    pub origin: Origin,
    pub verification: Result<Verification, OpenError>,
    pub extract: Option<T>,
    pub started: Option<Timestamp>,
    pub results_checksum: Option<u64>,
    pub superseded: bool,
    pub stale: bool,
}

impl<T> Checked<T> {
    pub(super) fn new(id: &str, path: &str, origin: Origin, verification: Result<Verification, OpenError>) -> Self {
        Checked {
            id: id.to_owned(),
            address: String::new(),
            path: path.to_owned(),
            provider: None,
            environment: None,
            origin,
            verification,
            extract: None,
            started: None,
            results_checksum: None,
            superseded: false,
            stale: false,
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        self.provider.as_ref().map(Identity::from)
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verification.as_ref().ok().map(Verification::verdict)
    }

    /// Whether it is a report that can be trusted.
    pub fn is_counted(&self) -> bool {
        self.provider.is_some() && self.verdict().is_some_and(|verdict| verdict != Verdict::Invalid)
    }

    /// Of one provider's reports the greatest leads: by version, then the later run, then the worse verdict.
    pub fn recency(&self) -> impl Ord + use<T> {
        let version = VersionOrder::new(self.provider.as_ref().and_then(|provider| provider.version.as_deref()));
        let is = |verdict| self.verdict() == Some(verdict);
        (version, self.started, is(Verdict::Failed), is(Verdict::KnownDeviations), Reverse(self.path.clone()))
    }

    pub(super) fn add_finding(&mut self, verifier: &Verifier, code: Code, message: String) {
        if let Ok(verification) = &mut self.verification {
            verifier.add_finding(verification, code, message);
        }
    }
}

/// For each key, the index of the most recent counted report that has it, or else of the most recent that is not.
pub(crate) fn leaders<T, K: Ord>(all: &[Checked<T>], key: impl Fn(&Checked<T>) -> Option<K>) -> BTreeMap<K, usize> {
    let mut oldest_first: Vec<usize> = (0..all.len()).collect();
    oldest_first.sort_by_cached_key(|index| (all[*index].is_counted(), all[*index].recency()));
    let mut leaders = BTreeMap::new();
    for index in oldest_first {
        leaders.extend(key(&all[index]).map(|key| (key, index)));
    }
    leaders
}
