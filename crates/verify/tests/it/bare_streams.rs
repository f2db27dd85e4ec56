use cukeproof_test_support::{Draft, Stream, fixture};
use cukeproof_verify::{Code, Input, Severity, Verdict, Verification, Verifier};
use serde_json::json;

use crate::support::codes;

fn verify_text(text: &str) -> Verification {
    Verifier::new()
        .gate(cukeproof_verify::rollup::Gate::new().all_ran(false), Default::default())
        .verify(&Input::bytes("run.ndjson", text))
        .unwrap()
}

#[test]
fn a_stream_passes_when_its_outcome_does() {
    let runs = [
        ("reports/sound", Verdict::Passed),
        ("runs/filtered", Verdict::Failed),
        ("runs/after-all-failed", Verdict::Failed),
        ("runs/mixed", Verdict::Failed),
    ];
    for (name, verdict) in runs {
        let verification = Verifier::new().verify(&Input::stream(fixture(&format!("{name}.ndjson")))).unwrap();
        assert_eq!((verification.verdict(), verification.is_report()), (verdict, false), "{name}");
    }
}

#[test]
fn a_stream_may_hold_several_runs_and_stray_output() {
    let run = Stream::fixture("runs/filtered").with_counted_ids().text();
    let verification = verify_text(&format!("{run}npm warn something\n{run}"));
    assert_eq!((verification.verdict(), verification.counts().passed), (Verdict::Passed, 4));
    assert_eq!(codes(&verification, Severity::Warning), [Code::MalformedMessage]);
}

#[test]
fn a_killed_run_is_invalid() {
    let text = Stream::fixture("runs/filtered").text();
    let verification = verify_text(&text[..text.len() - 20]);
    assert_eq!(codes(&verification, Severity::Error), [Code::IncompleteRun]);
}

#[test]
fn an_empty_stream_does_not_pass() {
    assert_eq!(verify_text("").verdict(), Verdict::Failed);
}

fn verify_edited(edit: impl FnOnce(&mut Stream)) -> Verification {
    let mut stream = Draft::fixture("sound").stream;
    edit(&mut stream);
    verify_text(&stream.text())
}

fn drop_a_pickle(stream: &mut Stream) {
    let attempt = stream.attempt_of("An unknown flag");
    let pickle = stream.find("pickle", "An unknown flag")["id"].to_string();
    stream.remove_all(&attempt);
    stream.remove_all(&pickle);
}

#[test]
fn a_fault_that_cannot_hide_a_result_is_a_warning_in_a_stream_and_an_error_in_a_report() {
    type Edit = fn(&mut Stream);
    let edits: [(Code, Edit); 5] = [
        (Code::SourceMismatch, |s| {
            s.find("pickle", "An unknown flag")["tags"] = json!([{"name": "@added", "astNodeId": ""}])
        }),
        (Code::BrokenReference, |s| s.find("pickle", "@object")["tags"][0]["astNodeId"] = "renumbered".into()),
        (Code::BrokenReference, |s| s.0.retain(|message| message.get("stepDefinition").is_none())),
        (Code::BrokenReference, |s| s.0.retain(|message| message.get("hook").is_none())),
        (Code::MissingScenario, drop_a_pickle),
    ];
    for (code, edit) in edits {
        let verification = verify_edited(edit);
        assert_eq!((verification.verdict(), codes(&verification, Severity::Warning)), (Verdict::Passed, vec![code]));
        assert!(
            codes(&crate::codes::edited(|draft| edit(&mut draft.stream)), Severity::Error).contains(&code),
            "{code}"
        );
    }
}

#[test]
fn a_fault_that_can_hide_a_result_is_an_error() {
    let reworded = verify_edited(|s| {
        let pickle = s.find("pickle", "An unknown flag");
        pickle["tags"] = json!([{"name": "@added", "astNodeId": ""}]);
        pickle["steps"][1]["text"] = "nothing is asked".into();
    });
    assert_eq!(codes(&reworded, Severity::Error), [Code::SourceMismatch]);
    let unanswered = verify_edited(|s| drop(s.remove("testStepFinished", "PASSED")));
    assert_eq!(codes(&unanswered, Severity::Error), [Code::IncompleteRun]);
}

#[test]
fn a_filtered_stream_is_not_the_whole_of_a_suite_that_is_asked_for() {
    let mut stream = Draft::fixture("sound").stream;
    drop_a_pickle(&mut stream);
    let verification = crate::with_suite().verify(&Input::bytes("run.ndjson", stream.text())).unwrap();
    assert_eq!(codes(&verification, Severity::Error), [Code::MissingScenario]);
}

#[test]
fn a_list_of_failures_stands_for_a_streams_deviations() {
    let mut stream = Draft::fixture("failing").stream;
    let verify = |stream: &Stream, keys: &[&str]| {
        Verifier::new()
            .expect_failures(keys.iter().copied().collect())
            .verify(&Input::bytes("run.ndjson", stream.text()))
            .unwrap()
    };
    let failing = verify(&stream, &[]).failures()[0].key.clone();
    let expected = verify(&stream, &[&failing]);
    assert_eq!((expected.verdict(), expected.counts().failed), (Verdict::KnownDeviations, 1));
    let other = verify(&stream, &["no such key"]);
    assert_eq!((other.verdict(), codes(&other, Severity::Warning)), (Verdict::Failed, vec![Code::StaleDeviation]));
    let attempt = stream.attempt_of("An unknown flag");
    stream.set_results(&attempt, "FAILED");
    let unexpected = verify(&stream, &[&failing]);
    let [finding] = unexpected.findings() else { panic!("{:#?}", unexpected.findings()) };
    assert!(unexpected.verdict() == Verdict::Failed && finding.message.contains("An unknown flag"), "{finding}");
}

#[test]
fn no_honest_run_is_invalid() {
    for path in cukeproof_test_support::files(fixture("cases/honest"), ".ndjson") {
        let verifier = Verifier::new().gate(cukeproof_verify::rollup::Gate::new().all_ran(false), Default::default());
        let verification = verifier.verify(&Input::stream(path.clone())).unwrap();
        let has_failure =
            ["playwright-filtered.ndjson", "pytest-bdd-ng.ndjson"].contains(&cukeproof_test_support::name_of(&path));
        let expected = if has_failure { Verdict::Failed } else { Verdict::Passed };
        assert_eq!(verification.verdict(), expected, "{path:?}: {:#?}", verification.findings());
        assert!(!verification.findings().is_empty(), "{path:?}");
    }
}
