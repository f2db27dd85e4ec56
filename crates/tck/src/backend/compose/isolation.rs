//! A second Compose file, which gives a run its own of everything that the adopter's file names.
//!
//! A project name alone does not: `down` removes a named volume with its data, and `up --build` takes an image's tag.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

const RESET: &str = "!reset null";

/// What `docker compose config` makes of the adopter's file.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    pub(super) name: String,
    services: BTreeMap<String, Service>,
    volumes: BTreeMap<String, Resource>,
    networks: BTreeMap<String, Resource>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Service {
    image: Option<String>,
    build: Option<Build>,
    container_name: Option<String>,
    networks: BTreeMap<String, Json>,
    ports: Vec<Port>,
    network_mode: Option<String>,
    pid: Option<String>,
    ipc: Option<String>,
    volumes_from: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Build {
    tags: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct Port {
    target: u16,
    host_ip: Option<IpAddr>,
    protocol: Option<String>,
}

/// A volume or a network.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Resource {
    external: bool,
    driver_opts: Map<String, Json>,
    ipam: Map<String, Json>,
}

/// The keys of one service, volume or network, each with its YAML.
type Keys = Vec<(&'static str, String)>;

pub(super) struct Isolation<'a> {
    pub(super) config: &'a Config,
    pub(super) project: &'a str,
    /// The project name that the file has by itself, after which its images are called if it names none.
    pub(super) usual_project: &'a str,
    /// Whether the test can reach a port that is published on loopback only.
    pub(super) on_loopback: bool,
}

impl Isolation<'_> {
    /// The text of the file. Values are written as JSON, which is YAML too.
    pub(super) fn file(&self) -> String {
        let Config { services, volumes, networks, .. } = self.config;
        let own = |(_, resource): &(&String, &Resource)| !resource.external;
        section("services", services.iter().map(|(name, service)| (name, self.service(name, service))))
            + &section("volumes", volumes.iter().filter(own).map(|(name, volume)| (name, self.volume(name, volume))))
            + &section("networks", networks.iter().filter(own).map(|(name, it)| (name, self.network(name, it))))
    }

    fn service(&self, name: &str, service: &Service) -> Keys {
        let mut keys = self.image(service);
        if let Some(container_name) = &service.container_name {
            keys.push(("container_name", RESET.into()));
            let aliased = service.networks.keys().filter(|network| self.needs_alias(name, network));
            let aliases = Map::from_iter(aliased.map(|it| (it.clone(), json!({"aliases": [container_name]}))));
            keys.extend((!aliases.is_empty()).then(|| ("networks", Json::from(aliases).to_string())));
        }
        if !service.ports.is_empty() {
            let ports: IndexSet<String> = service.ports.iter().map(|port| self.port(port).to_string()).collect();
            keys.push(("ports", format!("!override [{}]", Vec::from_iter(ports).join(", "))));
        }
        for (key, mode) in [("network_mode", &service.network_mode), ("pid", &service.pid), ("ipc", &service.ipc)] {
            let own = mode.as_deref().and_then(|mode| self.as_service(mode));
            keys.extend(own.map(|own| (key, json!(format!("service:{own}")).to_string())));
        }
        if !service.volumes_from.is_empty() {
            let sources = service.volumes_from.iter().map(|it| self.as_service(it).unwrap_or_else(|| it.clone()));
            keys.push(("volumes_from", format!("!override {}", Json::from_iter(sources))));
        }
        keys
    }

    /// An image without a name is called after the project, and `down --rmi local` removes it.
    fn image(&self, service: &Service) -> Keys {
        if let Some(build) = &service.build {
            let mut keys = vec![("image", RESET.into()), ("pull_policy", RESET.into())];
            keys.extend((!build.tags.is_empty()).then(|| ("build", format!("{{tags: {RESET}}}"))));
            return keys;
        }
        let Some(builder) = service.image.as_deref().and_then(|image| self.builder_of(image)) else { return vec![] };
        vec![("image", json!(format!("{}-{builder}", self.project)).to_string()), ("pull_policy", "never".into())]
    }

    /// The service whose build has this name.
    fn builder_of(&self, image: &str) -> Option<&str> {
        self.config.services.iter().find_map(|(name, service)| {
            let unnamed = [self.project, self.usual_project].map(|project| format!("{project}-{name}"));
            let mut names = service.build.as_ref()?.tags.iter().chain(&service.image).chain(&unnamed);
            names.any(|built| short_image_name(built) == short_image_name(image)).then_some(name.as_str())
        })
    }

    /// On an external network an alias also answers for the adopter's own container, so it must be of use there.
    fn needs_alias(&self, service: &str, network: &str) -> bool {
        let mut others = self.config.services.iter().filter(|(name, _)| *name != service);
        !self.config.networks.get(network).is_some_and(|network| network.external)
            || others.any(|(_, other)| other.networks.contains_key(network))
    }

    /// With no `published`, the engine chooses a free port.
    fn port(&self, port: &Port) -> Json {
        let mut entry = json!({"target": port.target, "protocol": port.protocol.as_deref().unwrap_or("tcp")});
        let named = port.host_ip.filter(|address| !address.is_unspecified());
        if let Some(address) = named.or(self.on_loopback.then_some(Ipv4Addr::LOCALHOST.into())) {
            entry["host_ip"] = address.to_string().into();
        }
        entry
    }

    /// `container:NAME[:MODE]` as `SERVICE[:MODE]`, if that container is one of the file's.
    fn as_service(&self, reference: &str) -> Option<String> {
        let rest = reference.strip_prefix("container:")?;
        let (container, mode) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
        let mut services = self.config.services.iter();
        services
            .find(|(_, it)| it.container_name.as_deref() == Some(container))
            .map(|(name, _)| format!("{name}{mode}"))
    }

    fn volume(&self, name: &str, volume: &Resource) -> Keys {
        let mut keys = vec![self.own_name(name)];
        // Under any name, a volume on a folder or a share holds the adopter's data.
        if volume.driver_opts.get("device").is_some_and(|device| device != "tmpfs") {
            keys.push(("driver_opts", RESET.into()));
        }
        keys
    }

    fn network(&self, name: &str, network: &Resource) -> Keys {
        let mut keys = vec![self.own_name(name)];
        // Two networks cannot have one subnet. A service with a fixed address needs it all the same.
        let mut members = self.config.services.values().filter_map(|service| service.networks.get(name));
        let has_fixed_address = members.any(|it| it.get("ipv4_address").or(it.get("ipv6_address")).is_some());
        keys.extend((network.ipam.contains_key("config") && !has_fixed_address).then(|| ("ipam", RESET.into())));
        keys
    }

    fn own_name(&self, name: &str) -> (&'static str, String) {
        ("name", json!(format!("{}_{name}", self.project)).to_string())
    }
}

fn short_image_name(image: &str) -> &str {
    image.trim_start_matches("docker.io/").trim_start_matches("library/").trim_end_matches(":latest")
}

fn section<'a>(title: &str, entries: impl Iterator<Item = (&'a String, Keys)>) -> String {
    let entries = entries.filter(|(_, keys)| !keys.is_empty()).map(|(name, keys)| {
        let keys = String::from_iter(keys.iter().map(|(key, yaml)| format!("    {key}: {yaml}\n")));
        format!("  {}:\n{keys}", json!(name))
    });
    match String::from_iter(entries) {
        entries if entries.is_empty() => format!("{title}: {{}}\n"),
        entries => format!("{title}:\n{entries}"),
    }
}
