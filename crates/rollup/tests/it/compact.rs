//! A compact run answers as a whole one does.

use cukeproof_rollup::{Input, KeptPickle, Run, RunBuilder};
use cukeproof_test_support::{Stream, files, fixture, seeded};
use proptest::prelude::*;

use crate::damaged::shard;
use crate::input;

fn answers(run: &Run) -> String {
    let mut answers = serde_json::to_string_pretty(run).unwrap();
    for scenario in run.all_scenarios() {
        answers += &format!("{} {:?}\n", scenario.key(), scenario.pickle());
        for step in scenario.attempts().flat_map(|attempt| attempt.steps()) {
            let place = (step.started(), step.finished(), step.stream_line());
            answers += &format!("{} {:?} {place:?}\n", step.label(), step.result());
        }
    }
    answers + &format!("{:?}", Vec::from_iter(run.all_scenarios().map(|scenario| scenario.pickle())))
}

#[track_caller]
pub fn assert_same_answers(inputs: &[Input]) {
    let answers_of = |is_compact| RunBuilder::new().compact(is_compact).open(inputs).ok().map(|run| answers(&run));
    assert!(answers_of(true) == answers_of(false), "{inputs:?}");
}

#[test]
fn on_every_fixture() {
    let paths = ["runs", "reports", "runners"].map(|folder| files(fixture(folder), ".ndjson")).concat();
    assert!(paths.len() > 10);
    paths.iter().for_each(|path| assert_same_answers(&Input::find([path]).unwrap()));
}

#[test]
fn only_a_pickle_that_differs_from_its_document_is_kept_whole() {
    let whole = |input: Input| {
        let run = RunBuilder::new().compact(true).open(&[input]).unwrap();
        run.shards()[0].kept_pickles().filter(|(_, kept)| matches!(kept, KeptPickle::Whole(_))).count()
    };
    let mut edited = Stream::fixture("runs/mixed");
    edited.find("pickle", "eraser")["steps"][0]["text"] = "something else".into();
    assert_eq!([input("mixed"), Input::bytes("edited", edited.text())].map(whole), [0, 1]);
}

#[test]
fn on_times_that_are_long_or_run_backwards() {
    for (pointer, seconds) in [("/timestamp/seconds", 0), ("/timestamp/seconds", i64::MAX)]
        .into_iter()
        .chain([-1, 1099, 1100].map(|seconds| ("/testStepResult/duration/seconds", seconds)))
    {
        let mut stream = Stream::fixture("runs/mixed");
        stream.all_mut("testStepFinished").for_each(|it| *it.pointer_mut(pointer).unwrap() = seconds.into());
        assert_same_answers(&[Input::bytes("edited", stream.text())]);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn on_damaged_runs(shards in prop::collection::vec(shard(), 1..3)) {
        assert_same_answers(&shards);
    }
}
