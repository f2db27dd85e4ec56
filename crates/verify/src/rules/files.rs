//! The envelope as a file, and the stream that it points to.

use cukeproof_envelope::{Envelope, LocateError, ReadError};
use cukeproof_inputs::{InputFile, ReportFiles};
use cukeproof_rollup::OpenError;

use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

/// The envelope, unless it is too broken to judge a run by.
pub(crate) fn check_envelope(report: &ReportFiles, findings: &mut Findings) -> Result<Option<Envelope>, OpenError> {
    let path = report.envelope_file().name();
    let name = path.display().to_string();
    let error = match report.envelope_bytes().and_then(Envelope::check_slice) {
        Ok(checked) => {
            let unknown = |pointer: &String| format!("{} is not a field of the envelope", quoted(pointer));
            findings.extend(
                checked.unknown_fields.iter().map(|it| Finding::new(Code::UnknownField, &name, None, unknown(it))),
            );
            return Ok(Some(checked.envelope));
        }
        Err(error) => error,
    };
    match &error {
        ReadError::NotJson { line, .. } => {
            findings.push(Finding::new(Code::MalformedEnvelope, &name, *line as u64, error.to_string()));
        }
        ReadError::Invalid { violations } => {
            findings
                .extend(violations.iter().map(|it| Finding::new(Code::MalformedEnvelope, &name, None, it.to_string())));
        }
        ReadError::Unsupported { reason } => findings.push(Finding::new(Code::UnsupportedFormat, &name, None, reason)),
        // A limit of ours, or of the machine, is no accusation.
        _ => return Err(OpenError::envelope(path, error)),
    }
    Ok(None)
}

pub(crate) fn locate_results(
    report: &ReportFiles,
    envelope: &Envelope,
    findings: &mut Findings,
) -> Result<Option<InputFile>, OpenError> {
    let path = report.envelope_file().name();
    match report.results(envelope) {
        Ok(results) => Ok(Some(results)),
        Err(source @ LocateError::Io { .. }) => Err(OpenError::Results { path: path.to_owned(), source }),
        Err(error) => {
            findings.push(Finding::new(Code::ResultsMissing, &path.display().to_string(), None, error.to_string()));
            Ok(None)
        }
    }
}

/// Whether the results have the digest is found as they are read.
pub(crate) fn check_has_digest(report: &ReportFiles, envelope: &Envelope, findings: &mut Findings) {
    if envelope.results.digest.is_none() {
        let name = report.envelope_file().to_string();
        findings.push(Finding::new(Code::DigestAbsent, &name, None, "`results.digest` is absent"));
    }
}
