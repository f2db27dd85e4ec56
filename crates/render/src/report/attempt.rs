//! An attempt as a page shows it: its visible steps, with the log's evidence in place.

use std::time::Duration;

use cukeproof_captures::{Assertion, Evidence, TestAttempt};
use cukeproof_rollup::{Attachment, Attempt, Scenario, Status};

use super::attachments::{Content, Store};
use super::case::{Case, Subject};
use super::material::Material;
use super::step::{Attached, Fault, Line, Role};

const BYPASS_ATTACHMENT: &str = "kronikol-bypass";
const BYPASSED: Option<&str> = Some("bypassed");

pub(super) struct Take<'a> {
    pub status: Status,
    pub duration: Option<Duration>,
    pub lines: Vec<Line<'a>>,
    /// What the log says went wrong, if no step does.
    pub fault: Fault<'a>,
    /// These belong to no step that is shown.
    pub assertions: Vec<&'a Assertion>,
    pub attachments: Vec<Attached<'a>>,
    pub evidence: Option<&'a Evidence>,
}

impl<'a> Take<'a> {
    /// A case's attempts. One that never started has one take, of its steps alone.
    pub fn all(case: &Case<'a>, material: &Material<'a>) -> Vec<Take<'a>> {
        match case.subject {
            Subject::Scenario(scenario) if scenario.last_attempt().is_none() => vec![Take::not_run(scenario)],
            Subject::Scenario(scenario) => {
                scenario.attempts().enumerate().map(|(index, it)| Take::ran(scenario, index, it, material)).collect()
            }
            Subject::Test(test) => test.attempts.iter().map(|attempt| Take::logged(attempt, material.store)).collect(),
            Subject::Absent => Vec::new(),
        }
    }

    /// The first step that has the attempt's status, unless that is a pass.
    pub fn deciding_line(&self) -> Option<&Line<'a>> {
        let mut alike =
            self.lines.iter().filter(|line| line.status == Some(self.status) && self.status != Status::Passed);
        alike.clone().find(|line| !line.fault.is_empty()).or(alike.next())
    }

    /// Why it failed or was skipped, in the words of its step, its runner or an assertion.
    pub fn reason(&self) -> Fault<'a> {
        let assertions = self.lines.iter().flat_map(|line| &line.assertions).chain(&self.assertions);
        let failed = assertions.filter(|it| it.status == Status::Failed && self.status == Status::Failed);
        let of_assertions =
            failed.map(|it| Fault::new(it.message.as_deref().or(Some(&it.text)), it.stack_trace.as_deref()));
        let mut all = self.deciding_line().map(|line| line.fault).into_iter().chain([self.fault]).chain(of_assertions);
        all.find(|fault| !fault.is_empty()).unwrap_or_default()
    }

    fn new(status: Status, duration: Option<Duration>, lines: Vec<Line<'a>>) -> Self {
        let (assertions, attachments) = (Vec::new(), Vec::new());
        Take { status, duration, lines, fault: Fault::default(), assertions, attachments, evidence: None }
    }

    fn not_run(scenario: Scenario<'a>) -> Self {
        let lineage = scenario.lineage();
        let steps = scenario.pickle().into_iter().flat_map(|pickle| &pickle.steps);
        let lines = steps.map(|step| Line::planned(step, lineage.and_then(|it| it.step(step)), scenario.example()));
        Take::new(Status::NotRun, None, lines.collect())
    }

    fn logged(attempt: &'a TestAttempt, store: &'a Store) -> Self {
        let lines = attempt.steps.iter().map(Line::logged).collect();
        let mut take = Take::new(attempt.evidence.status, attempt.duration, lines);
        take.add(&attempt.evidence, store);
        take
    }

    fn ran(scenario: Scenario<'a>, index: usize, attempt: Attempt<'a>, material: &Material<'a>) -> Self {
        let (row, store) = (scenario.example(), material.store);
        let line = |step: cukeproof_rollup::Step<'a>| Line {
            attachments: attached(step.attachments(), store),
            ..Line::ran(step, row)
        };
        let mut take = Take::new(attempt.status(), attempt.duration(), attempt.steps().map(line).collect());
        take.attachments = attached(attempt.attachments(), store);
        take.mark_bypasses();
        if let Some(evidence) = material.joined.evidence(scenario, index) {
            take.add(evidence, store);
        }
        if !material.include_hooks {
            take.hide_hooks();
        }
        take
    }

    /// A skipped step was bypassed if a later one still ran.
    fn mark_bypasses(&mut self) {
        let mut later_ran = false;
        for line in self.lines.iter_mut().rev().filter(|line| line.role != Role::Hook) {
            let says_so = |it: &Attached<'_>| it.name.is_some_and(|name| name.eq_ignore_ascii_case(BYPASS_ATTACHMENT));
            if (later_ran && line.status == Some(Status::Skipped)) || line.attachments.iter().any(says_so) {
                line.ending = BYPASSED;
            }
            later_ran |= matches!(line.status, Some(Status::Passed | Status::Failed));
        }
    }

    fn add(&mut self, evidence: &'a Evidence, store: &'a Store) {
        (self.status, self.evidence) = (evidence.status, Some(evidence));
        if !self.lines.iter().any(|line| line.status.is_some_and(Status::is_failure) && !line.fault.is_empty()) {
            self.fault = Fault::new(evidence.error.as_deref(), evidence.stack_trace.as_deref());
        }
        for bypass in &evidence.bypasses {
            let Some(line) = self.lines.get_mut(bypass.step) else { continue };
            line.ending = BYPASSED;
            line.status = line.status.map(|status| if status == Status::Passed { Status::Skipped } else { status });
            if line.fault.is_empty() {
                line.fault = Fault::new(bypass.reason.as_deref(), None);
            }
        }
        for assertion in &evidence.assertions {
            let line = assertion.step.and_then(|step| self.lines.get_mut(step));
            line.map_or(&mut self.assertions, |line| &mut line.assertions).push(assertion);
        }

        // Of two attachments with one name the log's wins, if it is there.
        let files = || evidence.files.iter().filter_map(|file| Some((file, store.of_log(file)?)));
        let is_replaced = |name: &str| {
            files()
                .any(|(file, content)| file.name.eq_ignore_ascii_case(name) && !matches!(content, Content::Missing(_)))
        };
        for attachments in self.lines.iter_mut().map(|line| &mut line.attachments).chain([&mut self.attachments]) {
            attachments.retain(|attached| !attached.name.is_some_and(is_replaced));
        }
        for (file, content) in files() {
            let attached =
                Attached { name: Some(&file.name), media_type: file.media_type.as_deref().unwrap_or(""), content };
            let line = file.step.and_then(|step| self.lines.get_mut(step));
            line.map_or(&mut self.attachments, |line| &mut line.attachments).push(attached);
        }
    }

    /// Keeps the hooks that failed, gave a skip's reason or decided the status. The others' attachments stay.
    fn hide_hooks(&mut self) {
        let deciding = self.lines.iter().position(|it| it.status == Some(self.status) && self.status != Status::Passed);
        let mut places = 0..;
        let hidden = self.lines.extract_if(.., |line| {
            let explains =
                line.status.is_some_and(|it| it.is_failure() || (it != Status::Passed && !line.fault.is_empty()));
            places.next() != deciding && line.role == Role::Hook && !explains
        });
        self.attachments.extend(hidden.flat_map(|hook| hook.attachments));
    }
}

pub(super) fn attached<'a>(attachments: &'a [Attachment], store: &'a Store) -> Vec<Attached<'a>> {
    let one = |it: &'a Attachment| {
        Some(Attached { name: it.file_name.as_deref(), media_type: &it.media_type, content: store.of_message(it)? })
    };
    attachments.iter().filter_map(one).collect()
}
