use std::collections::HashMap;

use cukeproof_rollup::{Counts, Outcome, Run, Scenario, Status};

use crate::{Evidence, Sequence, Test, Warning};

/// Captures and test logs in their places in a run. Its statuses are the run's, unless a log makes one worse.
#[derive(Clone, Debug, Default)]
pub struct Joined {
    /// By a scenario's key, then by the attempt's place.
    pub(crate) evidence: HashMap<String, HashMap<usize, Evidence>>,
    pub(crate) tests: Vec<Test>,
    pub(crate) outside: Option<Sequence>,
    pub(crate) run_status: Option<Status>,
    pub(crate) warnings: Vec<Warning>,
}

/// How a scenario or test went over all its attempts. Collect these into [`Counts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tested {
    /// Its last attempt's status.
    pub status: Status,
    /// How many attempts it had.
    pub attempts: usize,
    /// Whether it passed after an attempt that did not.
    pub is_flaky: bool,
}

impl Tested {
    pub(crate) fn after(attempts: impl Iterator<Item = Status>) -> Tested {
        let none = Tested { status: Status::NotRun, attempts: 0, is_flaky: false };
        attempts.fold(none, |so_far, status| {
            let stumbled = so_far.is_flaky || (so_far.attempts > 0 && so_far.status != Status::Passed);
            Tested { status, attempts: so_far.attempts + 1, is_flaky: stumbled && status == Status::Passed }
        })
    }
}

impl FromIterator<Tested> for Counts {
    fn from_iter<I: IntoIterator<Item = Tested>>(all: I) -> Counts {
        let mut counts = Counts::default();
        for tested in all {
            counts.add_status(tested.status);
            counts.retried += usize::from(tested.attempts > 1);
            counts.flaky += usize::from(tested.is_flaky);
        }
        counts
    }
}

impl Joined {
    /// What is known of a scenario's attempt, counted from 0. None if it has no test id of its own.
    pub fn evidence(&self, scenario: Scenario<'_>, attempt: usize) -> Option<&Evidence> {
        self.evidence.get(scenario.key())?.get(&attempt)
    }

    /// How a scenario went.
    pub fn tested(&self, scenario: Scenario<'_>) -> Tested {
        let attempts = scenario.attempts().enumerate();
        Tested::after(attempts.map(|(index, it)| self.evidence(scenario, index).map_or(it.status(), |it| it.status)))
    }

    /// The tests that are in no feature of the run, in the order that they started.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The traffic of no test, if it was [folded](crate::JoinOptions::fold_unknown). It has no status.
    pub fn outside_any_test(&self) -> Option<&Sequence> {
        self.outside.as_ref()
    }

    /// `Failed` if the log says that the run failed, and `Incomplete` if it never ended or a line of it was skipped.
    pub fn run_status(&self) -> Option<Status> {
        self.run_status
    }

    /// The run's scenarios and the other tests, by status.
    pub fn counts(&self, run: &Run) -> Counts {
        self.all(run).collect()
    }

    /// How the run went, with the other tests and the log's own verdict.
    pub fn outcome(&self, run: &Run) -> Outcome {
        run.outcome_of(self.all(run).map(|tested| tested.status).chain(self.run_status))
    }

    /// What could not be read or joined.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn all(&self, run: &Run) -> impl Iterator<Item = Tested> {
        run.all_scenarios().map(|scenario| self.tested(scenario)).chain(self.tests.iter().map(Test::tested))
    }

    /// Takes in the `testrun` events, where a start is `Incomplete` until a verdict answers it.
    pub(crate) fn note_run(&mut self, events: impl Iterator<Item = Status>) {
        let (mut open, mut failed) = (0, false);
        for status in events {
            open += if status == Status::Incomplete { 1 } else { -1 };
            failed |= status.is_failure();
        }
        self.run_status =
            failed.then_some(Status::Failed).or((open > 0).then_some(Status::Incomplete)).or(self.run_status);
    }
}
