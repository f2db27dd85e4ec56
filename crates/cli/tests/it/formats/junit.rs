use std::fs;

use cukeproof_test_support::{Stream, fixture};

use super::support::{case_names, run_of};
use crate::support::{piped, run};

/// The class of each failing case, after checking the suite's own count of them.
fn failing(stream: &str) -> Vec<String> {
    let out = piped(stream, "junit -").out;
    let xml = roxmltree::Document::parse(&out).unwrap();
    let failures = xml.descendants().filter(|node| node.has_tag_name("failure"));
    assert!(failures.clone().all(|failure| failure.attribute("type").is_some_and(|kind| !kind.is_empty())), "{out}");
    let classes: Vec<_> = failures.map(|it| it.parent().unwrap().attribute("classname").unwrap().to_owned()).collect();
    assert_eq!(xml.root_element().attribute("failures"), Some(classes.len().to_string().as_str()));
    classes
}

#[test]
fn a_green_run_has_no_failing_case() {
    assert_eq!(failing(&Stream::fixture("runs/shard-2").text()), [""; 0]);
}

#[test]
fn a_run_that_failed_or_was_cut_short_has_one() {
    let mut unfinished = Stream::fixture("runs/shard-2");
    unfinished.remove("testRunFinished", "");
    assert_eq!(failing(&unfinished.text()), ["Test run"]);
    assert!(failing(&Stream::fixture("runs/after-all-failed").text()).contains(&"Test run".to_owned()));
}

#[test]
fn a_scenario_with_a_missing_result_fails() {
    let mut stream = Stream::fixture("runs/filtered");
    stream.remove("testStepFinished", "");
    assert_eq!(failing(&stream.text()).len(), 1);
}

#[test]
fn a_run_that_crashed_or_is_empty_has_one() {
    let crashed = Stream(Stream::fixture("runs/shard-2").0[..1].to_vec());
    assert_eq!(failing(&crashed.text()), ["Test run"]);
    assert_eq!(failing("[]"), ["Test run"]);
}

#[test]
fn no_two_cases_share_class_and_name() {
    let scenarios =
        [("a", "Pay"), ("a", "Pay"), ("a", "Pay #2"), ("a", "x\ty"), ("a", "x y"), ("b", "Tip"), ("c", "Tip")];
    let out = piped(&run_of(scenarios.map(|(uri, name)| (uri, name, "passed"))), "junit -").out;
    let expected = ["Pay", "Pay #3", "Pay #2", "x y", "x y #2", "Tip (b)", "Tip (c)"];
    assert_eq!(case_names(&out), expected.map(|name| format!("Till: {name}")));
}

#[test]
fn earlier_attempts_are_flaky_or_rerun_failures() {
    let children = |stream: &Stream| {
        let out = piped(&stream.text(), "junit -").out;
        let xml = roxmltree::Document::parse(&out).unwrap();
        let retried = xml.descendants().filter(|node| node.has_tag_name("stackTrace"));
        let case_of = |trace: roxmltree::Node<'_, '_>| {
            let siblings = trace.parent().unwrap().parent().unwrap().children().filter(|node| node.is_element());
            siblings.map(|node| node.tag_name().name()).collect::<Vec<_>>().join(" ")
        };
        retried.map(case_of).collect::<Vec<_>>()
    };
    let mut stream = Stream::fixture("runs/mixed");
    assert!(children(&stream).contains(&"flakyFailure system-out".to_owned()));
    stream.replace(&["testStepFinished"], "PASSED", "FAILED");
    assert!(children(&stream).iter().all(|names| names == "failure rerunFailure system-out"));
}

#[test]
fn what_a_strict_schema_rejects_is_behind_a_flag() {
    let [strict, extended] =
        ["junit", "junit --extended"].map(|words| run(words, &[&"runners/cucumber-jvm.ndjson"]).out);
    for part in [
        " file=\"features/shed.feature\" line=\"55\"",
        "<property name=\"tag\" value=\"@smoke\"/>",
        "<skipped message=\"it is winter\"",
    ] {
        assert!(extended.contains(part) && !strict.contains(part), "{part}");
    }
    assert!(strict.contains("it is winter"));
}

#[test]
fn attachments_are_saved_and_linked_and_nothing_else_is() {
    let linked = |xml: &str| -> Vec<String> {
        xml.split("[[ATTACHMENT|").skip(1).map(|rest| rest.split_once("]]").unwrap().0.to_owned()).collect()
    };
    for input in ["runners/cucumber-jvm.ndjson", "runners/behave.json"] {
        let folder = tempfile::tempdir().unwrap();
        let out = run("junit --attachments", &[&folder.path(), &input]).out;
        let files: Vec<_> = linked(&out).into_iter().map(|path| fs::read(path).unwrap()).collect();
        assert_eq!(files, [fs::read(fixture("runners/recipe/rake.png")).unwrap()], "{input}");
    }
    assert_eq!(linked(&piped(&run_of([("a", "[[ATTACHMENT|secret.txt]]", "failed")]), "junit -").out), [""; 0]);
}
