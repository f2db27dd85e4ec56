use std::time::Duration;

use cukeproof_rollup::{Attempt, Input, Outcome, Run, Scenario};
use cukeproof_test_support::{corpus, files, json, name_of};
use serde_json::{Value, json};

/// Compares each stream of a folder with its entry in `expected.json`, and returns how many there are.
fn assert_counts(folder: &str) -> usize {
    let expected = json(corpus(&format!("{folder}/expected.json")));
    let streams = files(corpus(folder), ".ndjson");
    for path in &streams {
        let (name, summary) = (name_of(path), Run::open(path).unwrap().summary());
        let mut ours = json!(summary.scenarios);
        ours["scenarios"] = ours["total"].clone();
        if name.contains("truncated") {
            // Cucumber's own library counts its unfinished attempt as passed.
            assert_eq!((summary.outcome, summary.scenarios.incomplete), (Outcome::Incomplete, 1));
            continue;
        }
        for (field, count) in expected[name].as_object().unwrap().iter().filter(|(_, count)| count.is_number()) {
            assert_eq!(&ours[field], count, "{name}: {field}");
        }
        if expected[name]["success"] == false {
            assert_eq!(summary.outcome, Outcome::Failed, "{name}");
        }
    }
    streams.len()
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_compatibility_kit_and_real_producers_give_their_counts() {
    assert_eq!([assert_counts("upstream/cck"), assert_counts("upstream/streams")], [46, 26]);
}

fn lineage(scenario: Scenario<'_>) -> String {
    let lineage = scenario.lineage().unwrap();
    let row = lineage.example.map(|it| format!("#{}.{}", it.examples_index + 1, it.row_index + 1));
    let examples = lineage.example.map(|it| &it.examples.name);
    let names = [
        Some(&lineage.feature.name),
        lineage.rule.map(|it| &it.name),
        Some(&lineage.scenario.name),
        examples,
        row.as_ref(),
    ];
    names.into_iter().flatten().filter(|name| !name.is_empty()).cloned().collect::<Vec<_>>().join(" - ")
}

fn duration(duration: Duration) -> Value {
    json!({"seconds": duration.as_secs(), "nanos": duration.subsec_nanos()})
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn lineage_locations_and_durations_are_those_of_cucumbers_query() {
    for path in files(corpus("upstream/query"), ".findLineageBy.results.json") {
        let name = name_of(&path).split('.').next().unwrap();
        let expected = |query| json(path.with_file_name(format!("{name}.{query}.results.json")));
        let run = Run::open(path.with_file_name(format!("{name}.ndjson"))).unwrap();
        let each = |answer: fn(Scenario<'_>) -> Value| json!(run.all_scenarios().map(answer).collect::<Vec<_>>());
        let mut attempts: Vec<_> = run.scenarios().filter_map(Scenario::last_attempt).collect();
        attempts.sort_by_key(|attempt| attempt.stream_line());
        let durations: Vec<_> = attempts.into_iter().filter_map(Attempt::duration).map(duration).collect();

        assert_eq!(each(|it| lineage(it).into()), expected("findLineageBy")["pickle"], "{name}");
        assert_eq!(each(|it| json!(it.lineage().unwrap().location())), expected("findLocationOf"), "{name}");
        assert_eq!(json!(durations), expected("findTestCaseDurationBy")["testCaseStarted"], "{name}");
        assert_eq!(duration(run.duration().unwrap()), expected("findTestRunDuration"), "{name}");
        assert_eq!(run.scenarios().count(), expected("countTestCasesStarted"), "{name}");
    }
}

#[test]
#[ignore = "needs the outside data: cargo xtask corpus DIR"]
fn a_compact_run_answers_as_a_whole_one() {
    let paths = ["upstream/cck", "reports"].map(|folder| files(corpus(folder), ".ndjson")).concat();
    assert!(paths.len() > 50);
    paths.iter().for_each(|path| crate::compact::assert_same_answers(&Input::find([path]).unwrap()));
}
