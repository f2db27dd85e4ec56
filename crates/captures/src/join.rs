//! Gives each record and log line to its attempt.

use std::collections::HashMap;

use cukeproof_rollup::{Attempt, Run, Scenario, Status};
use indexmap::IndexMap;

use crate::log::{self, LogEvent, LogLine};
use crate::record::{Content, Record};
use crate::timing::{self, Slot};
use crate::{Bypass, Captures, Evidence, Joined, Sequence, Test, TestIds, Warning, background};

/// How [`Captures::join`] treats what it finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinOptions {
    /// Whether traffic with an id that no test declares is [set apart](Joined::outside_any_test).
    /// Otherwise each such id is a test that never ended.
    pub fold_unknown: bool,
    /// Whether calls that repeat become one [loop](crate::Event::Loop).
    pub collapse: bool,
    /// The feature of tests that name none.
    pub feature: String,
}

impl JoinOptions {
    /// Repeats collapse, nothing is folded, and the default feature is `Ingested`.
    pub fn new() -> Self {
        JoinOptions { fold_unknown: false, collapse: true, feature: "Ingested".to_owned() }
    }
}

impl Default for JoinOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// All that carries each test id, until a scenario takes it.
type Unclaimed = IndexMap<String, Option<(Vec<LogLine>, Vec<Record>)>>;

impl Captures {
    /// Joins what was read to a run's attempts, by the `ids` that were collected as the run was read.
    pub fn join(self, run: &Run, ids: &TestIds, options: &JoinOptions) -> Joined {
        let run_status = self.log_has_gaps.then_some(Status::Incomplete);
        let mut joined = Joined { run_status, warnings: self.warnings, ..Joined::default() };
        if self.lines.is_empty() && self.records.is_empty() {
            return joined;
        }
        let mut unclaimed = Unclaimed::new();
        let mut lines = self.lines;
        let mut verdicts: Vec<_> = lines.extract_if(.., |line| matches!(line.event, LogEvent::Run(_))).collect();
        verdicts.sort_by_key(|line| line.at);
        joined.note_run(verdicts.iter().filter_map(|line| match line.event {
            LogEvent::Run(status) => Some(status),
            _ => None,
        }));
        for line in lines {
            unclaimed.entry(line.test_id.clone()).or_default().get_or_insert_default().0.push(line);
        }
        let (nameless, named): (Vec<_>, Vec<_>) = self.records.into_iter().partition(|it| it.test_id.trim().is_empty());
        for record in named {
            unclaimed.entry(record.test_id.clone()).or_default().get_or_insert_default().1.push(record);
        }

        join_scenarios(run, ids, &mut unclaimed, options, &mut joined);

        let (mut outside, mut undeclared) = (Vec::new(), Vec::new());
        for (id, (lines, records)) in unclaimed.into_iter().filter_map(|(id, found)| Some((id, found?))) {
            if lines.is_empty() && options.fold_unknown {
                outside.extend(records);
                continue;
            }
            undeclared.extend(lines.is_empty().then(|| id.clone()));
            joined.tests.push(Test::assemble(id, lines, records, options));
        }
        joined.warnings.extend(Warning::folding(&undeclared, |id| {
            format!("no scenario or log declares the test id \"{id}\", so its traffic counts as an incomplete test")
        }));
        background::infer(&mut joined.tests);
        joined.tests.sort_by_key(|test| test.attempts.first().and_then(|attempt| attempt.started));
        if options.fold_unknown {
            outside.extend(nameless);
            joined.outside = (!outside.is_empty()).then(|| Sequence::of(outside, options.collapse));
        } else {
            let message = |_: &_| "a captured line has an empty `testId`, and is not drawn".to_owned();
            joined.warnings.extend(Warning::folding(&nameless, message));
        }
        joined
    }
}

fn join_scenarios(run: &Run, ids: &TestIds, unclaimed: &mut Unclaimed, options: &JoinOptions, joined: &mut Joined) {
    let (mut missing, mut reused) = (Vec::new(), Vec::new());
    let mut owners: HashMap<&str, Scenario<'_>> = HashMap::new();
    for scenario in run.scenarios() {
        let mut attempts_by_id: IndexMap<&str, Vec<(usize, Attempt<'_>)>> = IndexMap::new();
        for (index, attempt) in scenario.attempts().enumerate() {
            match ids.of(attempt) {
                Some(id) => attempts_by_id.entry(id).or_default().push((index, attempt)),
                // Nothing ran that could have made a call.
                None if attempt.status() == Status::Skipped => {}
                None if index + 1 == scenario.attempts().len() => missing.push(scenario),
                None => {}
            }
        }
        for (id, attempts) in attempts_by_id {
            if let Some(owner) = owners.get(id) {
                reused.push((scenario, id, *owner));
                continue;
            }
            owners.insert(id, scenario);
            let (lines, records) = unclaimed.get_mut(id).and_then(Option::take).unwrap_or_default();
            let starts: Vec<_> = attempts.iter().map(|(_, attempt)| Some(attempt.started().since_epoch())).collect();
            let mut logs = log::attempts(lines);
            if logs.len() != attempts.len() {
                logs = timing::share_out(logs.into_iter().flatten(), &starts, |line| line.at);
            }
            let traffic = timing::share_out(records, &starts, |record| record.at);
            for (((index, attempt), lines), records) in attempts.into_iter().zip(logs).zip(traffic) {
                let evidence = gather(id, attempt.status(), &timing::slots(attempt), lines, records, options);
                joined.evidence.entry(scenario.key().to_owned()).or_default().insert(index, evidence);
            }
        }
    }
    joined.warnings.extend(Warning::folding(&missing, |scenario| {
        format!("{} has no `{}` attachment, so no traffic can be joined to it", scenario.key(), TestIds::ATTACHMENT)
    }));
    joined.warnings.extend(Warning::folding(&reused, |(scenario, id, owner)| {
        format!("{} reuses the test id \"{id}\" of {}, so no traffic can be joined to it", scenario.key(), owner.key())
    }));
}

/// The evidence of one attempt, whose own steps gave it `status`.
pub(crate) fn gather(
    id: &str,
    status: Status,
    slots: &[Slot<'_>],
    lines: Vec<LogLine>,
    mut records: Vec<Record>,
    options: &JoinOptions,
) -> Evidence {
    let mut evidence = Evidence {
        test_id: id.to_owned(),
        status,
        ending: None,
        error: None,
        stack_trace: None,
        sequence: Sequence::default(),
        assertions: Vec::new(),
        files: Vec::new(),
        bypasses: Vec::new(),
    };
    let steps: Vec<&Slot<'_>> = slots.iter().filter(|slot| !slot.is_hook).collect();
    let mut unmatched = &steps[..];
    for line in lines {
        match line.event {
            LogEvent::Assertion(mut assertion) => {
                let holder = steps.iter().rfind(|slot| slot.started.is_some() && slot.started <= assertion.at);
                assertion.step = assertion.step.or(holder.map(|slot| slot.step));
                evidence.assertions.push(assertion);
            }
            LogEvent::File(mut file) => {
                file.step = file.step.and_then(|place| steps.get(place)).map(|slot| slot.step);
                evidence.files.push(file);
            }
            LogEvent::Step(step) => {
                let Some(place) = unmatched.iter().position(|slot| slot.text == Some(&step.text)) else { continue };
                if step.is_bypassed() {
                    evidence.bypasses.push(Bypass { step: unmatched[place].step, reason: step.message });
                    evidence.status = worse(evidence.status, Status::Skipped);
                }
                unmatched = &unmatched[place + 1..];
            }
            LogEvent::End(end) => {
                evidence.status = worse(evidence.status, end.status);
                evidence.ending = end.word.or(evidence.ending);
                evidence.error = end.error.or(evidence.error);
                evidence.stack_trace = end.stack_trace.or(evidence.stack_trace);
            }
            LogEvent::Start(_) | LogEvent::Run(_) => {}
        }
    }

    if records.iter().any(|record| matches!(record.content, Content::Half(..))) {
        let record = |at, content| Record { test_id: String::new(), test_name: None, at: Some(at), content };
        let bars = slots.iter().filter_map(|slot| Some(record(slot.started?, Content::Bar(slot.bar.clone()?))));
        let mut all: Vec<_> = bars.collect();
        if !all.is_empty() {
            records.retain(|record| !matches!(record.content, Content::Bar(_)));
        }
        all.extend(records);
        all.extend(evidence.assertions.iter().filter_map(|it| Some(record(it.at?, Content::Assertion(it.clone())))));
        records = all;
    }
    evidence.sequence = Sequence::of(records, options.collapse);
    evidence
}

/// A runner knows of failures that no step shows, such as a timeout. It cannot undo one that a step does.
fn worse(status: Status, logged: Status) -> Status {
    match logged {
        Status::Failed if !status.is_failure() => logged,
        Status::Skipped if status == Status::Passed => logged,
        _ => status,
    }
}
