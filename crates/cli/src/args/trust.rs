//! What the reader of a report trusts: which suites, and which signer.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use cukeproof_verify::inputs::InputFile;
use cukeproof_verify::{KeyList, Signer, TrustError, TrustedRoot, Verifier};

use super::read_text;

#[derive(Debug, clap::Args)]
pub struct Trust {
    /// The features whose scenarios must all have run. A report must hold one of these suites [default for a report:
    /// the official release that it matches]
    #[arg(long, value_name = "DIR")]
    pub suite: Vec<PathBuf>,

    /// The keys of the scenarios that may fail, one on each line. In a report a deviation must cover them too
    #[arg(long, value_name = "FILE")]
    expect_failures: Option<PathBuf>,
    /// Require a signature by this public key
    #[arg(long, value_name = "FILE", conflicts_with_all = ["certificate_identity", "certificate_oidc_issuer"])]
    key: Option<PathBuf>,

    /// Require a keyless signature by exactly this identity, such as a workflow's URL
    #[arg(long, value_name = "IDENTITY", requires = "certificate_oidc_issuer")]
    certificate_identity: Option<String>,

    /// Who must have vouched for that identity
    #[arg(long, value_name = "URL", requires = "certificate_identity")]
    certificate_oidc_issuer: Option<String>,

    /// What keyless signatures must lead to [default: the built-in root of Sigstore's public instance]
    #[arg(long, value_name = "FILE")]
    trusted_root: Option<PathBuf>,
}

impl Trust {
    /// The files that it reads, besides features.
    pub fn files(&self) -> impl Iterator<Item = InputFile> {
        [&self.key, &self.trusted_root, &self.expect_failures].into_iter().flatten().map(InputFile::on_disk)
    }

    pub fn verifier(&self) -> anyhow::Result<Verifier> {
        let mut verifier = Verifier::new();
        if let Some(path) = &self.expect_failures {
            verifier = verifier.expect_failures(KeyList::parse(&read_text(path)?));
        }
        if let Some(path) = &self.key {
            verifier = verifier.signer(read(path, Signer::key)?);
        }
        if let (Some(identity), Some(issuer)) = (&self.certificate_identity, &self.certificate_oidc_issuer) {
            verifier = verifier.signer(Signer::keyless(identity, issuer)?);
        }
        if let Some(path) = &self.trusted_root {
            verifier = verifier.trusted_root(read(path, TrustedRoot::from_json)?);
        }
        Ok(verifier)
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, TrustError>) -> anyhow::Result<T> {
    parse(&read_text(path)?).map_err(|error| anyhow!("{}: {error}", path.display()))
}
