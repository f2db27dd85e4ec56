//! A compact run answers as a whole one does.

use cukeproof_rollup::messages::Pickle;
use cukeproof_rollup::{Input, KeptPickle, Run, RunBuilder, Scenario};
use cukeproof_test_support::{Stream, files, fixture, seeded};
use proptest::prelude::*;
use serde_json::json;

use crate::damaged::shard;
use crate::input;

/// In a compact run, a row from Cucumber JSON names the steps and tags of its outline's first row.
fn without_shared_nodes(scenario: Scenario<'_>) -> Option<Pickle> {
    let mut pickle = scenario.pickle()?.clone();
    if scenario.is_from_cucumber_json() {
        pickle.steps.iter_mut().for_each(|step| step.ast_node_ids.clear());
        pickle.tags.iter_mut().for_each(|tag| tag.ast_node_id = Default::default());
    }
    Some(pickle)
}

fn answers(run: &Run) -> String {
    let mut answers = serde_json::to_string_pretty(run).unwrap();
    for scenario in run.all_scenarios() {
        answers += &format!("{} {:?}\n", scenario.key(), without_shared_nodes(scenario));
        for step in scenario.attempts().flat_map(|attempt| attempt.steps()) {
            let place = (step.started(), step.finished(), step.stream_line());
            answers += &format!("{} {:?} {:?} {place:?}\n", step.label(), step.message(), step.result());
        }
    }
    answers + &format!("{:?}", Vec::from_iter(run.all_scenarios().map(without_shared_nodes)))
}

#[track_caller]
pub fn assert_same_answers(inputs: &[Input]) {
    let answers_of = |is_compact, threads: usize| {
        let run = RunBuilder::new().compact(is_compact).threads(threads.try_into().unwrap()).open(inputs);
        run.map(|run| answers(&run)).map_err(|error| error.to_string())
    };
    assert!(answers_of(true, 2) == answers_of(false, 1), "{inputs:?}");
}

#[test]
fn on_every_fixture() {
    let paths = ["runs", "reports", "runners", "cases/honest"].map(|folder| files(fixture(folder), ".ndjson")).concat();
    assert!(paths.len() > 10);
    paths.iter().for_each(|path| assert_same_answers(&Input::find([path]).unwrap()));
}

#[test]
fn on_cucumber_json_whose_rows_are_kept_as_their_differences() {
    let row = |line: u32, text: &str, cell: &str, status: &str| {
        let result = json!({"status": status});
        json!({"keyword": "Scenario Outline", "name": format!("Pay {line}"), "line": line, "steps": [
            {"keyword": "Given ", "line": 3, "name": text, "result": result, "doc_string": {"value": format!("a\n{cell} ")}},
            {"keyword": "Then ", "line": 4, "name": "paid", "result": result, "rows": [{"cells": ["sum", cell]}]}]})
    };
    let rows = [(7, "a", "1", "passed"), (8, "b", "2", "passed"), (9, "b", "é", "failed"), (10, "", "2", "skipped")];
    let elements = rows.map(|(line, text, cell, status)| row(line, text, cell, status));
    let file = json!([{"uri": "a.feature", "elements": elements}, {"uri": "b.feature", "elements": elements}]);
    assert_same_answers(&[Input::bytes("rows.json", file.to_string())]);
    let paths = files(fixture("runners"), ".json");
    assert!(paths.len() > 3);
    paths.iter().for_each(|path| assert_same_answers(&[Input::stream(path)]));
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
