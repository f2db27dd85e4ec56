//! Each scenario's calls, as text, Mermaid or JSON. A scenario's calls are those of the attempt that gave it its status.

use std::io::{self, Write};

use cukeproof_captures::{Call, Evidence, JoinMethod};
use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Outcome, Reason, Scenario, Status};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::diagram::{mermaid, request_text};
use crate::failures;
use crate::html::{count, duration};
use crate::markdown::syntax::{state, text};
use crate::words::{self, one_line};

fn evidence<'a>(loaded: &'a LoadedRun, scenario: Scenario<'a>) -> Option<&'a Evidence> {
    let deciding = scenario.attempts().position(|attempt| Some(attempt) == scenario.last_attempt())?;
    loaded.joined.evidence(scenario, deciding).filter(|it| !it.sequence.calls.is_empty())
}

/// `trace id and time`.
pub(crate) fn methods(evidence: &Evidence) -> String {
    evidence.joined_by.iter().map(JoinMethod::to_string).collect::<Vec<_>>().join(" and ")
}

/// Writes each scenario that started, with its calls indented under those that caused them.
///
/// # Errors
/// When `output` fails.
pub fn write_text(loaded: &LoadedRun, mut output: impl Write) -> io::Result<()> {
    writeln!(output, "Outcome: {}", words::with_reasons(loaded.run.outcome(), loaded.run.reasons()))?;
    for scenario in loaded.run.scenarios() {
        let place = words::place(scenario.file_path(), scenario.line());
        writeln!(output, "\n{} {} {}", scenario.status(), one_line(&place), one_line(&failures::title_of(scenario)))?;
        let Some(evidence) = evidence(loaded, scenario) else {
            writeln!(output, "  no calls")?;
            continue;
        };
        let calls =
            evidence.sequence.by_cause().into_iter().map(|(place, depth)| (&evidence.sequence.calls[place], depth));
        let (assets, drawn): (Vec<_>, Vec<_>) = calls.partition(|(call, _)| call.is_asset);
        for (call, depth) in drawn {
            let answer = call.status.iter().cloned().chain(call.duration.map(duration)).collect::<Vec<_>>().join(", ");
            let line = format!("{} → {}: {}  {answer}", call.caller.name, call.service.name, request_text(call));
            writeln!(output, "  {:indent$}{}", "", one_line(line.trim_end()), indent = 2 * depth.min(20))?;
        }
        let folded = if assets.is_empty() {
            String::new()
        } else {
            format!("; {} for scripts, styles and pictures", count(assets.len(), "more call"))
        };
        writeln!(output, "  (joined by {}{folded})", methods(evidence))?;
    }
    Ok(())
}

/// Writes Markdown with a Mermaid diagram for each scenario that has calls.
///
/// # Errors
/// When `output` fails.
pub fn write_mermaid(loaded: &LoadedRun, mut output: impl Write) -> io::Result<()> {
    for scenario in loaded.run.scenarios() {
        if let Some(diagram) = evidence(loaded, scenario).and_then(|it| mermaid::diagram(&it.sequence)) {
            writeln!(
                output,
                "#### {} ({})\n\n```mermaid\n{diagram}```\n",
                text(&failures::title_of(scenario)),
                state(scenario.status())
            )?;
        }
    }
    Ok(())
}

/// Writes every call of every scenario that started.
///
/// # Errors
/// When `output` fails.
pub fn write_json(loaded: &LoadedRun, output: impl Write) -> io::Result<()> {
    let (run, warnings) = (&loaded.run, loaded.joined.warnings().iter().map(ToString::to_string).collect());
    crate::json::write(
        &TrafficJson { schema_version: 1, outcome: run.outcome(), reasons: run.reasons(), warnings, scenarios: loaded },
        output,
    )
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TrafficJson<'a> {
    schema_version: u32,
    outcome: Outcome,
    reasons: &'a [Reason],
    warnings: Vec<String>,
    #[serde(serialize_with = "each_scenario")]
    scenarios: &'a LoadedRun,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ScenarioJson<'a> {
    name: &'a str,
    key: &'a str,
    status: Status,
    joined_by: &'a [JoinMethod],
    calls: Vec<CallJson<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CallJson<'a> {
    caller: &'a str,
    service: &'a str,
    method: &'a str,
    path: &'a str,
    status: Value,
    uri: &'a str,
    depth: usize,
    duration_ms: Option<f64>,
    asset: bool,
}

fn each_scenario<S: Serializer>(loaded: &&LoadedRun, output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(loaded.run.scenarios().map(|scenario| {
        let evidence = evidence(loaded, scenario);
        let calls = evidence.iter().flat_map(|it| {
            it.sequence.by_cause().into_iter().map(|(place, depth)| call_json(&it.sequence.calls[place], depth))
        });
        let joined_by = evidence.map_or(&[][..], |it| &it.joined_by);
        ScenarioJson {
            name: scenario.name(),
            key: scenario.key(),
            status: scenario.status(),
            joined_by,
            calls: calls.collect(),
        }
    }))
}

fn call_json(call: &Call, depth: usize) -> CallJson<'_> {
    let status = call.status.as_deref().map(|status| status.parse::<u16>().map_or_else(|_| status.into(), Value::from));
    CallJson {
        caller: &call.caller.name,
        service: &call.service.name,
        method: &call.method,
        path: call.path(),
        status: status.unwrap_or_default(),
        uri: &call.uri,
        depth,
        duration_ms: call.duration.map(|time| time.as_micros() as f64 / 1000.0),
        asset: call.is_asset,
    }
}
