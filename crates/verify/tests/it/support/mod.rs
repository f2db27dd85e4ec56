pub mod doctoring;
pub mod tricks;

use cukeproof_test_support::Draft;
use cukeproof_verify::{Code, Input, Severity, Verification, Verifier};

pub fn verify(verifier: &Verifier, draft: &Draft) -> Verification {
    verifier.verify(&Input::report(draft.write().envelope.clone())).unwrap()
}

/// The codes of one severity, each once.
pub fn codes(verification: &Verification, severity: Severity) -> Vec<Code> {
    let findings = verification.findings().iter().filter(|finding| finding.severity == severity);
    let mut codes: Vec<_> = findings.map(|finding| finding.code).collect();
    codes.dedup();
    codes
}
