use std::sync::Arc;

use cukeproof_envelope::Envelope;
use cukeproof_rollup::{Capabilities, Claim, Counts, Outcome, Run};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{Failure, Finding, SuiteCheck, Verdict};

/// What verifying one report or bare stream found.
///
/// It serialises as one of the `reports` of `cukeproof verify --format json`.
#[derive(Debug)]
pub struct Verification {
    pub(crate) path: String,
    pub(crate) is_report: bool,
    pub(crate) verdict: Verdict,
    pub(crate) findings: Vec<Finding>,
    pub(crate) envelope: Option<Envelope>,
    pub(crate) expected_failures: Option<Arc<[String]>>,
    pub(crate) run: Option<Run>,
    pub(crate) results: Results,
}

/// What the rules made of a run.
#[derive(Debug, Default)]
pub(crate) struct Results {
    pub outcome: Option<Outcome>,
    pub counts: Counts,
    pub extension_counts: Counts,
    pub suite: SuiteCheck,
    pub capabilities: Option<Capabilities>,
    pub failures: Vec<Failure>,
    /// Whether the results show a defect that a deviation acknowledges.
    pub deviates: bool,
}

impl Verification {
    /// The input's path as it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the input is a report. A bare stream makes no claim, and is judged more gently.
    pub fn is_report(&self) -> bool {
        self.is_report
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Whether the verdict is a success and no warning is [denied](crate::Verifier::deny).
    pub fn is_accepted(&self) -> bool {
        self.verdict.is_success() && !self.findings.iter().any(|finding| finding.denied)
    }

    /// What the rules found, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What the features were compared with, and whether that proves the report complete.
    pub fn suite(&self) -> SuiteCheck {
        self.results.suite
    }

    /// How the run went, whatever was claimed. None if it could not be read.
    pub fn outcome(&self) -> Option<Outcome> {
        self.results.outcome
    }

    /// A report's canonical scenarios by status, or all those of a bare stream.
    pub fn counts(&self) -> Counts {
        self.results.counts
    }

    /// A report's extension scenarios by status.
    pub fn extension_counts(&self) -> Counts {
        self.results.extension_counts
    }

    /// The state of each capability. In an invalid report what would have `passed` is `unexamined`.
    pub fn capabilities(&self) -> Option<&Capabilities> {
        self.results.capabilities.as_ref()
    }

    /// A report's canonical scenarios that failed on any attempt, or a bare stream's that failed on their last.
    pub fn failures(&self) -> &[Failure] {
        &self.results.failures
    }

    /// The envelope, if there is one and it could be read.
    pub fn envelope(&self) -> Option<&Envelope> {
        self.envelope.as_ref()
    }

    /// The envelope's claim, narrowed as the verifier narrowed it.
    pub fn claim(&self) -> Option<Claim<'_>> {
        Some(claim(self.envelope.as_ref()?, self.expected_failures.as_deref()))
    }

    /// The run, if it could be read and has not been [dropped](Self::without_run).
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// Frees the run, which is nearly all the memory, and keeps what was found.
    #[must_use]
    pub fn without_run(self) -> Self {
        Verification { run: None, ..self }
    }
}

pub(crate) fn claim<'a>(envelope: &'a Envelope, expected_failures: Option<&'a [String]>) -> Claim<'a> {
    match expected_failures {
        Some(keys) => Claim::new(envelope).expect_failures(keys.iter().map(String::as_str)),
        None => Claim::new(envelope),
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let none = Default::default();
        let mut fields = serializer.serialize_struct("Verification", 12)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("kind", if self.is_report { "report" } else { "stream" })?;
        fields.serialize_field("verdict", &self.verdict)?;
        fields.serialize_field("provider", &self.envelope().map(|envelope| &envelope.provider))?;
        fields.serialize_field("suite", &self.suite())?;
        fields.serialize_field("outcome", &self.outcome())?;
        fields.serialize_field("scenarios", &self.counts())?;
        fields.serialize_field("extensions", &self.extension_counts())?;
        fields.serialize_field("mandatory", &self.capabilities().map(|all| &all.mandatory))?;
        fields.serialize_field("capabilities", self.capabilities().map_or(&none, |all| &all.tags))?;
        fields.serialize_field("failures", self.failures())?;
        fields.serialize_field("findings", &self.findings)?;
        fields.end()
    }
}
