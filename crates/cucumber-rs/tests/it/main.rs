//! Runs cucumber-rs, and reads what the writer made of it with cukeproof's own reader and rules.

// What cucumber's step macros expand to names a target that not every compiler knows.
#![allow(unexpected_cfgs)]

mod adoption;
mod corpus;
mod features;
mod logs;
mod outcomes;
mod shop;

use cukeproof_rollup::{Attempt, Run};
use cukeproof_verify::{Code, Input, Verdict, Verification, Verifier};
use shop::Bench;

/// The stream, after checking that nothing is wrong with it but the results of its scenarios, and a source left out.
fn verified(bench: &Bench) -> Verification {
    let verification = Verifier::new().verify(&Input::stream(bench.stream())).unwrap();
    let about_results = [Code::UnacknowledgedFailure, Code::FlakyScenario, Code::RunError];
    let faults: Vec<_> = verification.findings().iter().filter(|it| !about_results.contains(&it.code)).collect();
    let has_no_source = messages(bench, "source").is_empty();
    let expected = Vec::from_iter(has_no_source.then_some(Code::SourceUnchecked));
    assert_eq!(faults.iter().map(|it| it.code).collect::<Vec<_>>(), expected, "{faults:#?}");
    assert_ne!(verification.verdict(), Verdict::Invalid);
    verification
}

/// A line for each scenario: its key without the file, and the statuses of each attempt's steps and hooks.
fn results(run: &Run) -> Vec<String> {
    let steps = |attempt: Attempt<'_>| attempt.steps().map(|step| step.status().as_str()).collect::<Vec<_>>().join(" ");
    let line = |scenario: cukeproof_rollup::Scenario<'_>| {
        let attempts: Vec<_> = scenario.attempts().map(steps).collect();
        format!("{}: {}", scenario.key().split_once(" :: ").unwrap().1, attempts.join(" | "))
    };
    run.all_scenarios().map(line).collect()
}

fn messages(bench: &Bench, kind: &str) -> Vec<serde_json::Value> {
    cukeproof_test_support::Stream::open(bench.stream()).all(kind).cloned().collect()
}
