use cukeproof_test_support::{Draft, Stream, fixture};
use cukeproof_verify::{Code, Input, Severity, Verdict, Verification, Verifier};

use crate::support::codes;

fn verify_text(text: &str) -> Verification {
    let written = Draft::fixture("sound").write_with(text);
    Verifier::new().verify(&Input::Stream(written.stream.clone())).unwrap()
}

#[test]
fn a_stream_passes_when_its_outcome_does() {
    let runs = [("filtered", Verdict::Passed), ("shard-2", Verdict::Passed), ("mixed", Verdict::Failed)];
    for (name, verdict) in runs {
        let verification = Verifier::new().verify(&Input::Stream(fixture(&format!("runs/{name}.ndjson")))).unwrap();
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
