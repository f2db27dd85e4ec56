use cukeproof_rollup::{Input, Outcome, Run, RunBuilder};
use cukeproof_test_support::{Stream, seeded};
use proptest::prelude::*;

use crate::damaged::shard;
use crate::{input, open};

fn written(run: &Run) -> (Run, String) {
    let mut bytes = Vec::new();
    run.write_merged(&mut bytes).unwrap();
    (Run::read(&bytes[..]).unwrap(), run.warnings().iter().map(|warning| format!("{warning}\n")).collect())
}

fn with_reruns(inputs: &[Input]) -> (Run, String) {
    written(&RunBuilder::new().detect_reruns(true).open(inputs).unwrap())
}

#[test]
fn a_later_run_is_a_rerun_and_one_that_is_named_later_is_too() {
    let (run, warnings) = with_reruns(&[input("shard-1"), input("rerun")]);
    assert_eq!(
        (run.summary().scenarios.failed, run.summary().scenarios.flaky, run.run_count(), &*warnings),
        (0, 1, 1, "")
    );
    let (run, warnings) = with_reruns(&[input("rerun"), input("shard-1")]);
    assert!(run.outcome() == Outcome::Failed && warnings.starts_with("shard-1: it started before"), "{warnings}");
}

#[test]
fn a_rerun_that_is_skipped_or_matches_nothing_mends_nothing() {
    let with = |edit: fn(&mut Stream)| {
        let mut rerun = Stream::fixture("runs/rerun");
        edit(&mut rerun);
        written(&open(&[input("shard-1"), Input::bytes("second", rerun.text()).as_rerun()]))
    };
    let (run, _) =
        with(|it| it.all_mut("testStepFinished").for_each(|it| it["testStepResult"]["status"] = "SKIPPED".into()));
    assert_eq!((run.summary().scenarios.failed, run.shards()[0].finishes()[0].1.success), (1, Some(false)));
    let (run, warnings) = with(|it| it.replace(&["source", "gherkinDocument", "pickle"], "features/", "other/"));
    assert!(run.outcome() == Outcome::Failed && warnings.contains("second: it reruns none"), "{warnings}");
}

#[test]
fn a_runner_that_hides_its_steps_merges_with_one_that_shows_them() {
    let mut coarse = Stream::fixture("runs/filtered");
    let mut kept = Vec::new();
    for case in coarse.all_mut("testCase") {
        kept.push(case["testSteps"][0]["id"].clone());
        case["testSteps"] = serde_json::json!([{"id": kept.last()}]);
    }
    coarse.0.retain(|it| {
        it.as_object().unwrap().values().all(|it| it.get("testStepId").is_none_or(|id| kept.contains(id)))
    });
    let (run, _) = written(&open(&[Input::bytes("coarse", coarse.text()), input("shard-2")]));
    assert_eq!((run.outcome(), run.summary().scenarios.passed), (Outcome::Partial, 5));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn merging_keeps_the_outcome(shards in prop::collection::vec(shard(), 1..4)) {
        let (before, (after, _)) = (open(&shards), written(&open(&shards)));
        prop_assert_eq!(after.outcome(), before.outcome(), "{:?} {:?}", before.warnings(), after.warnings());
        prop_assert_eq!(after.summary().scenarios.failures(), before.summary().scenarios.failures());
        prop_assert_eq!(after.run_count(), before.run_count());
    }
}
