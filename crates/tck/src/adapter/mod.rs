//! A provider in another language, behind a child process that speaks JSON lines.

mod check;
mod process;
mod protocol;
mod subject;
mod typed;

use std::ffi::OsString;
use std::path::PathBuf;

use indexmap::IndexMap;

pub use self::check::AdapterCheck;
use self::process::Process;
use self::subject::Session;
use crate::error::describe;
use crate::subject::UnderTest;
use crate::{Backend, Endpoint, Error, Limit, LiveFlags};

/// The JSON Schema of each line that goes to an adapter or comes from it.
pub const ADAPTER_SCHEMA: &str = include_str!("../../schema/adapter.schema.json");

/// The command that runs a provider's adapter. Give it to [`Tck::with_adapter`](crate::Tck::with_adapter).
///
/// An adapter that crashes, hangs or prints anything but its replies fails its scenario, and is started again for the
/// next. It ends with the run. On Unix so does whatever it started, even if the run is killed.
#[derive(Clone, Debug)]
pub struct Adapter {
    program: OsString,
    arguments: Vec<OsString>,
    folder: Option<PathBuf>,
    ports: IndexMap<String, (Option<String>, u16)>,
}

/// Where an adapter's provider finds its flags.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FlagSource {
    /// On a server.
    Server(Endpoint),
    /// In the adapter, which is sent the flags and each change.
    Memory(LiveFlags),
}

impl From<Endpoint> for FlagSource {
    fn from(endpoint: Endpoint) -> Self {
        Self::Server(endpoint)
    }
}

impl From<LiveFlags> for FlagSource {
    fn from(flags: LiveFlags) -> Self {
        Self::Memory(flags)
    }
}

impl Adapter {
    /// The program and its arguments. No shell reads them.
    pub fn new(program: impl Into<OsString>, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { program: program.into(), arguments, folder: None, ports: IndexMap::new() }
    }

    /// Runs it in this folder, where a relative path to the program starts too.
    #[must_use]
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Tells the factory, under this name, the port that leads to the backend's own `port`.
    #[must_use]
    pub fn port(mut self, name: impl Into<String>, port: u16) -> Self {
        self.ports.insert(name.into(), (None, port));
        self
    }

    /// [`port`](Self::port) for another service of a Compose stack.
    #[must_use]
    pub fn service_port(mut self, name: impl Into<String>, service: impl Into<String>, port: u16) -> Self {
        self.ports.insert(name.into(), (Some(service.into()), port));
        self
    }

    pub(crate) fn under_test<B: Backend<Endpoint: Into<FlagSource>>>(self, backend: B) -> UnderTest {
        let adapter = self.clone();
        UnderTest::new(
            backend,
            move |limits| {
                let started = Process::start(&adapter, limits.get(Limit::Startup));
                started.map(|(_, sdk)| sdk).map_err(|error| Error::Adapter { message: describe(&*error) })
            },
            move |endpoint, domain, setup| Box::new(Session::new(self.clone(), endpoint.into(), domain, setup)),
        )
    }
}
