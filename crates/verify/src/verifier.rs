use std::fmt;
use std::io;
use std::num::NonZeroUsize;
use std::slice;
use std::sync::{Arc, OnceLock};

use cukeproof_envelope::Envelope;
use cukeproof_inputs::ReportFiles;
use cukeproof_redact::{HeldAttachments, Redaction, Redactor};
use cukeproof_rollup::{AttachmentSink, Gate, Input, KeyList, OpenError, Progress, Quarantine, Run, RunBuilder};
use cukeproof_signature::{Signature, Signer, TrustedRoot};

use crate::code::Code;
use crate::finding::{Finding, Findings, sort_gravest_first};
use crate::results::Results;
use crate::rules::{self, Subject};
use crate::suite::Suite;
use crate::threads::Threads;
use crate::verdict::Verdict;
use crate::verification::{Verification, claim};
use crate::warning_policy::WarningPolicy;

/// Applies every rule to reports and bare streams. By default it stays on the calling thread.
#[derive(Clone)]
pub struct Verifier {
    suites: Vec<Arc<Suite>>,
    signer: Option<Signer>,
    trusted_root: Option<TrustedRoot>,
    expected_failures: Option<Arc<KeyList>>,
    gate: Arc<Gate>,
    quarantine: Arc<Quarantine>,
    redaction: Redaction,
    /// Made when it is first needed. Each input gets a copy, which learns its secrets.
    redactor: Arc<OnceLock<Redactor>>,
    warnings: WarningPolicy,
    threads: NonZeroUsize,
    progress: Option<Progress>,
}

/// What reading an input gave, before its run is judged.
#[derive(Default)]
struct Evidence {
    is_report: bool,
    envelope: Option<Envelope>,
    signature: Signature,
    run: Option<Run>,
    findings: Findings,
}

impl Verifier {
    /// A verifier with no options set.
    pub fn new() -> Self {
        Verifier {
            suites: Vec::new(),
            signer: None,
            trusted_root: None,
            gate: Arc::default(),
            quarantine: Arc::default(),
            redaction: Redaction::standard(),
            redactor: Arc::default(),
            expected_failures: None,
            warnings: WarningPolicy::default(),
            threads: NonZeroUsize::MIN,
            progress: None,
        }
    }

    /// Compares features with this suite alone, and not with an official release.
    #[must_use]
    pub fn suite(self, suite: Suite) -> Self {
        Verifier { suites: vec![suite.into()], ..self }
    }

    /// Accepts this suite besides those already given. A report is compared with the release that it names, if that
    /// is among them, and otherwise with the one that it differs from least.
    #[must_use]
    pub fn add_suite(mut self, suite: Suite) -> Self {
        self.suites.push(suite.into());
        self
    }

    /// Makes every input invalid that this signer did not sign, bare streams included. It replaces an earlier one.
    #[must_use]
    pub fn signer(self, signer: Signer) -> Self {
        Verifier { signer: Some(signer), ..self }
    }

    /// Whether it was given a [signer](Self::signer).
    pub fn asks_for_signer(&self) -> bool {
        self.signer.is_some()
    }

    /// Checks keyless signatures against this root, and not that of Sigstore's public instance.
    #[must_use]
    pub fn trusted_root(self, root: TrustedRoot) -> Self {
        Verifier { trusted_root: Some(root), ..self }
    }

    /// What is expected of a bare stream's run, and the failures that it may have. A report is held only to the
    /// gate's counts.
    #[must_use]
    pub fn gate(self, gate: Gate, quarantine: Quarantine) -> Self {
        Verifier { gate: gate.into(), quarantine: quarantine.into(), ..self }
    }

    /// What to hide in runs and findings, in place of [`Redaction::standard`]. It has no bearing on a verdict.
    #[must_use]
    pub fn redaction(self, redaction: Redaction) -> Self {
        Verifier { redaction, redactor: Arc::default(), ..self }
    }

    /// Lets deviations cover only the scenarios with these keys. A bare stream has no deviations, so there the list
    /// stands for them: its verdict is `known-deviations` if nothing else failed.
    #[must_use]
    pub fn expect_failures(self, keys: KeyList) -> Self {
        Verifier { expected_failures: Some(keys.into()), ..self }
    }

    /// Leaves out the warnings with this code. Errors cannot be allowed.
    #[must_use]
    pub fn allow(mut self, code: Code) -> Self {
        self.warnings.allowed.push(code);
        self
    }

    /// Makes a warning with this code stop a report from being [accepted](Verification::is_accepted),
    /// even if it is also allowed. The verdict stays what it is.
    #[must_use]
    pub fn deny(mut self, code: Code) -> Self {
        self.warnings.denied.push(code);
        self
    }

    /// [Denies](Self::deny) every warning that is not allowed.
    #[must_use]
    pub fn deny_warnings(mut self) -> Self {
        self.warnings.denies_all = true;
        self
    }

    /// How many threads it may use. The result is the same for any number.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Verifier { threads, ..self }
    }

    /// Reports the bytes of streams as they are read.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Verifier { progress: Some(progress), ..self }
    }

    /// Verifies one input.
    ///
    /// # Errors
    /// When a file cannot be read, was found as [unread](Input::why_unread) or is past a limit.
    /// Whatever is wrong inside one is a finding.
    pub fn verify(&self, input: &Input) -> Result<Verification, OpenError> {
        self.audit_and_redact(input, None)
    }

    /// Verifies one input, and hands the bodies of its attachments to `sink` on the way.
    ///
    /// # Errors
    /// As [`verify`](Self::verify).
    pub fn verify_with_attachments(
        &self,
        input: &Input,
        sink: &mut dyn AttachmentSink,
    ) -> Result<Verification, OpenError> {
        self.audit_and_redact(input, Some(sink))
    }

    fn audit_and_redact(
        &self,
        input: &Input,
        sink: Option<&mut dyn AttachmentSink>,
    ) -> Result<Verification, OpenError> {
        let is_compact = sink.is_none();
        let redactor = self.redactor.get_or_init(|| Redactor::new(self.redaction.clone())).clone();
        let mut held = HeldAttachments::new(redactor, sink);
        let builder = match input.is_report() {
            true => RunBuilder::new().gate(self.gate.only_counts()),
            false => RunBuilder::new().gate((*self.gate).clone()).quarantine((*self.quarantine).clone()),
        };
        let mut verification = self.audit(input, builder.compact(is_compact).attachments(&mut held))?;
        let new_keys = verification.run.as_mut().map(|run| held.redactor().redact_run(run)).unwrap_or_default();
        let redactor = held.release().map_err(|source| OpenError::Io { path: std::env::temp_dir(), source })?;
        verification.redact(&redactor, &new_keys);
        Ok(Verification { redactor: Some(redactor.into()), ..verification })
    }

    /// Calls `job` for each input with a verifier to use, sharing the threads between inputs.
    /// The results are in the inputs' order.
    ///
    /// ```
    /// # use cukeproof_verify::{Input, Verification, Verifier};
    /// let inputs = ["a.ndjson", "b.ndjson"].map(|name| Input::bytes(name, ""));
    /// let verifier = Verifier::new().threads(std::thread::available_parallelism()?);
    /// let results = verifier.map(&inputs, |verifier, input| verifier.verify(input).map(Verification::without_run));
    /// assert_eq!(results.len(), inputs.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn map<I: Sync, T: Send>(&self, inputs: &[I], job: impl Fn(&Verifier, &I) -> T + Send + Sync) -> Vec<T> {
        let each = NonZeroUsize::new(self.threads.get() / inputs.len().max(1)).unwrap_or(NonZeroUsize::MIN);
        let verifier = self.clone().threads(each);
        Threads::new(self.threads, inputs.len()).map(inputs, |input| job(&verifier, input))
    }

    /// Adds what a rule outside this crate found, such as one on a whole registry. It is allowed or denied like any
    /// other finding, and bears on the verdict as its code does.
    pub fn add_finding(&self, verification: &mut Verification, code: Code, message: impl Into<String>) {
        let finding = Finding::new(code, verification.path(), None, message);
        self.add_findings(verification, [finding]);
    }

    /// A report called `name` with this one finding and nothing else, for one that should exist and does not.
    /// It is invalid, whatever the code.
    pub fn refuse(&self, name: &str, code: Code, message: impl Into<String>) -> Verification {
        let mut verification = self.judge(name, Evidence { is_report: true, ..Evidence::default() });
        self.add_finding(&mut verification, code, message);
        verification
    }

    /// Verifies one input with a builder of the caller's, and redacts nothing.
    ///
    /// # Errors
    /// As [`verify`](Self::verify).
    pub fn audit(&self, input: &Input, builder: RunBuilder<'_>) -> Result<Verification, OpenError> {
        let builder =
            self.progress.iter().cloned().fold(builder.strict(true).threads(self.threads), RunBuilder::progress);
        let name = input.to_string();
        let evidence = match (input.why_unread(), input.report_files()) {
            (Some(cause), _) => {
                return Err(OpenError::Io { path: input.path().to_owned(), source: io::Error::other(cause) });
            }
            (_, Some(report)) => self.read_report(input, report, builder)?,
            (_, None) => {
                let mut evidence = Evidence { run: Some(builder.open(slice::from_ref(input))?), ..Evidence::default() };
                evidence.findings.extend(self.unsigned(&name, "a bare stream has no envelope to be signed"));
                evidence
            }
        };
        Ok(self.judge(&name, evidence))
    }

    fn read_report(&self, input: &Input, report: &ReportFiles, builder: RunBuilder<'_>) -> Result<Evidence, OpenError> {
        let mut findings = Findings::default();
        let checked = rules::files::check_envelope(report, &mut findings)?;
        let is_sound = checked.is_some();
        // A faulty envelope's provider is still worth showing.
        let envelope = checked.or_else(|| report.envelope().ok());
        let trust = self.signer.as_ref().map(|signer| (signer, self.trusted_root.as_ref()));
        let signature = rules::signature::check(report, envelope.as_ref(), trust, &mut findings)?;
        let mut run = None;
        if let Some(envelope) = envelope.as_ref().filter(|_| is_sound)
            && rules::files::locate_results(report, envelope, &mut findings)?.is_some()
        {
            rules::files::check_has_digest(report, envelope, &mut findings);
            run = Some(builder.open(slice::from_ref(input))?);
        }
        Ok(Evidence { is_report: true, envelope, signature, run, findings })
    }

    fn unsigned(&self, name: &str, reason: &str) -> Option<Finding> {
        self.signer.is_some().then(|| Finding::new(Code::SignatureMissing, name, None, reason))
    }

    fn judge(&self, name: &str, evidence: Evidence) -> Verification {
        let Evidence { is_report, envelope, signature, run, mut findings } = evidence;
        let expected_keys = self.expected_failures.as_deref().zip(run.as_ref()).map(|(list, run)| keys_in(list, run));
        let expected_failures = expected_keys.as_deref();
        let results = run.as_ref().map_or_else(Results::default, |run| {
            let claim = envelope.as_ref().map(|envelope| claim(envelope, expected_failures));
            let subject = Subject {
                path: name,
                report: envelope.as_ref().zip(claim.as_ref()),
                run,
                suites: &self.suites,
                expected_failures,
                threads: Threads::new(self.threads, run.all_scenarios().count()),
            };
            rules::apply(&subject, &mut findings)
        });
        let mut verification = Verification {
            path: name.to_owned(),
            is_report,
            signature,
            findings: Vec::new(),
            envelope,
            expected_failures: expected_keys,
            redactor: None,
            run,
            results,
        };
        self.add_findings(&mut verification, findings.into_sorted());
        verification
    }

    fn add_findings(&self, verification: &mut Verification, findings: impl IntoIterator<Item = Finding>) {
        verification.findings.extend(findings.into_iter().filter_map(|finding| self.warnings.apply(finding)));
        sort_gravest_first(&mut verification.findings);
        if verification.verdict() == Verdict::Invalid {
            verification.results.distrust();
        }
    }
}

/// The keys of the scenarios that `list` names. A line that names none stays as it is, to be reported.
fn keys_in(list: &KeyList, run: &Run) -> Arc<[String]> {
    let keys = list.find_in(run).into_iter().flat_map(|found| match (&found.scenarios[..], found.doubt) {
        ([], Some(doubt)) => vec![format!("{} ({doubt})", found.key)],
        ([], None) => vec![found.key.to_owned()],
        (scenarios, _) => scenarios.iter().map(|scenario| scenario.key().to_owned()).collect(),
    });
    keys.collect()
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier")
            .field("suites", &self.suites)
            .field("signer", &self.signer)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
