//! What a run adds up to, above all where other tools have got it wrong.

use cukeproof_rollup::{Group, Outcome, Run, RunBuilder, RunErrorKind, Status};
use cukeproof_test_support::{Stream, fixture};
use serde_json::json;

use crate::{named, run_of};

fn green() -> Stream {
    Stream::fixture("runs/shard-2")
}

#[test]
fn each_status_is_counted_apart() {
    let summary = Run::open(fixture("runs/mixed.ndjson")).unwrap().summary();
    let expected = json!({"total": 10, "passed": 5, "skipped": 1, "failed": 1, "pending": 1, "undefined": 1,
        "ambiguous": 1, "unknown": 0, "incomplete": 0, "retried": 1, "flaky": 1, "notRun": 0});
    assert_eq!((json!(summary.scenarios), summary.outcome), (expected, Outcome::Failed));
}

#[test]
fn a_last_attempt_marked_for_retry_still_counts() {
    let mut stream = Stream::fixture("runs/shard-1");
    stream.all_mut("testCaseFinished").for_each(|finished| finished["willBeRetried"] = true.into());
    let counts = run_of(&stream).summary().scenarios;
    assert_eq!((counts.total, counts.failed), (4, 1));
}

#[test]
fn a_failed_hook_fails_its_scenario() {
    let mut stream = Stream::fixture("reports/sound");
    let hook_step = stream.find("testCase", "")["testSteps"][0]["id"].to_string();
    stream.find("testStepFinished", &hook_step)["testStepResult"]["status"] = "FAILED".into();
    let run = run_of(&stream);
    let step = run.scenarios().next().unwrap().failed_attempt().unwrap().deciding_step().unwrap();
    assert_eq!((run.outcome(), step.label().as_str()), (Outcome::Failed, "Before hook: capability gate"));
}

#[test]
fn a_failed_after_all_fails_the_run() {
    let summary = Run::open(fixture("runs/after-all-failed.ndjson")).unwrap().summary();
    assert_eq!((summary.outcome, summary.scenarios.passed, summary.scenarios.total), (Outcome::Failed, 2, 2));
    assert_eq!(summary.errors[0].kind, RunErrorKind::HookFailed);
}

#[test]
fn the_producer_can_fail_a_run_but_not_pass_it() {
    let outcome = |name, success: bool| {
        let mut stream = Stream::fixture(name);
        stream.find("testRunFinished", "")["success"] = success.into();
        run_of(&stream).outcome()
    };
    assert_eq!(outcome("runs/shard-2", true), Outcome::Passed);
    assert_eq!(outcome("runs/shard-2", false), Outcome::Failed);
    assert_eq!(outcome("runs/shard-1", true), Outcome::Failed);
}

#[test]
fn a_feature_that_did_not_parse_fails_the_run() {
    let mut stream = green();
    stream.0.insert(1, json!({"parseError": {"source": {"uri": "a.feature"}, "message": "no"}}));
    assert_eq!(run_of(&stream).outcome(), Outcome::Failed);
}

#[test]
fn a_run_killed_in_mid_line_is_incomplete() {
    let text = green().text();
    let summary = Run::read(&text.as_bytes()[..text.len() - 30]).unwrap().summary();
    assert_eq!((summary.outcome, summary.scenarios.passed), (Outcome::Incomplete, 3));
    assert!(summary.warnings.iter().any(|warning| warning.line == Some(text.lines().count() as u64)));
}

#[test]
fn an_attempt_that_lacks_anything_is_not_passed() {
    let status = |edit: fn(&mut Stream, &str)| {
        let mut stream = green();
        let attempt = stream.attempt_of("Adding many");
        edit(&mut stream, &attempt);
        let run = run_of(&stream);
        (named(&run, "Adding many").status(), run.outcome())
    };
    let incomplete = (Status::Incomplete, Outcome::Incomplete);
    assert_eq!(status(|stream, id| drop(stream.remove("testStepFinished", id))), incomplete);
    assert_eq!(status(|stream, id| drop(stream.remove("testCaseFinished", id))), incomplete);
    assert_eq!(
        status(|stream, id| stream.find("testStepFinished", id)["testStepResult"]["status"] = "UNKNOWN".into()),
        (Status::Unknown, Outcome::Incomplete)
    );
}

#[test]
fn a_result_that_cannot_be_read_does_not_hide_behind_the_skips_after_it() {
    for result in [json!({"status": "TIMEOUT"}), json!({"status": "UNKNOWN"}), json!({}), json!(null)] {
        let mut stream = green();
        let attempt = stream.attempt_of("Adding many");
        stream.set_results(&attempt, "SKIPPED");
        assert_eq!(run_of(&stream).outcome(), Outcome::Passed);
        stream.find("testStepFinished", &attempt)["testStepResult"] = result;
        let run = run_of(&stream);
        assert_eq!((named(&run, "Adding many").status(), run.outcome()), (Status::Skipped, Outcome::Incomplete));
        assert!(run.warnings().iter().any(|warning| warning.message.contains("unknown result")));
    }
}

#[test]
fn shards_with_colliding_ids_stay_apart() {
    let [first, second] = ["runs/shard-1", "runs/shard-2"].map(|name| Stream::fixture(name).with_counted_ids().text());
    let mut apart = RunBuilder::new();
    apart.add_reader("first", first.as_bytes()).unwrap();
    apart.add_reader("second", second.as_bytes()).unwrap();
    for run in [apart.finish(), Run::read((first + &second).as_bytes()).unwrap()] {
        let counts = run.summary().scenarios;
        assert_eq!([counts.total, counts.passed, counts.failed, counts.not_run], [7, 5, 1, 3]);
        assert_eq!(run.warnings(), []);
    }
}

#[test]
fn colliding_ids_with_no_second_meta_never_pass() {
    let mut second = Stream::fixture("runs/filtered").with_counted_ids();
    second.remove("meta", "");
    let text = green().with_counted_ids().text() + &second.text();
    assert_eq!(Run::read(text.as_bytes()).unwrap().outcome(), Outcome::Incomplete);
}

#[test]
fn a_shard_that_died_before_its_run_is_not_overlooked() {
    let mut builder = RunBuilder::new();
    builder.add_reader("whole", green().text().as_bytes()).unwrap();
    builder.add_reader("empty", &b""[..]).unwrap();
    assert_eq!(builder.finish().outcome(), Outcome::Incomplete);
}

#[test]
fn a_runner_that_died_before_its_run_is_incomplete_by_itself() {
    assert_eq!(run_of(&Stream(green().0[..2].to_vec())).outcome(), Outcome::Incomplete);
}

#[test]
fn hooks_are_counted_apart_from_steps() {
    let run = Run::open(fixture("reports/sound.json")).unwrap();
    let (summary, steps) = (run.summary(), run.scenarios().flat_map(|it| it.last_attempt().unwrap().steps()));
    let (hooks, others): (Vec<_>, Vec<_>) =
        steps.filter(|it| it.status() == Status::Passed).partition(|it| it.is_hook());
    assert!(!hooks.is_empty());
    assert_eq!((summary.hooks.passed, summary.steps_without_hooks().passed), (hooks.len(), others.len()));
}

#[test]
fn filtered_pickles_are_outside_the_total() {
    let summary = Run::open(fixture("runs/filtered.ndjson")).unwrap().summary();
    let counts = summary.scenarios;
    assert_eq!((summary.outcome, counts.total, counts.passed, counts.not_run), (Outcome::Partial, 2, 2, 8));
}

#[test]
fn no_scenarios_is_empty() {
    assert_eq!(Run::read(&b"\n"[..]).unwrap().outcome(), Outcome::Empty);
}

#[test]
fn an_attachment_with_an_object_for_a_body_spoils_nothing() {
    let mut stream = green();
    let attempt = stream.attempt_of("Adding many");
    let attachment = |body| json!({"attachment": {"testCaseStartedId": attempt, "body": body, "contentEncoding": "IDENTITY", "mediaType": "text/plain"}});
    let at = stream.position("testCaseFinished", &attempt);
    stream.0.splice(at..at, [attachment(json!({"a": 1})), attachment(json!("after"))]);

    let mut bodies = Vec::new();
    let mut sink = |_, attachment: &cukeproof_messages::Attachment| bodies.push(attachment.body.clone());
    let mut builder = RunBuilder::new().attachments(&mut sink);
    builder.add_reader("run", stream.text().as_bytes()).unwrap();
    let run = builder.finish();
    assert_eq!(run.summary().scenarios, run_of(&green()).summary().scenarios);
    assert_eq!(named(&run, "Adding many").last_attempt().unwrap().attachments().len(), 2);
    assert!(bodies.contains(&r#"{"a":1}"#.to_owned()) && bodies.contains(&"after".to_owned()), "{bodies:?}");
}

#[test]
fn sums_by_feature_and_tag_follow_the_authored_order() {
    let run = Run::open(fixture("reports/failing.json")).unwrap();
    let sums = |groups: Vec<Group>| json!(groups.iter().map(|it| (&it.name, it.scenarios.total)).collect::<Vec<_>>());
    assert_eq!(
        sums(Group::by(run.scenarios(), |it| it.tags())),
        json!([["@object", 2], ["@stale", 1], ["@targeting", 2]])
    );
    assert_eq!(sums(Group::by_feature(run.scenarios()))[0], json!(["Reading flags", 9]));
}

#[test]
fn a_run_can_cross_threads() {
    let run = run_of(&green());
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| run.outcome()).join().unwrap()), Outcome::Passed);
}

#[test]
fn a_flood_of_errors_is_folded() {
    let stray = json!({"testStepFinished": {"testCaseStartedId": "a", "testStepId": "b", "testStepResult": {"status": "FAILED"}}});
    let summary = run_of(&Stream(vec![stray; 1000])).summary();
    assert_eq!((summary.outcome, summary.errors.len()), (Outcome::Failed, 50));
    assert!(summary.errors[49].message.ends_with("(and 950 more like it)"));
}
