//! Kronikol's own test data, unchanged.

use std::time::Duration;

use cukeproof_captures::{Captures, Event, JoinOptions, Joined, Redaction, Sources, TestIds};
use cukeproof_rollup::{Run, RunBuilder, Status};
use cukeproof_test_support::corpus;

fn ingest(names: &[&str]) -> (Run, Joined) {
    let paths: Vec<_> = names.iter().map(|name| corpus(&format!("upstream/captures/{name}.ndjson"))).collect();
    let sources = Sources::find(&Default::default(), &paths, &[]).unwrap();
    let mut captures = Captures::new(Redaction::standard());
    sources.traffic.iter().for_each(|path| captures.open_traffic(path).unwrap());
    sources.tests.iter().for_each(|path| captures.open_tests(path).unwrap());
    let mut ids = TestIds::new();
    let run = RunBuilder::new().attachments(&mut ids).open(&sources.results).unwrap();
    let joined = captures.join(&run, &ids, &JoinOptions::new());
    assert!(joined.warnings().iter().all(|warning| warning.line.is_none()), "a line was skipped");
    (run, joined)
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn a_retry_keeps_each_attempts_calls() {
    let (_, joined) = ingest(&["retry-calls", "retry-tests"]);
    let [test] = joined.tests() else { panic!() };
    let attempts =
        test.attempts.iter().map(|it| (it.evidence.status, it.steps.len(), it.evidence.sequence.calls.len()));
    assert_eq!(attempts.collect::<Vec<_>>(), [(Status::Failed, 1, 1), (Status::Passed, 2, 2)]);
    let events = &test.attempts[1].evidence.sequence.events;
    assert!(matches!(events[..], [Event::Step(_), Event::Request(0), _, Event::Step(_), Event::Request(1), _]));
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn traffic_alone_nests_and_proves_no_pass() {
    let (_, joined) = ingest(&["card-capture"]);
    let tests: Vec<_> = joined.tests().iter().map(|it| (&*it.feature, it.tested().status)).collect();
    assert_eq!(tests, [("Ingested", Status::Incomplete); 2]);
    let sequence = &joined.tests()[0].attempts[0].evidence.sequence;
    assert_eq!(sequence.events, [Event::Request(0), Event::Request(1), Event::Response(1), Event::Response(0)]);
    assert!(sequence.calls[0].request.as_ref().unwrap().body.as_ref().unwrap().len() > 9000);
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn messages_among_the_captures_are_a_run_that_ends_with_its_last_step() {
    let (run, joined) = ingest(&["issue-105-messages", "retry-calls"]);
    let scenario = run.scenarios().next().unwrap();
    assert_eq!((scenario.status(), scenario.duration()), (Status::Skipped, Some(Duration::from_millis(26))));
    assert_eq!(joined.evidence(scenario, 0).unwrap().test_id, "proto-bypass-1");
    assert_eq!(joined.tests().len(), 1);
}
