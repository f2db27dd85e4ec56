//! A backend from a Compose file: `cargo test -p cukeproof-tck --features compose --test compose -- --include-ignored`.

use std::collections::HashSet;
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use cukeproof_tck::open_feature::provider::NoOpProvider;
use cukeproof_tck::{ComposeBackend, InMemoryProvider, LiveFlags, Tck};

#[test]
#[ignore = "needs a Docker engine"]
fn the_stack_is_started_once_with_mapped_ports_and_removed() {
    let (flags, seen) = (LiveFlags::default(), Arc::new(Mutex::new(HashSet::new())));
    let (served, record) = (flags.clone(), Arc::clone(&seen));
    let backend = ComposeBackend::new("tests/compose/compose.yaml", []).service_port("proxy", 80);
    let tck = Tck::new("compose", backend, async move |endpoint| {
        for port in [endpoint.port(8080)?, endpoint.service_port("proxy", 80)?] {
            let address = format!("{}:{port}", endpoint.host());
            TcpStream::connect(&address)?;
            record.lock().unwrap().insert(address);
        }
        Ok(InMemoryProvider::new(served.clone()))
    });
    flags.replace(tck.flags().unwrap());

    let assessment = tck.run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let addresses = seen.lock().unwrap();
    assert_eq!(addresses.len(), 2, "a restart would have mapped other ports");
    assert!(addresses.iter().all(|address| TcpStream::connect(address).is_err()));
}

#[test]
fn a_missing_file_is_named_before_docker_is_asked() {
    let tck = Tck::new("compose", ComposeBackend::new("absent.yaml", [8016]), async |_| Ok(NoOpProvider::default()));
    let error = tck.run().unwrap_err().to_string();
    assert!(error.contains("there is no Compose file at") && error.ends_with("absent.yaml"), "{error}");
}
