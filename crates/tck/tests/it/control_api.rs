//! The HTTP control API, against a server in this process.

use std::env;
use std::fs::{File, TryLockError};
use std::time::Duration;

use cukeproof_tck::{FlagSet, HttpBackend, Limit, Tck, Verdict};

use crate::support::failed;
use crate::support::server::Server;

/// The requests that three scenarios cause, of which the second leaves the backend stopped.
fn requests_of_a_short_run(server: &Server) -> String {
    let feature = "Feature: F\n Scenario: A\n  When the flag was modified\n Scenario: B\n  When the connection is lost\n \
                   Scenario: C\n  Given a stable provider\n @events\n Scenario: Gated\n  Given a stable provider";
    server.adoption(server.backend()).extension("short.feature", feature).only("extensions/").run().unwrap();
    server.requests.lock().unwrap().join(" ").replace("?config=default", "")
}

#[test]
fn a_whole_run_passes_with_its_outages() {
    let server = Server::start(None, |_, _| 200);
    let assessment = server.adoption(server.backend()).run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    assert_eq!(assessment.verification().counts().passed, 70);
    assert_eq!(assessment.verification().envelope().unwrap().backend.as_ref().unwrap().control(), Some("http"));
}

#[test]
fn blaming_the_flag_for_an_outage_fails() {
    let server = Server::start(Some(FlagSet::default()), |_, _| 200);
    assert_eq!(failed(&server.adoption(server.backend()).run().unwrap()), ["outage:9", "outage:19"]);
}

#[test]
fn it_waits_for_readiness_resets_and_starts_a_stopped_backend() {
    let server = Server::start(None, |_, earlier| if earlier < 2 { 503 } else { 200 });
    assert_eq!(
        requests_of_a_short_run(&server),
        "/healthz /healthz /healthz /start /reset /change /reset /stop /start"
    );
}

#[test]
fn a_missing_reset_is_tried_once() {
    let not_found: fn(&str, usize) -> u16 =
        |target: &str, _| if matches!(target, "/reset" | "/healthz") { 404 } else { 200 };
    let not_implemented: fn(&str, usize) -> u16 = |target: &str, _| if target == "/reset" { 501 } else { 204 };
    for status in [not_found, not_implemented] {
        assert_eq!(
            requests_of_a_short_run(&Server::start(None, status)),
            "/healthz /start /reset /start /change /start /stop /start"
        );
    }
}

#[test]
fn a_failed_call_is_the_backend_s_fault() {
    let server = Server::start(None, |target, _| if target == "/change" { 500 } else { 200 });
    let assessment = server.adoption(server.backend()).run().unwrap();
    assert_eq!(assessment.verification().verdict(), Verdict::Failed);
    let text = assessment.to_string();
    assert!(
        text.contains("run-error: ") && text.contains("could not change the flag: POST /change gave status 500"),
        "{text}"
    );
}

#[test]
fn a_backend_that_does_not_start_is_an_error() {
    let refusal = |tck: Tck| tck.run().unwrap_err().to_string();
    let server = Server::start(None, |target, _| if target == "/healthz" { 200 } else { 400 });
    assert!(
        refusal(server.adoption(server.backend().configuration("other")))
            .ends_with("/start?config=other gave status 400")
    );
    assert!(refusal(server.adoption(HttpBackend::new("not a URL"))).contains("is not a URL such as"));

    let server = Server::start(None, |_, _| 503);
    let impatient = server.adoption(server.backend()).time_limit(Limit::Startup, Duration::from_millis(100));
    assert!(refusal(impatient).contains("was not ready within 100ms"));
}

#[test]
fn other_processes_are_locked_out_of_the_backend_during_a_run() {
    let server = Server::start(None, |_, _| 200);
    let path = env::temp_dir().join(format!("cukeproof-tck-port-{}.lock", server.port));
    let lock = path.clone();
    let tck =
        server.adoption(server.backend()).extension("lock.feature", "Feature: F\n Scenario: S\n  Then it is locked");
    let tck = tck.only("extensions/").step("it is locked", async move |_, _| {
        assert!(matches!(File::open(&lock)?.try_lock(), Err(TryLockError::WouldBlock)));
        Ok(())
    });
    assert_eq!(tck.run().unwrap().verification().extension_counts().passed, 1);
    File::open(path).unwrap().try_lock().unwrap();
}

#[test]
fn the_scenario_before_a_failed_call_is_not_offered_as_a_deviation() {
    let fails = |name| {
        format!(
            "Scenario: {name}\n Given a stable provider\n And a String-flag with key \"{name}\" and a \
        default value \"d\"\n When the flag was evaluated with details\n Then the error-code should be \"{name}\"\n"
        )
    };
    let feature = format!("Feature: F\n{}", ["Earlier", "Last", "Unreached"].map(fails).concat());
    // The health check, the start and two resets succeed.
    let server = Server::start(None, |_, earlier| if earlier < 4 { 200 } else { 502 });
    let tck = server.adoption(server.backend()).extension("f.feature", feature).only("extensions/");
    let text = tck.run().unwrap().to_string();
    let offered = text.split_once("To acknowledge").unwrap().1;
    assert!(offered.contains(":: Earlier") && !offered.contains(":: Last"), "{text}");
}
