use cukeproof_captures::{AttachedFiles, Joined};
use cukeproof_history::{History, RunRecord, Trends, Window};
use cukeproof_redact::{Redactor, TextKind};
use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{ExitStatus, Reason, Run, Summary};
use cukeproof_verify::{Verdict, Verification};

use crate::RunContext;

/// One judged run, with its secrets hidden, and all else that is known of it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LoadedRun {
    /// The run. Its outcome takes in everything else here.
    pub run: Run,
    /// What was found in each report among its inputs, and in each bare stream if a signer was asked for.
    pub verifications: Vec<Verification>,
    /// Whether one of those is of the whole run, with nothing added or left out.
    pub is_one_report: bool,
    /// Its traffic and test logs.
    pub joined: Joined,
    /// Its scenarios' past, once it is [set against a history](Self::set_against).
    pub trends: Option<Trends>,
    /// Its owners and links.
    pub context: RunContext,
    /// What hid its secrets, for any file that is published with it.
    pub redactor: Redactor,
    /// Where the files that its attachments name may be taken from.
    pub attached_files: AttachedFiles,
    /// Every file that it was read from, so that no output replaces one.
    pub files: Vec<InputFile>,
}

impl LoadedRun {
    /// The verdict that stands for the whole. A good one does not speak for other inputs, or for what a log or a gate
    /// adds.
    pub fn verdict(&self) -> Option<Verdict> {
        let is_given = |verdict: &Verdict| self.verifications.iter().any(|it| it.verdict() == *verdict);
        let is_as_verified = |verification: &&Verification| {
            let adds_nothing = self.joined.run_status().is_none()
                && self.joined.counts(&self.run) == self.run.all_scenarios().collect();
            let kinds: Vec<_> = verification.reasons().iter().map(|reason| reason.kind).collect();
            let is_known = |reason: &Reason| reason.kind.is_shown_by_results() || kinds.contains(&reason.kind);
            self.is_one_report && adds_nothing && self.run.reasons().iter().all(is_known)
        };
        let of_whole = self.verifications.first().filter(is_as_verified);
        [Verdict::Invalid, Verdict::Failed].into_iter().find(is_given).or(of_whole.map(Verification::verdict))
    }

    /// The run in figures, with the tests that only a log knows of.
    pub fn summary(&self) -> Summary {
        let mut summary = self.run.summary();
        summary.scenarios = self.joined.counts(&self.run);
        summary
    }

    /// What `cukeproof summary --check` exits with.
    pub fn exit_status(&self) -> ExitStatus {
        ExitStatus::failed_if(!self.run.passes_gate())
    }

    /// Sets the run against a window of earlier ones. The history is only read.
    ///
    /// # Errors
    /// When the history cannot be read.
    pub fn set_against(&mut self, history: &dyn History, window: &Window) -> Result<(), cukeproof_history::Error> {
        let mut trends = Trends::ending_with(RunRecord::of(&self.run), history, window)?;
        redact_trends(&mut trends, &self.redactor);
        self.trends = Some(trends);
        Ok(())
    }
}

impl From<Run> for LoadedRun {
    /// A run that was read some other way. Its secrets are hidden.
    fn from(mut run: Run) -> Self {
        let mut redactor = Redactor::default();
        redactor.redact_run(&mut run);
        LoadedRun { run, redactor, ..LoadedRun::default() }
    }
}

/// Hides the secrets in trends, since a history may have been stored with them.
pub fn redact_trends(trends: &mut Trends, redactor: &Redactor) {
    trends.edit_scenarios(|scenario| {
        scenario.key = redactor.key(&scenario.key).unwrap_or_else(|| std::mem::take(&mut scenario.key));
        scenario.cause.iter_mut().for_each(|cause| redactor.edit(TextKind::Output, cause));
    });
    trends.edit_runs(|run| {
        let reasons = run.reasons.iter_mut().map(|reason| &mut reason.message);
        reasons.chain(&mut run.build_url).for_each(|text| redactor.edit(TextKind::Output, text));
    });
}
