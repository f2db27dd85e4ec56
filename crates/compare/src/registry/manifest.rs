//! A registry's rules. `manifest_file` reads them.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use cukeproof_verify::{Signer, Suite, Verifier};
use indexmap::IndexMap;
use jiff::Timestamp;

use crate::identity::Identity;

const SECONDS_IN_A_DAY: i64 = 86_400;

/// What a registry's maintainer asks of its reports: each provider's fixed id and signer, the accepted suites,
/// and the age at which a report is stale.
///
/// ```
/// use cukeproof_compare::{Manifest, Registry, Verifier};
///
/// let manifest = Manifest::parse(
///     r#"
///     version = 1
///
///     [[entry]]
///     id = "flagd-go"
///     name = "flagd"
///     language = "go"
///     "#,
/// )?;
/// let results = Registry::new([]).with_manifest(manifest).verify(&Verifier::new());
/// assert_eq!(results[0].as_ref().unwrap().findings()[0].code.as_str(), "entry-missing");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Manifest {
    /// What messages call it.
    pub(super) name: String,
    /// The files on disk that it was read from.
    pub(super) files: Vec<PathBuf>,
    pub(super) suites: Vec<Suite>,
    pub(super) stale_after_days: Option<u32>,
    pub(super) listed_only: bool,
    pub(super) entries: IndexMap<Identity, ListedProvider>,
}

/// An entry of the manifest.
#[derive(Clone, Debug)]
pub(super) struct ListedProvider {
    pub id: String,
    pub identity: Identity,
    pub signer: Option<Signer>,
}

/// Why a [`Manifest`] could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestError {
    /// The file could not be read, is too large, or is not text.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The manifest.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// Something in it is wrong, or names a file that cannot be used.
    #[error("{name}:{line}: {message}")]
    Malformed {
        /// The manifest.
        name: String,
        /// The line of the fault.
        line: usize,
        /// What is wrong.
        message: String,
    },
    /// Its format is not one that this release knows.
    #[error("{name} has version {version}, and this cukeproof reads only version {}", Manifest::VERSION)]
    Version {
        /// The manifest.
        name: String,
        /// Its `version`.
        version: u32,
    },
    /// Some of the inputs are under it, and others are not.
    #[error("{} does not hold for {}; name the registry's folder alone", manifest.display(), input.display())]
    Outside {
        /// The manifest.
        manifest: PathBuf,
        /// An input that is not under it.
        input: PathBuf,
    },
    /// It lies in a zip, where its keys and suites cannot be read.
    #[error("{} lies in a zip; unpack the registry", path.display())]
    InZip {
        /// The manifest.
        path: PathBuf,
    },
    /// Two of the folders have one.
    #[error("{} and {} are manifests of two registries; name one folder at a time", first.display(), second.display())]
    Several {
        /// One manifest.
        first: PathBuf,
        /// Another.
        second: PathBuf,
    },
}

impl Manifest {
    /// Its name in a registry's folder.
    pub const FILE_NAME: &str = "cukeproof-registry.toml";

    /// The version of the format that this release reads.
    pub const VERSION: u32 = 1;

    /// The id that it fixes for a provider.
    pub fn id_of(&self, identity: &Identity) -> Option<&str> {
        self.entries.get(identity).map(|listed| listed.id.as_str())
    }

    /// The manifest's own file and those of its keys, if it was [opened](Self::open).
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The age in days past which a report is stale.
    pub fn stale_after_days(&self) -> Option<u32> {
        self.stale_after_days
    }

    /// `verifier` with the accepted suites, and the signer that this provider must have.
    pub(super) fn verifier_for(&self, identity: Option<&Identity>, verifier: &Verifier) -> Verifier {
        let verifier = self.suites.iter().cloned().fold(verifier.clone(), Verifier::add_suite);
        let signer = identity.and_then(|identity| self.entries.get(identity)?.signer.clone());
        signer.into_iter().fold(verifier, Verifier::signer)
    }

    pub(super) fn why_stale(&self, started: Option<Timestamp>, now: SystemTime) -> Option<String> {
        let limit = self.stale_after_days?;
        let Some(started) = started else { return Some("Its stream does not say when it ran".to_owned()) };
        let (age, day) =
            (Timestamp::try_from(now).ok()?.as_second() - started.as_second(), started.strftime("%Y-%m-%d"));
        if age < -SECONDS_IN_A_DAY {
            // It would otherwise stay fresh for as long as its author liked.
            return Some(format!("Its stream says that it ran on {day}, which is yet to come"));
        }
        (age > i64::from(limit) * SECONDS_IN_A_DAY).then(|| format!("It ran on {day}, more than {limit} days ago"))
    }
}

/// The id that the manifest fixes for a provider, or else its identity's address.
pub(crate) fn provider_id(identity: &Identity, manifest: Option<&Manifest>) -> String {
    manifest.and_then(|it| it.id_of(identity)).map_or_else(|| identity.address(), str::to_owned)
}
