use std::collections::HashMap;

use cukeproof_rollup::{Attempt, Counts, Reason, ReasonKind, Run, Scenario, Status};

use crate::error::Warning;
use crate::evidence::Evidence;
use crate::sequence::Sequence;
use crate::test::Test;
use crate::tested::Tested;

/// Captures and test logs in their places in a run. Its statuses are the run's, unless a log makes one worse.
#[derive(Clone, Debug, Default)]
pub struct Joined {
    /// By a scenario's key, then by the attempt's place.
    pub(crate) evidence: HashMap<String, HashMap<usize, Box<Evidence>>>,
    pub(crate) tests: Vec<Test>,
    pub(crate) outside: Option<Sequence>,
    pub(crate) run_status: Option<Status>,
    pub(crate) warnings: Vec<Warning>,
}

impl Joined {
    /// What is known of a scenario's attempt, counted from 0. None if it has neither calls nor a test id of its own.
    pub fn evidence(&self, scenario: Scenario<'_>, attempt: usize) -> Option<&Evidence> {
        self.evidence.get(scenario.key())?.get(&attempt).map(Box::as_ref)
    }

    /// What is known of the attempt that gave a scenario its status, or for a flaky one its failure.
    pub fn telling_evidence(&self, scenario: Scenario<'_>) -> Option<&Evidence> {
        let telling = if scenario.is_flaky() { scenario.failed_attempt() } else { scenario.last_attempt() };
        self.evidence(scenario, scenario.attempts().position(|attempt| Some(attempt) == telling)?)
    }

    /// How a scenario went.
    pub fn tested(&self, scenario: Scenario<'_>) -> Tested {
        let own = Tested {
            status: scenario.status(),
            attempts: scenario.attempts().len(),
            is_flaky: scenario.is_flaky(),
            is_quarantined: scenario.is_quarantined(),
        };
        let Some(evidence) = self.evidence.get(scenario.key()) else { return own };
        let status = |(index, it): (usize, Attempt<'_>)| evidence.get(&index).map_or(it.status(), |it| it.status);
        let (status, is_flaky) = scenario.judged_with(scenario.attempts().enumerate().map(status));
        Tested { status, is_flaky, ..own }
    }

    /// The tests that are in no feature of the run, in the order that they started.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The traffic of no test, if it was [folded](crate::JoinOptions::fold_unknown). It has no status.
    pub fn outside_any_test(&self) -> Option<&Sequence> {
        self.outside.as_ref()
    }

    /// `Failed` if the log says that the run failed, and `Incomplete` if it never ended, a line of it was
    /// skipped, or it is empty beside logs that have tests of their own.
    pub fn run_status(&self) -> Option<Status> {
        self.run_status
    }

    /// The run's scenarios and the other tests, by status.
    pub fn counts(&self, run: &Run) -> Counts {
        self.all(run).collect()
    }

    /// Makes the run's outcome take in the other tests, and the log's own verdict.
    pub fn add_to_outcome(&self, run: &mut Run) {
        let counts = self.counts(run);
        if counts != run.all_scenarios().collect() {
            run.count_as(counts);
        }
        match self.run_status {
            Some(Status::Failed) => {
                run.add_reason(Reason::new(ReasonKind::RunFailed, "the test log says that the run failed"))
            }
            Some(_) => {
                let message = "the test log's run never ended, or a log is empty or has lines that cannot be read";
                run.add_reason(Reason::new(ReasonKind::CutShort, message));
            }
            None => {}
        }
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
