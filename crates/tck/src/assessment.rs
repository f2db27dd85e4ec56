//! Whether a run bears out its adoption.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use cukeproof_rollup::{Counts, Run, Scenario, Status};
use cukeproof_verify::{Code, Finding, Severity, Verification};

use crate::deviation::Acknowledged;

/// How a run went. It displays as the counts, the verdict, where the report is, and each [`Problem`].
#[derive(Debug)]
pub struct Assessment {
    name: String,
    verification: Verification,
    problems: Vec<Problem>,
    report: Option<PathBuf>,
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
        acknowledged: &Acknowledged,
        report: Option<PathBuf>,
    ) -> Self {
        let listed = |scenario: Scenario<'_>| acknowledged.keys.contains(scenario.key());
        let mut problems: Vec<_> =
            run.scenarios().filter_map(|scenario| Problem::of(scenario, listed(scenario))).collect();
        problems.extend(acknowledged.unknown.iter().map(|name| Problem::NoSuchScenario { name: name.clone() }));
        let left_out = run.all_scenarios().len() - run.scenarios().count();
        if left_out > 0 {
            problems.push(Problem::Partial { left_out });
        }
        let is_news = |finding: &&Finding| match finding.code {
            Code::UnacknowledgedFailure => false,
            Code::MissingScenario | Code::IncompleteRun => left_out == 0,
            _ => finding.severity == Severity::Error,
        };
        problems.extend(verification.findings().iter().filter(is_news).cloned().map(Problem::Finding));
        Self { name: name.to_owned(), verification, problems, report }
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

impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verification = &self.verification;
        write!(f, "{}: {}", Inert(&self.name), Tally(verification.counts()))?;
        if verification.extension_counts().total > 0 {
            write!(f, "; extensions: {}", Tally(verification.extension_counts()))?;
        }
        write!(f, "\n  verdict: {}, {}", verification.verdict(), verification.suite())?;
        if let Some(path) = &self.report {
            write!(f, "\n  envelope: {}\n  stream: {}", path.display(), path.with_extension("ndjson").display())?;
        }
        self.problems.iter().try_for_each(|problem| write!(f, "\n\n{problem}"))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed { key, path, line, cause } => {
                write!(f, "failed: {key}\n  at {}:{line}\n  {}", Inert(path), Inert(cause))
            }
            Self::DidNotFail { key, status } => write!(f, "{status}, but a known deviation lists it as failing: {key}"),
            Self::NoSuchScenario { name } => {
                write!(f, "a known deviation lists no scenario of this run: {}", Inert(name))
            }
            Self::Partial { left_out } => {
                write!(f, "a partial run never passes and leaves no report; scenarios left out: {left_out}")
            }
            Self::Finding(finding) => write!(f, "{}: {}", finding.code, Inert(&finding.message)),
        }
    }
}

struct Tally(Counts);

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} skipped, {} failed", self.0.passed, self.0.skipped, self.0.failures())
    }
}

/// A provider's text, indented and with nothing in it that a terminal would act on.
struct Inert<'a>(&'a str);

impl fmt::Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\n' => f.write_str("\n  "),
            _ if character.is_control() => write!(f, "{}", character.escape_default()),
            _ => f.write_char(character),
        })
    }
}
