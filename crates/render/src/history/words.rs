//! The wording of trends that the terminal, Markdown and pages share.

use std::time::Duration;

use cukeproof_history::{FailureAge, Mark, RunInfo, ScenarioTrend, StartSource, Timestamp, Trend, Trends};
use cukeproof_rollup::Status;

use crate::html::{count, duration, grouped};
use crate::words::{self, first_lines, one_line};

/// A trend in words: `newly failing` where JSON has `newly-failing`.
pub fn trend(trend: Trend) -> &'static str {
    if trend == Trend::NewlyFailing { "newly failing" } else { trend.as_str() }
}

/// `passed on a retry`, `failed`, `not in the run`.
pub fn mark(mark: Mark) -> &'static str {
    match mark.status {
        _ if mark.flaky => "passed on a retry",
        Status::NotRun => "not in the run",
        status => words::status(status),
    }
}

/// The marks that occur in any strip.
pub fn marks_used(trends: &Trends) -> impl Iterator<Item = Mark> {
    Mark::all().filter(|mark| trends.scenarios().any(|scenario| scenario.strip.marks().contains(mark)))
}

/// `2026-03-01 02:00 UTC`, so that it reads the same wherever it is written.
pub fn time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// `12 ms`, `1.25 s`.
pub fn milliseconds(milliseconds: f64) -> String {
    duration(Duration::from_micros((milliseconds * 1000.0).round() as u64))
}

/// The start of a commit's hash.
fn short_commit(commit: &str) -> String {
    one_line(&format!("{commit:.10}"))
}

/// When a run started, with its branch and commit: `2026-03-01 02:00 UTC (main, 3f2a91c07d)`.
pub fn run(run: &RunInfo) -> String {
    let clock = (run.start_source == StartSource::Clock).then(|| "dated when recorded".to_owned());
    let code = [run.branch.as_deref().map(one_line), run.commit.as_deref().map(short_commit)];
    let outage = run.outage.then(|| "an outage".to_owned());
    let details: Vec<_> = [clock].into_iter().chain(code).chain([outage]).flatten().collect();
    if details.is_empty() { time(run.started) } else { format!("{} ({})", time(run.started), details.join(", ")) }
}

/// `10 runs, 2026-03-01 02:00 UTC to 2026-03-10 02:00 UTC`.
pub fn window(trends: &Trends) -> String {
    match trends.runs() {
        [] => "no runs".to_owned(),
        [only] => format!("1 run, {}", time(only.started)),
        runs @ [first, .., last] => {
            let outages = runs.iter().filter(|run| run.outage).count();
            let outages = if outages > 0 { format!(" ({})", count(outages, "outage")) } else { String::new() };
            format!("{}{outages}, {} to {}", count(runs.len(), "run"), time(first.started), time(last.started))
        }
    }
}

/// `3 runs`.
pub fn run_count(runs: usize) -> String {
    count(runs, "run")
}

/// `60 scenarios: 3 newly failing, 4 flaky, 53 stable; 2 slower`.
pub fn trend_counts(trends: &Trends) -> String {
    let with_trend = |wanted: Trend| trends.scenarios().filter(|scenario| scenario.trend == wanted).count();
    let present = Trend::ALL.iter().map(|it| (with_trend(*it), trend(*it))).filter(|(number, _)| *number > 0);
    let parts: Vec<_> = present.map(|(number, word)| format!("{} {word}", grouped(number))).collect();
    let total = count(trends.scenarios().len(), "scenario");
    match trends.scenarios().filter(|scenario| scenario.slower).count() {
        _ if parts.is_empty() => total,
        0 => format!("{total}: {}", parts.join(", ")),
        slower => format!("{total}: {}; {} slower", parts.join(", "), grouped(slower)),
    }
}

/// `new`, `known since 2026-03-01`, `flaky`.
pub fn failure_age(age: FailureAge<'_>) -> String {
    match age {
        FailureAge::New => "new".to_owned(),
        FailureAge::Flaky => "flaky".to_owned(),
        FailureAge::Known { since, or_earlier } => {
            format!("known since {}{}", since.started.strftime("%Y-%m-%d"), if or_earlier { " or earlier" } else { "" })
        }
        _ => "no earlier run".to_owned(),
    }
}

/// What a scenario's strip does not say: since when it has failed, that it is slower, that it has stopped running.
///
/// A commit is the only text of the user's in them, and goes through `quote`.
pub fn notes(trends: &Trends, scenario: &ScenarioTrend, quote: fn(&str) -> String) -> Vec<String> {
    let mut notes = Vec::new();
    match trends.failure_age(scenario) {
        Some(age @ FailureAge::Known { since, or_earlier }) => {
            let commit = since.commit.as_deref().filter(|_| !or_earlier).map(|commit| quote(&short_commit(commit)));
            notes.push(failure_age(age) + &commit.map(|commit| format!(" at {commit}")).unwrap_or_default());
        }
        Some(FailureAge::Flaky) => notes.push(format!("{} in its last run", words::status(scenario.status))),
        _ if scenario.status == Status::Skipped => notes.push("skipped in its last run".to_owned()),
        _ => {}
    }
    notes.extend(slowdown(scenario));
    match trends.runs().len().saturating_sub(scenario.last_run + 1) {
        0 => {}
        1 => notes.push("not in the last run".to_owned()),
        missed => notes.push(format!("not in the last {missed} runs")),
    }
    notes
}

/// `slower: 184 ms to 815 ms`.
pub fn slowdown(scenario: &ScenarioTrend) -> Option<String> {
    let slowdown = scenario.slowdown?;
    Some(format!("slower: {} to {}", milliseconds(slowdown.from_ms), milliseconds(slowdown.to_ms)))
}

/// The start of a failing or flaky scenario's cause, on one line.
pub fn cause(scenario: &ScenarioTrend) -> Option<String> {
    let cause = scenario.cause.as_deref().filter(|_| scenario.trend <= Trend::Flaky)?;
    let lines = first_lines(cause, 2);
    Some(lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "))
}

/// Scenarios that are listed under one heading.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    /// Their trend.
    pub trend: Trend,
    /// The trend in words, or `slower` for stable scenarios that are.
    pub title: &'static str,
    /// False for scenarios that are stable and no slower.
    pub needs_attention: bool,
    /// At least one.
    pub scenarios: Vec<&'a ScenarioTrend>,
}

/// The scenarios under their headings, with what needs attention first.
pub fn sections(trends: &Trends) -> Vec<Section<'_>> {
    let title = |it: &ScenarioTrend| if it.trend == Trend::Stable && it.slower { "slower" } else { trend(it.trend) };
    let scenarios: Vec<_> = trends.scenarios().collect();
    let sections = scenarios.chunk_by(|a, b| title(a) == title(b)).map(|scenarios| Section {
        trend: scenarios[0].trend,
        title: title(scenarios[0]),
        needs_attention: scenarios[0].trend != Trend::Stable || scenarios[0].slower,
        scenarios: scenarios.to_vec(),
    });
    sections.collect()
}
