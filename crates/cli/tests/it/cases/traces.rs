use cukeproof_test_support::{Saved, fixture};
use serde_json::{Map, Value};

use crate::support::{Ran, run_in};

fn calls_by_name(ran: &Ran) -> Value {
    let call =
        |it: &Value| Value::from_iter(["caller", "service", "method", "path", "status"].map(|name| it[name].clone()));
    let scenario = |it: &Value| {
        (it["name"].as_str().unwrap().to_owned(), it["calls"].as_array().unwrap().iter().map(call).collect())
    };
    ran.json()["scenarios"].as_array().unwrap().iter().map(scenario).collect::<Map<_, _>>().into()
}

fn expected(set: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(&format!("cases/traces/{set}/expected.json"))).unwrap()).unwrap()
}

#[test]
fn each_recording_gives_its_calls_and_no_secret() {
    let sets = [
        ("har", "messages.ndjson", "attachment"),
        ("har-run", ". --captures run.har", "time"),
        ("playwright-trace", "messages.ndjson", "attachment"),
        ("playwright-trace-v8", "messages.ndjson", "attachment"),
        ("otlp-hook", ". --captures .", "trace-id"),
        ("otlp-node", ". --captures traces.jsonl", "name"),
        ("otlp-node-13", ". --captures traces.jsonl", "time"),
        ("otlp-python", "behave.json --captures bodies", "trace-id"),
        ("otlp-python", "behave.json --captures same-spans/collector.binpb", "trace-id"),
        ("otlp-python", "behave.json --captures same-spans/collector.binpb.zstd", "trace-id"),
        ("otlp-python", "behave.json --captures same-spans/collector.json.zstd", "trace-id"),
        // Every span five times over.
        ("otlp-python", ". --captures .", "trace-id"),
    ];
    for (set, words, method) in sets {
        let run = |command: &str| run_in(format!("cases/traces/{set}"), &format!("{command} {words}"));
        let ran = run("traffic -f json");
        assert_eq!((calls_by_name(&ran), &*ran.err), (expected(set), ""), "{set} {words}");
        assert_eq!(ran.json()["scenarios"][0]["joinedBy"][0], method, "{set}");
        let (page, summary) = (run("report --single-file -o -").out, run("summary -f md").out);
        assert!(page.contains("Map of the services") && summary.contains("```mermaid"), "{set}");
        assert!(!(page + &summary + &ran.out).contains("SEC4"), "{set}");
    }
}

#[test]
fn a_recording_is_read_however_it_was_saved() {
    for (set, name) in [("har-run", "run.har"), ("otlp-node-13", "traces.jsonl")] {
        let text = std::fs::read_to_string(fixture(&format!("cases/traces/{set}/{name}"))).unwrap();
        for saved in Saved::ALL {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, saved.bytes(&text)).unwrap();
            let ran = run_in(
                format!("cases/traces/{set}"),
                &format!("traffic messages.ndjson -f json --captures {}", file.path().display()),
            );
            assert_eq!(calls_by_name(&ran), expected(set), "{set} {saved:?}");
        }
    }
}

#[test]
fn assets_are_folded_hosts_are_named_and_an_empty_trace_draws_a_hint() {
    let diagrams = run_in("cases/traces/har", "traffic messages.ndjson -f mermaid --host 127.0.0.1:18401=shop").out;
    assert!(
        diagrams.contains("participant p1 as shop")
            && diagrams.contains("POST /orders")
            && !diagrams.contains("shop.css")
    );
    assert!(
        run_in("cases/traces/playwright-trace-no-snapshots", "traffic messages.ndjson")
            .err
            .contains("`snapshots: true`")
    );
}

#[test]
fn a_response_is_drawn_under_its_requests_step_and_attempt() {
    let diagrams = run_in("cases/diagrams/no-pauses", "traffic . --captures . -f mermaid").out;
    let kinds =
        diagrams.lines().filter_map(|line| ["Note", "-->>", "--x", "->>"].into_iter().position(|it| line.contains(it)));
    // A step, its request, and a response that is no error: the failed attempts' 503s stay there.
    assert!(Vec::from_iter(kinds).chunks(3).all(|rows| rows == [0, 3, 1]), "{diagrams}");
    assert_eq!(diagrams.matches("```mermaid").count(), 20);

    let shop = run_in("cases/secrets/shop", "traffic run.ndjson --captures traffic.ndjson -f json").json();
    let calls = &shop["scenarios"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "Responses carry only a duration")
        .unwrap()["calls"];
    assert!(calls.as_array().unwrap().iter().all(|call| !call["status"].is_null()), "{calls}");
}
