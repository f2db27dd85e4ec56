//! `open-feature-flagd` in its RPC and in-process modes.

use cukeproof_tck::{Deviation, Limit, Tck};
use open_feature_flagd::{CacheSettings, FlagdOptions, FlagdProvider, ResolverType};

use crate::server::{self, GOES_STALE, KEEPS_THE_DEFAULT, UNREACHABLE_IS_AN_ERROR, is_real_flagd, status_failures};
use crate::{NO_STATUS, SHORTER_THAN_THE_CACHE, scenarios};

fn flagd(name: &str, resolver_type: ResolverType, cache_settings: Option<CacheSettings>) -> Tck {
    let tck = server::adoption(name, async move |endpoint, ports| {
        let options = FlagdOptions {
            host: endpoint.host().to_owned(),
            port: endpoint.port(if resolver_type == ResolverType::Rpc { ports.rpc } else { ports.sync })?,
            resolver_type: resolver_type.clone(),
            cache_settings: cache_settings.clone(),
            // A busy machine can take longer than the default 500 ms to answer.
            deadline_ms: 10_000,
            // By default the pauses grow to 2 minutes, so recovery would depend on how long flagd takes to start.
            retry_backoff_ms: 50,
            retry_backoff_max_ms: 200,
            ..FlagdOptions::default()
        };
        Ok(FlagdProvider::new(options).await?)
    });
    tck.provider_version("0.3.0")
}

fn rpc(name: &str, cache_settings: Option<CacheSettings>) -> Tck {
    let fraction = if is_real_flagd() {
        Deviation::new("flagd itself serves 0.5 as the integer 0")
            .issue("https://github.com/open-feature/flagd/issues/1996")
    } else {
        Deviation::new("0.5 read as an integer gives INVALID_CONTEXT, not TYPE_MISMATCH")
    };
    flagd(name, ResolverType::Rpc, cache_settings)
        .not_applicable("@provider-status", NO_STATUS)
        .known_deviation(
            Deviation::new("A value of another type gives INVALID_CONTEXT, not TYPE_MISMATCH")
                .scenarios(scenarios::type_mismatches()),
        )
        .known_deviation(fraction.scenarios(scenarios::FRACTIONS))
        .known_deviation(
            Deviation::new("Objects and lists inside an object become Rust's debug text")
                .scenarios(scenarios::NESTED_OBJECTS),
        )
}

#[test]
fn rpc_without_cache() {
    rpc("flagd-rpc", None).test();
}

/// This is the crate's default.
#[test]
fn rpc_with_cache() {
    rpc("flagd-rpc-cached", Some(CacheSettings::default()))
        .time_limit(Limit::Event, SHORTER_THAN_THE_CACHE)
        .known_deviation(
            Deviation::new("It does not listen for flagd's events, so a change does not clear the cache for 60 s")
                .scenarios(scenarios::FLAG_CHANGES)
                .scenarios(["gherkin/outage.feature :: A change after an outage is served"]),
        )
        .test();
}

#[test]
fn in_process() {
    let mut tck = flagd("flagd-in-process", ResolverType::InProcess, None)
        .not_applicable("@provider-status", NO_STATUS)
        .known_deviation(Deviation::new("A disabled flag gives FLAG_NOT_FOUND").scenarios(scenarios::disabled_flags()))
        .known_deviation(
            Deviation::new("Objects and lists inside an object become JSON text").scenarios(scenarios::NESTED_OBJECTS),
        );
    // Go writes 10.0 as 10, which hides this.
    if !is_real_flagd() {
        tck = tck.known_deviation(
            Deviation::new("10.0 read as an integer gives TYPE_MISMATCH").scenarios(scenarios::WHOLE_FLOATS),
        );
    }
    tck.test();
}

/// With no backend `FlagdProvider::new` fails, and in an outage the status stays READY.
#[test]
fn neither_mode_reports_its_status() {
    for resolver_type in [ResolverType::Rpc, ResolverType::InProcess] {
        let mut expected = vec![UNREACHABLE_IS_AN_ERROR, KEEPS_THE_DEFAULT, GOES_STALE];
        // A published port accepts a connection while nothing listens behind it, which is all that RPC mode asks.
        if server::is_in_compose() && resolver_type == ResolverType::Rpc {
            expected.retain(|name| *name != KEEPS_THE_DEFAULT);
        }
        assert_eq!(status_failures(flagd("status", resolver_type, None)), expected);
    }
}
