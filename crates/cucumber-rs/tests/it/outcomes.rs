use std::path::Path;

use cukeproof_rollup::{Outcome, Status};

use crate::shop::{Bench, run};
use crate::{messages, results, verified};

const OUTCOMES: &str = "tests/features/outcomes.feature";

#[test]
fn every_step_and_hook_of_every_attempt_has_its_true_result() {
    let bench = Bench::new();
    bench.run_with_hooks(Path::new(OUTCOMES));
    let verification = verified(&bench);
    assert_eq!(
        results(verification.run().unwrap()),
        [
            "Passes: passed passed passed passed passed",
            "Fails: passed passed failed skipped passed",
            "Undefined: passed passed undefined skipped passed",
            "Ambiguous: passed passed ambiguous skipped passed",
            "Panics with a number: passed passed failed passed",
            "Passes on a retry: passed passed failed skipped passed | passed passed passed passed passed",
            "Fails every retry: passed passed failed passed | passed passed failed passed | passed passed failed passed",
            "Undefined is not retried: passed passed undefined passed",
            "The before hook fails: failed skipped skipped passed",
            "The after hook fails: passed passed passed failed | passed passed passed failed",
            "Has no steps: passed passed passed",
        ]
    );
    let said: Vec<_> = verification.failures().iter().filter_map(|it| it.message.as_deref()?.lines().next()).collect();
    assert_eq!(
        said,
        [
            "it holds 0",
            "Possible matches:",
            "a panic whose payload is not text",
            "it holds 0",
            "failing-before",
            "failing-after"
        ]
    );
}

#[test]
fn only_an_attempt_that_another_follows_says_that_it_will_be_retried() {
    let bench = Bench::new();
    run(bench.cucumber().fail_on_skipped().run(Path::new(OUTCOMES)));
    let promised = messages(&bench, "testCaseFinished").iter().filter(|it| it["willBeRetried"] == true).count();
    let mut retries: Vec<_> =
        messages(&bench, "testCaseStarted").iter().filter_map(|it| it["attempt"].as_u64()).collect();
    retries.retain(|attempt| *attempt > 0);
    retries.sort_unstable();
    assert_eq!((promised, retries), (3, vec![1, 1, 2]));
    assert_eq!(verified(&bench).counts().undefined, 2);
    assert_eq!(messages(&bench, "hook").len(), 1, "only the background of the scenario with no steps");
}

#[test]
fn events_that_are_repeated_for_the_terminal_are_recorded_once() {
    let (plain, repeated) = (Bench::new(), Bench::new());
    run(plain.cucumber().run(Path::new(OUTCOMES)));
    run(repeated.cucumber().repeat_failed().run(Path::new(OUTCOMES)));
    assert!(repeated.screen.text().len() > plain.screen.text().len());
    assert_eq!(results(verified(&repeated).run().unwrap()), results(verified(&plain).run().unwrap()));
}

#[test]
fn the_failing_background_of_a_scenario_with_no_steps_fails_it() {
    let bench = Bench::new();
    let text = "Feature: F\n  Background:\n    Given a basket\n    Then the basket holds 1\n  Scenario: Empty\n";
    run(bench.cucumber().run(&bench.feature("a.feature", text)));
    assert_eq!(results(verified(&bench).run().unwrap()), ["Empty: failed"]);
}

#[test]
fn overlapping_scenarios_keep_their_own_results() {
    let bench = Bench::new();
    let rows: String = (1..=150).rev().map(|n| format!("| {n} | {} |\n", if n % 7 == 0 { 0 } else { n })).collect();
    let text = format!(
        "Feature: F\nScenario Outline: S\nWhen <n> apples are added\nThen the basket holds <m>\nExamples:\n| n | m |\n{rows}"
    );
    bench.run_with_hooks(&bench.feature("a.feature", &text));
    let verification = verified(&bench);
    let run = verification.run().unwrap();
    for scenario in run.scenarios() {
        let apples = scenario.cells().unwrap()["n"];
        let said = scenario.failed_attempt().and_then(|attempt| attempt.deciding_step()?.message());
        let expected = (apples.parse::<u32>().unwrap() % 7 == 0).then(|| format!("it holds {apples}"));
        assert_eq!(said, expected.as_deref());
    }
    assert_eq!((verification.counts().passed, verification.counts().failed), (129, 21));

    let [first, second] = [0, 1].map(|index| run.scenarios().nth(index).unwrap().last_attempt().unwrap());
    assert!(second.started().since_epoch() < first.finished().unwrap().since_epoch(), "they did not overlap");
}

#[test]
fn what_fail_fast_never_started_is_not_run() {
    let bench = Bench::new();
    run(bench.cucumber().max_concurrent_scenarios(1).fail_fast().run(Path::new(OUTCOMES)));
    let verification = verified(&bench);
    let statuses: Vec<_> = verification.run().unwrap().all_scenarios().map(|scenario| scenario.status()).collect();
    assert_eq!(statuses[..2], [Status::Passed, Status::Failed]);
    assert_eq!(statuses[2..], [Status::NotRun; 9]);
    assert_eq!(verification.outcome(), Some(Outcome::Failed));
}
