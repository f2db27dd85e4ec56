use cukeproof_rollup::CapabilityState::{Failed, KnownDeviation, NotApplicable, NotDeclared, Passed, Unexamined};
use cukeproof_rollup::{Capabilities, Report};
use cukeproof_test_support::Draft;
use serde_json::json;

fn capabilities(edit: impl FnOnce(&mut Draft)) -> Capabilities {
    let mut draft = Draft::fixture("sound");
    edit(&mut draft);
    Report::open(&draft.write().envelope).unwrap().capabilities()
}

fn set(draft: &mut Draft, scenario: &str, status: &str) {
    let attempt = draft.stream.attempt_of(scenario);
    draft.stream.set_results(&attempt, status);
}

#[test]
fn every_tag_that_is_claimed_or_used_has_a_state() {
    let found = capabilities(|draft| {
        draft.envelope["declaration"] =
            json!({"declared": ["@object", "@targeting", "@new"], "notApplicable": {"@events": "It has none"}});
    });
    let states: Vec<_> = found.tags.iter().map(|(tag, it)| (tag.as_str(), it.state)).collect();
    let expected = [
        ("@events", NotApplicable),
        ("@new", Unexamined),
        ("@object", Passed),
        ("@stale", NotDeclared),
        ("@targeting", Passed),
    ];
    assert_eq!((&states[..], found.mandatory.state), (&expected[..], Passed));
}

#[test]
fn a_failed_capability_names_its_scenarios() {
    let found = capabilities(|draft| set(draft, "The team plan", "FAILED"));
    assert_eq!((found.tags["@targeting"].state, found.mandatory.state), (Failed, Passed));
    let key = "gherkin/targeting.feature :: The <plan> plan gets <seats> seats [plan=team seats=20]";
    assert_eq!(found.tags["@targeting"].failing, [key]);
}

#[test]
fn a_deviation_turns_its_own_capability_alone() {
    let found = capabilities(|draft| {
        set(draft, "The team plan", "FAILED");
        set(draft, "A structure keeps", "FAILED");
        draft.envelope["knownDeviations"] = json!([{"capability": "@targeting", "summary": "Teams are ignored"}]);
    });
    assert_eq!([found.tags["@targeting"].state, found.tags["@object"].state], [KnownDeviation, Failed]);
}

#[test]
fn skipped_or_missing_scenarios_never_make_a_pass() {
    let one_skipped = capabilities(|draft| set(draft, "The team plan", "SKIPPED"));
    assert_eq!(one_skipped.tags["@targeting"].state, Failed);
    let one_missing = capabilities(|draft| {
        let attempt = draft.stream.attempt_of("The team plan");
        draft.stream.remove_all(&attempt);
    });
    assert_eq!(one_missing.tags["@targeting"].state, Failed);
    let all_skipped = capabilities(|draft| draft.envelope["declaration"]["declared"] = json!(["@stale"]));
    assert_eq!((all_skipped.tags["@stale"].state, all_skipped.tags["@object"].state), (Unexamined, NotDeclared));
}

#[test]
fn extensions_play_no_part() {
    assert_eq!(capabilities(|draft| set(draft, "A disabled flag", "FAILED")), capabilities(|_| {}));
}
