//! What real runners wrote for `fixtures/runners/recipe/features`. `cargo xtask runners` compares it with what they print.

use std::fs;

use cukeproof_test_support::fixture;

use crate::support::{piped, run};

fn statuses(file: &str) -> String {
    let listed = run("scenarios -f json", &[&format!("runners/{file}")]).json();
    let status =
        |it: &serde_json::Value| if it["flaky"] == true { "flaky" } else { it["status"].as_str().unwrap() }.to_owned();
    listed["scenarios"].as_array().unwrap().iter().map(status).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_scenario_has_the_status_that_its_runner_gave_it() {
    let without_retries = "passed passed failed skipped undefined failed failed failed passed failed";
    for file in ["cucumber-jvm.ndjson", "cucumber-jvm.json", "godog.json"] {
        assert_eq!(statuses(file), without_retries, "{file}");
    }
    assert_eq!(statuses("behave.json"), "passed passed failed skipped undefined flaky failed failed passed failed");
}

#[test]
fn pytest_bdds_losses_are_warned_of() {
    assert_eq!(statuses("pytest-bdd.json"), "passed passed failed passed passed failed passed passed failed");
    assert!(run("summary runners/pytest-bdd.json", &[]).out.contains("can hide undefined steps and failures"));
}

#[test]
fn a_run_saved_both_ways_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["cucumber-jvm.ndjson", "cucumber-jvm.json"] {
        fs::copy(fixture("runners").join(name), folder.path().join(name)).unwrap();
    }
    assert_eq!(run("summary -f json", &[&folder.path()]).json()["scenarios"]["total"], 10);
}

#[test]
fn a_green_file_that_is_cut_short_is_incomplete() {
    let whole = fs::read_to_string(fixture("runners/godog.json")).unwrap();
    let summary = piped(&whole[..whole.find("A wrong count").unwrap()], "summary - -f json").json();
    assert_eq!((&summary["outcome"], &summary["scenarios"]["passed"]), (&"incomplete".into(), &2.into()));
}

#[test]
fn no_start_time_or_proof_is_invented() {
    assert!(run("summary runners/godog.json -f json", &[]).json()["durationMs"].is_null());
    for words in ["junit runners/godog.json", "cucumber-json runners/godog.json"] {
        assert!(!run(words, &[]).out.contains("timestamp"), "{words}");
    }
    let report = run("verify runners/godog.json -f json", &[]).json()["reports"][0].take();
    assert_eq!((&report["verdict"], &report["suite"]["completeness"]), (&"failed".into(), &"unproven".into()));
}
