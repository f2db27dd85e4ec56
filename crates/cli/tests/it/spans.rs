//! Spans that no recording has: other kinds of call, gaps, other clocks and parallel scenarios.

use cukeproof_test_support::Stream;
use serde_json::{Value, json};

use crate::support::{Ran, piped, run_in};

const START: u64 = 1_800_000_000;
type Attributes<'a> = &'a [(&'a str, &'a str)];
const GET: Attributes<'_> =
    &[("http.method", "GET"), ("http.url", "http://api.test:81/a?b=1"), ("http.status_code", "200")];
const QUERY: Attributes<'_> = &[("db.system", "postgresql"), ("db.statement", "select * from \"items\" where id = 1")];

/// `ids` are its trace, itself and its parent. `times` are milliseconds from the start of the run.
fn span(service: &str, kind: u8, ids: [u64; 3], times: [u64; 2], attributes: Attributes<'_>) -> Value {
    let pairs = |pairs: Attributes<'_>| {
        Value::from_iter(pairs.iter().map(|(key, it)| json!({"key": key, "value": {"stringValue": it}})))
    };
    let [start, end] = times.map(|time| (START * 1000 + time) * 1_000_000);
    json!({"resourceSpans": [{"resource": {"attributes": pairs(&[("service.name", service)])}, "scopeSpans": [{"spans": [{
        "traceId": format!("{:032X}", ids[0]), "spanId": format!("{:016x}", ids[1]), "parentSpanId": format!("{:016x}", ids[2]),
        "kind": kind, "startTimeUnixNano": start, "endTimeUnixNano": end.to_string(), "attributes": pairs(attributes),
    }]}]}]})
}

/// Scenarios `A` and `B`, of a second each. `B` starts after so many milliseconds.
fn traffic(second_starts: u64, spans: &[Value]) -> Ran {
    let element = |name: &str, after: u64| {
        let started = jiff::Timestamp::from_millisecond((START * 1000 + after) as i64).unwrap().to_string();
        let step = json!({"keyword": "When ", "name": name, "result": {"status": "passed", "duration": 1_000_000_000}});
        json!({"type": "scenario", "keyword": "Scenario", "name": name, "line": after + 2, "start_timestamp": started, "steps": [step]})
    };
    let folder = tempfile::tempdir().unwrap();
    let run = json!([{"uri": "a.feature", "keyword": "Feature", "name": "F", "elements": [element("A", 0), element("B", second_starts)]}]);
    std::fs::write(folder.path().join("run.json"), run.to_string()).unwrap();
    std::fs::write(folder.path().join("spans"), spans.iter().map(|it| format!("{it}\n")).collect::<String>()).unwrap();
    run_in(folder.path(), "traffic run.json --captures spans -f json")
}

fn calls(ran: &Ran, scenario: usize) -> Vec<String> {
    let words = |call: &Value| {
        ["depth", "caller", "service", "method", "path", "status"]
            .map(|it| call[it].to_string().replace('"', ""))
            .join(" ")
    };
    ran.json()["scenarios"][scenario]["calls"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn rpc_and_messaging_are_calls_under_old_and_new_names() {
    let old: Attributes<'_> =
        &[("rpc.system", "grpc"), ("rpc.service", "Till"), ("rpc.method", "Pay"), ("rpc.grpc.status_code", "5")];
    let new: Attributes<'_> =
        &[("rpc.system.name", "grpc"), ("rpc.method", "Till/Pay"), ("rpc.status_code", "OK"), ("peer.service", "bank")];
    let sent: Attributes<'_> = &[("messaging.system", "kafka"), ("messaging.destination.name", "paid")];
    let taken: Attributes<'_> = &[
        ("messaging.system.name", "kafka"),
        ("messaging.operation.type", "process"),
        ("messaging.destination.name", "paid"),
    ];
    let mut consumer = span("mail", 5, [2, 5, 0], [1500, 1600], taken);
    consumer["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["links"] =
        json!([{"traceId": format!("{:032x}", 1), "spanId": format!("{:016x}", 4)}]);
    let spans = [
        span("tests", 3, [1, 1, 0], [10, 90], old),
        span("till", 2, [1, 2, 1], [11, 89], old),
        span("till", 3, [1, 3, 2], [20, 30], new),
        span("till", 4, [1, 4, 2], [40, 41], sent),
        consumer,
        span("mail", 3, [2, 6, 5], [1510, 1520], QUERY),
    ];
    let expected = [
        "0 tests till GRPC Till/Pay ERROR",
        "1 till bank GRPC Till/Pay OK",
        "1 till kafka PUBLISH paid OK",
        "2 kafka mail DELIVER paid OK",
        "3 mail postgresql SELECT items OK",
    ];
    assert_eq!(calls(&traffic(1000, &spans), 0), expected);
}

#[test]
fn a_missing_span_or_another_clock_loses_no_call() {
    let client = span("tests", 3, [1, 1, 0], [10, 90], GET);
    let (server, query) = (span("api", 2, [1, 2, 1], [11, 89], GET), span("api", 3, [1, 3, 2], [20, 30], QUERY));
    let skewed =
        [client.clone(), span("api", 2, [1, 2, 1], [1511, 1589], GET), span("api", 3, [1, 3, 2], [1520, 1530], QUERY)];
    for spans in
        [&skewed[..], &[server.clone(), query.clone()], &[query.clone(), server.clone(), client.clone(), server]]
    {
        assert_eq!(calls(&traffic(1000, spans), 0), ["0 tests api GET /a 200", "1 api postgresql SELECT items OK"]);
    }
    assert_eq!(
        calls(&traffic(1000, &[client, query]), 0),
        ["0 tests api.test:81 GET /a 200", "1 api postgresql SELECT items OK"]
    );
}

#[test]
fn between_parallel_scenarios_only_a_name_joins_a_call() {
    let named = [
        span("tests", 1, [2, 1, 0], [500, 900], &[("test.case.name", "B")]),
        span("tests", 3, [2, 2, 1], [600, 610], GET),
    ];
    let ran = traffic(500, &[&named[..], &[span("tests", 3, [1, 1, 0], [700, 710], GET)]].concat());
    assert_eq!([0, 1].map(|scenario| calls(&ran, scenario).len()), [0, 1]);
    assert!(
        ran.err.contains("1 recorded call is not joined to a scenario, because several scenarios were running; attach"),
        "{}",
        ran.err
    );
    assert_eq!(ran.json()["outcome"], "passed");
}

#[test]
fn a_step_that_attaches_a_bypass_skips_its_scenario() {
    let mut stream = Stream::fixture("runs/filtered");
    let at = stream.position("testStepFinished", "");
    let step = &stream.0[at]["testStepFinished"];
    let attachment = json!({"attachment": {
        "testCaseStartedId": step["testCaseStartedId"], "testStepId": step["testStepId"],
        "fileName": "kronikol-bypass", "body": "live", "contentEncoding": "IDENTITY", "mediaType": "text/plain",
    }});
    stream.0.insert(at, attachment);
    assert_eq!(piped(&stream.text(), "summary - -f json").json()["scenarios"]["skipped"], 1);
}
