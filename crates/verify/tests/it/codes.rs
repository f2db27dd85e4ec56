//! Each code, from a fixture that is doctored in that one way.

use std::fs;

use cukeproof_test_support::{Draft, fixture};
use cukeproof_verify::{Code, Effect, Input, Severity, Verdict, Verification, Verifier};
use serde_json::json;

use crate::signatures::trusting;
use crate::support::tricks::{
    cut_a_hook, cut_to_first_step, end_before_the_start, fail_and_excuse_everything, first_passed_result,
};
use crate::support::{codes, verify};
use crate::with_suite;

/// A report with no finding at all.
pub fn spotless() -> Draft {
    let mut draft = Draft::fixture("sound");
    draft.stream.find("testStepFinished", "\"SKIPPED\"")["testStepResult"]["message"] = "@stale is not declared".into();
    draft
}

pub fn edited(edit: impl FnOnce(&mut Draft)) -> Verification {
    let mut draft = spotless();
    edit(&mut draft);
    verify(&with_suite(), &draft)
}

pub fn fail_last_step(draft: &mut Draft, of: &str) {
    let attempt = draft.stream.attempt_of(of);
    let results = draft.stream.all_mut("testStepFinished").filter(|it| it["testCaseStartedId"] == attempt);
    results.last().unwrap()["testStepResult"]["status"] = "FAILED".into();
    draft.stream.find("testRunFinished", "")["success"] = false.into();
}

fn retried(draft: &mut Draft, of: &str) {
    let attempt = draft.stream.attempt_of(of);
    let events = draft.stream.0.iter().filter(|it| it.to_string().contains(&attempt));
    let again = events.map(|it| it.to_string().replace(&attempt, "again").replace("\"attempt\":0", "\"attempt\":1"));
    let again: Vec<_> = again.map(|it| serde_json::from_str(&it).unwrap()).collect();
    draft.stream.set_results(&attempt, "FAILED");
    draft.stream.find("testCaseFinished", &attempt)["willBeRetried"] = true.into();
    let end = draft.stream.0.len() - 1;
    draft.stream.0.splice(end..end, again);
}

/// A report that earns this code, and a piece of what its finding says.
fn example(code: Code) -> (Verification, &'static str) {
    match code {
        Code::MalformedEnvelope => (edited(|d| d.envelope["provider"]["name"] = 7.into()), "/provider/name"),
        Code::UnsupportedFormat => (edited(|d| d.envelope["schemaVersion"] = "2".into()), "schemaVersion"),
        Code::ResultsMissing => (edited(|d| d.envelope["results"]["location"] = "../x.ndjson".into()), "../x.ndjson"),
        Code::DigestMismatch => {
            let written = spotless().write();
            fs::write(&written.stream, spotless().stream.text().replace('\n', "\r\n")).unwrap();
            (with_suite().verify(&Input::report(written.envelope.clone())).unwrap(), "line end")
        }
        Code::MalformedMessage => (
            edited(|d| drop(d.stream.find("hook", "").as_object_mut().unwrap().remove("sourceReference"))),
            "sourceReference",
        ),
        Code::BrokenReference => {
            (edited(|d| d.stream.find("testCase", "")["testRunStartedId"] = "absent".into()), "absent")
        }
        Code::IncompleteRun => (edited(|d| drop(d.stream.remove("testCaseFinished", ""))), "never finished"),
        Code::MissingScenario => {
            let drop_attempt = |d: &mut Draft| {
                let attempt = d.stream.attempt_of("The team plan");
                d.stream.remove_all(&attempt);
            };
            (edited(drop_attempt), "[plan=team seats=20] never ran")
        }
        Code::DuplicateScenario => (edited(|d| d.stream.0.insert(1, d.stream.0[1].clone())), "second source"),
        Code::SourceMismatch => (edited(|d| d.stream.replace(&["pickle"], "no-such-flag", "greeting")), "no-such-flag"),
        Code::SuiteMismatch => {
            let everywhere = ["source", "gherkinDocument", "pickle"];
            (edited(|d| d.stream.replace(&everywhere, "no-such-flag", "greeting")), "gherkin/flags.feature")
        }
        Code::UndeclaredRan => (edited(|d| d.envelope["declaration"]["declared"] = json!(["@object"])), "@targeting"),
        Code::DeclarationConflict => {
            (edited(|d| d.envelope["declaration"]["notApplicable"] = json!({"@object": "none here"})), "@object")
        }
        Code::UnacknowledgedFailure => {
            (edited(|d| fail_last_step(d, "The free plan")), "[plan=free seats=1] failed at")
        }
        Code::UnexplainedSkip => {
            let skip = |d: &mut Draft| {
                let attempt = d.stream.attempt_of("An unknown flag");
                d.stream.set_results(&attempt, "SKIPPED");
                d.stream.find("testStepFinished", &attempt)["testStepResult"]["message"] = "not today".into();
            };
            (edited(skip), "An unknown flag is refused")
        }
        Code::RunError => {
            (edited(|d| d.stream.find("testRunFinished", "")["success"] = false.into()), "did not succeed")
        }
        Code::UnrecognizedSuite => (verify(&Verifier::new(), &spotless()), "unproven"),
        Code::SourceUnchecked => {
            let markdown = "text/x.cucumber.gherkin+markdown";
            (edited(|d| d.stream.find("source", "extensions/")["mediaType"] = markdown.into()), "disabled.feature")
        }
        Code::StaleDeviation => (edited(|d| d.envelope["knownDeviations"] = json!([{"summary": "Mended"}])), "Mended"),
        Code::DigestAbsent => {
            (edited(|d| drop(d.envelope["results"].as_object_mut().unwrap().remove("digest"))), "results.digest")
        }
        Code::UnknownField => (edited(|d| d.stream.find("testRunStarted", "")["mood"] = "good".into()), "mood"),
        Code::UnexaminedCapability => {
            let declared = json!(["@object", "@targeting", "@events"]);
            (edited(|d| d.envelope["declaration"]["declared"] = declared), "@events")
        }
        Code::SkipWithoutReason => (verify(&with_suite(), &Draft::fixture("sound")), "during an outage"),
        Code::SuccessMismatch => {
            let edit = |d: &mut Draft| {
                fail_last_step(d, "An unknown flag");
                d.envelope["knownDeviations"] = json!([{"summary": "It answers anything"}]);
                d.stream.find("testRunFinished", "")["success"] = true.into();
            };
            (edited(edit), "`success` is true")
        }
        Code::FlakyScenario => (edited(|d| retried(d, "A disabled flag")), "A disabled flag"),
        Code::ExtensionFailure => (edited(|d| fail_last_step(d, "A disabled flag")), "A disabled flag"),
        Code::SignatureMissing => (verify(&trusting("cosign.pub"), &spotless()), "report.sigstore.json"),
        Code::SignatureInvalid => {
            let written = spotless().write();
            fs::copy(fixture("signed/sound.sigstore.json"), written.envelope.with_extension("sigstore.json")).unwrap();
            (trusting("cosign.pub").verify(&Input::report(written.envelope.clone())).unwrap(), "other bytes")
        }
        Code::MissingHook => (edited(|d| cut_a_hook(d, 2)), "lacks the hook \"capability gate\""),
        Code::MissingSteps => (edited(cut_to_first_step), "\"cucumber-js\" reports each step"),
        Code::ContradictoryResult => {
            (edited(|d| first_passed_result(d)["exception"] = json!({"type": "AssertionError"})), "AssertionError")
        }
        Code::ProducerMismatch => {
            (edited(|d| d.envelope["tck"]["implementation"] = "go-sdk-contrib/tools/tck".into()), "for Go, but")
        }
        Code::ImpossibleTime => (edited(end_before_the_start), "before it starts"),
        Code::NothingPassed => {
            let mut draft = spotless();
            fail_and_excuse_everything(&mut draft);
            (verify(&with_suite().allow(Code::ExtensionFailure), &draft), "no mandatory scenario passed")
        }
        Code::ReleaseMismatch => {
            let mut draft = spotless();
            draft.envelope["tck"]["specRelease"] = "0.1.0".into();
            (verify(&Verifier::new().allow(Code::UnrecognizedSuite), &draft), "\"0.1.0\"")
        }
        Code::DeviationWithoutText => {
            (edited(|d| d.envelope["knownDeviations"] = json!([{"capability": "@stale"}])), "on @stale")
        }
        Code::BroadDeviation => {
            let mut draft = spotless();
            fail_and_excuse_everything(&mut draft);
            let attempt = draft.stream.attempt_of("An unknown flag");
            draft.stream.set_results(&attempt, "PASSED");
            (verify(&with_suite().allow(Code::ExtensionFailure), &draft), "only 1 passed")
        }
        Code::RetryMismatch => {
            (edited(|d| d.stream.find("testCaseFinished", "")["willBeRetried"] = true.into()), "retr")
        }
        Code::DuplicateResults | Code::StaleReport | Code::UnlistedReport => {
            let mut verification = edited(|_| {});
            with_suite().add_finding(&mut verification, code, "the registry says so");
            (verification, "registry")
        }
        Code::EntryMissing => (with_suite().refuse("gone.json", code, "it is listed"), "listed"),
        _ => panic!("{code} needs an example"),
    }
}

#[test]
fn a_sound_report_has_no_finding() {
    let verification = edited(|_| {});
    assert_eq!((verification.verdict(), verification.findings()), (Verdict::Passed, &[][..]));
}

#[test]
fn each_fault_gets_its_own_code_and_no_other() {
    for &code in Code::ALL {
        let (verification, words) = example(code);
        let found = [codes(&verification, Severity::Error), codes(&verification, Severity::Warning)].concat();
        assert_eq!(found, [code], "{:#?}", verification.findings());
        assert!(verification.findings()[0].message.contains(words), "{code}: {}", verification.findings()[0]);
        let verdict = verification.verdict();
        match code.effect() {
            Effect::Invalid => assert_eq!(verdict, Verdict::Invalid, "{code}"),
            Effect::Failed => assert_eq!(verdict, Verdict::Failed, "{code}"),
            _ => assert!(verdict.is_success(), "{code}"),
        }
    }
}

#[test]
fn the_codes_are_listed_gravest_first() {
    assert!(Code::ALL.is_sorted_by_key(|code| code.effect()));
}

#[test]
fn a_failed_attempt_counts_although_its_retry_passed() {
    let verification = edited(|d| retried(d, "An unknown flag"));
    assert_eq!(verification.verdict(), Verdict::Failed);
    assert_eq!(codes(&verification, Severity::Warning), [Code::FlakyScenario]);
    assert!(verification.failures()[0].flaky);
}

#[test]
fn a_deviation_covers_only_the_scenarios_of_its_capability() {
    let verdict = |scenario, deviation| {
        edited(|d| {
            fail_last_step(d, scenario);
            d.envelope["knownDeviations"] = json!([deviation]);
        })
        .verdict()
    };
    let on = |capability| json!({"summary": "A defect", "capability": capability});
    assert_eq!(verdict("The free plan", on("@targeting")), Verdict::KnownDeviations);
    assert_eq!(verdict("The free plan", on("@object")), Verdict::Failed);
    assert_eq!(verdict("The free plan", json!({"summary": "A defect"})), Verdict::Failed);
    assert_eq!(verdict("An unknown flag", on("@targeting")), Verdict::Failed);
}

#[test]
fn a_deviation_on_a_withheld_capability_is_not_stale() {
    let verification = edited(|d| d.envelope["knownDeviations"] = json!([{"summary": "None", "capability": "@stale"}]));
    assert_eq!((verification.verdict(), verification.findings()), (Verdict::KnownDeviations, &[][..]));
}

#[test]
fn a_repeated_finding_is_folded_with_its_count() {
    let written = spotless().write_with(spotless().stream.text() + &"not JSON\n".repeat(5000));
    let verification = with_suite().verify(&Input::report(written.envelope.clone())).unwrap();
    let [finding] = verification.findings() else { panic!("{:#?}", verification.findings()) };
    assert_eq!((finding.code, finding.count), (Code::MalformedMessage, 5000));
    assert_eq!(finding.line, Some(spotless().stream.0.len() as u64 + 1));
}
