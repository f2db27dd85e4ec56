//! Whatever compiles is never accused by the audit.
#![no_main]

use cukeproof_envelope::Envelope;
use cukeproof_gherkin_join::{IdGenerator, TagExpression, compile_feature};
use cukeproof_rollup::Run;
use cukeproof_verify::{Code, Verifier};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(Ok(expression)) = text.lines().next().map(str::parse::<TagExpression>) {
        expression.matches(["@a"]);
    }
    let Ok(compiled) = compile_feature("gherkin/a.feature", text, &mut IdGenerator::new()) else { return };
    let mut stream = Vec::new();
    compiled.into_messages().try_for_each(|message| message.write_line(&mut stream)).expect("memory is writable");

    let envelope = Envelope::from_slice(include_bytes!("../../fixtures/reports/sound.json")).expect("a sound envelope");
    let verification = Verifier::new().verify_run("report", envelope, Run::read(&stream[..]).expect("a stream"));
    for finding in verification.findings() {
        assert!(!matches!(finding.code, Code::SourceMismatch | Code::BrokenReference), "{finding}");
    }
});
