use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use super::attempt::{OpenAttempt, Plan, PlannedCase, Slot};
use super::outcome::{Evidence, StepOutcome};
use crate::*;

/// Writes a valid stream for any test runner: it makes the ids, keeps the order, gives every step a
/// result and works out `success`.
///
/// ```
/// use cukeproof_messages::{HookType, Message, Pickle, PickleStep, Product, Recorder, Slot, StepOutcome};
///
/// // cukeproof-gherkin-join makes the source, document and pickles from a feature's text.
/// let step = PickleStep::new("3".into(), "the flag is on".into(), vec!["0".into()]);
/// let pickle = Pickle::new("4".into(), "a.feature".into(), "On".into(), "en".into(), vec![step], vec![], vec!["1".into()]);
///
/// let mut recorder = Recorder::new(Vec::new(), Product::new("my-runner".into()))?;
/// recorder.declare(Message::Pickle(pickle.clone()))?;
/// let gate = recorder.hook(HookType::BeforeTestCase, "gate")?;
/// let mut case = recorder.plan(&pickle, &[gate], &[])?;
/// let mut attempt = recorder.start_attempt(&mut case)?;
/// recorder.finish_step(&mut attempt, Slot::Before(0), StepOutcome::skipped("needs a backend"))?;
/// recorder.finish_attempt(attempt, false)?;
///
/// let stream = String::from_utf8(recorder.finish()?)?;
/// assert_eq!(stream.matches("SKIPPED").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Every method fails when the output does. It writes in small pieces, so buffer a file.
#[derive(Debug)]
pub struct Recorder<W> {
    output: W,
    ids: u64,
    run: Option<Id>,
    next_time: Option<Timestamp>,
    /// Test cases whose latest attempt has not ended well.
    unsettled: HashSet<Id>,
    run_failed: bool,
}

impl<W: Write> Recorder<W> {
    /// Starts a stream with a `meta` that names the runner.
    pub fn new(output: W, implementation: Product) -> io::Result<Self> {
        let mut recorder =
            Recorder { output, ids: 0, run: None, next_time: None, unsettled: HashSet::new(), run_failed: false };
        recorder.write(Message::Meta(Box::new(Meta::here(implementation))))?;
        Ok(recorder)
    }

    /// Dates the next event, for a runner that reports events after they happen. Others get the clock's time.
    pub fn at(&mut self, time: impl Into<Timestamp>) -> &mut Self {
        self.next_time = Some(time.into());
        self
    }

    /// Writes a source, document, pickle, parse error or piece of glue code, with forward slashes in a feature's uri.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] for a message that the recorder writes itself.
    pub fn declare(&mut self, mut message: Message) -> io::Result<()> {
        use Message::*;
        match message {
            ParseError(_) => self.run_failed = true,
            Source(_) | GherkinDocument(_) | Pickle(_) | Suggestion(_) => {}
            StepDefinition(_) | Hook(_) | ParameterType(_) | UndefinedParameterType(_) => {}
            _ => return Err(misuse(format!("the recorder writes `{}` itself", message.type_name()))),
        }
        message.use_forward_slashes();
        self.write(message)
    }

    /// Declares a hook, and gives the id to plan or run it by.
    pub fn hook(&mut self, hook_type: HookType, name: impl Into<String>) -> io::Result<Id> {
        let id = self.id("hook");
        let hook = Hook { name: Some(name.into()), hook_type: Some(hook_type), id: id.clone(), ..Hook::default() };
        self.write(Message::Hook(Box::new(hook)))?;
        Ok(id)
    }

    /// Marks the start of the run. Without this call, the first plan or run hook does.
    pub fn start_run(&mut self) -> io::Result<()> {
        let now = self.now();
        self.run_id(now).map(drop)
    }

    /// Records a before-all or after-all hook that began at `started` and has just ended.
    pub fn run_hook(&mut self, hook: &Id, started: Timestamp, outcome: StepOutcome) -> io::Result<()> {
        let (now, run, id) = (self.now(), self.run_id(started)?, self.id("run-hook"));
        self.run_failed |= !outcome.status().allows_success();
        self.write(Message::TestRunHookStarted(TestRunHookStarted::new(id.clone(), run, hook.clone(), started)))?;
        let result = outcome.lasting(now.duration_since(started));
        self.write(Message::TestRunHookFinished(TestRunHookFinished::new(id, result, now)))
    }

    /// Writes the test case for a [declared](Self::declare) pickle, with the hooks around its steps.
    pub fn plan(&mut self, pickle: &Pickle, before: &[Id], after: &[Id]) -> io::Result<PlannedCase> {
        let now = self.now();
        let (run, id) = (self.run_id(now)?, self.id("case"));
        let hook = |id: &Id| TestStep { hook_id: Some(id.clone()), ..TestStep::default() };
        let step = |step: &PickleStep| TestStep { pickle_step_id: Some(step.id.clone()), ..TestStep::default() };
        let planned = (before.iter().enumerate().map(|(at, it)| (Slot::Before(at), hook(it))))
            .chain(pickle.steps.iter().enumerate().map(|(at, it)| (Slot::Step(at), step(it))))
            .chain(after.iter().enumerate().map(|(at, it)| (Slot::After(at), hook(it))));

        let mut case = TestCase::new(id.clone(), pickle.id.clone(), Vec::new());
        case.test_run_started_id = Some(run);
        let mut plan = Plan { id, steps: Vec::new(), hooks_before: before.len(), hooks_after: after.len() };
        for (slot, mut step) in planned {
            step.id = self.id("step");
            plan.steps.push((slot, step.id.clone()));
            case.test_steps.push(step);
        }
        self.write(Message::TestCase(case))?;
        self.unsettled.insert(plan.id.clone());
        Ok(PlannedCase { plan: Arc::new(plan), attempts: 0 })
    }

    /// Starts the first attempt at a test case, or a retry.
    pub fn start_attempt(&mut self, case: &mut PlannedCase) -> io::Result<OpenAttempt> {
        let (now, id, plan) = (self.now(), self.id("attempt"), case.plan.clone());
        self.unsettled.insert(plan.id.clone());
        self.write(Message::TestCaseStarted(TestCaseStarted::new(id.clone(), plan.id.clone(), case.attempts, now)))?;
        case.attempts += 1;
        Ok(OpenAttempt { id, plan, next: 0, running_since: None, all_passed: true, allows_success: true })
    }

    /// Starts a step or hook. Earlier ones with no result get one, as in [`finish_attempt`](Self::finish_attempt).
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if the plan has no such slot, or it has a result already.
    pub fn start_step(&mut self, attempt: &mut OpenAttempt, slot: Slot) -> io::Result<()> {
        let now = self.now();
        self.advance(attempt, slot, now)
    }

    /// Gives a step or hook its result. One that was not [started](Self::start_step) took no time.
    ///
    /// # Errors
    /// As for [`start_step`](Self::start_step).
    pub fn finish_step(&mut self, attempt: &mut OpenAttempt, slot: Slot, outcome: StepOutcome) -> io::Result<()> {
        let now = self.now();
        self.advance(attempt, slot, now)?;
        self.finish_next(attempt, outcome, now)
    }

    /// Attaches evidence to the step that is running, or else to the attempt.
    pub fn attach(&mut self, attempt: &OpenAttempt, evidence: Evidence) -> io::Result<()> {
        let mut attachment = evidence.0;
        attachment.test_case_started_id = Some(attempt.id.clone());
        attachment.test_step_id = attempt.running_since.map(|_| attempt.plan.steps[attempt.next].1.clone());
        attachment.timestamp = Some(self.now());
        self.write(Message::Attachment(Box::new(attachment)))
    }

    /// Ends an attempt. A step with no result is SKIPPED if it was not reached because an earlier one
    /// did not pass, and otherwise UNKNOWN.
    pub fn finish_attempt(&mut self, mut attempt: OpenAttempt, will_be_retried: bool) -> io::Result<()> {
        let (now, end) = (self.now(), attempt.plan.steps.len());
        self.pass_over(&mut attempt, end, now)?;
        if attempt.allows_success && !will_be_retried {
            self.unsettled.remove(&attempt.plan.id);
        }
        self.write(Message::TestCaseFinished(TestCaseFinished::new(attempt.id, now, will_be_retried)))
    }

    /// Ends the run and flushes the output. It succeeded if every feature parsed, and each run hook
    /// and each planned case's last attempt passed or was skipped.
    pub fn finish(self) -> io::Result<W> {
        self.finish_run(None)
    }

    /// Ends a run that failed outside any step or hook.
    pub fn finish_with_error(self, exception: Exception) -> io::Result<W> {
        self.finish_run(Some(exception))
    }

    fn finish_run(mut self, exception: Option<Exception>) -> io::Result<W> {
        let now = self.now();
        let success = !self.run_failed && self.unsettled.is_empty() && exception.is_none();
        let mut finished = TestRunFinished::new(Some(success), now);
        finished.test_run_started_id = Some(self.run_id(now)?);
        finished.exception = exception;
        self.write(Message::TestRunFinished(finished))?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn advance(&mut self, attempt: &mut OpenAttempt, slot: Slot, now: Timestamp) -> io::Result<()> {
        let index = attempt.plan.index_of(slot).filter(|index| *index >= attempt.next);
        let index = index.ok_or_else(|| misuse(format!("{slot:?} is not in the plan, or has a result already")))?;
        self.pass_over(attempt, index, now)?;
        self.start_next(attempt, now).map(drop)
    }

    fn pass_over(&mut self, attempt: &mut OpenAttempt, until: usize, now: Timestamp) -> io::Result<()> {
        let outcome = StepOutcome::new(attempt.status_of_unreported());
        (attempt.next..until).try_for_each(|_| self.finish_next(attempt, outcome.clone(), now))
    }

    fn start_next(&mut self, attempt: &mut OpenAttempt, now: Timestamp) -> io::Result<Timestamp> {
        if attempt.running_since.is_none() {
            let step = attempt.plan.steps[attempt.next].1.clone();
            self.write(Message::TestStepStarted(TestStepStarted::new(attempt.id.clone(), step, now)))?;
        }
        Ok(*attempt.running_since.get_or_insert(now))
    }

    fn finish_next(&mut self, attempt: &mut OpenAttempt, outcome: StepOutcome, now: Timestamp) -> io::Result<()> {
        let started = self.start_next(attempt, now)?;
        let step = attempt.plan.steps[attempt.next].1.clone();
        attempt.next += 1;
        attempt.running_since = None;
        attempt.all_passed &= outcome.status() == StepStatus::Passed;
        attempt.allows_success &= outcome.status().allows_success();
        let result = outcome.lasting(now.duration_since(started));
        self.write(Message::TestStepFinished(TestStepFinished::new(attempt.id.clone(), step, result, now)))
    }

    fn run_id(&mut self, now: Timestamp) -> io::Result<Id> {
        if let Some(id) = &self.run {
            return Ok(id.clone());
        }
        let id = self.id("run");
        self.write(Message::TestRunStarted(TestRunStarted { timestamp: now, id: Some(id.clone()) }))?;
        Ok(self.run.insert(id).clone())
    }

    fn now(&mut self) -> Timestamp {
        self.next_time.take().unwrap_or_else(Timestamp::now)
    }

    fn id(&mut self, kind: &str) -> Id {
        self.ids += 1;
        format!("{kind}-{}", self.ids).into()
    }

    fn write(&mut self, message: Message) -> io::Result<()> {
        message.write_line(&mut self.output)
    }
}

fn misuse(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
