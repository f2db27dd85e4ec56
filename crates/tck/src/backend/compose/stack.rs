//! A Compose project, from `up` to `down`.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use tempfile::NamedTempFile;

use super::docker::{Deadline, docker, output};
use super::isolation::{Config, Isolation};
use super::services::Container;
#[cfg(unix)]
use super::watchdog::Watchdog;
use crate::BoxError;

const UP: &str = "docker compose up";
const DOWN: &str = "docker compose down";
/// How long a service may go on restarting, as one does that waits for another.
const RESTART_GRACE: Duration = Duration::from_secs(5);

/// It is removed at the latest when this is dropped.
pub(super) struct Stack {
    file: PathBuf,
    isolation: NamedTempFile,
    project: String,
    /// The services that the test must reach.
    needed: Vec<String>,
    up_since: Instant,
    /// How long dropping it, or a question about it, may take.
    call_limit: Duration,
    needs_removal: bool,
    #[cfg(unix)]
    watchdog: Option<Watchdog>,
}

impl Stack {
    /// Works out the run's own stack, and makes nothing of it yet.
    pub(super) fn plan(
        file: PathBuf,
        needed: Vec<String>,
        on_loopback: bool,
        deadline: Deadline,
        call_limit: Duration,
    ) -> Result<Self, BoxError> {
        let project =
            format!("cukeproof-tck-{}-{:x}", process::id(), SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos());
        let config = |naming: &[&str]| -> Result<Config, BoxError> {
            let mut command = docker();
            command.arg("compose").args(naming).arg("--file").arg(&file).args(["config", "--format", "json"]);
            let text = output("docker compose config", &mut command, deadline)?;
            Ok(serde_json::from_str(&text).map_err(|error| format!("cannot read `docker compose config`: {error}"))?)
        };
        // A folder whose name has no ASCII letter gives the file no project name of its own.
        let usual_project = &config(&[]).unwrap_or_default().name;
        let config = &config(&["--project-name", &project])?;
        let mut isolation = tempfile::Builder::new().prefix("cukeproof-tck-").suffix(".yaml").tempfile()?;
        isolation.write_all(Isolation { config, project: &project, usual_project, on_loopback }.file().as_bytes())?;
        Ok(Self {
            file,
            isolation,
            project,
            needed,
            up_since: Instant::now(),
            call_limit,
            needs_removal: false,
            #[cfg(unix)]
            watchdog: None,
        })
    }

    pub(super) fn up(&mut self, deadline: Deadline) -> Result<(), BoxError> {
        self.needs_removal = true;
        // Readiness is the control API's to report, and `--wait` fails on a service that exits once its job is done.
        let mut up = self.compose(&["up", "--detach", "--build"]);
        #[cfg(unix)]
        {
            let watchdog = Watchdog::start(DOWN, &self.down(), self.isolation.path())?;
            self.watchdog.insert(watchdog).supervise(UP, &mut up, deadline)?;
        }
        #[cfg(not(unix))]
        output(UP, &mut up, deadline)?;
        self.up_since = Instant::now();
        Ok(())
    }

    /// The address on the engine's host that leads to this port of a service.
    pub(super) fn published(&self, service: &str, port: u16, deadline: Deadline) -> Result<SocketAddr, BoxError> {
        let label = format!("docker compose port {service} {port}");
        let addresses = output(&label, &mut self.compose(&["port", service, &port.to_string()]), deadline)?;
        // Some versions print `:0` for a port that is exposed but not published, and IPv6 without brackets.
        let published = addresses.lines().find_map(|line| {
            let (address, port) = line.rsplit_once(':')?;
            Some(SocketAddr::new(address.trim_matches(['[', ']']).parse().ok()?, port.parse().ok()?))
        });
        Ok(published
            .filter(|address| address.port() != 0)
            .ok_or_else(|| format!("the service {service} does not publish port {port}: list it under `ports`"))?)
    }

    /// Fails if a service has. [`explain`](Self::explain) says how.
    pub(super) fn check(&self) -> Result<(), BoxError> {
        if self.failed().is_empty() { Ok(()) } else { Err("the stack is not running".into()) }
    }

    /// An error with what the stack shows of its cause, which is lost when the stack is removed.
    pub(super) fn explain(&self, error: &BoxError) -> BoxError {
        let failed = self.failed();
        let mut logs = vec!["logs", "--no-color", "--tail", "20"];
        logs.extend(failed.iter().map(|container| container.service.as_str()));
        let logs = self.ask(&logs);
        let text = match Vec::from_iter(failed.iter().map(Container::to_string)).join(", and ") {
            states if states.is_empty() => format!("{error}\n{logs}"),
            states => format!("{states}\n{logs}\n{error}"),
        };
        text.trim_end().into()
    }

    pub(super) fn remove(&mut self, limit: Duration) -> Result<(), BoxError> {
        if !std::mem::take(&mut self.needs_removal) {
            return Ok(());
        }
        #[cfg(unix)]
        if let Some(watchdog) = self.watchdog.take() {
            return watchdog.remove_stack(Deadline::after(limit));
        }
        output(DOWN, &mut self.down(), Deadline::after(limit)).map(drop)
    }

    fn failed(&self) -> Vec<Container> {
        let mut containers = Container::all_in(&self.ask(&["ps", "--all", "--format", "json"]));
        containers.retain(|container| {
            let is_needed = self.needed.contains(&container.service);
            container.has_failed(is_needed)
                || (is_needed && container.is_restarting() && self.up_since.elapsed() > RESTART_GRACE)
        });
        containers
    }

    /// Empty if Compose does not answer, which must not hide the error that is being explained.
    fn ask(&self, arguments: &[&str]) -> String {
        output("docker compose", &mut self.compose(arguments), Deadline::after(self.call_limit)).unwrap_or_default()
    }

    /// An image that was built for this project has its name, so no later run could use it. The build cache stays.
    fn down(&self) -> Command {
        self.compose(&["down", "--volumes", "--remove-orphans", "--rmi", "local"])
    }

    fn compose(&self, arguments: &[&str]) -> Command {
        let mut command = docker();
        command.args(["compose", "--project-name", &self.project, "--file"]).arg(&self.file);
        command.arg("--file").arg(self.isolation.path()).args(arguments);
        command
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // Only reached with a live stack when an earlier error is already on its way to the user.
        self.remove(self.call_limit).ok();
    }
}
