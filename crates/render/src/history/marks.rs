//! What the run report shows beside one scenario.

use cukeproof_history::{FailureAge, Mark, ScenarioTrend, Trend};
use cukeproof_rollup::Status;
use maud::{Markup, html};

use super::words;
use crate::html::{Look, Tone, count, grouped};

/// A longer strip would not fit a phone.
const MOST_MARKS: usize = 50;

/// A bar for each run, oldest first. A bad run's is tall and a pass's short, so that it reads without colour.
pub(crate) fn strip(scenario: &ScenarioTrend) -> Markup {
    let all = scenario.strip.marks();
    let marks = &all[all.len().saturating_sub(MOST_MARKS)..];
    // Equal neighbours share an element, since a page may hold thousands of strips.
    let spells = || marks.chunk_by(|a, b| a == b);
    let told: Vec<_> = spells().map(|spell| format!("{} {}", grouped(spell.len()), words::mark(spell[0]))).collect();
    let title = format!("{}, oldest first: {}", count(marks.len(), "run"), told.join(", "));
    html! {
        span.strip role="img" title=(title) {
            @for spell in spells() {
                i class=(class_of(spell[0])) style=[(spell.len() > 1).then(|| format!("--runs:{}", spell.len()))] {}
            }
        }
    }
}

fn class_of(mark: Mark) -> String {
    let (look, height) = match mark.status {
        _ if mark.flaky => (Look::FLAKY, " retried"),
        Status::NotRun => (mark.status.into(), " absent"),
        Status::Skipped => (mark.status.into(), " hollow"),
        status if status.is_bad() => (status.into(), " tall"),
        status => (status.into(), ""),
    };
    format!("{}{height}", look.tone.class())
}

/// Says whether a failure is new, known since when, or flaky.
pub(crate) fn failure_pill(age: FailureAge<'_>) -> Markup {
    let (class, title) = match age {
        FailureAge::New => ("bad new-failure", "It did not fail in its run before".to_owned()),
        FailureAge::Flaky => ("warn", "It has passed on a retry, or begun to fail more than once".to_owned()),
        FailureAge::Known { since, .. } => ("muted", format!("It has failed in each run since {}", words::run(since))),
        _ => ("muted", "The history has no earlier run to compare with".to_owned()),
    };
    html! { span class={ "pill " (class) } title=(title) { (words::failure_age(age)) } }
}

/// Says that a scenario which is not bad now is flaky or fixed, and that any scenario is slower.
pub(crate) fn trend_pill(scenario: &ScenarioTrend) -> Markup {
    let tone = match scenario.trend {
        _ if scenario.status.is_bad() => None,
        Trend::Flaky => Some(Tone::Warn),
        Trend::Fixed => Some(Tone::Good),
        _ => None,
    };
    let word = if scenario.trend == Trend::Flaky { "flaky in recent runs" } else { words::trend(scenario.trend) };
    html! {
        @if let Some(tone) = tone { span class={ "pill " (tone.class()) } { (word) } " " }
        @if let Some(slowdown) = words::slowdown(scenario) { span.pill.odd { (slowdown) } }
    }
}
