use crate::support::{piped, run_in};

#[test]
fn nothing_that_is_missing_passes_the_gate() {
    let outcomes = [
        ("failed", "after-trace-logs hidden-folder json-after-banner stream-named-log zipped-shard"),
        ("incomplete", "error-reply flutter-wrapped history-keeps-green manifest-ignored planned-never-started"),
        ("empty", "all-skipped"),
        ("partial", "behat-undefined empty-list-shard lost-shard"),
    ];
    for (outcome, cases) in outcomes {
        for case in cases.split(' ') {
            let ran = run_in(format!("cases/gate/{case}"), "summary . --check -f json");
            assert_eq!((ran.code, &ran.json()["outcome"]), (1, &outcome.into()), "{case}");
            assert!(ran.json()["reasons"][0]["message"].is_string(), "{case}");
        }
    }
}

#[test]
fn every_output_shows_the_outcome_and_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    let add = format!("history add --db {}", folder.path().join("history.db").display());
    let commands =
        ["summary", "summary -f json", "summary -f md", "summary -f github", "scenarios -f json", "scenarios -f md"];
    let others = ["junit", "ctrf", "cucumber-json", "steps", "report --single-file -o -", &add];
    for command in commands.into_iter().chain(others) {
        let ran = run_in("cases/gate/lost-shard", &format!("{command} shards --shards 3"));
        assert!(
            ran.out.contains("incomplete") && ran.out.contains("3 shards were expected, and 2 were read"),
            "{command}"
        );
    }
}

#[test]
fn a_partial_run_accuses_no_one_and_stays_partial_in_other_forms() {
    let run = |words: &str| run_in("cases/gate/lost-shard", &format!("{words} shards"));
    assert!(run("junit").out.contains(r#"failures="0""#) && run("junit").out.contains(r#"value="partial""#));
    assert_eq!(run("ctrf").json()["results"]["summary"]["failed"], 1);
    for form in ["merge", "cucumber-json"] {
        assert_eq!(piped(&run(form).out, "summary - -f json").json()["outcome"], "partial", "{form}");
    }
    assert_eq!(run("summary --check --allow-partial").code, 0);
}

#[test]
fn a_merge_and_a_history_keep_the_trace_of_what_was_not_read() {
    let merged = run_in("cases/gate/error-reply", "merge .").out;
    assert_eq!(piped(&merged, "summary - -f json").json()["outcome"], "incomplete");
    let folder = tempfile::tempdir().unwrap();
    let history = |words: &str| {
        run_in(
            "cases/gate/history-keeps-green",
            &format!("history {words} -f json --db {}/h.db", folder.path().display()),
        )
        .json()
    };
    assert_eq!(history("add 1.ndjson")["run"]["outcome"], "passed");
    assert_eq!(history("add .")["storedRuns"], 1);
    assert_eq!(history("show")["runs"][0]["outcome"], "incomplete");
}

#[test]
fn a_manifest_applies_from_above_and_an_honest_run_is_not_invalid() {
    assert_eq!(run_in("cases/gate/manifest-ignored", "verify repo").code, 3);
    assert_eq!(run_in("cases/gate/folder-tag", "verify run.ndjson").code, 0);
    assert_eq!(run_in("", "verify runs/after-all-failed.ndjson").code, 1);
}

#[test]
fn cucumber_json_past_a_limit_is_refused() {
    let ran = run_in("cases/gate/many-steps", "summary .");
    assert!(ran.code == 2 && ran.err.contains("too large"), "{}", ran.err);
}
