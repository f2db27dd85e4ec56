//! Puts the lines and records of one attempt with its steps.

use cukeproof_rollup::Status;

use crate::event::Event;
use crate::evidence::{Bypass, Evidence, JoinMethod};
use crate::log::{LogEvent, LogLine};
use crate::options::JoinOptions;
use crate::order;
use crate::record::{Content, Record};
use crate::sequence::Sequence;
use crate::timing::Slot;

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
        joined_by: Vec::from_iter(
            records.iter().any(|it| matches!(it.content, Content::Half(..))).then_some(JoinMethod::TestId),
        ),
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
                    evidence.status = evidence.status.worse(Status::Skipped);
                }
                unmatched = &unmatched[place + 1..];
            }
            LogEvent::End(end) => {
                // A runner knows of failures that no step shows, such as a timeout. It has one word for all
                // that steps do show, such as undefined, and cannot undo those.
                if !evidence.status.is_failure() {
                    evidence.status = evidence.status.worse(end.status);
                }
                evidence.ending = end.word.or(evidence.ending);
                evidence.error = end.error.or(evidence.error);
                evidence.stack_trace = end.stack_trace.or(evidence.stack_trace);
            }
            LogEvent::Start(_) | LogEvent::Run(_) => {}
        }
    }

    if records.iter().any(|record| matches!(record.content, Content::Half(..) | Content::Opening(..))) {
        let record = |at, event| Record::at(Some(at), Content::Marker(event));
        let bars = slots.iter().filter_map(|slot| Some(record(slot.started?, Event::Step(slot.bar.clone()?))));
        let mut all: Vec<_> = bars.collect();
        if !all.is_empty() {
            records.retain(|record| !matches!(record.content, Content::Marker(Event::Step(_))));
        }
        all.extend(records);
        all.extend(
            evidence.assertions.iter().filter_map(|it| Some(record(it.at?, Event::Assertion(it.clone().into())))),
        );
        records = all;
    }
    evidence.sequence = order::sequence(records, options.collapse);
    // Every attempt is kept, and a large run has hundreds of thousands of calls.
    evidence.sequence.calls = without_spare_room(evidence.sequence.calls);
    evidence.sequence.events = without_spare_room(evidence.sequence.events);
    evidence
}

/// An allocator may keep the whole block after `shrink_to_fit`.
fn without_spare_room<T>(mut items: Vec<T>) -> Vec<T> {
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact
}
