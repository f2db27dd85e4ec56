use indexmap::IndexMap;

use crate::BoxError;

/// Where a provider finds a backend that is driven through the control API.
///
/// A factory that asks it for ports works both with a backend that is already up, whose ports are what they are, and
/// with a Compose stack, whose ports are mapped.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub(super) host: String,
    pub(super) mapping: Option<Mapping>,
}

#[derive(Clone, Debug)]
pub(super) struct Mapping {
    pub(super) backend_service: String,
    /// The host and its port for each service and container port. The provider's ports come first.
    pub(super) ports: IndexMap<(String, u16), (String, u16)>,
}

impl Endpoint {
    /// The host's name or address, as a URL would have it.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The port on [`host`](Self::host) that leads to the backend's own `port`.
    ///
    /// Like the methods below, it fails for a port of a Compose stack that the backend was not told to map.
    pub fn port(&self, port: u16) -> Result<u16, BoxError> {
        self.mapping.as_ref().map_or(Ok(port), |mapping| self.service_port(&mapping.backend_service, port))
    }

    /// [`port`](Self::port) for another service of a Compose stack.
    pub fn service_port(&self, service: &str, port: u16) -> Result<u16, BoxError> {
        let Some(mapping) = &self.mapping else { return Ok(port) };
        Ok(mapping.address(service, port)?.1)
    }

    /// `http://host:port` for the backend's own `port`.
    pub fn url(&self, port: u16) -> Result<String, BoxError> {
        let Some(mapping) = &self.mapping else { return Ok(format!("http://{}:{port}", self.host)) };
        let (host, port) = mapping.address(&mapping.backend_service, port)?;
        Ok(format!("http://{host}:{port}"))
    }

    pub(super) fn mapped(mapping: Mapping) -> Self {
        let host = mapping.ports.first().map(|(_, (host, _))| host.clone()).unwrap_or_default();
        Self { host, mapping: Some(mapping) }
    }
}

impl Mapping {
    fn address(&self, service: &str, port: u16) -> Result<&(String, u16), BoxError> {
        let mapped = self.ports.get(&(service.to_owned(), port));
        mapped.ok_or_else(|| format!("port {port} of the service {service} was not given to ComposeBackend").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_are_mapped_by_service() {
        let ports = [("backend", 40001), ("proxy", 40002)];
        let ports = ports.map(|(service, port)| ((service.to_owned(), 8016), ("localhost".to_owned(), port))).into();
        let endpoint = Endpoint::mapped(Mapping { backend_service: "backend".into(), ports });
        assert_eq!(endpoint.url(8016).unwrap(), "http://localhost:40001");
        assert_eq!(endpoint.service_port("proxy", 8016).unwrap(), 40002);
        assert!(endpoint.port(8013).unwrap_err().to_string().contains("port 8013 of the service backend"));
    }
}
