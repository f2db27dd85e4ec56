//! The edges of the rules on edits that leave a report whole: what is an error, a warning, or honest.

use cukeproof_test_support::Draft;
use cukeproof_verify::{Code, Severity, Verdict};
use serde_json::json;

use crate::codes::{edited, fail_last_step};
use crate::support::tricks::{cut_a_hook, cut_steps, cut_to_first_step, first_passed_result, first_passed_step};

fn found(edit: impl FnOnce(&mut Draft)) -> Vec<(Code, Severity)> {
    let mut found: Vec<_> = edited(edit).findings().iter().map(|it| (it.code, it.severity)).collect();
    found.dedup();
    found
}

fn from_an_unknown_producer(draft: &mut Draft) {
    draft.envelope["tck"]["implementation"] = "ours".into();
    draft.stream.find("meta", "")["implementation"]["name"] = "ours".into();
}

#[test]
fn a_hook_that_few_test_cases_have_is_only_a_warning() {
    let edit = |d: &mut Draft| {
        let skipped = d.stream.attempt_of("during an outage");
        let skipped = d.stream.find("testCaseStarted", &skipped)["testCaseId"].clone();
        let skipped = d.stream.all("testCase").position(|case| case["id"] == skipped).unwrap();
        cut_steps(d, |case, step| ![2, skipped].contains(&case) && step.get("hookId").is_some());
    };
    assert_eq!(found(edit), [(Code::MissingHook, Severity::Warning)]);
}

#[test]
fn a_tagged_hook_is_expected_only_where_the_tags_are_the_same() {
    let without_hook = |text: &'static str| {
        found(move |d| {
            d.stream.find("hook", "")["tagExpression"] = "not @object".into();
            let pickles = d.stream.all("pickle").filter(|pickle| pickle.to_string().contains(text));
            let cases = pickles.map(|pickle| d.stream.all("testCase").position(|it| it["pickleId"] == pickle["id"]));
            cases.collect::<Vec<_>>().into_iter().for_each(|case| cut_a_hook(d, case.unwrap()));
        })
    };
    assert_eq!(without_hook("@object"), []);
    assert_eq!(without_hook("An unknown flag"), [(Code::MissingHook, Severity::Error)]);
}

#[test]
fn a_hook_that_was_cut_from_every_test_case_is_still_declared() {
    let edit = |d: &mut Draft| {
        let teardown = json!({"hook": {"id": "teardown", "type": "AFTER_TEST_CASE", "sourceReference": {}}});
        d.stream.0.insert(1, teardown);
    };
    assert_eq!(found(edit), [(Code::MissingHook, Severity::Warning)]);
}

#[test]
fn one_result_for_each_scenario_is_honest_from_a_producer_that_cannot_see_steps() {
    let verification = edited(|d| {
        cut_to_first_step(d);
        d.stream.0.retain(|message| message.get("stepDefinition").is_none());
        d.envelope["tck"]["implementation"] = "js-sdk-contrib/libs/shared/tck".into();
        d.stream.find("meta", "")["implementation"]["name"] = "@openfeature/tck".into();
    });
    assert_eq!((verification.findings(), verification.has_results_per_scenario_only()), (&[][..], true));
    assert!(!edited(|_| {}).has_results_per_scenario_only());
}

#[test]
fn renaming_the_producer_does_not_hide_cut_steps() {
    let in_the_envelope = |d: &mut Draft| {
        cut_to_first_step(d);
        d.envelope["tck"]["implementation"] = "js-sdk-contrib/libs/shared/tck".into();
    };
    let everywhere = |d: &mut Draft| {
        cut_to_first_step(d);
        from_an_unknown_producer(d);
    };
    assert_eq!(found(in_the_envelope), [(Code::MissingSteps, Severity::Error)]);
    assert_eq!(found(everywhere), [(Code::MissingSteps, Severity::Warning)]);
}

#[test]
fn a_step_passes_only_with_one_definition() {
    let error = [(Code::ContradictoryResult, Severity::Error)];
    assert_eq!(found(|d| first_passed_step(d)["stepDefinitionIds"] = json!([])), error);
    assert_eq!(found(|d| drop(first_passed_step(d).as_object_mut().unwrap().remove("stepDefinitionIds"))), error);
    let ambiguous = |d: &mut Draft| {
        let ids = d.stream.all("stepDefinition").take(2).map(|it| it["id"].clone()).collect();
        first_passed_step(d)["stepDefinitionIds"] = ids;
    };
    assert_eq!(found(ambiguous), error);
}

#[test]
fn a_producer_may_leave_every_list_of_definitions_empty() {
    let edit = |d: &mut Draft| {
        let steps = d.stream.all_mut("testCase").flat_map(|case| case["testSteps"].as_array_mut().unwrap());
        steps.filter(|step| step.get("pickleStepId").is_some()).for_each(|it| it["stepDefinitionIds"] = json!([]));
    };
    assert_eq!(found(edit), [(Code::ContradictoryResult, Severity::Warning)]);
}

#[test]
fn a_failures_message_on_a_passed_result_is_a_warning() {
    let edit = |d: &mut Draft| first_passed_result(d)["message"] = "expected 7, got true".into();
    assert_eq!(found(edit), [(Code::ContradictoryResult, Severity::Warning)]);
}

#[test]
fn another_language_or_protocol_alone_is_a_warning() {
    let warning = [(Code::ProducerMismatch, Severity::Warning)];
    assert_eq!(found(|d| d.envelope["provider"]["language"] = "rust".into()), warning);
    assert_eq!(found(|d| d.envelope["results"]["formatVersion"] = "21.0.1".into()), warning);
    assert_eq!(found(|d| d.envelope["provider"]["language"] = "other".into()), []);
    let runtime = |d: &mut Draft| d.stream.find("meta", "")["runtime"]["name"] = "CPython".into();
    assert_eq!(found(runtime), [(Code::ProducerMismatch, Severity::Error)]);
}

#[test]
fn an_attempt_from_another_run_is_a_warning() {
    for shift in [-3600, 3600] {
        let edit = |d: &mut Draft| {
            let attempt = d.stream.attempt_of("An unknown flag");
            for kind in ["testCaseStarted", "testCaseFinished"] {
                let seconds = &mut d.stream.find(kind, &attempt)["timestamp"]["seconds"];
                *seconds = (seconds.as_i64().unwrap() + shift).into();
            }
        };
        assert_eq!(found(edit), [(Code::ImpossibleTime, Severity::Warning)], "{shift}");
    }
}

#[test]
fn a_blank_summary_is_no_text() {
    for summary in [" ", "-", "\u{200b}", "\u{3164}"] {
        let edit = |d: &mut Draft| {
            fail_last_step(d, "An unknown flag");
            d.envelope["knownDeviations"] = json!([{"summary": summary, "issue": "https://example.com/1"}]);
        };
        assert_eq!(found(edit), [(Code::DeviationWithoutText, Severity::Warning)], "{summary:?}");
    }
}

#[test]
fn skipping_every_scenario_of_a_suite_with_no_mandatory_one_is_no_pass() {
    let mut draft = Draft::fixture("sound");
    let attempts: Vec<_> = draft.stream.all("testCaseStarted").map(|it| it["id"].to_string()).collect();
    attempts.iter().for_each(|attempt| draft.stream.set_results(attempt, "SKIPPED"));
    draft.envelope["declaration"]["declared"] = json!([]);
    let tag = json!({"name": "@all", "id": "all", "location": {"line": 1}});
    for source in draft.stream.all_mut("source") {
        source["data"] = format!("@all\n{}", source["data"].as_str().unwrap()).into();
    }
    for document in draft.stream.all_mut("gherkinDocument") {
        document["feature"]["tags"].as_array_mut().unwrap().insert(0, tag.clone());
    }
    for pickle in draft.stream.all_mut("pickle") {
        pickle["tags"].as_array_mut().unwrap().insert(0, json!({"name": "@all", "astNodeId": "all"}));
    }
    let verification = crate::support::verify(&cukeproof_verify::Verifier::new(), &draft);
    assert_eq!((verification.verdict(), verification.findings()[0].code), (Verdict::Failed, Code::NothingPassed));
}

#[test]
fn each_name_of_the_official_release_is_noticed_in_either_field() {
    let found = |field: &str, name: &str| {
        let mut draft = crate::codes::spotless();
        draft.envelope["tck"][field] = name.into();
        let verification = crate::support::verify(&cukeproof_verify::Verifier::new(), &draft);
        (verification.verdict(), verification.findings().iter().any(|it| it.code == Code::ReleaseMismatch))
    };
    let unconfirmed = [
        "specification/assets/provider-tck/v0.1.0",
        "10b1a610",
        "v0.1.0",
        "10B1A610ed0afe6bf0e38b441d7362f5a76cb47d",
        "v0.0.0-20261016000000-10b1a610ed0a",
        "b489ba91-dirty",
        "spec@v0.1.0",
    ];
    for field in ["specRevision", "specRelease"] {
        unconfirmed.iter().for_each(|name| assert_eq!(found(field, name), (Verdict::Passed, true), "{field} {name}"));
        assert_eq!(found(field, "b489ba91"), (Verdict::Invalid, false), "{field}");
    }
    for name in ["0.1.0", "v0.1.0"] {
        assert_eq!(found("specRelease", name), (Verdict::Passed, true), "{name}");
    }
    for name in ["0.1.1", "10.1.0", "v0.1.0-0.20260912135310-93eb1a58d2d2", "cukeproof-suite-0.1.0"] {
        assert_eq!(found("specRelease", name), (Verdict::Passed, false), "{name}");
    }
}
