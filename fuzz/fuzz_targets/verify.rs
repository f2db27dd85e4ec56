//! No stream passes with a canonical scenario that neither passed nor was skipped.
#![no_main]

use cukeproof_envelope::DigestReader;
use cukeproof_rollup::{Input, Outcome, RunBuilder, Status};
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

    let mut envelope: serde_json::Value =
        serde_json::from_slice(include_bytes!("../../fixtures/reports/sound.json")).expect("a sound envelope");
    let mut hashed = DigestReader::new(bytes);
    std::io::copy(&mut hashed, &mut std::io::sink()).expect("memory is readable");
    envelope["results"]["digest"] = hashed.finish().to_string().into();
    let report = Input::report_bytes("report.json", envelope.to_string(), bytes);
    let Ok(verification) = Verifier::new().verify(&report) else { return };
    serde_json::to_vec(&verification).expect("a verification serialises");
    assert!(verification.verdict() != Verdict::Passed || (all_green && verification.counts().total > 0));
});
