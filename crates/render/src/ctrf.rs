//! The Common Test Report Format, which many chat and pull request reporters read.

use std::io::{self, Write};
use std::time::Duration;

use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Attempt, Completeness, Outcome, Reason, Run, Scenario, Status};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

use crate::failures::{self, RUN_NAME};
use crate::html::plain;

/// Writes a test for each scenario that started.
///
/// Reporters call any run without a failed test green. So each failure of the run itself is a failed test, and so is an
/// outcome of `incomplete`, `empty` or `partial`.
///
/// # Errors
/// When `output` fails.
pub fn write(loaded: &LoadedRun, mut output: impl Write) -> io::Result<()> {
    write_report(loaded, &mut output)
}

/// Not generic, so that it is optimised with this crate and not with its caller.
fn write_report(loaded: &LoadedRun, output: &mut dyn Write) -> io::Result<()> {
    let run = &loaded.run;
    let tests: Vec<_> = run.scenarios().map(|it| Test::of_scenario(it, loaded)).chain(tests_of_run(run)).collect();
    let count = |status| tests.iter().filter(|test| test.status == status).count();
    let start = run.started().map_or(0, |time| milliseconds(time.since_epoch()));
    let summary = Summary {
        tests: tests.len(),
        passed: count("passed"),
        failed: count("failed"),
        skipped: count("skipped"),
        pending: 0,
        other: 0,
        flaky: tests.iter().filter(|test| test.flaky).count(),
        start,
        stop: run.finished().map_or(start, |time| milliseconds(time.since_epoch()).max(start)),
        duration: run.duration().map(milliseconds),
    };
    let runner =
        run.shards().iter().find_map(|shard| Some(&shard.meta()?.1.implementation.name).filter(|it| !it.is_empty()));
    let build = run.build();
    let facts = [
        ("commit", build.commit),
        ("branchName", build.branch),
        ("buildUrl", build.build_url),
        ("repositoryUrl", build.repository),
    ];
    let results = Results {
        tool: json!({ "name": runner.map_or("cucumber", String::as_str) }),
        summary,
        environment: facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
        extra: Judgement { outcome: run.outcome(), reasons: run.reasons(), completeness: run.completeness() },
        tests,
    };
    let generated_by = concat!("cukeproof ", env!("CARGO_PKG_VERSION"));
    crate::json::write(&Report { report_format: "CTRF", spec_version: "0.0.0", generated_by, results }, output)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    report_format: &'static str,
    spec_version: &'static str,
    generated_by: &'static str,
    results: Results<'a>,
}

#[derive(Serialize)]
struct Results<'a> {
    tool: Value,
    summary: Summary,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    environment: IndexMap<&'static str, String>,
    extra: Judgement<'a>,
    tests: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Judgement<'a> {
    outcome: Outcome,
    reasons: &'a [Reason],
    completeness: Completeness,
}

#[derive(Serialize)]
struct Summary {
    tests: usize,
    passed: usize,
    failed: usize,
    skipped: usize,
    pending: usize,
    other: usize,
    flaky: usize,
    start: u64,
    stop: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<u64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Test<'a> {
    name: String,
    status: &'static str,
    raw_status: &'static str,
    duration: u64,
    suite: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(flatten)]
    cause: Cause,
    tags: IndexSet<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    browser: Option<&'a str>,
    retries: usize,
    flaky: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    retry_attempts: Vec<EarlierAttempt>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    extra: IndexMap<&'static str, Value>,
}

#[derive(Serialize)]
struct EarlierAttempt {
    attempt: usize,
    status: &'static str,
    duration: u64,
    #[serde(flatten)]
    cause: Cause,
}

#[derive(Default, Serialize)]
struct Cause {
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<String>,
}

impl<'a> Test<'a> {
    fn of_scenario(scenario: Scenario<'a>, loaded: &LoadedRun) -> Self {
        let (tested, retries) = (loaded.joined.tested(scenario), scenario.attempts().len().saturating_sub(1));
        let earlier = |(attempt, number): (Attempt<'_>, usize)| EarlierAttempt {
            attempt: number,
            status: status_word(attempt.status()),
            duration: attempt.duration().map_or(0, milliseconds),
            cause: Cause::of(attempt),
        };
        let feature = scenario.document().and_then(|it| it.feature.as_ref()).map(|it| it.name.as_str());
        let rule = scenario.written().and_then(|it| it.rule).map(|rule| rule.name.as_str());
        let owners = Some(loaded.context.owners(scenario)).filter(|owners| !owners.is_empty());
        let extra =
            [("owners", owners.map(Value::from)), ("quarantined", tested.is_quarantined.then_some(Value::Bool(true)))];
        Test {
            name: Some(failures::title_of(scenario))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| scenario.key().to_owned()),
            status: status_word(tested.status),
            raw_status: tested.status.as_str(),
            duration: scenario.duration().map_or(0, milliseconds),
            suite: [feature.filter(|it| !it.is_empty()).unwrap_or(scenario.file_path())]
                .into_iter()
                .chain(rule)
                .collect(),
            file_path: Some(scenario.file_path()),
            line: scenario.line(),
            cause: scenario.last_attempt().map(Cause::of).unwrap_or_default(),
            tags: scenario.tags().collect(),
            browser: scenario.environment(),
            retries,
            flaky: tested.is_flaky,
            retry_attempts: scenario.attempts().take(retries).zip(1..).map(earlier).collect(),
            extra: extra.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
        }
    }
}

impl Cause {
    fn of(attempt: Attempt<'_>) -> Self {
        let trace = attempt.deciding_step().and_then(|step| step.result()).and_then(failures::details);
        Cause {
            message: attempt.message().map(|it| plain(it).into_owned()),
            trace: trace.map(|it| plain(&it).into_owned()),
        }
    }
}

fn tests_of_run<'a>(run: &Run) -> impl Iterator<Item = Test<'a>> {
    let outcome = run.outcome();
    let in_doubt = failures::reasons_for(run, |_| matches!(outcome, Outcome::Empty | Outcome::Partial));
    let failed = failures::of_run(run).into_iter().map(|it| (it.title, it.message, Some(it.details)));
    failed.chain(in_doubt.map(|why| (format!("The run is {outcome}"), why, None))).map(move |(name, message, trace)| {
        Test {
            name: if name.is_empty() { "The run failed".to_owned() } else { name },
            status: "failed",
            raw_status: outcome.as_str(),
            suite: vec![RUN_NAME],
            cause: Cause { message: Some(message), trace },
            ..Test::default()
        }
    })
}

/// Cucumber's `pending` fails a run and CTRF's does not, so only `rawStatus` has that word.
fn status_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Skipped => "skipped",
        _ => "failed",
    }
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
