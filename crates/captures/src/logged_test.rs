//! Makes a test of the lines and records that carry its id.

use cukeproof_rollup::Status;

use crate::attempts::{self, Stamp};
use crate::event::Bar;
use crate::gather::gather;
use crate::lines::Time;
use crate::log::{LogEvent, LogLine};
use crate::options::JoinOptions;
use crate::record::Record;
use crate::test::{Test, TestAttempt};
use crate::timing::Slot;

pub(crate) fn assemble(id: String, lines: Vec<LogLine>, records: Vec<Record>, options: &JoinOptions) -> Test {
    let mut logs = attempts::of_log(lines);
    logs.resize_with(logs.len().max(1), Vec::new);
    let latest_first = || logs.iter().flatten().rev();
    let declared = latest_first().find_map(|line| match &line.event {
        LogEvent::Start(test) => Some((**test).clone()),
        _ => None,
    });
    let name = latest_first().find_map(|line| line.test_name.clone());
    let name = name.or_else(|| records.iter().find_map(|record| record.test_name.clone()));
    let feature = latest_first().find_map(|line| line.feature.clone());

    let stamp = |lines: &Vec<LogLine>| Stamp {
        number: lines.iter().find_map(|line| line.attempt),
        at: lines.iter().find_map(|line| line.at),
    };
    let stamps: Vec<_> = logs.iter().map(stamp).collect();
    let traffic = attempts::share_out(records, &stamps, Record::stamp);
    let attempts = logs.into_iter().zip(traffic).map(|(lines, records)| attempt(&id, lines, records, options));
    Test {
        attempts: attempts.collect(),
        name: name.unwrap_or_else(|| id.clone()),
        feature: feature.unwrap_or_else(|| options.feature.clone()),
        id,
        ..declared.unwrap_or_default()
    }
}

fn attempt(id: &str, mut lines: Vec<LogLine>, records: Vec<Record>, options: &JoinOptions) -> TestAttempt {
    let (mut steps, mut slots, mut phase) = (Vec::new(), Vec::new(), None);
    let (mut opened, mut ended, mut duration) = (None, None, None);
    let mut has_end = false;
    for line in &mut lines {
        match &mut line.event {
            LogEvent::Step(step) => {
                if step.level == 0 {
                    phase = step.phase.or(phase);
                    let bar = Bar { label: step.label(), status: step.status, phase, is_hook: false };
                    let bar = Some(bar).filter(|_| !step.is_background);
                    slots.push(Slot { step: steps.len(), started: step.started, bar, text: None, is_hook: false });
                }
                steps.push(step.clone());
            }
            LogEvent::Assertion(assertion) => assertion.step = slots.last().map(|slot| slot.step),
            LogEvent::End(end) => (has_end, ended, duration) = (true, line.at, end.duration),
            LogEvent::Start(_) => opened = line.at,
            _ => {}
        }
    }
    let status = Status::of_steps(steps.iter().filter(|step| step.level == 0).filter_map(|step| step.status), has_end);

    let times = || records.iter().filter_map(|record| record.at);
    let started = lines.iter().find_map(|line| line.at);
    let between = |from: Option<Time>, to: Option<Time>| to?.checked_sub(from?);
    TestAttempt {
        duration: duration.or(between(opened, ended)).or(between(times().min(), times().max())),
        started: started.or(times().min()),
        evidence: gather(id, status, &slots, lines, records, options),
        steps,
    }
}
