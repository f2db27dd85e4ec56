use cukeproof_test_support::{fixture, seeded};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Ran, piped, run_in};

fn run(case: &str, words: &str) -> Ran {
    run_in(format!("cases/identity/{case}"), words)
}

fn counts(summary: &Value) -> [u64; 3] {
    ["total", "passed", "flaky"].map(|name| summary["scenarios"][name].as_u64().unwrap())
}

#[test]
fn a_rerun_is_the_next_attempt_with_or_without_a_merge() {
    let cases = [
        ("json-rerun-subset", "run.json", "rerun.json", [5, 5, 2]),
        ("json-rerun-log", "run.json", "rerun.json", [1, 1, 1]),
        ("behave-rerun-skips", "run.json", "rerun.json", [5, 5, 2]),
        ("sharded-rerun", "shards --shards 3", "rerun.ndjson", [11, 11, 2]),
        ("killed-shard-rerun", "shards --shards 3", "rerun.ndjson", [11, 11, 1]),
    ];
    for (case, first, rerun, expected) in cases {
        let direct = run(case, &format!("summary {first} --reruns {rerun} --check -f json"));
        let merged = piped(&run(case, &format!("merge --rerun {first} {rerun}")).out, "summary - --check -f json");
        for ran in [direct, merged] {
            assert_eq!((ran.code, counts(&ran.json())), (0, expected), "{case}");
            assert!(ran.json()["durationMs"].as_f64().unwrap_or_default() < 6000.0, "{case}");
        }
    }
}

#[test]
fn retries_within_one_file_are_attempts_and_another_browser_is_none() {
    let merged = |case, path| piped(&run(case, &format!("merge --rerun {path}")).out, "summary - -f json").json();
    assert_eq!(counts(&merged("retry-in-one-run", "run.json")), [2, 2, 1]);
    assert_eq!(counts(&run("wdio-retry", "summary . -f json").json()), [2, 2, 1]);
    assert_eq!(counts(&merged("browsers", "results")), [4, 3, 0]);
}

#[test]
fn each_case_passes_or_fails_the_gate() {
    let cases = [
        ("behave-shards", ".", 0),
        ("behave-shards", "1.json", 1),
        ("behave-shards", "1.json --suite features", 1),
        ("row-keys", "filtered.json --quarantine quarantine.txt", 1),
        ("placeholder-uri", "tuesday --quarantine quarantine.txt", 1),
        ("quarantine-hash", "run.ndjson --quarantine quarantine.txt", 1),
        ("false-twin", "results --quarantine quarantine.txt", 1),
        ("percent-uri", "run.json --suite features", 0),
        ("karate-passed", ".", 0),
    ];
    for (case, words, code) in cases {
        assert_eq!(run(case, &format!("summary --check {words}")).code, code, "{case}: {words}");
    }
}

#[test]
fn a_key_holds_no_checkout_and_a_rerun_list_no_placeholder() {
    let keys = |day| run("absolute-uri", &format!("scenarios {day}.ndjson -f keys")).out;
    assert!(keys("monday") == keys("tuesday") && keys("monday").starts_with("features/rows.feature"));
    assert_eq!(run("placeholder-uri", "scenarios monday -f keys").out.lines().count(), 2);
    assert_eq!(run("placeholder-uri", "scenarios monday -f rerun").out, "");
}

#[test]
fn a_diff_lists_what_was_edited_and_moved() {
    let weakened = run("pr-diff", "diff main weakened.ndjson").out;
    assert!(["edited (2)", "- @smoke", "- the status is 402"].iter().all(|it| weakened.contains(it)), "{weakened}");
    assert_eq!(run("pr-diff", "diff main moved.ndjson -f json").json()["moved"].as_array().unwrap().len(), 4);
}

#[test]
fn the_quirks_of_radish_and_testcafe_are_mended() {
    assert!(!run("radish", "junit run.json").out.contains("Given Given"));
    assert_eq!(run("radish", "summary run.json --suite features -f json").json()["completeness"], "proven");
    let first = &run("testcafe", "scenarios . -f json").json()["scenarios"][0];
    assert_eq!((&first["durationMs"], &first["uri"]), (&1200.0.into(), &"tests/parking.js".into()));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_dealing_to_shards_and_no_order_of_files_changes_a_key(
        dealt in prop::collection::vec(0..3_usize, 3),
        order in Just(vec![0, 1, 2]).prop_shuffle(),
    ) {
        let whole: Value = serde_json::from_slice(&std::fs::read(fixture("cases/identity/row-keys/full.json")).unwrap()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        for shard in 0..3 {
            let (mut part, mut places) = (whole.clone(), dealt.iter());
            part[0]["elements"].as_array_mut().unwrap().retain(|_| places.next() == Some(&shard));
            std::fs::write(folder.path().join(format!("{shard}.json")), part.to_string()).unwrap();
        }
        let keys = |ran: Ran| {
            let listed = ran.json()["scenarios"].as_array().unwrap().clone();
            listed.iter().map(|it| (it["line"].as_u64(), it["key"].to_string())).collect::<std::collections::BTreeSet<_>>()
        };
        let files: Vec<_> = order.iter().map(|shard| format!("{shard}.json")).collect();
        let of_shards = keys(run_in(folder.path(), &format!("scenarios -f json {}", files.join(" "))));
        prop_assert_eq!(of_shards, keys(run("row-keys", "scenarios full.json -f json")));
    }
}
