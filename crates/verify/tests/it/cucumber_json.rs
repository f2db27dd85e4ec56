//! Results in Cucumber JSON, which has no feature text to audit.

use cukeproof_test_support::Draft;
use cukeproof_verify::{Code, Completeness, Input, Severity, Suite, Verdict, Verification, Verifier};
use serde_json::{Value, json};

use crate::support::codes;

const FEATURE: &str = "Feature: Flags\n  Scenario: One\n    Given a flag\n  Scenario: Two\n    Given a flag\n";

fn results(names: &[&str]) -> String {
    let scenario = |(name, line)| {
        let step = json!({"keyword": "Given ", "name": "a flag", "line": line + 1, "result": {"status": "passed"}});
        json!({"keyword": "Scenario", "type": "scenario", "id": name, "name": name, "line": line, "steps": [step]})
    };
    let elements: Value = names.iter().zip([2, 4]).map(scenario).collect();
    json!([{"keyword": "Feature", "uri": "gherkin/flags.feature", "name": "Flags", "elements": elements}]).to_string()
}

fn verifier() -> Verifier {
    Verifier::new().suite(Suite::from_features([("gherkin/flags.feature", FEATURE)]))
}

fn report(format: &str, names: &[&str]) -> Verification {
    let mut draft = Draft::fixture("sound");
    draft.envelope["results"]["format"] = format.into();
    draft.envelope["declaration"]["declared"] = json!([]);
    verifier().verify(&Input::report(draft.write_with(results(names)).envelope.clone())).unwrap()
}

#[test]
fn completeness_is_never_proven() {
    let bare = verifier().verify(&Input::bytes("run.json", results(&["One", "Two"]))).unwrap();
    for verification in [bare, report("cucumber-json", &["One", "Two"])] {
        assert_eq!(
            (verification.verdict(), verification.suite().completeness),
            (Verdict::Passed, Completeness::Unproven)
        );
        assert_eq!(codes(&verification, Severity::Warning), [Code::SourceUnchecked]);
    }
}

#[test]
fn the_format_is_no_way_to_drop_a_scenario() {
    assert_eq!(codes(&report("cucumber-json", &["One"]), Severity::Error), [Code::MissingScenario]);
}

#[test]
fn the_envelope_must_name_the_format_that_the_results_have() {
    assert_eq!(codes(&report("cucumber-messages", &["One", "Two"]), Severity::Error), [Code::UnsupportedFormat]);
}
