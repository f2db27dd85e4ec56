use std::time::Instant;

use ureq::http::Uri;

use super::control_api::{ControlApi, DEFAULT_CONFIGURATION};
use super::endpoint::Endpoint;
use super::traits::{Backend, Control, Setup};
use crate::BoxError;

/// A backend that is already up, driven through the HTTP control API. The factory is given an [`Endpoint`].
///
/// The backend must have been seeded with the suite's [flags](crate::Tck::flags). Each call is answered with any 2xx
/// status, and only once the new state is being served. Bodies are ignored.
///
/// | Call | Effect |
/// |---|---|
/// | `GET /healthz` | Polled until the API is ready. Optional: 404 and 501 count as ready |
/// | `POST /start?config=default` | Serves the baseline flags, and ends any outage |
/// | `POST /reset` | Returns to the baseline flags. Optional: after a 404 or 501, `/start` is used |
/// | `POST /change` | Gives `changing-flag` another value |
/// | `POST /stop` | Makes the backend unreachable until `/start`. The control API stays up |
///
/// flagd-testbed 3.10.1 answers `/start` before its flags are served, so scenarios fail at random on it. A failure says
/// so when a new provider is served a moment later.
#[derive(Clone, Debug)]
pub struct HttpBackend {
    control_url: String,
    configuration: String,
}

impl HttpBackend {
    /// The backend whose control API is at this `http://` URL.
    pub fn new(control_url: impl Into<String>) -> Self {
        Self { control_url: control_url.into(), configuration: DEFAULT_CONFIGURATION.to_owned() }
    }

    /// The configuration to ask `/start` for, in place of `default`.
    #[must_use]
    pub fn configuration(mut self, name: impl Into<String>) -> Self {
        self.configuration = name.into();
        self
    }

    fn uri(&self) -> Option<Uri> {
        self.control_url.parse().ok().filter(|uri: &Uri| uri.scheme_str() == Some("http") && uri.query().is_none())
    }
}

impl Backend for HttpBackend {
    type Endpoint = Endpoint;

    fn open(&self, setup: &Setup) -> Result<(Endpoint, Box<dyn Control>), BoxError> {
        let host = self.uri().and_then(|uri| uri.host().map(str::to_owned));
        let host = host.ok_or_else(|| format!("{:?} is not a URL such as http://localhost:8080", self.control_url))?;
        let control = ControlApi::connect(&self.control_url, &self.configuration, setup, Instant::now(), &|| Ok(()))?;
        Ok((Endpoint { host, mapping: None }, Box::new(control)))
    }

    fn shared_name(&self) -> Option<String> {
        // One host has many names, so only the port tells backends apart.
        Some(format!("port-{}", self.uri()?.port_u16().unwrap_or(80)))
    }
}
