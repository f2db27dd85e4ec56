//! Diagrams, and tests that only a log knows of.

use std::fs;

use cukeproof_render::captures::{JoinOptions, Redaction};
use cukeproof_render::report::Reporter;
use cukeproof_rollup::Outcome;
use cukeproof_test_support::{Stream, fixture, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::support::*;

const SECRETS: [&str; 3] = ["correct-horse-77", "session-token-90210", "inventory-key-4471"];

/// A report of these captured lines and log lines, and of the recorded run if `with_run`.
fn ingest(reporter: Reporter, with_run: bool, lines: &[Value], log: &[Value]) -> Site {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, lines: &[Value]| {
        fs::write(folder.path().join(name), Stream(lines.to_vec()).text()).unwrap();
        [folder.path().join(name)]
    };
    let reporter = reporter.captures(write("traffic.ndjson", lines)).tests(write("tests.ndjson", log));
    let run = recorded("messages");
    Site::open(reporter, &[&*run][..usize::from(with_run)])
}

fn request(test_id: &str) -> Value {
    json!({"type": "Request", "testId": test_id, "callerName": "Cron", "serviceName": "Desk", "method": "GET", "uri": "/health"})
}

#[test]
fn a_diagram_has_participants_step_bars_nested_calls_and_notes() {
    let page = toolshed(Reporter::new()).results();
    let case = page.case("A tool that is out cannot be borrowed");
    assert_eq!(case.texts("svg .who text:first-of-type"), ["Test", "Desk", "Inventory"]);
    let without_time = |row: String| row.split(" · ").next().unwrap().to_owned();
    let rows: Vec<_> = case.texts("svg :is(.step, .note, a) text").into_iter().map(without_time).collect();
    let expected = [
        "✓ Given the shed holds these tools:",
        "✓ And Ada is signed in",
        "POST /sessions",
        "201",
        "✓ When Ada borrows the ladder for 2 days",
        "POST /loans",
        "POST /stock/moves?api_key=[REDACTED]",
        "✕ 409",
        "✕ 409",
        "✓ Then the desk answers 409",
        "✓ status is 409",
    ];
    assert_eq!(rows, expected);
    assert_eq!(case.texts(".steps .assertions"), ["✓ status is 409"]);
}

#[test]
fn every_arrow_leads_to_its_payloads() {
    let page = toolshed(Reporter::new()).results();
    let arrows = page.attributes(".traffic svg a", "href");
    assert!(arrows.len() > 100);
    for arrow in arrows {
        assert_eq!(page.all(&format!(".call > {arrow}")).len(), 1, "{arrow}");
    }
    assert_eq!(
        page.case("A tool that is out").all(".call")[1].texts("pre.doc")[0],
        r#"{ "tool": "ladder", "days": 2 }"#
    );
}

#[test]
fn each_attempt_has_its_own_diagram_and_repeats_collapse() {
    let polls = |reporter| {
        let page = toolshed(reporter).results();
        let attempts = page.case("A reminder is delivered").all(".attempt");
        let arrows = attempts[0].texts("a.request text").iter().filter(|it| *it == "GET /reminders/latest").count();
        (arrows, attempts[0].texts("text.loop").concat().split(" · ").next().unwrap().to_owned())
    };
    assert_eq!(polls(Reporter::new()), (1, "loop ×5".into()));
    assert_eq!(polls(joining(|options| options.collapse = false)), (5, String::new()));
}

#[test]
fn no_file_of_the_report_holds_a_secret_unless_that_is_asked_for() {
    let leaked = |reporter| {
        let site = toolshed(reporter);
        let all = site.source("index.html") + &site.source("specifications.html");
        SECRETS.map(|secret| all.contains(secret))
    };
    assert_eq!(leaked(Reporter::new()), [false; 3]);
    assert_eq!(leaked(Reporter::with_loader(Loader::new().redaction(Redaction::none()))), [true; 3]);
}

#[test]
fn a_stream_among_the_captures_is_never_traffic() {
    let named = toolshed(Reporter::new());
    let (reporter, messages) = (Reporter::new().captures([fixture("traffic/run")]), recorded("messages"));
    for inputs in [&[&*messages][..], &[]] {
        let site = Site::open(reporter.clone(), inputs);
        assert_eq!(site.written.warnings, [""; 0]);
        assert!(site.source("index.html") == named.source("index.html"));
    }
    let site = Site::open(reporter, &[&fixture("runs/mixed.ndjson")]);
    assert!(site.written.warnings[0].contains("messages.ndjson: this is a Cucumber Messages stream"));
}

#[test]
fn unknown_traffic_is_an_incomplete_test_unless_it_is_folded() {
    let log = [json!({"event": "end", "testId": "t", "status": "passed"})];
    let site = ingest(Reporter::new(), false, &[request("warm-up")], &log);
    assert_eq!(site.results().texts("#outcome"), ["! incomplete"]);
    assert_eq!(site.results().case("warm-up").attr("data-status"), Some("incomplete"));
    assert_eq!(site.results().texts("[data-status=passed] p.soft"), ["No traffic was captured."]);

    let site = ingest(joining(|options| options.fold_unknown = true), false, &[request("warm-up")], &log);
    assert_eq!((site.written.outcome, site.written.counts.total), (Outcome::Passed, 1));
    assert_eq!(site.results().texts("#outside-any-test :is(h2, .call code)"), ["Outside any test", "GET /health"]);
}

#[test]
fn captures_that_are_all_empty_are_a_warning() {
    let warnings = ingest(Reporter::new(), true, &[], &[]).results().texts("#warnings li");
    assert_eq!(warnings.len(), 2);
    assert!(warnings[1].ends_with("traffic.ndjson: the file is empty"), "{warnings:?}");
}

#[test]
fn a_runners_timeout_fails_the_scenario_and_gives_its_cause() {
    let mut log = Stream::open(recorded("tests")).0;
    (log[2]["status"], log[2]["error"]) = ("timedOut".into(), "Test timeout of 30s exceeded".into());
    let page = ingest(Reporter::new(), true, &[], &log).results();
    let case = page.case("A tool that is out");
    assert_eq!(case.texts(".row .word, .row .tag, .message"), ["failed", "timedOut", "Test timeout of 30s exceeded"]);
    assert_eq!(page.texts("#failures .name")[0], "Test timeout of 30s exceeded");
}

#[test]
fn logged_tests_follow_the_features_as_rules_and_outlines() {
    let row = |id: &str, days: &str| {
        json!({"event": "start", "testId": id, "testName": id, "feature": "Fees", "rule": "By the day",
            "outlineId": "Late", "exampleValues": {"days": days}, "tags": ["money"]})
    };
    let log = [
        row("one day", "1"),
        json!({"event": "step", "testId": "one day", "keyword": "When", "text": "it is late", "table": [["only"]]}),
        json!({"event": "end", "testId": "one day", "status": "passed"}),
        row("crash", "9"),
    ];
    let site = ingest(Reporter::new(), true, &[], &log);
    let page = site.results();
    let fees = page.all(".feature").pop().unwrap();
    assert_eq!(fees.texts("h3, h4, .outline .name"), ["Fees @money", "Rule: By the day", "Late"]);
    assert_eq!(fees.texts(".result, .value"), ["✓ passed", "1", "! incomplete", "9"]);
    assert_eq!(fees.texts(".steps [dir], .data td"), ["When it is late", "only"]);
    assert_eq!(site.specifications().case("one day").steps(), ["When it is late"]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_lines_give_a_diagram_whose_arrows_all_lead_somewhere(
        lines in prop::collection::vec(("Request|Response", "|ui|step|assertion|marker", "[a漢]{0,2}", "[a漢]?", "(/.{40})?", 0..4), 1..30),
    ) {
        let line = |(kind_of_line, kind, caller, service, uri, second): &(String, String, String, String, String, i32)| {
            json!({"type": kind_of_line, "kind": kind, "testId": "t", "callerName": caller, "serviceName": service,
                "uri": uri, "text": uri, "durationMs": 1000, "timestamp": format!("2026-01-05T09:00:0{second}Z")})
        };
        let page = ingest(Reporter::new(), false, &lines.iter().map(line).collect::<Vec<_>>(), &[]).results();
        let targets = page.attributes(".call > div", "id");
        prop_assert!(page.attributes(".traffic svg a", "href").iter().all(|arrow| targets.contains(&&arrow[1..])));
    }
}

fn joining(change: fn(&mut JoinOptions)) -> Reporter {
    let mut options = JoinOptions::new();
    change(&mut options);
    Reporter::with_loader(Loader::new().join_options(options))
}
