use std::sync::Arc;

use crate::{Id, StepStatus, Timestamp};

/// A place in a test case's plan. Each kind counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Slot {
    /// One of the hooks before the steps.
    Before(usize),
    /// One of the pickle's steps, the background's included.
    Step(usize),
    /// One of the hooks after the steps.
    After(usize),
}

/// A test case that a [`Recorder`](super::Recorder) has written. Keep it to start each attempt.
#[derive(Debug)]
pub struct PlannedCase {
    pub(super) plan: Arc<Plan>,
    pub(super) attempts: u32,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub id: Id,
    pub steps: Vec<(Slot, Id)>,
    pub hooks_before: usize,
    pub hooks_after: usize,
}

impl Plan {
    pub fn index_of(&self, slot: Slot) -> Option<usize> {
        let index = match slot {
            Slot::Before(index) => index,
            Slot::Step(index) => index.checked_add(self.hooks_before)?,
            Slot::After(index) => index.checked_add(self.steps.len() - self.hooks_after)?,
        };
        (self.steps.get(index)?.0 == slot).then_some(index)
    }
}

/// An attempt that has started. Any number may be open at once.
#[derive(Debug)]
#[must_use = "an attempt that is never finished makes the run fail"]
pub struct OpenAttempt {
    pub(super) id: Id,
    pub(super) plan: Arc<Plan>,
    /// The first step with no result.
    pub(super) next: usize,
    /// When that step started, if it has.
    pub(super) running_since: Option<Timestamp>,
    pub(super) all_passed: bool,
    pub(super) allows_success: bool,
}

impl OpenAttempt {
    /// A step may be passed over only after one that did not pass. Otherwise nobody knows what became of it.
    pub(super) fn status_of_unreported(&self) -> StepStatus {
        if self.all_passed || self.running_since.is_some() { StepStatus::Unknown } else { StepStatus::Skipped }
    }
}
