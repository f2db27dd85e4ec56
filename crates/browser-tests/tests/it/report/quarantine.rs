//! Failures in quarantine, beside those that fail the gate.

use cukeproof_load::Loader;
use cukeproof_render::report::Reporter;
use cukeproof_rollup::{Quarantine, Run};
use cukeproof_test_support::fixture;

use super::support::*;

/// A run with so many of its last failures outside the quarantine.
fn site(run: &str, outside: usize) -> Site {
    let path = fixture(run);
    let run = Run::open(&path).unwrap();
    let keys: Vec<_> = run.scenarios().filter(|it| it.status().is_failure()).map(|it| it.key()).collect();
    let quarantine = Quarantine::parse(&keys[..keys.len() - outside].join("\n"));
    Site::new(Reporter::with_loader(Loader::new().quarantine(quarantine)), &[path])
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_failure_that_fails_the_gate_is_first_and_in_view() {
    let browser = site("cases/history/same-cause/same-cause.ndjson", 1).open("index.html");
    assert!(!browser.visible("#failures li")[0].contains("quarantined"));
    assert!(browser.visible("#gate").is_empty());
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_page_says_when_the_gate_passes() {
    let browser = site("runs/mixed.ndjson", 0).open("index.html");
    assert_eq!(browser.visible("#outcome"), ["✕ failed"]);
    assert_eq!(browser.visible("#gate b"), ["The gate passes."]);
}
