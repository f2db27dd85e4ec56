//! What makes two runs count as copies.

use cukeproof_rollup::{Input, RunBuilder};
use cukeproof_test_support::Stream;
use serde_json::json;

fn checksum(stream: &Stream) -> u64 {
    let [whole, compact] = [false, true].map(|is_compact| {
        RunBuilder::new().compact(is_compact).open(&[Input::bytes("run", stream.text())]).unwrap().results_checksum()
    });
    assert_eq!(whole, compact);
    whole.unwrap()
}

#[test]
fn a_run_that_differs_in_one_result_or_one_id_is_no_copy() {
    let original = Stream::fixture("runs/mixed");
    let changes =
        [("status", json!("FAILED")), ("duration", json!({"seconds": 1, "nanos": 7})), ("message", json!("late"))];
    for (field, value) in changes {
        let mut other = original.clone();
        other.find("testStepFinished", "PASSED")["testStepResult"][field] = value;
        assert_ne!(checksum(&other), checksum(&original), "{field}");
    }
    let id = original.all("pickle").next().unwrap()["id"].to_string();
    assert_ne!(checksum(&Stream::parse(original.text().replace(&id, "\"other\""))), checksum(&original));
}
