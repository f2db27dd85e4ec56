use std::collections::BTreeMap;
use std::path::{self, PathBuf};
use std::time::Instant;

use testcontainers::compose::DockerCompose;
use tokio::runtime::{Builder, Runtime};

use super::control_api::{ControlApi, DEFAULT_CONFIGURATION};
use super::endpoint::Mapping;
use super::{Backend, Control, ControlKind, Endpoint, Setup};
use crate::{BoxError, Limit};

/// A Compose stack with the HTTP control API. The factory is given an [`Endpoint`] with the mapped ports.
///
/// The stack is started once for a run, never restarted, and removed at the end. That takes a Docker engine and the
/// `docker compose` command. The file must not pin host ports.
///
/// This backend is compiled and linted, but has not been run against an engine.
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

    async fn start(&self, compose: &mut DockerCompose) -> Result<Endpoint, BoxError> {
        let up = compose.up().await;
        up.map_err(|error| format!("`docker compose up` failed (it needs Docker and a running engine): {error}"))?;
        let container = |name: &str| compose.service(name).ok_or_else(|| format!("the stack has no service {name}"));
        let own_ports = self.ports.iter().chain([&self.control_port]).map(|port| (self.service.clone(), *port));
        let mut ports = BTreeMap::new();
        for (service, port) in own_ports.chain(self.other_ports.iter().cloned()) {
            let mapped = container(&service)?.get_host_port_ipv4(port).await?;
            ports.insert((service, port), mapped);
        }
        let host = container(&self.service)?.get_host().await?.to_string();
        Ok(Endpoint { host, mapping: Some(Mapping { backend_service: self.service.clone(), ports }) })
    }
}

impl Backend for ComposeBackend {
    type Endpoint = Endpoint;

    fn open(&self, setup: &Setup) -> Result<(Endpoint, Box<dyn Control>), BoxError> {
        let (began, limit) = (Instant::now(), setup.limit(Limit::Startup));
        // Compose runs in the file's folder, where a relative path would no longer lead to it.
        let file = path::absolute(&self.file)?;
        if !file.is_file() {
            return Err(format!("there is no Compose file at {}", file.display()).into());
        }
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        // Readiness is the control API's to report, and `--wait` fails on a service that exits once its job is done.
        let mut compose = DockerCompose::with_local_client(&[file]).with_wait(false);
        let started = runtime.block_on(async { tokio::time::timeout(limit, self.start(&mut compose)).await });
        // From here on, an early return removes the stack.
        let stack = Stack { runtime, compose: Some(compose) };
        let endpoint = started.map_err(|_| format!("the stack was not up within {limit:?}"))??;
        let api = ControlApi::connect(&endpoint.url(self.control_port)?, &self.configuration, setup, began)?;
        Ok((endpoint, Box::new(ComposeControl { api, stack })))
    }
}

struct Stack {
    runtime: Runtime,
    compose: Option<DockerCompose>,
}

impl Stack {
    fn remove(&mut self) -> Result<(), BoxError> {
        self.compose.take().map_or(Ok(()), |compose| Ok(self.runtime.block_on(compose.down())?))
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // Only reached with a live stack when an earlier error is already on its way to the user.
        self.remove().ok();
    }
}

struct ComposeControl {
    api: ControlApi,
    stack: Stack,
}

impl Control for ComposeControl {
    fn kind(&self) -> ControlKind {
        self.api.kind()
    }

    fn reset(&mut self) -> Result<(), BoxError> {
        self.api.reset()
    }

    fn change(&mut self) -> Result<(), BoxError> {
        self.api.change()
    }

    fn disconnect(&mut self) -> Result<(), BoxError> {
        self.api.disconnect()
    }

    fn reconnect(&mut self) -> Result<(), BoxError> {
        self.api.reconnect()
    }

    fn close(&mut self) -> Result<(), BoxError> {
        self.stack.remove()
    }
}
