use futures::FutureExt;

use crate::shop::{Bench, run};
use crate::{messages, verified};

/// The only test that may set the process's subscriber.
#[test]
fn a_line_belongs_to_the_step_or_hook_that_logged_it() {
    let bench = Bench::new();
    let text = "Feature: F\nScenario: Fails\nWhen 9 apples are added\nThen the basket holds 0\n\
                Scenario: Passes\nWhen 2 apples are added\n";
    let log = |line: String| async move { tracing::info!("{line}") }.boxed_local();
    // Inside its turn, so that the subscriber collects no line of another test's run.
    run(async {
        let cucumber = bench.cucumber().init_tracing();
        let cucumber = cucumber.before(move |_, _, scenario, _| log(format!("before {}", scenario.name)));
        let cucumber = cucumber.after(move |_, _, scenario, _, _| log(format!("after {}", scenario.name)));
        cucumber.run(&bench.feature("a.feature", text)).await
    });

    let verification = verified(&bench);
    let attempts = verification.run().unwrap().scenarios().map(|scenario| scenario.last_attempt().unwrap());
    let counts: Vec<Vec<_>> = attempts.map(|it| it.steps().map(|step| step.attachments().len()).collect()).collect();
    assert_eq!(counts, [&[1, 1, 0, 1][..], &[1, 1, 1]]);

    let attachments = messages(&bench, "attachment");
    let lines = attachments.iter().map(|it| it["body"].as_str().unwrap().split_whitespace().last().unwrap());
    let lines = lines.collect::<Vec<_>>().join(" ");
    assert!(lines.contains("Fails 9 Fails") && lines.contains("Passes 2 Passes"), "{lines}");
}
