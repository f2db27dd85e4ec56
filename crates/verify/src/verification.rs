use std::collections::HashMap;
use std::sync::Arc;

use cukeproof_envelope::Envelope;
use cukeproof_redact::Redactor;
use cukeproof_rollup::{Capabilities, Claim, Counts, ExitStatus, Outcome, Reason, ReasonKind, Run, TextKind};
use cukeproof_signature::Signature;
use serde::{Serialize, Serializer};

use crate::code::Effect;
use crate::failure::Failure;
use crate::finding::Finding;
use crate::record::{InputKind, VerificationRecord};
use crate::results::Results;
use crate::verdict::{SuiteCheck, Verdict};

/// What to say beside the verdict of a report that [has no result for each step](Verification::has_results_per_scenario_only).
pub const RESULTS_PER_SCENARIO_ONLY: &str = "results per scenario only";

/// What verifying one report or bare stream found.
///
/// It serialises as its [record](Self::record).
#[derive(Debug)]
pub struct Verification {
    pub(crate) path: String,
    pub(crate) is_report: bool,
    pub(crate) signature: Signature,
    pub(crate) findings: Vec<Finding>,
    pub(crate) envelope: Option<Envelope>,
    pub(crate) expected_failures: Option<Arc<[String]>>,
    pub(crate) run: Option<Run>,
    pub(crate) results: Results,
    pub(crate) redactor: Option<Arc<Redactor>>,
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
        let has = |effect| self.findings.iter().any(|finding| finding.effect() == effect);
        let is_unmet_count = |it: &Reason| matches!(it.kind, ReasonKind::ShardCount | ReasonKind::TooFewPassed);
        match () {
            _ if has(Effect::Invalid) || self.results.reasons.is_none() => Verdict::Invalid,
            _ if has(Effect::Failed) || self.run_reasons().iter().any(is_unmet_count) => Verdict::Failed,
            _ if self.results.deviates => Verdict::KnownDeviations,
            _ if !self.is_report && !self.run_reasons().is_empty() => Verdict::Failed,
            _ => Verdict::Passed,
        }
    }

    /// Whether the verdict is a success and no warning is [denied](crate::Verifier::deny).
    pub fn is_accepted(&self) -> bool {
        self.verdict().is_success() && !self.findings.iter().any(|finding| finding.denied)
    }

    /// What the rules found, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What the features were compared with, and whether that proves the report complete.
    pub fn suite(&self) -> SuiteCheck {
        self.results.suite
    }

    /// What is known of who made it.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Whether the producer gave one result for each scenario, so that nothing shows which steps ran.
    pub fn has_results_per_scenario_only(&self) -> bool {
        self.results.per_scenario_only
    }

    /// How the run went, whatever was claimed. None if it could not be read.
    pub fn outcome(&self) -> Option<Outcome> {
        self.results.reasons.as_ref().map(|_| Outcome::of(&self.reasons()))
    }

    /// Why that is not `passed`.
    pub fn reasons(&self) -> Vec<Reason> {
        let mut reasons: Vec<_> = self.run_reasons().iter().cloned().chain(self.why_invalid()).collect();
        reasons.sort_by_key(|reason| reason.kind.outcome());
        reasons
    }

    /// What an invalid report adds to the reasons of a run that it is part of.
    pub fn why_invalid(&self) -> Option<Reason> {
        let finding = self.findings.first().filter(|_| self.verdict() == Verdict::Invalid)?;
        Some(Reason::new(
            ReasonKind::InvalidReport,
            format!("{} is invalid ({}): {}", self.path, finding.code, finding.message),
        ))
    }

    fn run_reasons(&self) -> &[Reason] {
        self.results.reasons.as_deref().unwrap_or_default()
    }

    /// What `cukeproof verify` exits with for these results: the first that applies of 2, 3, 1 and 0.
    pub fn exit_status(verifications: &[Verification], unreadable: usize) -> ExitStatus {
        match () {
            _ if unreadable > 0 => ExitStatus::Unable,
            _ if verifications.iter().any(|it| it.verdict() == Verdict::Invalid) => ExitStatus::Invalid,
            _ => ExitStatus::failed_if(!verifications.iter().all(Verification::is_accepted)),
        }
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

    /// What it found, as plain data.
    pub fn record(&self) -> VerificationRecord {
        VerificationRecord {
            path: self.path.clone(),
            kind: if self.is_report { InputKind::Report } else { InputKind::Stream },
            verdict: self.verdict(),
            provider: self.envelope().map(|envelope| envelope.provider.clone()),
            suite: self.suite(),
            signature: self.signature.clone(),
            results_per_scenario_only: self.has_results_per_scenario_only(),
            outcome: self.outcome(),
            reasons: self.reasons(),
            scenarios: self.counts(),
            extensions: self.extension_counts(),
            mandatory: self.capabilities().map(|all| all.mandatory.clone()),
            capabilities: self.capabilities().map(|all| all.tags.clone()).unwrap_or_default(),
            failures: self.failures().to_vec(),
            findings: self.findings.clone(),
        }
    }

    /// Frees the run, which is nearly all the memory, and keeps what was found.
    #[must_use]
    pub fn without_run(self) -> Self {
        Verification { run: None, redactor: None, ..self }
    }

    /// Takes the run out.
    pub fn take_run(&mut self) -> Option<Run> {
        self.run.take()
    }

    /// What hid the secrets of its run, for any file that is published with that.
    pub fn redactor(&self) -> Option<&Redactor> {
        self.redactor.as_deref()
    }

    /// Hides the secrets in what was found. `new_keys` is what [redacting its run](Redactor::redact_run) returned.
    pub fn redact(&mut self, redactor: &Redactor, new_keys: &HashMap<String, String>) {
        let rename = |key: &mut String| match new_keys.get(key) {
            Some(new) => key.clone_from(new),
            None => *key = redactor.key(key).unwrap_or_else(|| key.clone()),
        };
        for failure in &mut self.results.failures {
            rename(&mut failure.key);
            let cells = failure.example.iter_mut().flat_map(|cells| cells.values_mut());
            cells
                .chain([&mut failure.name])
                .chain(&mut failure.step)
                .for_each(|it| redactor.edit(TextKind::Feature, it));
            failure.message.iter_mut().for_each(|message| redactor.edit(TextKind::Output, message));
        }
        for finding in &mut self.findings {
            if let Some(key) = &mut finding.scenario {
                let old = key.clone();
                rename(key);
                // A message that starts with a key has that key's cells, which look like assignments.
                if let Some(rest) =
                    finding.message.strip_prefix(&format!("\"{old}\"")).or(finding.message.strip_prefix(&old))
                {
                    let start = finding.message[..finding.message.len() - rest.len()].replace(&old, key);
                    finding.message =
                        start + &redactor.redact(TextKind::Feature, rest).unwrap_or_else(|| rest.to_owned());
                    continue;
                }
            }
            redactor.edit(TextKind::Output, &mut finding.message);
        }
        let capabilities =
            self.results.capabilities.iter_mut().flat_map(|all| all.tags.values_mut().chain([&mut all.mandatory]));
        capabilities.flat_map(|capability| &mut capability.failing).for_each(rename);
        self.results.reasons.iter_mut().flatten().for_each(|it| redactor.edit(TextKind::Output, &mut it.message));
        let renamed = |keys: &Arc<[String]>| keys.iter().map(|key| new_keys.get(key).unwrap_or(key).clone()).collect();
        self.expected_failures = self.expected_failures.as_ref().map(renamed);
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
        self.record().serialize(serializer)
    }
}
