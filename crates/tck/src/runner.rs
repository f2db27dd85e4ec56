//! Runs pickles one at a time, and records what happens as Cucumber Messages.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use cukeproof_messages::{
    Exception, HookType, Id, OpenAttempt, Pickle, PickleStep, Product, Recorder, Slot, StepOutcome, StepStatus,
};

use crate::claims::Gate;
use crate::failure::{Cause, Failure, backend_cause};
use crate::steps::StepMatcher;
use crate::suite::{Suite, tags};
use crate::worker::Worker;
use crate::world::RunContext;
use crate::{Error, Limit, World, late_start, report};

const GATE: Slot = Slot::Before(0);
const RESET: Slot = Slot::Before(1);
const TEARDOWN: Slot = Slot::After(0);

pub(crate) struct Recording {
    pub(crate) stream: Vec<u8>,
    /// Why each failed scenario failed, by the id of its pickle.
    pub(crate) causes: HashMap<Id, Cause>,
}

/// Runs the suite and closes the backend.
pub(crate) fn record(
    only: Option<&str>,
    gate: &Gate<'_>,
    suite: &Suite,
    matcher: &StepMatcher,
    shared: &Arc<RunContext>,
) -> Result<Recording, Error> {
    let runner = Runner::new(gate, suite, matcher, shared).map_err(Error::Record);
    let is_chosen = |pickle: &&Pickle| only.is_none_or(|text| pickle.uri.contains(text) || pickle.name.contains(text));
    let runner = runner.and_then(|mut runner| {
        suite.pickles().filter(is_chosen).try_for_each(|pickle| runner.scenario(pickle)).map_err(Error::Record)?;
        Ok(runner)
    });
    // An adapter that does not end by itself has been killed, and every result is in.
    shared.subjects.close().ok();
    let backend_fault = shared.backend.close();
    let mut runner = runner?;
    if backend_fault.is_some() {
        runner.doubt_last_scenario();
    }
    let Runner { recorder, causes, .. } = runner;
    let stream = match backend_fault {
        None => recorder.finish(),
        Some(fault) => {
            let mut exception = Exception::new("backend".into());
            exception.message = Some(fault);
            recorder.finish_with_error(exception)
        }
    };
    Ok(Recording { stream: stream.map_err(Error::Record)?, causes })
}

struct Runner<'a> {
    gate: &'a Gate<'a>,
    matcher: &'a StepMatcher,
    shared: &'a Arc<RunContext>,
    recorder: Recorder<Vec<u8>>,
    before: [Id; 2],
    after: [Id; 1],
    causes: HashMap<Id, Cause>,
    /// The pickle of the latest scenario that ran, until a call to the backend fails.
    last_ran: Option<Id>,
}

impl<'a> Runner<'a> {
    fn new(
        gate: &'a Gate<'a>,
        suite: &Suite,
        matcher: &'a StepMatcher,
        shared: &'a Arc<RunContext>,
    ) -> io::Result<Self> {
        let mut product = Product::new(report::NAME.into());
        product.version = Some(report::VERSION.into());
        let mut recorder = Recorder::new(Vec::new(), product)?;
        for message in suite.features.iter().flat_map(|feature| feature.clone().into_messages()) {
            recorder.declare(message)?;
        }
        let before = [
            recorder.hook(HookType::BeforeTestCase, "check the capabilities")?,
            recorder.hook(HookType::BeforeTestCase, "reset the backend")?,
        ];
        let after = [recorder.hook(HookType::AfterTestCase, "drop the provider")?];
        recorder.start_run()?;
        Ok(Self { gate, matcher, shared, recorder, before, after, causes: HashMap::new(), last_ran: None })
    }

    /// The recorder marks as skipped whatever is not reached.
    fn scenario(&mut self, pickle: &Pickle) -> io::Result<()> {
        let mut case = self.recorder.plan(pickle, &self.before, &self.after)?;
        let mut attempt = self.recorder.start_attempt(&mut case)?;
        let (shared, matcher) = (self.shared, self.matcher);
        let gate = self.gate.skip_reason(tags(pickle)).map_or_else(StepOutcome::passed, StepOutcome::skipped);
        let reset = || {
            shared.backend.reset().map_err(Failure::backend)?;
            shared.subjects.prepare().map(|()| StepOutcome::passed()).map_err(Failure::error)
        };
        let mut perform = |slot, action: Action<'_>| self.perform(pickle, &mut attempt, slot, action);
        if perform(GATE, Box::new(|| Ok(gate)))? && perform(RESET, Box::new(reset))? {
            let worker = Worker::new(World::new(Arc::clone(shared)))?;
            for (index, step) in pickle.steps.iter().enumerate() {
                if !perform(Slot::Step(index), Box::new(|| run_step(step, matcher, shared, &worker)))? {
                    break;
                }
            }
            let limit = shared.limits.get(Limit::Step) + shared.subjects.margin();
            let tear_down = || worker.run(limit, |world| Box::pin(world.tear_down()));
            perform(TEARDOWN, Box::new(|| tear_down().map(|()| StepOutcome::passed())))?;
            self.last_ran = Some(pickle.id.clone());
        }
        self.recorder.finish_attempt(attempt, false)
    }

    /// A backend that dies is noticed only at the next call to it, so it may have failed the scenario before that.
    fn doubt_last_scenario(&mut self) {
        if let Some(cause @ Cause::Provider(_)) = self.last_ran.take().and_then(|pickle| self.causes.get_mut(&pickle)) {
            *cause = Cause::Setup("The backend failed during or just after this scenario".to_owned());
        }
    }

    /// Times and records one step or hook, and says whether it passed.
    fn perform(
        &mut self,
        pickle: &Pickle,
        attempt: &mut OpenAttempt,
        slot: Slot,
        action: Action<'_>,
    ) -> io::Result<bool> {
        self.recorder.start_step(attempt, slot)?;
        let outcome = action().unwrap_or_else(|failure| {
            if failure.cause == backend_cause() {
                self.doubt_last_scenario();
            }
            self.causes.entry(pickle.id.clone()).or_insert(failure.cause);
            StepOutcome::failed(failure.kind, failure.message)
        });
        let passed = outcome.status() == StepStatus::Passed;
        self.recorder.finish_step(attempt, slot, outcome)?;
        Ok(passed)
    }
}

type Action<'a> = Box<dyn FnOnce() -> Result<StepOutcome, Failure> + 'a>;

fn run_step(
    step: &PickleStep,
    matcher: &StepMatcher,
    shared: &RunContext,
    worker: &Worker<World>,
) -> Result<StepOutcome, Failure> {
    match <[_; 1]>::try_from(matcher.matches(step)) {
        Ok([(definition, args)]) => {
            let body = Arc::clone(&definition.body);
            let limit = definition.time_allowed(&args, &shared.limits) + shared.subjects.margin();
            let result = worker.run(limit, move |world| body(world, args));
            result.map(|()| StepOutcome::passed()).map_err(|failure| late_start::diagnose(failure, shared, worker))
        }
        Err(none) if none.is_empty() => {
            Ok(StepOutcome::new(StepStatus::Undefined).with_message("no definition matches this step"))
        }
        Err(several) => {
            let expressions = Vec::from_iter(several.iter().map(|(definition, _)| &definition.expression));
            let message = format!("several definitions match: {expressions:?}");
            Ok(StepOutcome::new(StepStatus::Ambiguous).with_message(message))
        }
    }
}
