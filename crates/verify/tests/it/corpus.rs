use crate::support::doctoring::{CONSISTENT, EVIDENT, assert_caught};
use crate::support::{codes, tricks, verify};
use cukeproof_test_support::{Draft, corpus, files, name_of};
use cukeproof_verify::rollup::{CapabilityState, Status};
use cukeproof_verify::{Code, Completeness, Input, Severity, Suite, Verdict, Verification, Verifier};
use serde_json::json;

fn report(name: &str) -> Verification {
    Verifier::new().verify(&Input::report(corpus(&format!("reports/{name}.json")))).unwrap()
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn each_emitters_report_is_sound() {
    let reports = [
        ("early-python-shape", 661, [23, 5, 1], Verdict::KnownDeviations),
        ("current-python-shape", 1377, [43, 21, 1], Verdict::KnownDeviations),
        ("current-go-shape", 1115, [43, 21, 1], Verdict::KnownDeviations),
        ("current-javascript-shape", 340, [43, 21, 1], Verdict::KnownDeviations),
        ("current-java-shape", 1377, [43, 21, 1], Verdict::KnownDeviations),
        ("current-cucumber-js", 1259, [49, 16, 0], Verdict::Passed),
    ];
    for (name, messages, counts, verdict) in reports {
        let verification = report(name);
        let found = verification.counts();
        assert_eq!(verification.verdict(), verdict, "{name}: {:#?}", verification.findings());
        assert_eq!([found.passed, found.skipped, found.failed], counts, "{name}");
        assert_eq!(verification.run().unwrap().summary().messages.values().sum::<u64>(), messages, "{name}");
        let warnings = codes(&verification, Severity::Warning);
        assert_eq!(warnings.contains(&Code::SkipWithoutReason), name == "current-cucumber-js", "{name}");
        let expected = [Code::SkipWithoutReason, Code::UnrecognizedSuite, Code::UnexaminedCapability];
        assert!(warnings.iter().all(|code| expected.contains(code)), "{name}: {warnings:?}");
        assert_eq!(verification.has_results_per_scenario_only(), name == "current-javascript-shape", "{name}");
        let is_proven = verification.suite().completeness == Completeness::Proven;
        assert_eq!(is_proven, name.starts_with("current"), "{name}");
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_early_report_fails_in_one_row_of_eleven() {
    let verification = report("early-python-shape");
    let run = verification.run().unwrap();
    let steps = run.summary().steps;
    assert_eq!([steps.passed, steps.skipped, steps.failed], [220, 45, 1]);

    let failed = run.scenarios().find(|scenario| scenario.status() == Status::Failed).unwrap();
    assert!(failed.key().ends_with("[key=boolean-flag requested=Integer default=1]"), "{}", failed.key());
    assert_eq!(serde_json::to_string(&failed.pickle().unwrap().ast_node_ids).unwrap(), r#"["25","16"]"#);
    assert_eq!(run.scenarios().filter(|scenario| scenario.name() == failed.name()).count(), 11);

    let states = ["@object", "@strict-numeric-typing", "@events"]
        .map(|tag| verification.capabilities().unwrap().tags[tag].state);
    assert_eq!(states, [CapabilityState::Passed, CapabilityState::Passed, CapabilityState::Unexamined]);
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn no_doctoring_hides_a_failure_from_any_emitter() {
    for path in files(corpus("reports"), "-shape.json") {
        println!("{}", path.display());
        let draft = Draft::open(&path);
        assert_caught(EVIDENT, &Verifier::new(), &draft);
        let sources = draft.stream.all("source").map(|it| (it["uri"].as_str().unwrap(), it["data"].as_str().unwrap()));
        assert_caught(CONSISTENT, &Verifier::new().suite(Suite::from_features(sources)), &draft);
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_official_release_is_recognised_with_a_feature_left_out() {
    let mut draft = Draft::open(corpus("reports/current-python-shape.json"));
    draft.envelope["tck"]["specRevision"] = "unknown".into();
    assert_caught(&CONSISTENT[2..], &Verifier::new(), &draft);
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn no_real_producer_is_accused() {
    for path in [files(corpus("upstream/cck"), ".ndjson"), files(corpus("upstream/streams"), ".ndjson")].concat() {
        let verification = Verifier::new().verify(&Input::stream(path.clone())).unwrap();
        let accuses = |code| matches!(code, Code::SourceMismatch | Code::BrokenReference);
        let accusations: Vec<_> = verification.findings().iter().filter(|it| accuses(it.code)).collect();
        assert!(accusations.is_empty(), "{}: {accusations:#?}", name_of(&path));
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn an_edit_that_leaves_a_report_whole_is_found_in_each_emitters_shape() {
    for path in files(corpus("reports"), ".json") {
        let (name, honest) = (name_of(&path), Draft::open(&path));
        let assert_found = |code: Code, edit: &dyn Fn(&mut Draft)| {
            let mut draft = honest.clone();
            edit(&mut draft);
            let verification = verify(&Verifier::new(), &draft);
            let found = verification.findings().iter().any(|it| (it.code, it.effect()) == (code, code.effect()));
            assert!(found, "{name}: no {code} in {:#?}", verification.findings());
        };
        if honest.stream.all("hook").next().is_some() {
            for case in [0, 9, 20, honest.stream.all("testCase").count() - 1] {
                assert_found(Code::MissingHook, &|d| tricks::cut_a_hook(d, case));
            }
        }
        if !name.contains("javascript") {
            assert_found(Code::ContradictoryResult, &|d| tricks::first_passed_step(d)["stepDefinitionIds"] = json!([]));
            assert_found(Code::MissingSteps, &|d| {
                tricks::cut_to_first_step(d);
                d.envelope["tck"]["implementation"] = "python-sdk-contrib/tools/openfeature-tck".into();
            });
        }
        assert_found(Code::ContradictoryResult, &|d| {
            tricks::first_passed_result(d)["exception"] = json!({"type": "Error"})
        });
        assert_found(Code::ProducerMismatch, &|d| {
            d.envelope["tck"]["implementation"] = "go-sdk-contrib/tools/tck".into();
            d.stream.find("meta", "")["implementation"]["name"] = "cucumber-jvm".into();
        });
        assert_found(Code::ImpossibleTime, &tricks::end_before_the_start);
        assert_found(Code::DeviationWithoutText, &|d| d.envelope["knownDeviations"] = json!([{}]));
        assert_found(Code::NothingPassed, &tricks::fail_and_excuse_everything);
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn a_name_that_is_not_confirmed_is_warned_of_only_when_the_features_differ() {
    let mut draft = Draft::open(corpus("reports/current-go-shape.json"));
    draft.envelope["tck"]["specRevision"] = "specification/assets/provider-tck/v0.1.0".into();
    let honest = verify(&Verifier::new(), &draft);
    assert_eq!((honest.findings(), honest.suite().completeness), (&[][..], Completeness::Proven));

    draft.stream.replace(&["source", "gherkinDocument", "pickle"], "missing-flag", "absent-flag");
    let edited = verify(&Verifier::new(), &draft);
    assert_eq!(codes(&edited, Severity::Warning), [Code::UnrecognizedSuite, Code::ReleaseMismatch]);
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn of_several_suites_a_report_is_held_to_the_release_that_it_names() {
    let suite = |name| Suite::open(corpus("upstream/provider-tck").join(name)).unwrap();
    let verifier = Verifier::new().add_suite(suite("current")).add_suite(suite("early"));
    for path in files(corpus("reports"), ".json") {
        assert_eq!(verify(&verifier, &Draft::open(&path)).suite().completeness, Completeness::Proven, "{path:?}");
    }
    let mut early = Draft::open(corpus("reports/early-python-shape.json"));
    early.envelope["tck"]["specRevision"] = "b489ba91".into();
    assert_eq!(verify(&verifier, &early).verdict(), Verdict::Invalid);
}
