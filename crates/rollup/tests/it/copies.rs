//! Results that are there twice count once, and results that only look alike both count.

use cukeproof_rollup::Input;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_test_support::Stream;
use serde_json::json;

use crate::{input, open};

fn found(files: &[(&str, &[u8])]) -> Vec<String> {
    let files = files.iter().map(|(name, bytes)| InputFile::in_memory(name, *bytes));
    cukeproof_rollup::without_copies(cukeproof_rollup::inputs::Finder::new().find_among(files).unwrap())
        .iter()
        .map(Input::to_string)
        .collect()
}

#[test]
fn a_merged_stream_and_its_shards_count_once() {
    let [first, second, other] =
        ["shard-1", "shard-2", "filtered"].map(|it| Stream::fixture(&format!("runs/{it}")).text());
    let mut merged = Vec::new();
    open(&[input("shard-1"), input("shard-2")]).write_merged(&mut merged).unwrap();
    let (all, first) = (("all.ndjson", &merged[..]), ("1.ndjson", first.as_bytes()));
    assert_eq!(found(&[first, ("2.ndjson", second.as_bytes()), all]), ["1.ndjson", "2.ndjson"]);
    assert_eq!(found(&[first, ("3.ndjson", other.as_bytes()), all]), ["3.ndjson", "all.ndjson"]);
    assert_eq!(found(&[all, ("again.ndjson", &merged)]).len(), 1);
    let failed = second.replace("PASSED", "FAILED");
    assert_eq!(found(&[("2.ndjson", failed.as_bytes()), all]), ["2.ndjson", "all.ndjson"]);
}

#[test]
fn cucumber_json_is_left_out_only_if_the_messages_have_all_its_results() {
    let stream = Stream::fixture("runs/filtered").text();
    let run = open(&[input("filtered")]);
    let scenario = run.scenarios().next().unwrap();
    let beside = |uri: &str, name: &str, status: &str| {
        let steps = scenario.pickle().unwrap().steps.iter();
        let steps: Vec<_> =
            steps.map(|it| json!({"keyword": "When ", "name": it.text, "result": {"status": status}})).collect();
        let element = json!({"name": name, "line": scenario.line(), "steps": steps});
        let json = json!([{"uri": uri, "keyword": "Feature", "elements": [element]}]).to_string();
        found(&[("a.json", json.as_bytes()), ("a.ndjson", stream.as_bytes())])
    };
    assert_eq!(beside(scenario.uri(), scenario.name(), "passed"), ["a.ndjson"]);
    assert_eq!(beside(scenario.uri(), scenario.name(), "failed"), ["a.json", "a.ndjson"]);
    assert_eq!(beside("other/basket.feature", scenario.name(), "passed"), ["a.json", "a.ndjson"]);
}
