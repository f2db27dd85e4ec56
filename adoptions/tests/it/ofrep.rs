use std::env;

use cukeproof_tck::{Deviation, HttpBackend, Tck};
use open_feature_ofrep::{OfrepOptions, OfrepProvider};

use crate::{OF_WHOLE_FLOATS, of_disabled_flags, official};

fn port(variable: &str) -> u16 {
    let port = env::var(variable).ok().and_then(|port| port.parse().ok());
    port.unwrap_or_else(|| panic!("{variable} is not a port: `cargo xtask adoptions` starts the server and sets it"))
}

#[test]
fn ofrep() {
    let backend = HttpBackend::new(format!("http://127.0.0.1:{}", port("CONTROL_PORT")));
    Tck::new("ofrep", backend, async |endpoint| {
        let base_url = endpoint.url(port("OFREP_PORT"))?;
        Ok(OfrepProvider::new(OfrepOptions { base_url, ..OfrepOptions::default() }).await?)
    })
    .provider_version("0.1.2")
    .repository("https://github.com/open-feature/rust-sdk-contrib")
    .backend_description("flagd's Python engine (openfeature-flagd-core 2.0.0) behind OFREP")
    .extra_scenarios()
    .all_capabilities()
    .known_deviation(
        Deviation::new("A value of another type gives PARSE_ERROR, not TYPE_MISMATCH")
            .scenarios([
                "gherkin/refusals.feature :: A value of another type is a mismatch",
                "gherkin/refusals.feature :: A fraction is no integer",
            ])
            .scenarios(official("errors", &[29, 30, 31, 32, 36, 37, 41, 42, 54, 55, 56, 59, 113, 114, 117, 127]))
            .scenarios(official("reason", &[79])),
    )
    .known_deviation(Deviation::new("A disabled flag gives PARSE_ERROR").scenarios(of_disabled_flags()))
    .known_deviation(Deviation::new("10.0 read as an integer gives PARSE_ERROR").scenarios(OF_WHOLE_FLOATS))
    .known_deviation(
        Deviation::new("The reason is always STATIC")
            .capability("@standard-reasons")
            .scenarios(["gherkin/reasons.feature :: With a rule the reason says whether it applied"])
            .scenarios(official("reason", &[87, 99])),
    )
    .known_deviation(
        Deviation::new("Flag metadata is dropped")
            .scenarios(["gherkin/flag-metadata.feature :: Metadata arrives with its types"]),
    )
    .test();
}
