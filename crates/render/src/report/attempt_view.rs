//! An attempt as a page shows it: its visible steps, with the log's evidence in place.

use std::time::Duration;

use cukeproof_captures::{Assertion, Evidence, TestAttempt};
use cukeproof_rollup::{Attachment, Attempt, Scenario, Status};

use super::attachments::{Content, SavedAttachments};
use super::case::{Case, Subject};
use super::data::ReportData;
use super::step_view::{Attached, ErrorText, Role, StepView};

const BYPASSED: Option<&str> = Some("bypassed");

pub(super) struct AttemptView<'a> {
    pub status: Status,
    pub duration: Option<Duration>,
    pub steps: Vec<StepView<'a>>,
    /// What the log says went wrong, if no step does.
    pub error: ErrorText<'a>,
    /// These belong to no step that is shown.
    pub assertions: Vec<&'a Assertion>,
    pub attachments: Vec<Attached<'a>>,
    pub evidence: Option<&'a Evidence>,
    /// What tells its cause from others, if redaction changed its message.
    pub unredacted_cause: Option<u64>,
}

impl<'a> AttemptView<'a> {
    /// A case's attempts. One that never started has one attempt, of its steps alone.
    pub fn all(case: &Case<'a>, data: &ReportData<'a>) -> Vec<AttemptView<'a>> {
        match case.subject {
            Subject::Scenario(scenario) if scenario.last_attempt().is_none() => vec![AttemptView::not_run(scenario)],
            Subject::Scenario(scenario) => {
                scenario.attempts().enumerate().map(|(index, it)| AttemptView::ran(scenario, index, it, data)).collect()
            }
            Subject::Test(test) => {
                test.attempts.iter().map(|attempt| AttemptView::logged(attempt, data.saved)).collect()
            }
            Subject::Absent => Vec::new(),
        }
    }

    /// The place of the one that gave a case its status: the last, unless that is a skip after a failure.
    pub fn deciding(attempts: &[Self], case: &Case<'a>) -> Option<usize> {
        attempts.iter().rposition(|attempt| Some(attempt.status) == case.status())
    }

    /// The first step that has the attempt's status, unless that is a pass.
    pub fn deciding_step(&self) -> Option<&StepView<'a>> {
        let mut alike =
            self.steps.iter().filter(|step| step.status == Some(self.status) && self.status != Status::Passed);
        alike.clone().find(|step| !step.error.is_empty()).or(alike.next())
    }

    /// Why it failed or was skipped, in the words of its step, its runner or an assertion.
    pub fn reason(&self) -> ErrorText<'a> {
        let assertions = self.steps.iter().flat_map(|step| &step.assertions).chain(&self.assertions);
        let failed = assertions.filter(|it| it.status == Status::Failed && self.status == Status::Failed);
        let of_assertions =
            failed.map(|it| ErrorText::new(it.message.as_deref().or(Some(&it.text)), it.stack_trace.as_deref()));
        let mut all = self.deciding_step().map(|step| step.error).into_iter().chain([self.error]).chain(of_assertions);
        all.find(|error| !error.is_empty()).unwrap_or_default()
    }

    fn new(status: Status, duration: Option<Duration>, steps: Vec<StepView<'a>>) -> Self {
        let (assertions, attachments) = (Vec::new(), Vec::new());
        AttemptView {
            status,
            duration,
            steps,
            error: ErrorText::default(),
            assertions,
            attachments,
            evidence: None,
            unredacted_cause: None,
        }
    }

    fn not_run(scenario: Scenario<'a>) -> Self {
        let lineage = scenario.lineage();
        let steps = scenario.pickle().into_iter().flat_map(|pickle| &pickle.steps);
        let steps = steps.map(|step| StepView::planned(step, lineage));
        AttemptView::new(Status::NotRun, None, steps.collect())
    }

    fn logged(attempt: &'a TestAttempt, saved: &'a SavedAttachments) -> Self {
        let steps = attempt.steps.iter().map(StepView::logged).collect();
        let mut view = AttemptView::new(attempt.evidence.status, attempt.duration, steps);
        view.add(&attempt.evidence, saved);
        view
    }

    fn ran(scenario: Scenario<'a>, index: usize, attempt: Attempt<'a>, data: &ReportData<'a>) -> Self {
        let (lineage, saved) = (scenario.lineage(), data.saved);
        let step_view = |step: cukeproof_rollup::Step<'a>| StepView {
            attachments: attached(step.attachments(), saved),
            ..StepView::ran(step, lineage)
        };
        let mut view = AttemptView::new(attempt.status(), attempt.duration(), attempt.steps().map(step_view).collect());
        view.attachments = attached(attempt.attachments(), saved);
        view.unredacted_cause = attempt.unredacted_cause();
        view.mark_bypasses();
        if let Some(evidence) = data.joined.evidence(scenario, index) {
            view.add(evidence, saved);
        }
        if !data.include_hooks {
            view.hide_hooks();
        }
        view
    }

    /// A skipped step was bypassed if a later one still ran.
    fn mark_bypasses(&mut self) {
        let mut later_ran = false;
        for step in self.steps.iter_mut().rev().filter(|step| step.role != Role::Hook) {
            let says_so = |it: &Attached<'_>| it.name.is_some_and(|name| name.eq_ignore_ascii_case(Attachment::BYPASS));
            if (later_ran && step.status == Some(Status::Skipped)) || step.attachments.iter().any(says_so) {
                step.ending = BYPASSED;
            }
            later_ran |= matches!(step.status, Some(Status::Passed | Status::Failed));
        }
    }

    fn add(&mut self, evidence: &'a Evidence, saved: &'a SavedAttachments) {
        (self.status, self.evidence) = (evidence.status, Some(evidence));
        if !self.steps.iter().any(|step| step.status.is_some_and(Status::is_failure) && !step.error.is_empty()) {
            self.error = ErrorText::new(evidence.error.as_deref(), evidence.stack_trace.as_deref());
        }
        for bypass in &evidence.bypasses {
            let Some(step) = self.steps.get_mut(bypass.step) else { continue };
            step.ending = BYPASSED;
            step.status = step.status.map(|status| if status == Status::Passed { Status::Skipped } else { status });
            if step.error.is_empty() {
                step.error = ErrorText::new(bypass.reason.as_deref(), None);
            }
        }
        for assertion in &evidence.assertions {
            let step = assertion.step.and_then(|step| self.steps.get_mut(step));
            step.map_or(&mut self.assertions, |step| &mut step.assertions).push(assertion);
        }

        // Of two attachments with one name the log's wins, if it is there.
        let files = || evidence.files.iter().filter_map(|file| Some((file, saved.of_log(file)?)));
        let is_replaced = |name: &str| {
            files()
                .any(|(file, content)| file.name.eq_ignore_ascii_case(name) && !matches!(content, Content::Missing(_)))
        };
        for attachments in self.steps.iter_mut().map(|step| &mut step.attachments).chain([&mut self.attachments]) {
            attachments.retain(|attached| !attached.name.is_some_and(is_replaced));
        }
        for (file, content) in files() {
            let attached =
                Attached { name: Some(&file.name), media_type: file.media_type.as_deref().unwrap_or(""), content };
            let step = file.step.and_then(|step| self.steps.get_mut(step));
            step.map_or(&mut self.attachments, |step| &mut step.attachments).push(attached);
        }
    }

    /// Keeps the hooks that failed, gave a skip's reason or decided the status. The others' attachments stay.
    fn hide_hooks(&mut self) {
        let deciding = self.steps.iter().position(|it| it.status == Some(self.status) && self.status != Status::Passed);
        let mut places = 0..;
        let hidden = self.steps.extract_if(.., |step| {
            let explains =
                step.status.is_some_and(|it| it.is_failure() || (it != Status::Passed && !step.error.is_empty()));
            places.next() != deciding && step.role == Role::Hook && !explains
        });
        self.attachments.extend(hidden.flat_map(|hook| hook.attachments));
    }
}

pub(super) fn attached<'a>(attachments: &'a [Attachment], saved: &'a SavedAttachments) -> Vec<Attached<'a>> {
    let one = |it: &'a Attachment| {
        Some(Attached { name: it.file_name.as_deref(), media_type: &it.media_type, content: saved.of_message(it)? })
    };
    attachments.iter().filter_map(one).collect()
}
