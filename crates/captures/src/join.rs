//! Gives each record and log line to its attempt.

use std::collections::HashMap;

use cukeproof_rollup::{Attempt, Run, Scenario, Status};
use indexmap::IndexMap;

use crate::attempts::{self, Stamp};
use crate::captures::Captures;
use crate::error::Warning;
use crate::evidence::Evidence;
use crate::gather::gather;
use crate::joined::Joined;
use crate::log::{LogEvent, LogLine};
use crate::options::JoinOptions;
use crate::record::Record;
use crate::recorded::Placed;
use crate::test_ids::TestIds;
use crate::{background, logged_test, order, pairing, timing};

/// All that carries each test id, until a scenario takes it.
type Unclaimed = IndexMap<String, Option<(Vec<LogLine>, Vec<Record>)>>;

impl Captures {
    /// Joins what was read to a run's attempts, by the `ids` that were collected as the run was read.
    pub fn join(mut self, run: &Run, ids: &TestIds, options: &JoinOptions) -> Joined {
        self.redact_by_itself();
        let run_status = self.log_has_gaps.then_some(Status::Incomplete);
        let mut joined = Joined { run_status, warnings: self.warnings, ..Joined::default() };
        // One worker may have had nothing to capture, but if none had, the capturing was probably broken.
        joined.warnings.extend(self.empty_traffic.filter(|_| !self.has_traffic));
        let mut recorded = self.recorded.place(run, ids, options, &mut joined.warnings);
        if self.lines.is_empty() && self.records.is_empty() {
            join_recorded(run, &mut recorded, options, &mut joined);
            return joined;
        }
        pairing::follow_requests(&mut self.records);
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

        join_scenarios(run, ids, &mut unclaimed, &mut recorded, options, &mut joined);
        join_recorded(run, &mut recorded, options, &mut joined);

        let (mut outside, mut undeclared) = (Vec::new(), Vec::new());
        for (id, (lines, records)) in unclaimed.into_iter().filter_map(|(id, found)| Some((id, found?))) {
            if lines.is_empty() && options.fold_unknown {
                outside.extend(records);
                continue;
            }
            undeclared.extend(lines.is_empty().then(|| id.clone()));
            joined.tests.push(logged_test::assemble(id, lines, records, options));
        }
        joined.warnings.extend(Warning::folding(&undeclared, |id| {
            format!("no scenario or log declares the test id \"{id}\", so its traffic counts as an incomplete test")
        }));
        // Where logs are the only word on some tests, an empty one may be a worker that died.
        if self.has_empty_log && !joined.tests.is_empty() {
            joined.run_status = joined.run_status.or(Some(Status::Incomplete));
        }
        background::infer(&mut joined.tests);
        joined.tests.sort_by_key(|test| test.attempts.first().and_then(|attempt| attempt.started));
        if options.fold_unknown {
            outside.extend(nameless);
            joined.outside = (!outside.is_empty()).then(|| order::sequence(outside, options.collapse));
        } else {
            let message = |_: &_| "a captured line has an empty `testId`, and is not drawn".to_owned();
            joined.warnings.extend(Warning::folding(&nameless, message));
        }
        joined
    }
}

fn join_scenarios(
    run: &Run,
    ids: &TestIds,
    unclaimed: &mut Unclaimed,
    recorded: &mut Placed,
    options: &JoinOptions,
    joined: &mut Joined,
) {
    let (mut missing, mut reused) = (Vec::new(), Vec::new());
    let mut owners: HashMap<&str, Scenario<'_>> = HashMap::new();
    for (place, scenario) in run.scenarios().enumerate() {
        let mut attempts_by_id: IndexMap<&str, Vec<(usize, Attempt<'_>)>> = IndexMap::new();
        for (index, attempt) in scenario.attempts().enumerate() {
            match ids.of(attempt) {
                Some(id) => attempts_by_id.entry(id).or_default().push((index, attempt)),
                // Nothing ran that could have made a call.
                None if attempt.status() == Status::Skipped || recorded.has((place, index)) => {}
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
            // A log counts attempts from 1, unless it has an attempt 0.
            let first = usize::from(lines.iter().all(|line| line.attempt != Some(0)));
            let stamp = |(index, it): &(usize, Attempt<'_>)| Stamp {
                number: Some(first + index),
                at: Some(it.started().since_epoch()),
            };
            let stamps: Vec<_> = attempts.iter().map(stamp).collect();
            let mut logs = attempts::of_log(lines);
            if logs.len() != attempts.len() {
                logs = attempts::share_out(logs.into_iter().flatten(), &stamps, |it| Stamp {
                    number: it.attempt,
                    at: it.at,
                });
            }
            let traffic = attempts::share_out(records, &stamps, Record::stamp);
            for (((index, attempt), lines), mut records) in attempts.into_iter().zip(logs).zip(traffic) {
                let methods = recorded.take_into((place, index), options, &mut records);
                let mut evidence = gather(id, attempt.status(), &timing::slots(attempt), lines, records, options);
                evidence.joined_by.extend(methods);
                joined.evidence.entry(scenario.key().to_owned()).or_default().insert(index, evidence.into());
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

/// Gives the attempts that have no test id their recorded calls.
fn join_recorded(run: &Run, recorded: &mut Placed, options: &JoinOptions, joined: &mut Joined) {
    for (place, scenario) in run.scenarios().enumerate() {
        for (index, attempt) in scenario.attempts().enumerate() {
            let mut records = Vec::new();
            let joined_by = recorded.take_into((place, index), options, &mut records);
            if !joined_by.is_empty() {
                let evidence = gather("", attempt.status(), &timing::slots(attempt), Vec::new(), records, options);
                joined
                    .evidence
                    .entry(scenario.key().to_owned())
                    .or_default()
                    .insert(index, Evidence { joined_by, ..evidence }.into());
            }
        }
    }
}
