//! No stream passes with a canonical scenario that neither passed nor was skipped.
#![no_main]

use cukeproof_envelope::Envelope;
use cukeproof_rollup::{Outcome, RunBuilder, Status};
use cukeproof_verify::{Verdict, Verifier};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut builder = RunBuilder::new().strict(true);
    builder.add_reader("stream", bytes).expect("a short input in memory is readable");
    let run = builder.finish();
    serde_json::to_vec(&run).expect("a run serialises");
    let is_green = |status| matches!(status, Status::Passed | Status::Skipped);
    for attempt in run.scenarios().filter_map(|scenario| scenario.last_attempt()) {
        let steps_are_green = attempt.steps().all(|step| is_green(step.status()));
        assert!(steps_are_green || (attempt.status() != Status::Passed && run.outcome() != Outcome::Passed));
    }
    let all_green = run.all_scenarios().all(|scenario| scenario.is_extension() || is_green(scenario.status()));

    let envelope = Envelope::from_slice(include_bytes!("../../fixtures/reports/sound.json")).expect("a sound envelope");
    let verification = Verifier::new().verify_run("report", envelope, run);
    serde_json::to_vec(&verification).expect("a verification serialises");
    assert!(verification.verdict() != Verdict::Passed || (all_green && verification.counts().total > 0));
});
