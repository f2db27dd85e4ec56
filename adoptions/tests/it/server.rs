//! The backend that `cargo xtask adoptions` provides: flagd or its stand-in, behind the launcher.

use std::env;
use std::time::Duration;

use cukeproof_tck::open_feature::provider::FeatureProvider;
use cukeproof_tck::{BoxError, ComposeBackend, Endpoint, HttpBackend, Limit, Problem, Tck};

#[derive(Clone, Copy)]
pub struct Ports {
    pub rpc: u16,
    pub sync: u16,
    pub ofrep: u16,
}

pub fn is_real_flagd() -> bool {
    env::var_os("ADOPTIONS_FLAGD_VERSION").is_some()
}

pub fn is_in_compose() -> bool {
    env::var_os("ADOPTIONS_COMPOSE_FILE").is_some()
}

/// An adoption that claims everything.
pub fn adoption<P: FeatureProvider>(
    name: &str,
    factory: impl AsyncFn(Endpoint, Ports) -> Result<P, BoxError> + Send + Sync + 'static,
) -> Tck {
    let tck = if let Some(file) = env::var_os("ADOPTIONS_COMPOSE_FILE") {
        let ports = Ports { rpc: 8013, sync: 8015, ofrep: 8016 };
        let backend = ComposeBackend::new(file, [ports.rpc, ports.sync, ports.ofrep]);
        Tck::new(name, backend, async move |endpoint| factory(endpoint, ports).await)
    } else {
        let ports = env::var("ADOPTIONS_PORTS").expect("`cargo xtask adoptions` starts the backend, and sets this");
        let ports = Vec::from_iter(ports.split(' ').map(|port| port.parse().expect("a port")));
        let [control, rpc, sync, ofrep] = ports.try_into().expect("four ports");
        let backend = HttpBackend::new(format!("http://127.0.0.1:{control}"));
        Tck::new(name, backend, async move |endpoint| factory(endpoint, Ports { rpc, sync, ofrep }).await)
    };
    tck.repository(crate::REPOSITORY)
        .backend_description(env::var("ADOPTIONS_BACKEND").expect("`cargo xtask adoptions` sets this"))
        .extra_scenarios()
        .all_capabilities()
}

/// Claims `@provider-status` after all, and gives the names of its scenarios that fail.
///
/// The SDK lets a provider do without `status()`, and a permitted choice is no deviation. So the reports leave the tag
/// out, and this is the evidence for that.
pub fn status_failures(tck: Tck) -> Vec<String> {
    let assessment = tck.time_limit(Limit::Event, Duration::from_secs(1)).only("provider-status").run().unwrap();
    let name = |problem: &Problem| match problem {
        Problem::Failed { key, .. } => key.split_once(" :: ").map(|(_, name)| name.to_owned()),
        Problem::Partial { .. } => None,
        other => panic!("{other}"),
    };
    assessment.problems().iter().filter_map(name).collect()
}

pub const UNREACHABLE_IS_AN_ERROR: &str = "A backend that is away from the start is an error";
pub const KEEPS_THE_DEFAULT: &str = "With no backend to start from, the application keeps its default";
pub const GOES_STALE: &str = "It goes stale in an outage, and is ready again after it";
