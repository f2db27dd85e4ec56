//! A million spans, joined to the large workload's 20,000 scenarios.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Bench;
use super::measure::in_turn;

const JOB: &str = "traffic traced/run.ndjson --captures traced/traces.jsonl --format json";
/// Each is seven spans and three calls. With the scenario's own span, that is 50 spans.
const ROUNDS: u64 = 7;

pub fn run(bench: &Bench<'_>) -> Result<()> {
    if !bench.shell.path_exists("traced/run.ndjson") {
        write_workload(bench)?;
    }
    let traffic: Value = serde_json::from_str(&bench.ours(JOB).read()?)?;
    let calls: usize = traffic["scenarios"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["calls"].as_array().map_or(0, Vec::len))
        .sum();
    ensure!(calls == 20_000 * 3 * ROUNDS as usize, "{calls} calls were joined");
    let [measured] = in_turn(bench.shell, bench.runs, [bench.ours(JOB)])?;
    println!("\n| Job | Takes |\n|---|---|\n| `{JOB}` | {measured} |");
    Ok(())
}

/// Each attempt attaches the id of a trace of its own.
fn write_workload(bench: &Bench<'_>) -> Result<()> {
    let folder = bench.shell.create_dir("traced")?;
    let mut stream = BufWriter::new(File::create(folder.join("unfinished"))?);
    let (mut traces, mut count) = (BufWriter::new(File::create(folder.join("traces.jsonl"))?), 0);
    for line in BufReader::new(File::open(folder.join("../large/run.ndjson"))?).lines() {
        let line = line?;
        writeln!(stream, "{line}")?;
        if line.starts_with(r#"{"testCaseStarted""#) {
            let started = serde_json::from_str::<Value>(&line)?["testCaseStarted"].take();
            count += 1;
            let attachment = json!({"testCaseStartedId": started["id"], "body": format!("{count:032x}"), "contentEncoding": "IDENTITY", "mediaType": "text/plain"});
            writeln!(stream, "{}", json!({"attachment": attachment}))?;
            writeln!(
                traces,
                "{}",
                batch(count, started["timestamp"]["seconds"].as_u64().unwrap_or_default() * 1_000_000_000)
            )?;
        }
    }
    traces.flush().and_then(|()| stream.flush())?;
    Ok(std::fs::rename(folder.join("unfinished"), folder.join("run.ndjson"))?)
}

fn batch(trace: u64, start: u64) -> Value {
    let span = |id: u64, parent: u64, kind: u8, attributes: &[(&str, &str)]| {
        let attributes: Vec<_> =
            attributes.iter().map(|(key, value)| json!({"key": key, "value": {"stringValue": value}})).collect();
        let (from, until) = (start + id * 1000, start + (id / 7 * 14 + 14 - id) * 1000);
        json!({
            "traceId": format!("{trace:032x}"), "spanId": format!("{:016x}", id + 1), "parentSpanId": format!("{:016x}", parent + 1),
            "name": "work", "kind": kind, "startTimeUnixNano": from.to_string(), "endTimeUnixNano": until.to_string(), "attributes": attributes,
        })
    };
    let mut services = [vec![span(999, 1000, 1, &[])], Vec::new(), Vec::new()];
    for first in (0..ROUNDS).map(|round| round * 7) {
        let url = format!("http://shop.test/orders/{trace}-{first}");
        let http = [
            ("http.request.method", "GET"),
            ("url.full", &url),
            ("server.address", "shop.test"),
            ("http.response.status_code", "200"),
        ];
        let query = [("db.system.name", "postgresql"), ("db.query.text", "SELECT * FROM items WHERE id = $1")];
        let chain: [(usize, u8, &[_]); 7] =
            [(0, 3, &http), (1, 2, &http), (1, 1, &[]), (1, 3, &http), (2, 2, &http), (2, 1, &[]), (2, 3, &query)];
        for (id, (service, kind, attributes)) in (first..).zip(chain) {
            services[service].push(span(id, if id == first { 999 } else { id - 1 }, kind, attributes));
        }
    }
    let process = |(name, spans)| json!({"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": name}}]}, "scopeSpans": [{"spans": spans}]});
    json!({"resourceSpans": Vec::from_iter(["tests", "shop", "stock"].into_iter().zip(services).map(process))})
}
