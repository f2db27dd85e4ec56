//! What people and programs see. A changed JSON snapshot may only add fields.

use insta::assert_snapshot;

use crate::support::{command, finish, run};

#[test]
fn each_output_is_as_its_snapshot() {
    let outputs = [
        ("verify_text", "verify reports/known-deviation.json --suite suite"),
        ("verify_text_invalid", "verify reports/doctored.json"),
        ("verify_json", "verify reports/known-deviation.json --suite suite -f json"),
        ("verify_markdown", "verify reports/failing.json reports/sound.json --suite suite -f markdown"),
        ("summary_text", "summary runs/mixed.ndjson --by feature"),
        ("summary_json", "summary runs/after-all-failed.ndjson --by tag -f json"),
        ("summary_markdown", "summary runs/mixed.ndjson --by tag -f markdown"),
        ("scenarios_text", "scenarios runs/mixed.ndjson"),
        ("scenarios_json", "scenarios runs/mixed.ndjson -s failed,skipped -f json"),
        ("scenarios_markdown", "scenarios runs/shard-1.ndjson -f markdown"),
        ("scenarios_csv", "scenarios runs/shard-1.ndjson -f csv"),
        ("junit", "junit runs/shard-1.ndjson"),
    ];
    for (name, words) in outputs {
        assert_snapshot!(name, run(words, &[]).out, words);
    }
}

#[test]
fn a_tag_expression_selects_scenarios() {
    let total =
        |tags: &str| run("summary runs/mixed.ndjson -f json --tags", &[&tags]).json()["scenarios"]["total"].clone();
    assert_eq!([total("@checkout and not (@unfinished or @flaky)"), total("not @checkout")], [1, 5]);
}

#[test]
fn colour_is_only_for_those_who_ask() {
    let coloured = |variables: &[(&str, &str)]| {
        let mut command = command("verify reports/failing.json", &[]);
        finish(command.env_remove("NO_COLOR").envs(variables.iter().copied())).out.contains('\u{1b}')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn warnings_stay_out_of_the_results() {
    let ran = crate::support::piped("npm warn\n", "summary - -f json");
    assert_eq!(ran.json()["warnings"][0]["line"], 1);
    assert!(ran.err.contains("-:1"), "{}", ran.err);
}

#[test]
fn a_shell_gets_completions() {
    assert!(run("completions bash", &[]).out.contains("--expect-failures"));
}

#[test]
fn no_command_writes_a_file_named_by_a_dash() {
    let folder = tempfile::tempdir().unwrap();
    let [stream, report] = ["runs/mixed.ndjson", "reports/sound.json"].map(cukeproof_test_support::fixture);
    for (words, input) in
        [("report", &stream), ("ci", &stream), ("matrix", &report), ("seal", &stream), ("record", &stream)]
    {
        let ran = finish(command(&format!("{words} -o -"), &[input]).current_dir(&folder));
        assert!(ran.code == 2 && ran.err.contains("go to standard output"), "{words}: {}", ran.err);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{words}");
    }
}
