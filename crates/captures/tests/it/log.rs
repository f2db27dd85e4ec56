//! Tests that only the log knows of.

use std::time::Duration;

use cukeproof_captures::{Phase, Test};
use cukeproof_rollup::{Outcome, RunBuilder, Status};
use serde_json::{Value, json};

use crate::support::*;

fn test(traffic: &[Value], log: &[Value]) -> Test {
    let joined = ingest(traffic, log);
    assert_eq!((joined.tests().len(), warnings(&joined)), (1, vec![]));
    joined.tests()[0].clone()
}

fn outcome(log: &[Value]) -> Outcome {
    outcome_of(&ingest(&[], log))
}

fn outcome_of(joined: &cukeproof_captures::Joined) -> Outcome {
    let mut run = RunBuilder::new().finish();
    joined.add_to_outcome(&mut run);
    run.outcome()
}

fn passed(millis: u64) -> Value {
    event("end", millis, json!({"status": "passed"}))
}

#[test]
fn a_start_describes_the_test_and_the_last_name_wins() {
    let start = json!({"testName": "old", "feature": "Loans", "description": "d", "featureDescription": "f", "rule": "r",
        "tags": ["happy-path", "@slow"], "outlineId": "o", "exampleValues": {"tool": "saw", "days": "2"},
        "examplesBlockName": "b", "examplesBlockIndex": 1, "sourceFile": "a.spec.ts", "sourceLine": 7});
    let test = test(&[], &[with(passed(9), json!({"testName": "new", "feature": " "})), event("start", 0, start)]);
    assert_eq!(
        (&*test.name, &*test.feature, &test.tags[..]),
        ("new", "Loans", &["@happy-path".to_owned(), "@slow".into()][..])
    );
    let texts =
        [test.description, test.feature_description, test.rule, test.outline, test.examples_name, test.source_file];
    assert_eq!(texts.map(Option::unwrap), ["d", "f", "r", "o", "b", "a.spec.ts"]);
    assert!(test.example.contains(&("tool".into(), "saw".into())));
    assert_eq!((test.examples_index, test.source_line), (Some(1), Some(7)));
}

#[test]
fn only_the_words_for_a_pass_are_one() {
    let words = [
        (Status::Passed, "passed pass OK success Succeeded"),
        (Status::Skipped, "skipped skip pending todo ignored bypassed skippedAfterFailure"),
        (Status::Failed, "failed timedOut interrupted green"),
    ];
    for (status, words) in words {
        for word in words.split(' ') {
            assert_eq!(test(&[], &[event("end", 0, json!({"status": word}))]).tested().status, status, "{word}");
        }
    }
    assert_eq!(test(&[], &[event("end", 0, json!({}))]).tested().status, Status::Failed);
    let timed_out = test(&[], &[event("end", 0, json!({"status": "timedOut"}))]);
    assert_eq!(timed_out.attempts[0].evidence.ending.as_deref(), Some("timedOut"));
}

#[test]
fn a_test_with_no_end_is_incomplete() {
    let log = [event("start", 0, json!({})), event("step", 1, json!({"status": "passed"}))];
    assert_eq!((test(&[], &log).tested().status, outcome(&log)), (Status::Incomplete, Outcome::Incomplete));
}

#[test]
fn an_end_cannot_pass_a_test_whose_step_failed() {
    assert_eq!(outcome(&[event("step", 0, json!({"status": "failed"})), passed(1)]), Outcome::Failed);
}

#[test]
fn the_run_is_no_test_but_its_verdict_counts() {
    let run = |millis, status| event("testrun", millis, json!({"testId": "__run__", "status": status}));
    let other = event("heartbeat", 1, json!({"testId": "other"}));
    assert_eq!(test(&[], &[run(0, "started"), passed(1), other, run(2, "passed")]).id, "t");
    assert_eq!(outcome(&[run(0, "started"), passed(1), run(2, "passed")]), Outcome::Passed);
    assert_eq!(outcome(&[run(0, "started"), passed(1), run(2, "interrupted")]), Outcome::Failed);
    assert_eq!(outcome(&[run(0, "started"), passed(1)]), Outcome::Incomplete);
}

#[test]
fn a_log_with_a_line_that_cannot_be_read_is_never_a_pass() {
    let failure = event("end", 1, json!({"testId": "other", "status": "failed"})).to_string();
    let joined = alone(read("", format!("{}\n{}", passed(0), &failure[..30])), &Default::default());
    assert_eq!(outcome_of(&joined), Outcome::Incomplete);
}

#[test]
fn only_timed_top_level_steps_outside_the_background_are_bars() {
    let log = [
        event("step", 0, json!({"keyword": "Given", "text": "a shed", "background": true})),
        event("step", 10, json!({"keyword": "When", "text": "I ask", "table": [["only"]], "docString": "doc"})),
        event("step", 11, json!({"text": "a child", "level": 1})),
        event("assertion", 30, json!({"text": "it answers", "status": "fail", "error": "no"})),
        event("step", 40, json!({"keyword": "And", "text": "again"})),
        event("step", 0, json!({"timestamp": null})),
        event("attachment", 50, json!({"path": "shots\\1.png", "step": 2})),
        event("attachment", 50, json!({"path": "https://ci.test/trace", "name": "trace", "step": 9})),
        event("attachment", 50, json!({"name": "nothing"})),
    ];
    let attempt = &test(&[call("A B /one", 20, 21), call("A B /two", 41, 42)].concat(), &log).attempts[0];
    let evidence = &attempt.evidence;
    assert_eq!(
        rows(&evidence.sequence),
        ["== When I ask", "> /one", "< /one", "failed: it answers", "== And again", "> /two", "< /two"]
    );
    let labels: Vec<_> = attempt.steps.iter().map(|step| step.label()).collect();
    assert_eq!(labels, ["Given a shed", "When I ask", "a child", "And again", "(step)"]);
    assert_eq!((&attempt.steps[1].table[..], evidence.assertions[0].step), (&[vec!["only".to_owned()]][..], Some(1)));
    assert_eq!(evidence.sequence.calls[1].phase, Some(Phase::Action));
    assert_eq!(
        evidence.files.iter().map(|it| (&*it.name, it.step)).collect::<Vec<_>>(),
        [("1.png", Some(3)), ("trace", None)]
    );
}

#[test]
fn opening_steps_that_all_of_a_features_tests_share_are_its_background() {
    let of = |id: &str, last: &str| {
        let steps = [("Given", "a shed"), ("And", "a member"), ("When", "she asks"), ("Then", last)];
        steps.map(|(keyword, text)| event("step", 0, json!({"testId": id, "keyword": keyword, "text": text})))
    };
    let background = |log: &[Value]| {
        let joined = ingest(&[], log);
        joined.tests()[0].attempts[0].steps.iter().filter(|step| step.is_background).count()
    };
    let mut log = [of("a", "she may"), of("b", "she may not")].concat();
    assert_eq!((background(&log), background(&log[..4])), (2, 0));
    log[5]["text"] = "a stranger".into();
    assert_eq!(background(&log), 1);
    log[4]["background"] = true.into();
    assert_eq!(background(&log), 0);
}

#[test]
fn a_duration_is_the_ends_or_else_the_events_or_else_the_traffics() {
    let (start, traffic) = (event("start", 0, json!({})), call("A B /x", 10, 17));
    let millis = |log: &[Value]| test(&traffic, log).attempts[0].duration.as_ref().map(Duration::as_millis);
    assert_eq!(millis(&[start.clone(), with(passed(90), json!({"durationMs": 300}))]), Some(300));
    assert_eq!(millis(&[start.clone(), passed(90)]), Some(90));
    assert_eq!(millis(&[start]), Some(7));
    assert_eq!(millis(&[passed(90)]), Some(7));
}

#[test]
fn each_start_opens_an_attempt_with_its_own_traffic() {
    let start = |millis| event("start", millis, json!({}));
    let log =
        [start(0), event("end", 50, json!({"status": "failed", "error": "boom"})), start(100), start(200), passed(250)];
    let test = test(&[request("A B /first", 10), request("A B /third", 210)], &log);
    let attempts: Vec<_> =
        test.attempts.iter().map(|it| (it.evidence.status, rows(&it.evidence.sequence).concat())).collect();
    assert_eq!(
        attempts,
        [(Status::Failed, "> /first".into()), (Status::Incomplete, String::new()), (Status::Passed, "> /third".into())]
    );
    assert_eq!((test.tested().attempts, test.tested().is_flaky), (3, true));
}

#[test]
fn a_lines_attempt_outranks_its_time() {
    let of = |attempt, line| with(line, json!({"attempt": attempt}));
    let failed = event("end", 50, json!({"status": "failed"}));
    let early = |millis| of(2, event("step", millis, json!({"status": "passed"})));
    let start = |millis| event("start", millis, json!({}));
    for step in [early(99), early(20), early(0)] {
        let log = [of(1, start(10)), of(1, failed.clone()), of(2, start(100)), step, of(2, passed(150))];
        let test = test(&[of(2, request("A B /early", 98))], &log);
        let attempts =
            test.attempts.iter().map(|it| (it.evidence.status, it.steps.len(), it.evidence.sequence.calls.len()));
        assert_eq!(attempts.collect::<Vec<_>>(), [(Status::Failed, 0, 0), (Status::Passed, 1, 1)]);
        assert!(test.tested().is_flaky);
    }
    // The retry ran on a machine whose clock is behind.
    let log =
        [of(1, start(10)), of(1, passed(20)), of(2, start(0)), of(2, event("end", 5, json!({"status": "failed"})))];
    assert_eq!(outcome(&log), Outcome::Failed);
}

#[test]
fn a_skip_erases_no_failure() {
    let end = |millis, status| event("end", millis, json!({"status": status}));
    let start = |millis| event("start", millis, json!({}));
    assert_eq!(outcome(&[start(0), end(1, "failed"), start(2), end(3, "skipped")]), Outcome::Failed);
}

#[test]
fn an_empty_log_beside_others_is_never_a_pass() {
    let mut captures = read(text(&call("A B /x", 0, 1)), text(&[passed(1)]));
    captures.read_tests("worker-2.ndjson", &b"\n"[..]).unwrap();
    let joined = alone(captures, &Default::default());
    assert_eq!(outcome_of(&joined), Outcome::Incomplete);
    assert_eq!(warnings(&joined), ["worker-2.ndjson: the file is empty"]);
}
