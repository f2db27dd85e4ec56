mod docker;
mod host;
mod isolation;
mod services;
mod stack;
mod version;
#[cfg(unix)]
mod watchdog;

use std::path::{self, PathBuf};
use std::time::{Duration, Instant};

use self::docker::Deadline;
use self::host::EngineHost;
use self::stack::Stack;
use super::control_api::{ControlApi, DEFAULT_CONFIGURATION};
use super::endpoint::{Endpoint, Mapping};
use super::traits::{Backend, Control, ControlKind, Setup};
use crate::{BoxError, Limit};

/// A Compose stack with the HTTP control API. The factory is given an [`Endpoint`] with the mapped ports.
///
/// The stack is built and started once for a run, never restarted, and removed at the end. It is also removed when it
/// fails to start, and on Unix when the test is interrupted or killed.
///
/// Whatever the file names, a run has its own containers, volumes, networks, built images and host ports, so it can run
/// beside a stack from the same file. What is `external`, and a bind mount, is used as it is and never removed. Ports
/// are published on loopback, unless the file names an address or the engine is on another host.
///
/// All of that goes through the `docker compose` command, so `DOCKER_HOST`, contexts, TLS and SSH work as they do for
/// it. `TESTCONTAINERS_HOST_OVERRIDE` names the host of the published ports where that is not the engine's.
///
/// It needs Compose 2.24.4 or later. Starting, driving and removing a stack were run on Docker Engine 20.10.24 with
/// Compose 2.26.1, 2.40.1 and 5.5.1. Keeping a run apart and naming a failed service are tested without an engine.
#[derive(Clone, Debug)]
pub struct ComposeBackend {
    file: PathBuf,
    service: String,
    control_port: u16,
    ports: Vec<u16>,
    other_ports: Vec<(String, u16)>,
    configuration: String,
}

impl ComposeBackend {
    /// The stack in `file`, whose backend the provider reaches on these container ports.
    pub fn new(file: impl Into<PathBuf>, ports: impl IntoIterator<Item = u16>) -> Self {
        Self {
            file: file.into(),
            service: "backend".to_owned(),
            control_port: 8080,
            ports: ports.into_iter().collect(),
            other_ports: Vec::new(),
            configuration: DEFAULT_CONFIGURATION.to_owned(),
        }
    }

    /// The service that has the control API and the provider's ports, in place of `backend`.
    #[must_use]
    pub fn service(mut self, name: impl Into<String>) -> Self {
        self.service = name.into();
        self
    }

    /// The container port of the control API, in place of 8080.
    #[must_use]
    pub fn control_port(mut self, port: u16) -> Self {
        self.control_port = port;
        self
    }

    /// Maps a port of another service too, for [`Endpoint::service_port`].
    #[must_use]
    pub fn service_port(mut self, service: impl Into<String>, port: u16) -> Self {
        self.other_ports.push((service.into(), port));
        self
    }

    /// The configuration to ask `/start` for, in place of `default`.
    #[must_use]
    pub fn configuration(mut self, name: impl Into<String>) -> Self {
        self.configuration = name.into();
        self
    }
}

impl Backend for ComposeBackend {
    type Endpoint = Endpoint;

    fn open(&self, setup: &Setup) -> Result<(Endpoint, Box<dyn Control>), BoxError> {
        let limit = setup.limit(Limit::Startup);
        let deadline = Deadline::after(limit);
        // The working folder may have changed by the time that the stack is removed.
        let file = path::absolute(&self.file)?;
        if !file.is_file() {
            return Err(format!("there is no Compose file at {}", file.display()).into());
        }
        version::require_compose(deadline)?;
        let host = EngineHost::find(deadline);
        let needed = self.needed_ports().map(|(service, _)| service).collect();
        // From here on, an early return removes the stack.
        let mut stack = Stack::plan(file, needed, host.reaches_loopback(), deadline, setup.limit(Limit::Control))?;
        let started = stack.up(deadline).and_then(|()| self.connect(&stack, &host, setup, deadline));
        let (endpoint, api) = started.map_err(|error| stack.explain(&error))?;
        Ok((endpoint, Box::new(ComposeControl { api, stack, close_limit: limit })))
    }
}

impl ComposeBackend {
    fn needed_ports(&self) -> impl Iterator<Item = (String, u16)> {
        let own_ports = self.ports.iter().chain([&self.control_port]).map(|port| (self.service.clone(), *port));
        own_ports.chain(self.other_ports.iter().cloned())
    }

    fn connect(
        &self,
        stack: &Stack,
        host: &EngineHost,
        setup: &Setup,
        deadline: Deadline,
    ) -> Result<(Endpoint, ControlApi), BoxError> {
        let ports = self.needed_ports().map(|(service, port)| {
            let published = stack.published(&service, port, deadline)?;
            Ok(((service, port), (host.of(published.ip()), published.port())))
        });
        let ports = ports.collect::<Result<_, BoxError>>()?;
        let endpoint = Endpoint::mapped(Mapping { backend_service: self.service.clone(), ports });
        let url = endpoint.url(self.control_port)?;
        let api = ControlApi::connect(&url, &self.configuration, setup, deadline.began, &|| stack.check())?;
        Ok((endpoint, api))
    }
}

struct ComposeControl {
    api: ControlApi,
    stack: Stack,
    close_limit: Duration,
}

impl Control for ComposeControl {
    fn kind(&self) -> ControlKind {
        self.api.kind()
    }

    fn reset(&mut self) -> Result<(), BoxError> {
        self.api.reset().map_err(|error| self.stack.explain(&error))
    }

    fn change(&mut self) -> Result<(), BoxError> {
        self.api.change().map_err(|error| self.stack.explain(&error))
    }

    fn disconnect(&mut self) -> Result<(), BoxError> {
        self.api.disconnect().map_err(|error| self.stack.explain(&error))
    }

    fn reconnect(&mut self) -> Result<(), BoxError> {
        self.api.reconnect().map_err(|error| self.stack.explain(&error))
    }

    fn started_at(&self) -> Option<Instant> {
        self.api.started_at()
    }

    fn close(&mut self) -> Result<(), BoxError> {
        // No call follows the last scenario, so a service that died in it would go unnoticed.
        let running = self.stack.check().map_err(|error| self.stack.explain(&error));
        running.and(self.stack.remove(self.close_limit))
    }
}
