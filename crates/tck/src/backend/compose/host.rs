//! The host on which the engine publishes ports.

use std::env;
use std::net::{IpAddr, Ipv4Addr, UdpSocket};
use std::path::Path;

use ureq::http::Uri;

use super::docker::{Deadline, docker, output};

/// How the test reaches the engine's host.
pub(super) enum EngineHost {
    /// The test runs on it.
    Local,
    /// Under this name, from another machine or from a container.
    Elsewhere(String),
    /// As `TESTCONTAINERS_HOST_OVERRIDE` says.
    Named(String),
}

impl EngineHost {
    pub(super) fn find(deadline: Deadline) -> Self {
        let variable = |name| env::var(name).ok().filter(|value: &String| !value.trim().is_empty());
        if let Some(name) = variable("TESTCONTAINERS_HOST_OVERRIDE") {
            return Self::Named(name);
        }
        // Where these fail, as with other engines' `docker` commands, the engine is local.
        let ask = |arguments: &[&str]| output("docker", docker().args(arguments), deadline).ok();
        let engine =
            variable("DOCKER_HOST").or_else(|| ask(&["context", "inspect", "--format", "{{.Endpoints.docker.Host}}"]));
        // Inside a container that was given the engine's socket, localhost is not the engine's host.
        let gateway = || {
            Path::new("/.dockerenv").exists().then_some(())?;
            let format = "{{range .IPAM.Config}}{{.Gateway}} {{.Subnet}} {{end}}";
            let gateway = gateway_in(&ask(&["network", "inspect", "bridge", "--format", format])?)?;
            // An address that can be bound is ours, so the engine runs in this container too.
            UdpSocket::bind((gateway, 0)).is_err().then(|| gateway.to_string())
        };
        let host = engine.as_deref().and_then(remote_host).or_else(gateway);
        host.filter(|host| !is_loopback(host)).map_or(Self::Local, Self::Elsewhere)
    }

    pub(super) fn reaches_loopback(&self) -> bool {
        match self {
            Self::Local => true,
            Self::Elsewhere(_) => false,
            Self::Named(name) => name == "localhost" || name == "127.0.0.1",
        }
    }

    /// The host, as a URL would have it, of a port that Compose reports at this address.
    pub(super) fn of(&self, address: IpAddr) -> String {
        match (self, address) {
            (Self::Named(name), _) => name.clone(),
            (Self::Elsewhere(name), _) if address.is_unspecified() || address.is_loopback() => name.clone(),
            _ if address.is_unspecified() => "localhost".to_owned(),
            (_, IpAddr::V4(address)) => address.to_string(),
            (_, IpAddr::V6(address)) => format!("[{address}]"),
        }
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// On an engine's first start the bridge names no gateway. It is then the first address of the subnet.
fn gateway_in(addresses: &str) -> Option<Ipv4Addr> {
    addresses.split(' ').find_map(|word| match word.split_once('/') {
        Some((subnet, _)) => Some(Ipv4Addr::from(subnet.parse::<Ipv4Addr>().ok()?.to_bits().checked_add(1)?)),
        None => word.parse().ok(),
    })
}

/// The host in an engine's address, unless that is a socket or pipe. `docker` reads a bare `host:port` as TCP.
fn remote_host(engine: &str) -> Option<String> {
    let uri: Uri = engine.trim().parse().ok()?;
    let is_remote = matches!(uri.scheme_str(), None | Some("tcp" | "http" | "https" | "ssh"));
    uri.host().filter(|host| is_remote && !host.is_empty()).map(str::to_owned)
}

#[test]
fn only_an_engine_on_the_network_has_a_host() {
    for engine in ["tcp://engine.test:2376", "https://engine.test", "ssh://me@engine.test:22", "engine.test:2375"] {
        assert_eq!(remote_host(engine).as_deref(), Some("engine.test"), "{engine}");
    }
    assert_eq!(remote_host("tcp://[::1]:2375").as_deref(), Some("[::1]"));
    for engine in
        ["unix:///run/engine.sock", "unix://engine.sock", "npipe:////./pipe/engine", "fd://", "tcp://:2375", ""]
    {
        assert_eq!(remote_host(engine), None, "{engine}");
    }
}

#[test]
fn a_bridge_without_a_gateway_has_its_first_address() {
    assert_eq!(gateway_in("fd00::1 fd00::/64 172.17.0.9 172.17.0.0/16"), Some(Ipv4Addr::new(172, 17, 0, 9)));
    assert_eq!(gateway_in(" 172.17.0.0/16"), Some(Ipv4Addr::new(172, 17, 0, 1)));
}

#[test]
fn a_remote_engine_s_ports_are_open_to_the_test_and_reached_by_its_name() {
    let remote = EngineHost::Elsewhere("engine.test".into());
    assert!(!remote.reaches_loopback());
    let hosts = ["0.0.0.0", "::", "192.0.2.7"].map(|address| remote.of(address.parse().unwrap()));
    assert_eq!(hosts, ["engine.test", "engine.test", "192.0.2.7"]);
    assert_eq!(EngineHost::Local.of("::1".parse().unwrap()), "[::1]");
}
