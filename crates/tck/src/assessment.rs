//! Whether a run bears out its adoption.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cukeproof_messages::Id;
use cukeproof_rollup::{Run, Scenario, Status};
use cukeproof_verify::{Code, Finding, Severity, Verification};
use indexmap::IndexMap;

use crate::deviation::{ListedFailures, names_for};
use crate::failure::Cause;
use crate::suite::Suite;

/// How a run went. It displays as the counts, the verdict, where the report is, and each [`Problem`].
/// Failures are grouped by cause, and followed by the code that would list them as known deviations.
#[derive(Debug)]
pub struct Assessment {
    pub(crate) name: String,
    verification: Verification,
    problems: Vec<Problem>,
    pub(crate) groups: Vec<FailureGroup>,
    report: Option<PathBuf>,
    /// Whether deviations are offered as settings, and not as Rust.
    pub(crate) has_settings_file: bool,
}

/// The unlisted failures that have one cause.
#[derive(Debug)]
pub(crate) struct FailureGroup {
    pub(crate) cause: Cause,
    pub(crate) failures: Vec<Problem>,
    /// The names by which a deviation would list them.
    pub(crate) names: Vec<String>,
}

/// A reason why a run is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A scenario failed and no deviation lists it, or it has an undefined or ambiguous step, which none can excuse.
    #[non_exhaustive]
    Failed {
        /// Its key, by which a [`Deviation`](crate::Deviation) can list it.
        key: String,
        /// Its feature's path in the suite.
        path: String,
        /// Its line there, which for an outline is that of its row.
        line: u32,
        /// The step that failed, and what it said.
        cause: String,
    },
    /// A deviation lists a scenario that did not fail.
    #[non_exhaustive]
    DidNotFail {
        /// Its key.
        key: String,
        /// How it ended.
        status: Status,
    },
    /// A deviation lists something that is no scenario.
    #[non_exhaustive]
    NoSuchScenario {
        /// What it lists.
        name: String,
    },
    /// Some scenarios were left out.
    #[non_exhaustive]
    Partial {
        /// How many.
        left_out: usize,
    },
    /// `verify` found something else, such as a fault of the backend.
    Finding(Finding),
}

impl Assessment {
    /// Whether the run was whole, `verify` accepts its report, and exactly the listed scenarios failed, extensions
    /// included.
    pub fn is_accepted(&self) -> bool {
        self.problems.is_empty() && self.verification.is_accepted()
    }

    /// Why it is not accepted.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What `verify` made of the report: the verdict, counts, capabilities and failures, the envelope and the run.
    pub fn verification(&self) -> &Verification {
        &self.verification
    }

    /// The path of the envelope, if the report was kept. The stream is beside it, ending in `.ndjson`.
    pub fn report_path(&self) -> Option<&Path> {
        self.report.as_deref()
    }

    pub(crate) fn new(
        name: &str,
        verification: Verification,
        run: &Run,
        listed_failures: &ListedFailures,
        report: Option<PathBuf>,
        suite: &Suite,
        causes: &HashMap<Id, Cause>,
    ) -> Self {
        let listed = |scenario: Scenario<'_>| listed_failures.keys.contains(scenario.key());
        let mut problems = Vec::new();
        let mut by_cause: IndexMap<Cause, (Vec<Scenario<'_>>, Vec<Problem>)> = IndexMap::new();
        for scenario in run.scenarios() {
            let Some(problem) = Problem::of(scenario, listed(scenario)) else { continue };
            if matches!(problem, Problem::Failed { .. }) {
                let recorded = scenario.pickle().and_then(|pickle| causes.get(&pickle.id)).cloned();
                let cause = recorded.unwrap_or_else(|| Cause::Setup(format!("A step is {}", scenario.status())));
                by_cause.entry(cause).or_default().extend([(scenario, problem.clone())]);
            }
            problems.push(problem);
        }
        let group = |(cause, (scenarios, failures)): (_, (Vec<_>, _))| FailureGroup {
            cause,
            failures,
            names: names_for(&scenarios, suite, run),
        };
        let groups = by_cause.into_iter().map(group).collect();
        problems.extend(listed_failures.unknown.iter().map(|name| Problem::NoSuchScenario { name: name.clone() }));
        let left_out = run.all_scenarios().len() - run.scenarios().count();
        if left_out > 0 {
            problems.push(Problem::Partial { left_out });
        }
        let is_other_problem = |finding: &&Finding| match finding.code {
            Code::UnacknowledgedFailure => false,
            Code::MissingScenario | Code::IncompleteRun => left_out == 0,
            _ => finding.severity == Severity::Error,
        };
        problems.extend(verification.findings().iter().filter(is_other_problem).cloned().map(Problem::Finding));
        Self { name: name.to_owned(), verification, problems, groups, report, has_settings_file: false }
    }
}

impl Problem {
    fn of(scenario: Scenario<'_>, listed: bool) -> Option<Self> {
        let key = scenario.key().to_owned();
        match (scenario.status(), listed) {
            (Status::Failed, true) | (Status::Passed | Status::Skipped, false) => None,
            (status @ (Status::Passed | Status::Skipped), true) => Some(Self::DidNotFail { key, status }),
            (status, _) => {
                let step = scenario.last_attempt().and_then(|attempt| attempt.deciding_step());
                let cause = step.and_then(|step| Some(format!("{}: {}", step.label(), step.message()?)));
                let (path, line) = (scenario.path().to_owned(), scenario.line().unwrap_or_default());
                Some(Self::Failed { key, path, line, cause: cause.unwrap_or_else(|| status.to_string()) })
            }
        }
    }
}
