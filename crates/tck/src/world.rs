//! The state of one scenario.

use std::any::{Any, TypeId, type_name};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use open_feature::provider::FeatureProvider;
use open_feature::{Client, EvaluationContext, EvaluationDetails, EvaluationResult, Value};
use tokio::time::{Instant, sleep};

use crate::controller::Controller;
use crate::evaluation::{Evaluation, Request};
use crate::limits::{Limits, POLL_INTERVAL};
use crate::steps::EventLog;
use crate::subject::{InProcess, Reach, Registered, Status, Subject, Subjects};
use crate::{BoxError, FlagSet, Limit};

/// What all the scenarios of a run share.
pub(crate) struct RunContext {
    pub(crate) subjects: Box<dyn Subjects>,
    pub(crate) backend: Controller,
    pub(crate) limits: Limits,
    pub(crate) flags: FlagSet,
    /// The name in the metadata of the first provider that had one.
    pub(crate) provider_name: OnceLock<String>,
    /// The flags, with their error codes, that waiting for the backend did not mend. `None` is a failure to start.
    pub(crate) lasting_failures: Mutex<HashSet<Option<(String, String)>>>,
}

/// What a step can reach: the provider under test, its client, and what earlier steps left. Each scenario has its own.
pub struct World {
    pub(crate) shared: Arc<RunContext>,
    subject: Box<dyn Subject>,
    registered: Option<Registered>,
    /// Whether a step has pointed the provider at a closed port, or shut it down.
    pub(crate) is_cut_off: bool,
    pub(crate) events: EventLog,
    /// How long the latest shutdown took.
    pub(crate) shutdown_time: Option<Duration>,
    /// Whether the latest attempt at a ready provider gave none.
    pub(crate) failed_to_start: bool,
    context: EvaluationContext,
    pub(crate) request: Option<Request>,
    evaluation: Option<Evaluation>,
    pub(crate) remembered: Option<Value>,
    states: HashMap<TypeId, Box<dyn Any + Send>>,
}

const NO_EVALUATION: &str = "no step has evaluated a flag yet";
pub(crate) const NO_PROVIDER: &str = "there is no provider yet: start with the step `a stable provider`";

impl World {
    /// The SDK's client for the provider under test. An error before the step `a stable provider`.
    pub fn client(&self) -> Result<&Client, BoxError> {
        self.in_process()?.client()
    }

    /// The provider under test, as the type that the factory returns. An error before the step `a stable provider`.
    pub fn provider<P: FeatureProvider>(&self) -> Result<&P, BoxError> {
        let provider: &dyn Any = self.in_process()?.provider()?;
        provider.downcast_ref().ok_or_else(|| format!("the provider is not of type {}", type_name::<P>()).into())
    }

    /// The context that the suite's steps evaluate with.
    pub fn context(&self) -> &EvaluationContext {
        &self.context
    }

    /// That context, for a step to add to.
    pub fn context_mut(&mut self) -> &mut EvaluationContext {
        &mut self.context
    }

    /// What the SDK returned for the suite's latest evaluation. An error if there has been none.
    pub fn last_result(&self) -> Result<&EvaluationResult<EvaluationDetails<Value>>, BoxError> {
        Ok(self.in_process()?.last_result.as_ref().ok_or(NO_EVALUATION)?)
    }

    /// The adopter's own state for this scenario: one value of each type, which starts as its default.
    pub fn state<T: Default + Send + 'static>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        state.downcast_mut().expect("a state is stored under its own type")
    }

    pub(crate) fn new(shared: Arc<RunContext>) -> Self {
        Self {
            subject: shared.subjects.next(),
            shared,
            is_cut_off: false,
            events: EventLog::default(),
            shutdown_time: None,
            registered: None,
            failed_to_start: false,
            context: EvaluationContext::default(),
            request: None,
            evaluation: None,
            remembered: None,
            states: HashMap::new(),
        }
    }

    fn in_process(&self) -> Result<&InProcess, BoxError> {
        let subject: &dyn Any = &*self.subject;
        Ok(subject.downcast_ref().ok_or("the provider is in an adapter's process, out of this step's reach")?)
    }

    pub(crate) fn registered(&self) -> Result<&Registered, BoxError> {
        Ok(self.registered.as_ref().ok_or(NO_PROVIDER)?)
    }

    /// The subject, once it has a provider.
    pub(crate) fn subject(&mut self) -> Result<&mut dyn Subject, BoxError> {
        self.registered()?;
        Ok(&mut *self.subject)
    }

    /// Makes a new provider and registers it, whatever its status.
    pub(crate) async fn register(&mut self, backend: Reach) -> Result<&Registered, BoxError> {
        self.is_cut_off = backend == Reach::ClosedPort;
        self.events = EventLog::default();
        let registered = self.subject.register(backend).await?;
        if !registered.name.trim().is_empty() {
            self.shared.provider_name.get_or_init(|| registered.name.clone());
        }
        Ok(self.registered.insert(registered))
    }

    /// Registers a new provider, and waits until it is ready.
    pub(crate) async fn register_ready(&mut self) -> Result<(), BoxError> {
        let limit = self.shared.limits.get(Limit::Ready);
        let deadline = Instant::now() + limit;
        self.failed_to_start = true;
        if let Some(failure) = &self.register(Reach::Backend).await?.failure {
            return Err(format!("initialising failed: {failure}").into());
        }
        loop {
            match self.subject.status()? {
                Status::Ready => break,
                status @ (Status::Error | Status::Fatal) => {
                    return Err(format!("the provider's status is {status:?} after initialising").into());
                }
                status if Instant::now() >= deadline => {
                    return Err(format!("the provider's status is still {status:?} after {limit:?}").into());
                }
                Status::NotReady | Status::Stale => sleep(POLL_INTERVAL).await,
            }
        }
        self.failed_to_start = false;
        Ok(())
    }

    pub(crate) async fn evaluate(&mut self) -> Result<&Evaluation, BoxError> {
        let (request, began) = (self.request()?.clone(), std::time::Instant::now());
        self.registered()?;
        let details = self.subject.evaluate(&request, &self.context).await?;
        Ok(self.evaluation.insert(Evaluation { request, began, details }))
    }

    pub(crate) fn request(&self) -> Result<&Request, BoxError> {
        Ok(self.request.as_ref().ok_or("no step has named a flag yet")?)
    }

    pub(crate) fn remembered(&self) -> Result<&Value, BoxError> {
        Ok(self.remembered.as_ref().ok_or("no step has remembered a value yet")?)
    }

    pub(crate) fn evaluation(&self) -> Result<&Evaluation, BoxError> {
        Ok(self.evaluation.as_ref().ok_or(NO_EVALUATION)?)
    }

    pub(crate) async fn tear_down(&mut self) -> Result<(), BoxError> {
        self.states.clear();
        self.registered = None;
        self.subject.release().await
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("context", &self.context)
            .field("evaluation", &self.evaluation)
            .finish_non_exhaustive()
    }
}
