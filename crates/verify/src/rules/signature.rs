//! Who signed the envelope.

use std::io;

use cukeproof_envelope::Envelope;
use cukeproof_inputs::{InputFile, ReportFiles, TextError};
use cukeproof_rollup::OpenError;
use cukeproof_signature::{Signature, SignatureState, Signer, TrustedRoot};

use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

const LONGEST_BUNDLE_BYTES: u64 = 16 << 20;

/// Whom the reader asked for, and the root to use in place of the built-in one.
type Trust<'a> = (&'a Signer, Option<&'a TrustedRoot>);

pub(crate) fn check(
    report: &ReportFiles,
    envelope: Option<&Envelope>,
    trust: Option<Trust<'_>>,
    findings: &mut Findings,
) -> Result<Signature, OpenError> {
    let path = report.envelope_file().name();
    let bundles = match report.bundles(envelope) {
        Err(source) if trust.is_some() => return Err(OpenError::Results { path: path.to_owned(), source }),
        found => found.unwrap_or_default(),
    };
    let Some(trust) = trust else {
        let unchecked = |bundle| in_bundle(Signature::new(SignatureState::Unchecked), bundle);
        return Ok(bundles.first().map(unchecked).unwrap_or_default());
    };

    let bytes = report.envelope_bytes().map_err(|error| OpenError::envelope(path, error))?;
    let mut checked = Vec::new();
    for bundle in &bundles {
        checked.push(in_bundle(check_bundle(bundle, bytes, envelope, trust)?, bundle));
    }
    let signature = checked.into_iter().min_by_key(|signature| !signature.is_verified()).unwrap_or_default();
    if let Some((bundle, reason)) = signature.bundle.as_ref().zip(signature.reason.as_ref()) {
        findings.push(Finding::new(Code::SignatureInvalid, bundle, None, reason));
    } else if !signature.is_verified() {
        let bundle = path.with_extension("sigstore.json");
        let mut message = format!("there is no {} beside it", bundle.file_name().unwrap_or_default().display());
        if let Some(named) = envelope.and_then(|envelope| envelope.provenance.as_ref()?.attestation.as_ref()) {
            message += &format!(", and `provenance.attestation`, {}, is no bundle in its folder", quoted(named));
        }
        findings.push(Finding::new(Code::SignatureMissing, &path.display().to_string(), None, message));
    }
    Ok(signature)
}

fn in_bundle(mut signature: Signature, bundle: &InputFile) -> Signature {
    signature.bundle = Some(bundle.to_string());
    signature
}

fn check_bundle(
    bundle: &InputFile,
    bytes: &[u8],
    envelope: Option<&Envelope>,
    (signer, root): Trust<'_>,
) -> Result<Signature, OpenError> {
    let text = match bundle.read_text(LONGEST_BUNDLE_BYTES) {
        Ok(text) => text,
        Err(error @ TextError::NotUtf8 { .. }) => return Ok(Signature::invalid(error.to_string())),
        // A limit of ours, or of the machine, is no accusation.
        Err(error) => return Err(OpenError::Io { path: bundle.name().to_owned(), source: io::Error::other(error) }),
    };
    let signature = signer.check(bytes, &text, root);
    Ok(if signature.is_verified() && envelope.is_some_and(|envelope| envelope.results.digest.is_none()) {
        Signature::invalid("the envelope is signed, but has no `results.digest`, so any results would do")
    } else if !signature.is_verified()
        && resaved(bytes).any(|bytes| signer.check(bytes.as_bytes(), &text, root).is_verified())
    {
        Signature::invalid("the envelope's line ends or encoding were converted after it was signed")
    } else {
        signature
    })
}

/// What the envelope may have been before a checkout or an editor saved it again.
fn resaved(bytes: &[u8]) -> impl Iterator<Item = String> {
    let text = cukeproof_text::read_to_string(bytes, u64::MAX).unwrap_or_default().replace("\r\n", "\n");
    [text.replace('\n', "\r\n"), text].into_iter()
}
