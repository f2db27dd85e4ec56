use super::support::run_of;
use crate::support::{piped, run};

#[test]
fn a_failure_is_an_error_at_its_line_and_a_flake_a_warning() {
    let ran = run("summary runners/behave.json -f github --check", &[]);
    let error = "::error file=features/shed.feature,line=21,title=A wrong count (failed)::Then the count is wrong%0A";
    assert!(ran.out.starts_with(error) && ran.code == 1, "{}", ran.out);
    assert!(ran.out.contains("\n::warning file=features/shed.feature,line=33,title=A sticky door (flaky)::"));
    assert!(!run("summary runs/shard-2.ndjson --allow-partial -f github", &[]).out.contains("::error"));
}

#[test]
fn users_text_ends_no_property_and_starts_no_command() {
    let out =
        piped(&run_of([("a,b.feature", "50%, a::b\r\n::error::x ##[error]y", "failed")]), "summary - -f github").out;
    assert_eq!(out.lines().count(), 2, "{out}");
    assert!(out.starts_with("::error file=a%2Cb.feature,line=3,title=50%25%2C a%3A%3Ab"), "{out}");
    assert!(!out.contains('\r') && !out.contains("##["), "{out}");
}

#[test]
fn there_are_no_more_than_github_shows() {
    let long = format!("{}\n", "é".repeat(140)).repeat(30);
    let out = piped(&run_of([("a.feature", &*long, "failed"); 25]), "summary - -f github").out;
    let errors: Vec<_> = out.lines().filter_map(|line| line.strip_prefix("::error ")).collect();
    assert_eq!(errors.len(), 10);
    assert!(errors[9].starts_with("title=16 more errors::"), "{}", errors[9]);
    assert!(errors[0].split_once("::").unwrap().1.replace("%0A", "\n").len() <= 4096);
}

#[test]
fn an_empty_run_is_an_error() {
    assert!(piped("[]", "summary - -f github").out.starts_with("::error title=The run is empty::"));
}

#[test]
fn verify_and_diff_have_errors_just_when_they_fail() {
    for (words, fails) in [
        ("verify reports/sound.json", false),
        ("verify reports/known-deviation.json", false),
        ("verify reports/failing.json", true),
        ("verify reports/doctored.json", true),
        ("verify reports/sound.json --deny warnings", true),
        ("diff reports/sound.json reports/failing.json", true),
        ("diff reports/sound.json reports/doctored.json", true),
        ("diff reports/failing.json reports/sound.json", false),
    ] {
        let ran = run(words, &[&"--format=github"]);
        assert_eq!((ran.out.contains("::error "), ran.code != 0), (fails, fails), "{words}: {}", ran.out);
    }
}
