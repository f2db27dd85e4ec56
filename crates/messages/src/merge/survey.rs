//! What the first pass keeps of an input.

use std::collections::HashMap;

use super::ids::Renames;
use crate::*;

/// A stretch of one input in which ids are unique.
#[derive(Default)]
pub(super) struct Segment {
    pub meta: Option<Box<Meta>>,
    /// Features and glue code.
    pub declared: Vec<Message>,
    pub cases: Vec<TestCase>,
    pub attempts: HashMap<Id, Attempt>,
    pub run_starts: Vec<Timestamp>,
    pub run_finishes: Vec<TestRunFinished>,
    /// A feature did not parse, or a run hook did not pass.
    pub has_run_error: bool,
    pub renames: Renames,
    /// Which of the merged test cases each of its own is part of, and what to add to its attempts' numbers.
    pub merged_cases: HashMap<Id, (usize, u32)>,
    pub is_rerun: bool,
    is_running: bool,
    was_abandoned: bool,
    starts: usize,
}

#[derive(Default)]
pub(super) struct Attempt {
    pub case: Id,
    /// Its number, then its place in the stream.
    pub order: (u32, usize),
    /// Each result that a run cannot succeed with, and its step.
    pub failures: Vec<(Id, TestStepResult)>,
}

impl Segment {
    pub fn note(&mut self, mut message: Message) {
        use Message::*;
        message.use_forward_slashes();
        match message {
            Meta(meta) => self.meta = Some(meta),
            ParseError(_) => {
                self.has_run_error = true;
                self.declared.push(message);
            }
            Source(_) | GherkinDocument(_) | Pickle(_) => self.declared.push(message),
            StepDefinition(_) | Hook(_) | ParameterType(_) | UndefinedParameterType(_) => self.declared.push(message),
            TestCase(case) => self.cases.push(case),
            TestRunStarted(started) => {
                self.was_abandoned |= std::mem::replace(&mut self.is_running, true);
                self.run_starts.push(started.timestamp);
            }
            TestRunFinished(finished) => {
                self.is_running = false;
                self.run_finishes.push(finished);
            }
            TestRunHookFinished(hook) => self.has_run_error |= is_failure(&hook.result),
            TestCaseStarted(started) => {
                self.starts += 1;
                let attempt = self.attempts.entry(started.id).or_default();
                (attempt.case, attempt.order) = (started.test_case_id, (started.attempt, self.starts));
            }
            TestStepFinished(step) if is_failure(&step.test_step_result) => {
                let attempt = self.attempts.entry(step.test_case_started_id).or_default();
                attempt.failures.push((step.test_step_id, step.test_step_result));
            }
            _ => {}
        }
    }

    /// The attempt that decides each of its test cases.
    pub fn last_attempts(&self) -> HashMap<&Id, &Attempt> {
        let mut attempts: Vec<_> = self.attempts.values().collect();
        attempts.sort_by_key(|attempt| attempt.order);
        attempts.into_iter().map(|attempt| (&attempt.case, attempt)).collect()
    }

    /// Whether its run never finished, or never got as far as starting.
    pub fn is_unfinished(&self) -> bool {
        let never_ran = self.run_finishes.is_empty() && self.attempts.is_empty() && !self.has_run_error;
        self.is_running || self.was_abandoned || never_ran
    }
}

/// Whether a producer would call its run unsuccessful for this result.
fn is_failure(result: &TestStepResult) -> bool {
    result.status > StepStatus::Skipped
}
