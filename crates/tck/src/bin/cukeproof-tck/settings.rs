//! The settings file, which says what a `Tck` would in Rust.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cukeproof_tck::{Adapter, BoxError, ComposeBackend, Deviation, HttpBackend, Limit, MemoryBackend, Tck};
use indexmap::IndexMap;
use serde::Deserialize;

const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    name: String,
    command: Vec<String>,
    provider_version: Option<String>,
    repository: Option<String>,
    backend: BackendSettings,
    capabilities: Option<Capabilities>,
    #[serde(default)]
    not_applicable: IndexMap<String, String>,
    #[serde(default)]
    deviations: Vec<DeviationSettings>,
    suite: Option<PathBuf>,
    pin_release: Option<String>,
    #[serde(default)]
    extra_scenarios: bool,
    #[serde(default)]
    extensions: Vec<PathBuf>,
    #[serde(default)]
    time_limits: TimeLimits,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, tag = "kind", rename_all = "lowercase", rename_all_fields = "kebab-case")]
enum BackendSettings {
    Adapter {
        description: Option<String>,
    },
    Http {
        url: String,
        #[serde(default)]
        ports: IndexMap<String, u16>,
        configuration: Option<String>,
        description: Option<String>,
    },
    Compose {
        file: PathBuf,
        #[serde(default)]
        ports: IndexMap<String, u16>,
        #[serde(default)]
        service_ports: IndexMap<String, IndexMap<String, u16>>,
        service: Option<String>,
        control_port: Option<u16>,
        configuration: Option<String>,
        description: Option<String>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected \"all\", or a list of tags")]
enum Capabilities {
    All(All),
    Named(Vec<String>),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum All {
    All,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct DeviationSettings {
    summary: String,
    #[serde(default)]
    scenarios: Vec<String>,
    capability: Option<String>,
    issue: Option<String>,
}

/// In seconds.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimeLimits {
    step: Option<f64>,
    event: Option<f64>,
    ready: Option<f64>,
    control: Option<f64>,
    startup: Option<f64>,
}

impl Settings {
    /// The adoption in a file. Its paths start at its own folder.
    pub fn load(path: &Path) -> Result<Tck, BoxError> {
        let load = || -> Result<Tck, BoxError> {
            let text = cukeproof_text::read_to_string(File::open(path)?, MAX_BYTES)?;
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            toml::from_str::<Self>(&text)?.adoption(folder)
        };
        load().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn adoption(self, folder: &Path) -> Result<Tck, BoxError> {
        let (program, arguments) = self.command.split_first().ok_or("`command` is empty")?;
        let mut tck = self.backend.adoption(self.name, Adapter::new(program, arguments).folder(folder), folder);
        tck = match self.capabilities {
            Some(Capabilities::All(All::All)) => tck.all_capabilities(),
            Some(Capabilities::Named(tags)) => tck.capabilities(tags),
            None => tck,
        };
        tck = self.not_applicable.into_iter().fold(tck, |tck, (tag, reason)| tck.not_applicable(tag, reason));
        tck = self.deviations.into_iter().map(Deviation::from).fold(tck, Tck::known_deviation);
        tck = self.provider_version.into_iter().fold(tck, Tck::provider_version);
        tck = self.repository.into_iter().fold(tck, Tck::repository);
        tck = self.suite.iter().map(|suite| folder.join(suite)).fold(tck, Tck::suite_dir);
        tck = self.pin_release.into_iter().fold(tck, Tck::pin_release);
        tck = self.extensions.iter().map(|extensions| folder.join(extensions)).fold(tck, Tck::extensions);
        self.time_limits.apply(if self.extra_scenarios { tck.extra_scenarios() } else { tck })
    }
}

impl BackendSettings {
    fn adoption(self, name: String, adapter: Adapter, folder: &Path) -> Tck {
        let with_ports = |ports: &IndexMap<String, u16>| {
            ports.iter().fold(adapter.clone(), |adapter, (name, port)| adapter.port(name, *port))
        };
        let (tck, description) = match self {
            Self::Adapter { description } => (Tck::with_adapter(name, MemoryBackend::new(), adapter), description),
            Self::Http { url, ports, configuration, description } => {
                let backend = configuration.into_iter().fold(HttpBackend::new(url), HttpBackend::configuration);
                (Tck::with_adapter(name, backend, with_ports(&ports)), description)
            }
            Self::Compose { file, ports, service_ports, service, control_port, configuration, description } => {
                let mut backend = ComposeBackend::new(folder.join(file), ports.values().copied());
                backend = service.into_iter().fold(backend, ComposeBackend::service);
                backend = control_port.into_iter().fold(backend, ComposeBackend::control_port);
                backend = configuration.into_iter().fold(backend, ComposeBackend::configuration);
                let mut adapter = with_ports(&ports);
                for (service, ports) in &service_ports {
                    for (name, port) in ports {
                        backend = backend.service_port(service, *port);
                        adapter = adapter.service_port(name, service, *port);
                    }
                }
                (Tck::with_adapter(name, backend, adapter), description)
            }
        };
        description.into_iter().fold(tck, Tck::backend_description)
    }
}

impl From<DeviationSettings> for Deviation {
    fn from(settings: DeviationSettings) -> Self {
        let deviation = Deviation::new(settings.summary).scenarios(settings.scenarios);
        let deviation = settings.capability.into_iter().fold(deviation, Deviation::capability);
        settings.issue.into_iter().fold(deviation, Deviation::issue)
    }
}

impl TimeLimits {
    fn apply(self, mut tck: Tck) -> Result<Tck, BoxError> {
        let limits = [Limit::Step, Limit::Event, Limit::Ready, Limit::Control, Limit::Startup];
        for (limit, seconds) in limits.into_iter().zip([self.step, self.event, self.ready, self.control, self.startup])
        {
            let Some(seconds) = seconds else { continue };
            let duration = Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero());
            tck = tck.time_limit(
                limit,
                duration.ok_or_else(|| format!("{seconds} in `time-limits` is no time in seconds"))?,
            );
        }
        Ok(tck)
    }
}
