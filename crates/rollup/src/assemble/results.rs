//! Attempts and their steps' results.

use cukeproof_messages::{
    Id, Message, StepStatus, TestCaseFinished, TestCaseStarted, TestStepFinished, TestStepStarted,
};

use super::Assembler;
use crate::shard::{AttemptRecord, Case};
use crate::short_id::ShortIds;
use crate::step_records::{StepFinish, StepRecord, StepRecords, UNPLANNED};
use crate::{FlawKind, Status};

/// Room reserved for an attempt's steps. More is taken only as results arrive, since a plan may never run.
const STEPS_RESERVED: usize = 32;

impl Assembler {
    pub(super) fn attempt_started(&mut self, line: u64, message: TestCaseStarted) {
        let case = match self.case_ids.get(&message.test_case_id) {
            Some(case) => case,
            None if !self.settling => return self.waiting.push((line, Message::TestCaseStarted(message))),
            None => {
                self.flaws.dangling("testCaseStarted.testCaseId", "test case", &message.test_case_id, line);
                self.case_ids.insert(&message.test_case_id, self.shard.cases.len());
                self.add_case(Case { line, ..Case::default() }, ShortIds::of([].iter()))
            }
        };
        let index = self.shard.attempts.len();
        if let Some(earlier) = self.attempt_ids.insert(&message.id, index) {
            let attempt = &self.shard.attempts[earlier];
            if (attempt.case, attempt.number, attempt.started) == (case, message.attempt, message.timestamp) {
                self.attempt_ids.insert(&message.id, earlier);
                return;
            }
            self.flaws.reused("attempt", &message.id, line).hides_results = true;
        }
        self.current_attempt = Some((message.id, index));
        match &mut self.shard.cases[case].attempts {
            // Pushing would make room for four.
            none if none.is_empty() => *none = vec![index],
            earlier => earlier.push(index),
        }
        self.shard.attempts.push(AttemptRecord {
            line,
            case,
            number: message.attempt,
            worker_id: message.worker_id.map(Into::into),
            started: message.timestamp,
            finished: None,
            will_be_retried: false,
            steps: StepRecords::Whole(Vec::with_capacity(self.shard.cases[case].plan.len().min(STEPS_RESERVED))),
            attached: None,
            missing_results: 0,
            cause_digest: None,
            status: Status::Incomplete,
        });
    }

    pub(super) fn step_started(&mut self, line: u64, message: TestStepStarted) {
        let Some(attempt) = self.attempt_of_step(&message.test_case_started_id, line) else {
            if !self.settling {
                return self.waiting.push((line, Message::TestStepStarted(message)));
            }
            let id = &message.test_case_started_id;
            return self.flaws.dangling("testStepStarted.testCaseStartedId", "attempt", id, line).hides_results = true;
        };
        match self.step(attempt, &message.test_step_id) {
            Some(step) => step.started = Some(message.timestamp),
            None => self.unplanned("testStepStarted.testStepId", attempt, &message.test_step_id, line),
        }
    }

    pub(super) fn step_finished(&mut self, line: u64, mut message: TestStepFinished) {
        let Some(attempt) = self.attempt_of_step(&message.test_case_started_id, line) else {
            if !self.settling {
                return self.waiting.push((line, Message::TestStepFinished(message)));
            }
            let id = &message.test_case_started_id;
            self.flaws.dangling("testStepFinished.testCaseStartedId", "attempt", id, line).hides_results = true;
            return self.stray_result(line, message.test_step_result);
        };
        let is_bypassed =
            || self.bypassed.contains(&(message.test_case_started_id.clone(), message.test_step_id.clone()));
        if !self.bypassed.is_empty() && message.test_step_result.status == StepStatus::Passed && is_bypassed() {
            message.test_step_result.status = StepStatus::Skipped;
        }
        let finish = Some(StepFinish { line, at: message.timestamp, result: message.test_step_result });
        match self.step(attempt, &message.test_step_id) {
            Some(step) => step.finish = finish,
            None => {
                self.unplanned("testStepFinished.testStepId", attempt, &message.test_step_id, line);
                self.shard.attempts[attempt].steps.whole_mut().push(StepRecord {
                    index: UNPLANNED,
                    started: None,
                    finish,
                });
            }
        }
    }

    pub(super) fn attempt_finished(&mut self, line: u64, message: TestCaseFinished) {
        match self.attempt(&message.test_case_started_id) {
            Some(attempt) => {
                let attempt = &mut self.shard.attempts[attempt];
                let earlier = (attempt.finished.replace(message.timestamp), attempt.will_be_retried);
                attempt.will_be_retried = message.will_be_retried;
                if self.is_compact && earlier.0.is_none() {
                    attempt.steps.make_compact();
                }
                if earlier.0.is_some() && earlier != (attempt.finished, attempt.will_be_retried) {
                    let text = "an attempt has two `testCaseFinished` messages; one may be another attempt's";
                    self.flaws.note(FlawKind::RepeatedEnd, "attempt", line, || text.to_owned());
                }
            }
            None if !self.settling => self.waiting.push((line, Message::TestCaseFinished(message))),
            None => {
                let id = &message.test_case_started_id;
                self.flaws.dangling("testCaseFinished.testCaseStartedId", "attempt", id, line).hides_results = true;
            }
        }
    }

    pub(super) fn attempt(&mut self, id: &Id) -> Option<usize> {
        match &self.current_attempt {
            Some((current, index)) if current == id => Some(*index),
            _ => {
                let index = self.attempt_ids.get(id)?;
                self.current_attempt = Some((id.clone(), index));
                Some(index)
            }
        }
    }

    /// pytest-bdd-ng names the test case where it should name the attempt. That shows only at the end, since the
    /// attempt with that id may be yet to come.
    pub(super) fn attempt_of_step(&mut self, id: &Id, line: u64) -> Option<usize> {
        self.attempt(id).or_else(|| {
            let attempts = &self.shard.cases[self.case_ids.get(id).filter(|_| self.settling)?].attempts;
            let begun = attempts.partition_point(|attempt| self.shard.attempts[*attempt].line <= line);
            let latest = *attempts[..begun].last()?;
            let text = "`testCaseStartedId` is the id of a test case, so it is taken for that case's latest attempt";
            self.flaws.note(FlawKind::DanglingId, "test case as attempt", line, || text.to_owned());
            Some(latest)
        })
    }

    /// The record for a message about a step: the last one if it is that step's and still open, else a new one.
    fn step(&mut self, attempt: usize, id: &Id) -> Option<&mut StepRecord> {
        let record = &self.shard.attempts[attempt];
        let last = record.steps.outlines().next_back().map(|last| (last.index, last.status.is_some()));
        let likely = last.map_or(0, |(index, finished)| index.wrapping_add(finished.into()));
        let index = self.planned_step(record.case, id, likely)?;
        let steps = self.shard.attempts[attempt].steps.whole_mut();
        if last != Some((index, false)) {
            steps.push(StepRecord { index, started: None, finish: None });
        }
        steps.last_mut()
    }

    fn unplanned(&mut self, field: &'static str, attempt: usize, id: &Id, line: u64) {
        // Without its test case no step is planned, and that has been said once.
        if self.shard.cases[self.shard.attempts[attempt].case].declared {
            self.flaws.dangling(field, "step of its test case", id, line).hides_results = true;
        }
    }
}
