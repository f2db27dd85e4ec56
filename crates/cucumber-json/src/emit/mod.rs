//! Writes a feature's cases as messages.

mod document;

use std::collections::HashMap;
use std::time::Duration;

use cukeproof_messages::{
    Attachment, Exception, Hook, Id, Location, Message, SourceReference, StepStatus, TestCase, TestCaseFinished,
    TestCaseStarted, TestRunFinished, TestRunStarted, TestStep, TestStepFinished, TestStepResult, TestStepStarted,
    Timestamp,
};

use self::document::{DocumentBuilder, NodeIds};
use crate::FeatureNotes;
use crate::case::{Attempt, Case};
use crate::element::{Heading, HookSite, Role};
use crate::read::raw::split_location;

pub(crate) struct Emitter<V> {
    visit: V,
    shares_repeated_steps: bool,
    node_ids: NodeIds,
    hook_ids: HashMap<HookSite, Id>,
    /// The earliest start and latest end, since 1970, of the attempts that say when they started.
    span: Option<(Duration, Duration)>,
}

/// What an id stands for.
#[derive(Clone, Copy)]
enum Of {
    Node,
    StepNode,
    Pickle,
    PickleStep,
    Case,
    Step,
    Hook,
    Attempt,
}

/// A number, whose last digit keeps the kinds apart.
fn id(kind: Of, number: u64) -> Id {
    itoa::Buffer::new().format(number * 10 + kind as u64).into()
}

impl<V: FnMut(u64, Message)> Emitter<V> {
    pub fn new(visit: V, shares_repeated_steps: bool) -> Self {
        Emitter { visit, shares_repeated_steps, node_ids: NodeIds::default(), hook_ids: HashMap::new(), span: None }
    }

    pub fn feature(
        &mut self,
        line: u64,
        uri: &str,
        language: &str,
        heading: &Heading,
        notes: &FeatureNotes,
        mut cases: Vec<Case>,
    ) {
        let builder = DocumentBuilder::new(uri, language, &mut self.node_ids);
        let (mut document, pickles) = builder.build(heading, &mut cases, self.shares_repeated_steps);
        notes.write_to(&mut document);
        (self.visit)(line, Message::GherkinDocument(document));
        for (case, pickle) in cases.iter().zip(pickles) {
            (self.visit)(case.file_line, Message::Pickle(pickle));
        }
        for mut case in cases.into_iter().filter(|case| !case.attempts.is_empty()) {
            self.test_case(&case);
            let attempts = std::mem::take(&mut case.attempts);
            let last = attempts.len() - 1;
            for (number, attempt) in attempts.into_iter().enumerate() {
                self.attempt(&case, attempt, number as u32, number < last);
            }
        }
    }

    /// Hands over the attachments of these cases ahead of their other messages.
    pub fn attachments_of(&mut self, cases: &mut [Case]) {
        for attempt in cases.iter_mut().flat_map(|case| &mut case.attempts) {
            for (step, attachments) in std::mem::take(&mut attempt.attachments) {
                self.attach(attempt, step, attachments);
            }
        }
    }

    pub fn run_started(&mut self, line: u64) {
        let start = Timestamp::from_epoch(self.span.unwrap_or_default().0);
        (self.visit)(line, Message::TestRunStarted(TestRunStarted::new(start)));
    }

    pub fn run_finished(&mut self, line: u64, failure: Option<String>) {
        let mut finished = TestRunFinished::new(None, Timestamp::from_epoch(self.span.unwrap_or_default().1));
        if failure.is_some() {
            finished.success = Some(false);
            finished.exception.insert(Exception::new(String::new())).message = failure;
        }
        (self.visit)(line, Message::TestRunFinished(finished));
    }

    fn test_case(&mut self, case: &Case) {
        let mut steps = Vec::with_capacity(case.plan.len());
        for (number, role) in &case.plan {
            let mut step = TestStep::new(id(Of::Step, *number));
            match role {
                Role::Gherkin(_) => step.pickle_step_id = Some(id(Of::PickleStep, *number)),
                Role::Hook(site) => step.hook_id = Some(self.declare_hook(case.file_line, site)),
            }
            steps.push(step);
        }
        let test_case = TestCase::new(id(Of::Case, case.id), id(Of::Pickle, case.id), steps);
        (self.visit)(case.file_line, Message::TestCase(test_case));
    }

    fn declare_hook(&mut self, line: u64, site: &HookSite) -> Id {
        if let Some(known) = self.hook_ids.get(site) {
            return known.clone();
        }
        let (path, code_line) = split_location(&site.location);
        let mut source = SourceReference::new();
        source.uri = (!path.is_empty()).then(|| path.to_owned());
        source.location = (code_line > 0).then(|| Location::new(code_line));
        let hook_id = id(Of::Hook, self.hook_ids.len() as u64);
        let mut hook = Hook::new(hook_id.clone(), source);
        (hook.hook_type, hook.name) = (site.hook_type, site.name.clone());
        (self.visit)(line, Message::Hook(Box::new(hook)));
        self.hook_ids.insert(site.clone(), hook_id.clone());
        hook_id
    }

    fn attempt(&mut self, case: &Case, mut attempt: Attempt, number: u32, is_retried: bool) {
        let (line, attempt_id) = (attempt.file_line, id(Of::Attempt, attempt.id));
        let start = attempt.started.unwrap_or_default();
        let started = TestCaseStarted::new(attempt_id.clone(), id(Of::Case, case.id), number, start);
        (self.visit)(line, Message::TestCaseStarted(started));

        // The protocol wants a result for a hook that only another attempt lists. This one changes no status.
        let passed = attempt.statuses().all(|status| status == StepStatus::Passed);
        let unlisted_hook = if passed { StepStatus::Passed } else { StepStatus::Skipped };
        let mut clock = start.since_epoch();
        for (step, _) in &case.plan {
            let result = attempt.results.remove(step);
            let result = result.unwrap_or_else(|| Some(TestStepResult::new(unlisted_hook, Default::default())));
            if result.is_some() {
                let started =
                    TestStepStarted::new(attempt_id.clone(), id(Of::Step, *step), Timestamp::from_epoch(clock));
                (self.visit)(line, Message::TestStepStarted(started));
            }
            let attachments = attempt.attachments.remove(&Some(*step)).unwrap_or_default();
            self.attach(&attempt, Some(*step), attachments);
            let Some(result) = result else { continue };
            clock = clock.saturating_add(result.duration.into());
            let at = Timestamp::from_epoch(clock);
            let finished = TestStepFinished::new(attempt_id.clone(), id(Of::Step, *step), result, at);
            (self.visit)(line, Message::TestStepFinished(finished));
        }
        let attachments = attempt.attachments.remove(&None).unwrap_or_default();
        self.attach(&attempt, None, attachments);
        let finished = TestCaseFinished::new(attempt_id, Timestamp::from_epoch(clock), is_retried);
        (self.visit)(line, Message::TestCaseFinished(finished));

        if attempt.started.is_some() {
            let (first, last) = self.span.unwrap_or((Duration::MAX, Duration::ZERO));
            self.span = Some((first.min(start.since_epoch()), last.max(clock)));
        }
    }

    fn attach(&mut self, attempt: &Attempt, step: Option<u64>, attachments: Vec<Attachment>) {
        for mut attachment in attachments {
            attachment.test_case_started_id = Some(id(Of::Attempt, attempt.id));
            attachment.test_step_id = step.map(|step| id(Of::Step, step));
            (self.visit)(attempt.file_line, Message::Attachment(Box::new(attachment)));
        }
    }
}
