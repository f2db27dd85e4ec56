use cukeproof_messages::Reader;
use serde_json::{Value, json};

use crate::read_with;

fn meta(version: &str) -> Value {
    let product = json!({"name": "x"});
    json!({"meta": {"protocolVersion": version, "implementation": product, "runtime": product, "os": product, "cpu": product}})
}

fn problems(lines: &[Value]) -> Vec<String> {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let (_, log) = read_with(Reader::new(text.as_bytes()).strict(true));
    log.problems().iter().map(|problem| problem.message.clone()).collect()
}

#[test]
fn a_rule_applies_from_the_schema_that_has_it() {
    let started = json!({"testRunStarted": {"timestamp": {"seconds": 1, "nanos": -5}}});
    assert_eq!(problems(&[meta("31.1.0"), started.clone()]), [""; 0]);
    assert_eq!(problems(&[meta("35.0.0"), started]), ["`testRunStarted.timestamp.nanos` must be from 0 to 999999999"]);
}

#[test]
fn a_later_meta_judges_the_lines_before_it() {
    let started = json!({"testRunStarted": {"timestamp": {"seconds": "1", "nanos": 0}}});
    assert_eq!(problems(&[started.clone(), meta("15.0.0")]), [""; 0]);
    assert_eq!(problems(&[started, meta("27.2.0")]), ["`testRunStarted.timestamp.seconds` must be an integer"]);
}

#[test]
fn an_old_stream_is_held_only_to_what_outcomes_need() {
    let started = json!({"testCaseStarted": {"id": "1"}});
    assert_eq!(problems(&[meta("13.2.1"), started]), ["`testCaseStarted.testCaseId` is missing"]);
}

#[test]
fn an_unknown_field_is_named() {
    let started = json!({"testRunStarted": {"timestamp": {"seconds": 1, "nanos": 0}, "mood": "good"}});
    assert_eq!(problems(&[meta("35.0.0"), started]), ["`testRunStarted.mood` is not a field of the protocol"]);
}

#[test]
fn a_repeated_key_is_named_even_when_it_is_escaped() {
    let line = br#"{"testRunFinished":{"success":false,"s\u0075ccess":true}}"#;
    let (_, log) = read_with(Reader::new(&line[..]).strict(true));
    assert_eq!(log.problems()[0].message, "the key `testRunFinished.success` is repeated");
}
