//! The client of the HTTP control API.

use std::thread;
use std::time::{Duration, Instant};

use ureq::Agent;

use super::traits::{Control, ControlKind, Setup};
use crate::limits::POLL_INTERVAL;
use crate::{BoxError, Limit};

pub(super) const DEFAULT_CONFIGURATION: &str = "default";

/// The statuses by which a backend says that it lacks an optional call.
const NOT_IMPLEMENTED: [u16; 2] = [404, 501];

/// The pause between two looks at whether the backend can still come up.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// Fails when there is no use in waiting any longer.
type Watch<'a> = &'a dyn Fn() -> Result<(), BoxError>;

pub(super) struct ControlApi {
    agent: Agent,
    url: String,
    configuration: String,
    has_reset: bool,
    /// When `/start` was answered. `None` if the backend may be stopped, which `/reset` would not change.
    started_at: Option<Instant>,
}

impl ControlApi {
    /// Waits until the API at `url` answers, and starts the backend. `began` is when the startup limit began to run.
    pub(super) fn connect(
        url: &str,
        configuration: &str,
        setup: &Setup,
        began: Instant,
        watch: Watch<'_>,
    ) -> Result<Self, BoxError> {
        let agent = Agent::config_builder()
            .timeout_global(Some(setup.limit(Limit::Control)))
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            // A backend may close idle connections at any time, and a failed POST cannot be repeated.
            .max_idle_connections(0)
            .build()
            .into();
        let url = url.trim_end_matches('/').to_owned();
        let mut api = Self { agent, url, configuration: configuration.to_owned(), has_reset: true, started_at: None };
        api.wait_until_ready(began, setup.limit(Limit::Startup), watch)?;
        api.start()?;
        Ok(api)
    }

    fn wait_until_ready(&self, began: Instant, limit: Duration, watch: Watch<'_>) -> Result<(), BoxError> {
        let mut next_watch = Instant::now();
        loop {
            if Instant::now() >= next_watch {
                watch()?;
                next_watch = Instant::now() + WATCH_INTERVAL;
            }
            let left = limit.saturating_sub(began.elapsed()).max(POLL_INTERVAL);
            let request = self.agent.get(format!("{}/healthz", self.url)).config().timeout_global(Some(left)).build();
            let last = match request.call().map(|response| response.status()) {
                Ok(status) if status.is_success() || NOT_IMPLEMENTED.contains(&status.as_u16()) => return Ok(()),
                Ok(status) => format!("status {}", status.as_u16()),
                Err(error) => error.to_string(),
            };
            if began.elapsed() >= limit {
                return Err(format!("the control API at {} was not ready within {limit:?}: {last}", self.url).into());
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn post(&self, path: &str, query: Option<(&str, &str)>) -> Result<u16, BoxError> {
        let response = self.agent.post(format!("{}{path}", self.url)).query_pairs(query).send(&[][..]);
        Ok(response.map_err(|error| format!("POST {path} failed: {error}"))?.status().as_u16())
    }

    fn start(&mut self) -> Result<(), BoxError> {
        self.started_at = None;
        let status = self.post("/start", Some(("config", &self.configuration)))?;
        require_success(&format!("/start?config={}", self.configuration), status)?;
        self.started_at = Some(Instant::now());
        Ok(())
    }
}

impl Control for ControlApi {
    fn kind(&self) -> ControlKind {
        ControlKind::Http
    }

    fn reset(&mut self) -> Result<(), BoxError> {
        if self.has_reset && self.started_at.is_some() {
            let status = self.post("/reset", None)?;
            if !NOT_IMPLEMENTED.contains(&status) {
                return require_success("/reset", status);
            }
            self.has_reset = false;
        }
        self.start()
    }

    fn change(&mut self) -> Result<(), BoxError> {
        require_success("/change", self.post("/change", None)?)
    }

    fn disconnect(&mut self) -> Result<(), BoxError> {
        self.started_at = None;
        require_success("/stop", self.post("/stop", None)?)
    }

    fn reconnect(&mut self) -> Result<(), BoxError> {
        self.start()
    }

    fn started_at(&self) -> Option<Instant> {
        self.started_at
    }
}

fn require_success(path: &str, status: u16) -> Result<(), BoxError> {
    if (200..300).contains(&status) { Ok(()) } else { Err(format!("POST {path} gave status {status}").into()) }
}
