//! The steps' calls, as requests to an adapter.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use open_feature::{EvaluationContext, StructValue, Value};
use serde::de::DeserializeOwned;

use super::process::Process;
use super::protocol::{BackendFacts, Command, Done, Evaluated, Recorded, StatusNow};
use super::typed::{Members, Typed, into_struct};
use super::{Adapter, FlagSource};
use crate::controller::GRACE;
use crate::error::describe;
use crate::evaluation::{Details, Request};
use crate::failure::Cause;
use crate::subject::{Event, EventKind, Reach, Registered, Status, Subject, Subjects};
use crate::value::FlagType;
use crate::worker::LocalFuture;
use crate::{BoxError, Limit, Setup};

/// One adapter serves a whole run, unless it has to be started again.
#[derive(Clone)]
pub(super) struct Session {
    adapter: Adapter,
    source: FlagSource,
    domain: String,
    setup: Arc<Setup>,
    process: Arc<Mutex<Option<Process>>>,
}

impl Session {
    pub(super) fn new(adapter: Adapter, source: FlagSource, domain: String, setup: Setup) -> Self {
        Self { adapter, source, domain, setup: Arc::new(setup), process: Arc::default() }
    }

    fn process(&self) -> MutexGuard<'_, Option<Process>> {
        self.process.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_running(&self) -> bool {
        self.process().as_ref().is_some_and(Process::is_usable)
    }

    fn call<T: DeserializeOwned>(&self, command: &Command<'_>, limit: Limit) -> Result<T, BoxError> {
        self.process().as_mut().ok_or("the adapter is not running")?.call(command, self.setup.limit(limit))
    }

    fn order(&self, command: &Command<'_>, limit: Limit) -> Result<(), BoxError> {
        self.call(command, limit).map(|Done {}| ())
    }

    fn backend(&self, reach: Reach) -> Result<BackendFacts<'_>, BoxError> {
        let (available, flags) = (reach == Reach::Backend, Typed::Object(Members::new()));
        let mut backend = BackendFacts { available, host: "127.0.0.1", ports: Default::default(), flags };
        match (&self.source, reach) {
            (_, Reach::ClosedPort) => {
                let closed = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
                backend.ports.extend(self.adapter.ports.keys().map(|name| (name.as_str(), closed)));
            }
            (FlagSource::Memory(flags), _) => backend.flags = (&flags.current().to_value()).into(),
            (FlagSource::Server(endpoint), _) => {
                backend.host = endpoint.host();
                for (name, (service, port)) in &self.adapter.ports {
                    let mapped =
                        service.as_ref().map_or_else(|| endpoint.port(*port), |it| endpoint.service_port(it, *port));
                    backend.ports.insert(name, mapped?);
                }
            }
        }
        Ok(backend)
    }

    /// Some SDKs have two sizes of integer, and only the suite knows which a flag needs.
    fn type_name(&self, request: &Request) -> &'static str {
        let variants = self.setup.flags().get(&request.key).into_iter().flat_map(|flag| flag.variants.values());
        let mut integers = variants.filter_map(|value| value.as_i64()).chain(request.default.as_i64());
        match request.flag_type {
            FlagType::Boolean => "boolean",
            FlagType::String => "string",
            FlagType::Integer if integers.any(|number| i32::try_from(number).is_err()) => "long",
            FlagType::Integer => "integer",
            FlagType::Float => "float",
            FlagType::Object => "object",
        }
    }
}

impl Subjects for Session {
    fn next(&self) -> Box<dyn Subject> {
        Box::new(self.clone())
    }

    fn prepare(&self) -> Result<(), BoxError> {
        if !self.is_running() {
            let started = Process::start(&self.adapter, self.setup.limit(Limit::Startup));
            let cause = Cause::Setup("The adapter does not start".to_owned());
            *self.process() = Some(started.map_err(|error| cause.error(describe(&*error)))?.0);
        }
        Ok(())
    }

    fn close(&self) -> Result<(), BoxError> {
        self.process().take().map_or(Ok(()), |mut process| process.finish())
    }

    fn margin(&self) -> Duration {
        GRACE
    }
}

impl Subject for Session {
    fn register(&mut self, reach: Reach) -> LocalFuture<'_, Registered> {
        Box::pin(async move {
            self.call(&Command::Register { domain: &self.domain, backend: self.backend(reach)? }, Limit::Ready)
        })
    }

    fn status(&mut self) -> Result<Status, BoxError> {
        self.call(&Command::Status, Limit::Step).map(|StatusNow { status }| status)
    }

    fn evaluate<'a>(&'a mut self, request: &'a Request, context: &'a EvaluationContext) -> LocalFuture<'a, Details> {
        Box::pin(async move {
            let attributes = context.custom_fields.iter().map(|(key, field)| {
                let value = Typed::of_field(field).ok_or_else(|| format!("the attribute {key} cannot be sent"))?;
                Ok((key.clone(), Some(value)))
            });
            let command = Command::Evaluate {
                r#type: self.type_name(request),
                key: &request.key,
                default: (&request.default).into(),
                targeting_key: context.targeting_key.as_deref(),
                attributes: Typed::Object(attributes.collect::<Result<_, BoxError>>()?),
            };
            details_of(self.call(&command, Limit::Step)?)
        })
    }

    fn listen(&mut self, kind: EventKind) -> Result<(), BoxError> {
        self.order(&Command::Listen { kind }, Limit::Step)
    }

    fn events(&mut self) -> Result<Vec<Event>, BoxError> {
        self.call(&Command::Events, Limit::Step).map(|Recorded { events }| events)
    }

    fn shut_down(&mut self) -> Result<(), BoxError> {
        self.order(&Command::Shutdown, Limit::Step)
    }

    fn initialize(&mut self) -> Result<(), BoxError> {
        self.order(&Command::Initialize, Limit::Ready)
    }

    fn follow_change(&mut self) -> Result<(), BoxError> {
        let FlagSource::Memory(flags) = &self.source else { return Ok(()) };
        self.order(&Command::Update { flags: (&flags.current().to_value()).into() }, Limit::Step)
    }

    fn release(&mut self) -> LocalFuture<'_, ()> {
        Box::pin(async move { if self.is_running() { self.order(&Command::Release, Limit::Step) } else { Ok(()) } })
    }
}

fn details_of(evaluated: Evaluated) -> Result<Details, BoxError> {
    let Evaluated { value, variant, reason, error_code, error_message, metadata } = evaluated;
    let [variant, reason, error_code, error_message] =
        [variant, reason, error_code, error_message].map(Option::unwrap_or_default);
    let value: Value = value.ok_or("the application is given null in place of a value")?.into_value()?;
    let StructValue { fields: metadata } = into_struct(metadata.unwrap_or_default())?;
    Ok(Details { value, variant, reason, error_code, error_message, metadata })
}
