//! Runs pickles one at a time, and records what happens as Cucumber Messages.

use std::io;
use std::sync::Arc;

use cukeproof_messages::{
    Exception, HookType, Id, OpenAttempt, Pickle, PickleStep, Product, Recorder, Slot, StepOutcome, StepStatus,
};

use crate::sandbox::{Fault, Sandbox};
use crate::steps::Glue;
use crate::suite::{Suite, tags};
use crate::world::Stage;
use crate::{Error, Limit, Tck, World, report};

const GATE: Slot = Slot::Before(0);
const RESET: Slot = Slot::Before(1);
const TEARDOWN: Slot = Slot::After(0);

/// Runs the suite, closes the backend, and gives the stream.
pub(crate) fn record(tck: &Tck, suite: &Suite, glue: &Glue, stage: &Arc<Stage>) -> Result<Vec<u8>, Error> {
    let runner = Runner::new(tck, suite, glue, stage).map_err(Error::Record);
    let is_chosen =
        |pickle: &&Pickle| tck.only.as_ref().is_none_or(|text| pickle.uri.contains(text) || pickle.name.contains(text));
    let recorder = runner.and_then(|mut runner| {
        suite.pickles().filter(is_chosen).try_for_each(|pickle| runner.scenario(pickle)).map_err(Error::Record)?;
        Ok(runner.recorder)
    });
    let finished = match stage.backend.close() {
        None => recorder?.finish(),
        Some(fault) => {
            let mut exception = Exception::new("backend".into());
            exception.message = Some(fault);
            recorder?.finish_with_error(exception)
        }
    };
    finished.map_err(Error::Record)
}

struct Runner<'a> {
    tck: &'a Tck,
    glue: &'a Glue,
    stage: &'a Arc<Stage>,
    recorder: Recorder<Vec<u8>>,
    before: [Id; 2],
    after: [Id; 1],
}

impl<'a> Runner<'a> {
    fn new(tck: &'a Tck, suite: &Suite, glue: &'a Glue, stage: &'a Arc<Stage>) -> io::Result<Self> {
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
        Ok(Self { tck, glue, stage, recorder, before, after })
    }

    /// The recorder marks as skipped whatever is not reached.
    fn scenario(&mut self, pickle: &Pickle) -> io::Result<()> {
        let mut case = self.recorder.plan(pickle, &self.before, &self.after)?;
        let mut attempt = self.recorder.start_attempt(&mut case)?;
        let (stage, glue) = (self.stage, self.glue);
        let gate = self.tck.claims.skip_reason(tags(pickle)).map_or_else(StepOutcome::passed, StepOutcome::skipped);
        let reset = || {
            stage.backend.reset().map_or_else(|fault| StepOutcome::failed("backend", fault), |()| StepOutcome::passed())
        };
        if self.perform(&mut attempt, GATE, || gate)? && self.perform(&mut attempt, RESET, reset)? {
            let sandbox = Sandbox::new(World::new(Arc::clone(stage)))?;
            for (index, step) in pickle.steps.iter().enumerate() {
                if !self.perform(&mut attempt, Slot::Step(index), || run_step(step, glue, stage, &sandbox))? {
                    break;
                }
            }
            let limit = stage.limits.get(Limit::Step);
            self.perform(&mut attempt, TEARDOWN, || outcome(sandbox.run(limit, |world| Box::pin(world.tear_down()))))?;
        }
        self.recorder.finish_attempt(attempt, false)
    }

    /// Times and records one step or hook, and says whether it passed.
    fn perform(
        &mut self,
        attempt: &mut OpenAttempt,
        slot: Slot,
        action: impl FnOnce() -> StepOutcome,
    ) -> io::Result<bool> {
        self.recorder.start_step(attempt, slot)?;
        let outcome = action();
        let passed = outcome.status() == StepStatus::Passed;
        self.recorder.finish_step(attempt, slot, outcome)?;
        Ok(passed)
    }
}

fn run_step(step: &PickleStep, glue: &Glue, stage: &Stage, sandbox: &Sandbox<World>) -> StepOutcome {
    match <[_; 1]>::try_from(glue.matches(step)) {
        Ok([(definition, args)]) => {
            let body = Arc::clone(&definition.body);
            outcome(sandbox.run(definition.budget(&args, &stage.limits), move |world| body(world, args)))
        }
        Err(none) if none.is_empty() => {
            StepOutcome::new(StepStatus::Undefined).with_message("no definition matches this step")
        }
        Err(several) => {
            let expressions = Vec::from_iter(several.iter().map(|(definition, _)| &definition.expression));
            StepOutcome::new(StepStatus::Ambiguous).with_message(format!("several definitions match: {expressions:?}"))
        }
    }
}

fn outcome(result: Result<(), Fault>) -> StepOutcome {
    result.map_or_else(|fault| StepOutcome::failed(fault.kind, fault.message), |()| StepOutcome::passed())
}
