use std::fs;
use std::num::NonZeroUsize;

use cukeproof_test_support::{Draft, Saved, fixture};
use cukeproof_verify::inputs::{InputFile, ReportFiles};
use cukeproof_verify::{Code, Input, KeyList, Severity, Verdict, VerificationRecord, Verifier};

use crate::support::{codes, verify};
use crate::with_suite;

const FAILING: &str = "gherkin/flags.feature :: A refusal gives the default :: A flag of another type is refused \
                       [key=dark-mode type=number default=7]";
const PASSING: &str = "gherkin/flags.feature :: A structure keeps its nesting";

#[test]
fn a_list_of_failures_narrows_the_deviations() {
    let report = Draft::fixture("known-deviation");
    let expecting = |keys: &[&str]| {
        verify(&with_suite().allow(Code::SkipWithoutReason).expect_failures(keys.iter().copied().collect()), &report)
    };
    assert_eq!(expecting(&[FAILING]).verdict(), Verdict::KnownDeviations);
    assert_eq!(expecting(&[FAILING]).findings(), []);
    assert_eq!(expecting(&[PASSING]).verdict(), Verdict::Failed);
    assert_eq!(codes(&expecting(&[FAILING, PASSING]), Severity::Warning), [Code::StaleDeviation]);
}

#[test]
fn a_list_of_failures_is_no_deviation() {
    let verification =
        verify(&with_suite().expect_failures([FAILING].into_iter().collect()), &Draft::fixture("failing"));
    assert_eq!(verification.verdict(), Verdict::Failed);
}

#[test]
fn a_list_of_failures_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("expected.txt");
    for saved in Saved::ALL {
        fs::write(&path, saved.bytes(&format!("{FAILING}\n# a note\n\n{PASSING}\n"))).unwrap();
        let list = KeyList::parse(&InputFile::on_disk(&path).read_text(1 << 20).unwrap());
        assert_eq!(Vec::from_iter(list.keys()), [FAILING, PASSING], "{saved:?}");
    }
}

#[test]
fn only_warnings_can_be_allowed() {
    let verifier = with_suite().allow(Code::SkipWithoutReason).allow(Code::UnacknowledgedFailure);
    let verification = verify(&verifier, &Draft::fixture("failing"));
    assert_eq!(verification.findings().iter().map(|it| it.code).collect::<Vec<_>>(), [Code::UnacknowledgedFailure]);
}

#[test]
fn a_denied_warning_refuses_the_report_and_keeps_its_verdict() {
    let accepted = |verifier: Verifier| {
        let verification = verify(&verifier, &Draft::fixture("sound"));
        assert_eq!(verification.verdict(), Verdict::Passed);
        verification.is_accepted()
    };
    assert!(accepted(with_suite().deny(Code::DigestAbsent)));
    assert!(!accepted(with_suite().deny(Code::SkipWithoutReason)));
    assert!(!accepted(with_suite().deny_warnings()));
    assert!(accepted(with_suite().deny_warnings().allow(Code::SkipWithoutReason)));
}

#[test]
fn results_at_a_url_must_be_supplied() {
    let mut draft = Draft::fixture("sound");
    draft.envelope["results"]["location"] = "https://example.com/report.ndjson".into();
    let written = draft.write();
    let input = Input::report(written.envelope.clone());
    assert_eq!(codes(&with_suite().verify(&input).unwrap(), Severity::Error), [Code::ResultsMissing]);
    let with = |results| {
        ReportFiles::new(InputFile::on_disk(&written.envelope)).with_results(InputFile::on_disk(results)).into()
    };
    assert_eq!(with_suite().verify(&with(written.stream.clone())).unwrap().verdict(), Verdict::Passed);
    let other = with_suite().verify(&with(fixture("reports/sound.ndjson"))).unwrap();
    assert_eq!(codes(&other, Severity::Error), [Code::DigestMismatch]);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let inputs = Input::find([fixture("reports"), fixture("runs"), fixture("providers")]).unwrap();
    let on = |threads| {
        let verifier = Verifier::new().threads(NonZeroUsize::new(threads).unwrap());
        verifier.map(&inputs, |verifier, input| serde_json::to_string(&verifier.verify(input).unwrap()).unwrap())
    };
    let alone = on(1);
    assert_eq!(alone, on(3));
    assert_eq!(alone, on(inputs.len() * 2));
}

#[test]
fn every_verification_reads_back_from_its_json() {
    for input in Input::find([fixture("reports"), fixture("runs"), fixture("signed")]).unwrap() {
        let verification = with_suite().verify(&input).unwrap();
        let json = serde_json::to_string(&verification).unwrap();
        assert_eq!(serde_json::from_str::<VerificationRecord>(&json).unwrap(), verification.record(), "{input}");
    }
}
