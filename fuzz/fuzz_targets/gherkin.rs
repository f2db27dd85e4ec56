//! Whatever compiles is never accused by the audit.
#![no_main]

use cukeproof_gherkin_join::{IdGenerator, TagExpression, compile_feature};
use cukeproof_rollup::Input;
use cukeproof_verify::{Code, Verifier};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(Ok(expression)) = text.lines().next().map(str::parse::<TagExpression>) {
        expression.matches(["@a"]);
    }
    let Ok(compiled) = compile_feature("gherkin/a.feature", text, &mut IdGenerator::new()) else { return };
    let mut stream = Vec::new();
    compiled.into_messages().try_for_each(|message| message.write_line(&mut stream)).expect("memory is writable");

    let envelope = include_str!("../../fixtures/reports/sound.json");
    let mut envelope: serde_json::Value = serde_json::from_str(envelope).expect("a sound envelope");
    envelope["results"].as_object_mut().expect("results").remove("digest");
    let report = Input::report_bytes("report.json", envelope.to_string(), stream);
    let verification = Verifier::new().verify(&report).expect("a report in memory opens");
    for finding in verification.findings() {
        assert!(!matches!(finding.code, Code::SourceMismatch | Code::BrokenReference), "{finding}");
    }
});
