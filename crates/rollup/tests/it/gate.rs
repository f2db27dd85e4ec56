use cukeproof_rollup::{Gate, Input, Outcome, Quarantine, Reason, ReasonKind, Run, RunBuilder, Status};
use cukeproof_test_support::Stream;

use crate::{input, open};

fn refusals(gate: Gate, run: &Run) -> Vec<String> {
    gate.check(run).iter().map(Reason::to_string).collect()
}

fn kinds(gate: Gate, run: &Run) -> Vec<ReasonKind> {
    gate.check(run).iter().map(|reason| reason.kind).collect()
}

/// These fixtures are parts of a suite.
fn filtered() -> Gate {
    Gate::new().all_ran(false)
}

/// As playwright-bdd writes a shard: with pickles only for what it ran.
fn with_own_pickles_only() -> Stream {
    let mut stream = Stream::fixture("runs/filtered");
    let planned: Vec<_> = stream.all("testCase").map(|case| case["pickleId"].clone()).collect();
    stream.0.retain(|message| message.get("pickle").is_none_or(|pickle| planned.contains(&pickle["id"])));
    stream
}

#[test]
fn a_partial_run_counts_scenarios_with_and_without_a_pickle() {
    for stream in [Stream::fixture("runs/filtered"), with_own_pickles_only()] {
        let run = Run::read(stream.text().as_bytes()).unwrap();
        assert_eq!((run.outcome(), kinds(Gate::new(), &run)), (Outcome::Partial, vec![ReasonKind::NotRun]));
        assert!(run.reasons()[0].message.contains("and 7 more like it"), "{:?}", run.reasons());
        assert_eq!(filtered().check(&run), []);
        assert_eq!(refusals(Gate::new().all_ran(true).tags("@smoke".parse().unwrap()), &run), [""; 0]);
    }
}

#[test]
fn a_suite_shows_a_feature_of_which_the_run_has_no_trace() {
    let run = [input("mixed")];
    let features = open(&run).shards()[0].documents().as_slice().to_vec();
    let not_in_run = |features, inputs: &[Input]| {
        RunBuilder::new().gate(Gate::new().suite(features)).open(inputs).unwrap().missing_from_suite().len()
    };
    let renamed = |rename: fn(&str) -> String| {
        let mut features = features.clone();
        features.iter_mut().for_each(|feature| feature.uri = feature.uri.as_deref().map(rename));
        features
    };
    assert_eq!(not_in_run(renamed(|uri| format!("src/test/{uri}")), &run), 0);
    assert_eq!(not_in_run(renamed(|uri| uri.rsplit('/').next().unwrap().to_owned()), &run), 0);
    assert_eq!(not_in_run(renamed(|uri| uri.replace(".feature", "-2.feature")), &run), 10);
    let in_two = [input("mixed").in_environment("a"), input("filtered").in_environment("b")];
    assert_eq!(not_in_run(features.clone(), &in_two), 8);
}

#[test]
fn a_copy_of_a_shard_does_not_stand_in_for_a_lost_one() {
    assert_eq!(filtered().shards(2).check(&open(&[input("shard-2"), input("filtered")])), []);
    let twice = open(&[input("shard-2"), input("shard-2")]);
    assert_eq!(refusals(filtered().shards(2), &twice), ["2 shards were expected, and 1 was read"]);
    assert_eq!(twice.summary().scenarios.total, 3);
}

#[test]
fn too_few_passes_are_refused() {
    let run = open(&[input("shard-2")]);
    assert_eq!(filtered().min_passed(3).check(&run), []);
    assert_eq!(refusals(filtered().min_passed(4), &run), ["3 passed, and at least 4 must"]);
}

fn quarantined(list: &str, inputs: &[Input]) -> Run {
    RunBuilder::new().quarantine(Quarantine::parse(list)).open(inputs).unwrap()
}

fn failed_key() -> String {
    open(&[input("shard-1")]).scenarios().find(|it| it.status() == Status::Failed).unwrap().key().to_owned()
}

#[test]
fn a_quarantined_failure_passes_the_gate_and_stays_failed() {
    let run =
        quarantined(&format!("\u{feff}# known\r\n\r\n{}  # since May\r\ngone\r\n", failed_key()), &[input("shard-1")]);
    let summary = run.summary();
    assert_eq!((summary.outcome, summary.scenarios.failed, summary.scenarios.quarantined), (Outcome::Failed, 1, 1));
    assert_eq!(filtered().check(&run), []);
    assert_eq!(summary.warnings.iter().map(|it| it.line).collect::<Vec<_>>(), [Some(4)]);
}

#[test]
fn quarantine_excuses_no_lost_result_and_no_other_environment() {
    let mut killed = Stream::fixture("runs/shard-1");
    killed.remove("testRunFinished", "");
    let run = quarantined(&failed_key(), &[Input::bytes("killed", killed.text())]);
    assert_eq!(kinds(filtered(), &run), [ReasonKind::CutShort]);

    let both = ["linux", "mac"].map(|name| input("shard-1").in_environment(name));
    assert_eq!(filtered().check(&quarantined(&failed_key(), &both)), []);
    let run = quarantined(&format!("[mac]:{}", failed_key()), &both);
    assert_eq!((kinds(filtered(), &run), run.environments()), (vec![ReasonKind::ScenarioFailed], vec!["linux", "mac"]));
}
