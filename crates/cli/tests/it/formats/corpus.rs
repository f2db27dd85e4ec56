//! Against other producers' files, and Cucumber's own converter and formatter.

use std::fs;

use cukeproof_test_support::{corpus, files, fixture, json, name_of};

use super::support::outcome_and_counts;
use crate::support::{piped, run};

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn every_dialect_gives_its_expected_counts() {
    let expected = json(corpus("upstream/cucumber-json/expected.json"));
    assert_eq!(expected.as_object().unwrap().len(), 21);
    for (name, counts) in expected.as_object().unwrap() {
        let summary = run("summary -f json", &[&corpus(&format!("upstream/cucumber-json/{name}"))]).json();
        let counts = counts.get("ifRepeatsAreAttempts").unwrap_or(counts).as_object().unwrap();
        if name == "behave-filtered.json" {
            // What behave did not select did not run.
            assert_eq!(
                [&summary["scenarios"]["notRun"], &summary["scenarios"]["passed"]],
                [&counts["skipped"], &counts["passed"]]
            );
            continue;
        }
        for (status, count) in counts.iter().filter(|(_, count)| count.is_number()) {
            assert_eq!(summary["scenarios"][status], *count, "{name}: {status}");
        }
        assert!(counts["total"] != 0 || summary["outcome"] == "incomplete", "{name}");
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn cucumber_json_is_that_of_cucumbers_converter_plus_the_runs_failures() {
    let streams = files(corpus("upstream/json-formatter"), ".ndjson");
    let mut with_more = Vec::new();
    for path in &streams {
        let mut ours = run("cucumber-json", &[path]).json();
        if ours.as_array_mut().unwrap().pop_if(|feature| feature["name"] == "Test run").is_some() {
            with_more.push(name_of(path));
        }
        assert_eq!(ours, json(path.with_extension("ndjson.jvm.json")), "{}", name_of(path));
    }
    assert_eq!(streams.len(), 44);
    assert_eq!(
        with_more,
        ["global-hooks-afterall-error.ndjson", "global-hooks-beforeall-error.ndjson", "test-run-exception.ndjson"]
    );
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn any_run_as_cucumber_json_fits_the_schema_and_reads_back_the_same() {
    let schema = jsonschema::validator_for(&json(corpus("upstream/json-formatter/schemas/cucumber-jvm.json"))).unwrap();
    let folders = ["upstream/json-formatter", "upstream/streams", "reports"];
    let streams = folders.map(corpus).into_iter().chain(["cases/honest", "cases/names"].map(fixture));
    let streams = streams.flat_map(|folder| files(folder, ".ndjson"));
    let dialects =
        files(corpus("upstream/cucumber-json"), ".json").into_iter().filter(|it| name_of(it) != "expected.json");
    for path in streams.chain(dialects) {
        let (name, original) = (name_of(&path), fs::read_to_string(&path).unwrap());
        let written = piped(&original, "cucumber-json -");
        schema.validate(&written.json()).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut expected = outcome_and_counts(&original);
        if name == "empty.ndjson" || name.ends_with("-empty-scenario.ndjson") {
            // In Cucumber JSON, a scenario without steps may have lost them.
            expected[0] = "partial".into();
        }
        assert_eq!(outcome_and_counts(&written.out), expected, "{name}");
    }
}
