//! When steps ran, and so what belongs to each.

use std::time::Duration;

use cukeproof_rollup::messages::PickleStepType;
use cukeproof_rollup::{Attempt, Status, StepKind};

use crate::call::Phase;
use crate::event::Bar;
use crate::lines::Time;

const TICK: Duration = Duration::from_nanos(100);

/// A top-level step or hook, as far as evidence needs to know it.
pub(crate) struct Slot<'a> {
    pub step: usize,
    pub started: Option<Time>,
    pub bar: Option<Bar>,
    /// A Gherkin step's text, by which a log may call it bypassed.
    pub text: Option<&'a str>,
    pub is_hook: bool,
}

/// An attempt's steps with times that never go backwards.
///
/// playwright-bdd dates a step that was never reached from the start of its test. Such a step moves to
/// just after the end of the one before, so that the traffic of a step that failed stays under that step.
pub(crate) fn slots(attempt: Attempt<'_>) -> Vec<Slot<'_>> {
    let (mut last_start, mut last_finish, mut phase) = (Time::ZERO, Time::ZERO, None);
    let (mut slots, mut last_ran) = (Vec::new(), None);
    for (index, step) in attempt.steps().enumerate() {
        let earliest = if step.status() == Status::Skipped { last_finish } else { last_start };
        // Most Cucumber JSON has durations, and no times to place a call by.
        let started = step.started().map(|time| time.since_epoch()).filter(|_| has_times(attempt));
        let started = started.map(|time| if time < earliest { last_finish.saturating_add(TICK) } else { time });
        if let Some(started) = started {
            last_start = started;
            last_finish = step.finished().map_or(started, |time| time.since_epoch().max(started));
        }
        let written = if let StepKind::Gherkin(written) = step.kind() { Some(written) } else { None };
        phase = match written.and_then(|written| written.step_type) {
            Some(PickleStepType::Context) => Some(Phase::Setup),
            Some(PickleStepType::Action | PickleStepType::Outcome) => Some(Phase::Action),
            _ => phase.filter(|_| written.is_some()),
        };
        let is_hook = matches!(step.kind(), StepKind::Hook(_));
        if !is_hook && (step.status() != Status::Skipped || last_finish > last_start) {
            last_ran = Some((index, last_finish));
        }
        let bar = Some(Bar { label: step.label(), status: Some(step.status()), phase, is_hook });
        slots.push(Slot { step: index, started, bar, text: written.map(|written| written.text.as_str()), is_hook });
    }

    // A runner that counts whole milliseconds ends a step up to one before that step's last check.
    if let Some((index, finish)) = last_ran.filter(|(_, finish)| finish.subsec_nanos() % 1_000_000 == 0) {
        let earliest = finish.saturating_add(Duration::from_millis(1));
        slots[index + 1..].iter_mut().for_each(|slot| slot.started = slot.started.map(|time| time.max(earliest)));
    }
    slots
}

pub(crate) fn has_times(attempt: Attempt<'_>) -> bool {
    !(attempt.shard().is_from_cucumber_json() && attempt.started().since_epoch() < Duration::from_secs(365 * 86_400))
}
