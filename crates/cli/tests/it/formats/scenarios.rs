use std::fs;

use super::support::run_of;
use crate::support::{piped, run};

#[test]
fn a_rerun_list_has_the_line_of_each_scenario_or_row() {
    let list = |status| run("scenarios runners/behave.json -f rerun --status", &[&status]).out;
    assert_eq!(list("flaky"), "features/shed.feature:33\n");
    assert_eq!(
        list("failed,flaky"),
        [21, 33, 37, 41, 55].map(|line| format!("features/shed.feature:{line}\n")).concat()
    );
    assert_eq!(run("scenarios runners/behave.json --status wobbly", &[]).code, 2);
}

#[test]
fn a_rerun_list_has_paths_that_a_runner_can_open() {
    let uris = ["classpath:a.feature", "file:///my%20b.feature", "[chrome]:c.feature", "-d.feature"];
    let out = piped(&run_of(uris.map(|uri| (uri, "Pay", "failed"))), "scenarios - -f rerun").out;
    assert_eq!(out, "classpath:a.feature:3\n/my b.feature:6\nc.feature:9\n./-d.feature:12\n");
}

#[test]
fn summary_names_each_failure() {
    let out = run("summary runners/behave.json", &[]).out;
    let failure = "failed features/shed.feature:21 A wrong count\n  Then the count is wrong\n    ASSERT FAILED: expected 3, found 2\n";
    assert!(out.contains(failure) && out.contains("flaky features/shed.feature:33") && !out.contains("rake"), "{out}");
    let failures = run("summary runners/behave.json -f json", &[]).json()["failures"].take();
    assert_eq!(failures.as_array().unwrap().iter().map(|it| &it["line"]).collect::<Vec<_>>(), [21, 29, 37, 41, 55, 33]);
}

#[test]
fn a_quarantined_failure_is_shown_as_failed_and_quarantined() {
    let list = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&list, run("scenarios runs/shard-1.ndjson --status failed -f keys", &[]).out).unwrap();
    for (words, shown) in [
        ("summary", "failed, quarantined features/basket.feature"),
        ("summary", "1 failed; 1 quarantined"),
        ("summary -f md", "(failed, quarantined)"),
        ("summary -f github", "(failed%2C quarantined)"),
        ("junit", "<failure type=\"Error\" message=\"quarantined: expected 13, found 12\">"),
    ] {
        let out = run(words, &[&"runs/shard-1.ndjson", &"--allow-partial", &"--quarantine", &list]).out;
        assert!(out.contains(shown) && !out.contains("::error"), "{words}: {out}");
    }
}

#[test]
fn each_result_names_its_environment() {
    for words in
        ["summary", "summary -f md", "summary -f github", "scenarios", "scenarios -f md", "scenarios -f csv", "junit"]
    {
        let out = run(words, &[&"--env", &"firefox=runs/shard-1.ndjson"]).out;
        assert!(out.lines().any(|line| line.contains("Adding many") && line.contains("firefox")), "{words}: {out}");
    }
}
