use cukeproof_envelope::{Envelope, Provider};
use cukeproof_rollup::{Counts, Outcome, Quarantine, Reason, Run, Warning};
use cukeproof_verify::{Code, Finding, RESULTS_PER_SCENARIO_ONLY, Signature, SuiteCheck, Verdict, Verification};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::error::DiffError;

/// One of the two runs in a [`Diff`](crate::Diff): a verified report or a plain run.
#[derive(Debug)]
pub struct Side {
    path: String,
    run: Run,
    verification: Option<Box<Verification>>,
}

/// A [`Side`] in figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SideSummary {
    /// Its path as it was given.
    pub path: String,
    /// A report's provider.
    pub provider: Option<Provider>,
    /// A report's verdict.
    pub verdict: Option<Verdict>,
    /// What a report's features were compared with.
    pub suite: Option<SuiteCheck>,
    /// Who signed a report, as far as that was checked.
    pub signature: Option<Signature>,
    /// Whether it is a report with one result for each scenario, and none for the steps.
    #[serde(default)]
    pub results_per_scenario_only: bool,
    /// How the run went.
    pub outcome: Outcome,
    /// Why that is not `passed`.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// Its scenarios by status, extensions included.
    pub scenarios: Counts,
    /// What was wrong with its streams.
    pub warnings: Vec<Warning>,
}

impl SideSummary {
    /// In a phrase: `verdict passed, completeness unproven, signature absent` for a report, and `outcome failed` for
    /// a plain run. It may quote a signer, so escape it for wherever it goes.
    pub fn standing(&self) -> String {
        let Some((verdict, suite)) = self.verdict.zip(self.suite) else { return format!("outcome {}", self.outcome) };
        let detail = self.results_per_scenario_only.then(|| RESULTS_PER_SCENARIO_ONLY.to_owned());
        let signature = self.signature.as_ref().map(Signature::to_string);
        [format!("verdict {verdict}, {suite}")]
            .into_iter()
            .chain(detail)
            .chain(signature)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Side {
    /// A plain run, and what to call it. Its quarantined failures are not worse.
    pub fn from_run(name: impl Into<String>, run: Run) -> Side {
        Side { path: name.into(), run, verification: None }
    }

    /// Makes it a report's run, of which `verification` says what was found.
    #[must_use]
    pub fn verified(self, verification: Verification) -> Side {
        Side { verification: Some(verification.into()), ..self }
    }

    /// A report that still has its run, and what to call it.
    ///
    /// # Errors
    /// When it has no run.
    pub fn from_verification(name: impl Into<String>, mut verification: Verification) -> Result<Side, DiffError> {
        let Some(mut run) = verification.take_run() else {
            let reason = verification.findings().first().map(Finding::to_string).unwrap_or_default();
            return Err(DiffError::NoRun { path: verification.path().into(), reason });
        };
        verification.why_invalid().into_iter().for_each(|reason| run.add_reason(reason));
        Ok(Side::from_run(name, run).verified(verification))
    }

    /// Marks what a quarantine for many providers lists. A key that this one lacks may be another's.
    pub(super) fn mark_quarantined(&mut self, quarantine: &Quarantine) {
        quarantine.mark(&mut self.run);
        self.run.count_as(self.run.all_scenarios().collect());
    }

    pub(super) fn signature_fault(&self) -> Option<&Finding> {
        let mut findings = self.verification.as_ref()?.findings().iter();
        findings.find(|finding| matches!(finding.code, Code::SignatureMissing | Code::SignatureInvalid))
    }

    pub(super) fn run(&self) -> &Run {
        &self.run
    }

    pub(super) fn envelope(&self) -> Option<&Envelope> {
        self.verification.as_ref()?.envelope()
    }

    pub(super) fn why_invalid(&self) -> Option<&Finding> {
        self.verification.as_ref().filter(|it| it.verdict() == Verdict::Invalid)?.findings().first()
    }

    pub(super) fn summary(&self) -> SideSummary {
        let (run, verification) = (self.run(), self.verification.as_deref());
        SideSummary {
            path: self.path.clone(),
            provider: self.envelope().map(|envelope| envelope.provider.clone()),
            verdict: verification.map(Verification::verdict),
            suite: verification.map(Verification::suite),
            signature: verification.map(|it| it.signature().clone()),
            results_per_scenario_only: verification.is_some_and(Verification::has_results_per_scenario_only),
            outcome: run.outcome(),
            reasons: run.reasons().to_vec(),
            scenarios: run.all_scenarios().collect(),
            warnings: run.warnings().to_vec(),
        }
    }
}

/// A warning for each key of the quarantine that none of the sides has.
pub(super) fn unmatched_keys<'a>(quarantine: &Quarantine, sides: impl IntoIterator<Item = &'a Side>) -> Vec<String> {
    let found = sides.into_iter().flat_map(|side| quarantine.list().find_in(side.run()));
    let matched: HashSet<_> = found.filter(|it| !it.scenarios.is_empty()).map(|it| it.key).collect();
    let unmatched = quarantine.list().keys().filter(|key| !matched.contains(key));
    unmatched.map(|key| format!("no scenario of the new side has the quarantined key \"{key}\"")).collect()
}
