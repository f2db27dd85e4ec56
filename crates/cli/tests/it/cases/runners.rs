//! Odd but honest output of real runners: retries, shards, reruns, twins and namesakes.

use std::collections::HashSet;

use cukeproof_test_support::{files, fixture, name_of};
use serde_json::Value;

use crate::formats::support::case_names;
use crate::support::{piped, run, run_in};

#[test]
fn a_playwright_retry_whose_steps_all_passed_is_flaky_and_no_worse() {
    let ran = run_in("cases/honest", "diff playwright-steady.ndjson playwright-flaky.ndjson");
    assert!(ran.code == 0 && ran.out.contains("No worse: 1 newly flaky"), "{}", ran.out);
}

#[test]
fn the_cases_give_their_right_results() {
    let in_cases = |words: &str| run_in("cases", words);
    let exits = [
        ("verify honest/playwright-tag-id.ndjson", 0),
        ("diff honest/playwright-steady.ndjson honest/playwright-flaky.ndjson", 0),
        ("summary --check shards/playwright/shard-2.ndjson", 1),
        ("summary --check --allow-partial shards/playwright/shard-2.ndjson", 0),
        ("summary --check shards/dry-run.ndjson", 1),
        ("summary --check --min-passed 1 shards/dry-run.ndjson", 1),
    ];
    for (words, code) in exits {
        assert_eq!(in_cases(words).code, code, "{words}");
    }
    let results = [
        ("honest/playwright-flaky.ndjson", "passed", [1, 1, 0, 1], ""),
        ("honest/pytest-bdd-ng.ndjson", "failed", [10, 5, 3, 0], "id of a test case"),
        ("honest/misfiled-end.ndjson", "passed", [1, 1, 0, 1], "two `testCaseFinished`"),
        ("honest/retry-never-came.ndjson", "passed", [1, 1, 0, 0], "no retry follows"),
        ("shards/before-all-threw.ndjson", "incomplete", [0, 0, 0, 0], "holds no run"),
        ("twins", "failed", [60, 51, 5, 1], ""),
        ("--rerun reruns/fixed", "passed", [1, 1, 0, 1], ""),
        ("--rerun reruns/broke", "failed", [1, 0, 1, 0], ""),
        ("--rerun reruns/skipped", "failed", [1, 0, 1, 0], ""),
        ("--rerun reruns/other-uri", "passed", [1, 1, 0, 1], ""),
    ];
    for (words, outcome, counts, warning) in results {
        let merged = in_cases(&format!("merge {words}"));
        assert!(merged.err.contains(warning) && merged.err.is_empty() == warning.is_empty(), "{words}: {}", merged.err);
        let direct = Some(words)
            .filter(|it| !it.starts_with("--"))
            .map(|it| in_cases(&format!("summary --allow-partial -f json {it}")));
        for summary in
            direct.into_iter().chain([piped(&merged.out, "summary --allow-partial -f json -")]).map(|it| it.json())
        {
            let counted =
                ["total", "passed", "failed", "flaky"].map(|name| summary["scenarios"][name].as_u64().unwrap());
            assert_eq!((summary["outcome"].as_str().unwrap(), counted), (outcome, counts), "{words}");
        }
    }
}

#[test]
fn a_run_saved_both_ways_counts_once() {
    let counts = run("summary -f json", &[&fixture("cases/twins")]).json()["scenarios"].take();
    let statuses = ["total", "passed", "failed", "skipped", "pending", "undefined", "ambiguous"];
    assert_eq!(statuses.map(|status| counts[status].clone()), [60, 51, 5, 1, 1, 1, 1].map(Value::from));
}

#[test]
fn junit_tells_real_namesakes_apart() {
    for path in files(fixture("cases/names"), ".ndjson") {
        let names: HashSet<_> = case_names(&run("junit", &[&path]).out).into_iter().collect();
        assert_eq!(names.len(), 2, "{}", name_of(&path));
    }
}
