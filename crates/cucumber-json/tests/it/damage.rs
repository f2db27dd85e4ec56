//! Files as people save them, cut them and mistake them.

use cukeproof_test_support::{Saved, seeded};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{attempts, file, is_finished, scenario, try_convert};

fn sample() -> String {
    let hook = json!([{"result": {"status": "passed", "duration": 12}}]);
    let background = scenario("passed", json!({"type": "background"}));
    file([background, scenario("failed", json!({"before": hook, "tags": ["é"]})), scenario("passed", json!({}))])
}

#[test]
fn any_way_of_saving_gives_the_same_messages() {
    let (clean, _) = try_convert(sample().as_bytes()).unwrap();
    for saved in Saved::ALL {
        assert_eq!(try_convert(&saved.bytes(&sample())).unwrap().0.0, clean.0, "{saved:?}");
    }
}

#[test]
fn a_file_cut_anywhere_never_finishes_its_run() {
    let whole = sample();
    for end in 0..whole.trim_end().len() {
        let (stream, conversion) = try_convert(&whole.as_bytes()[..end]).unwrap();
        assert!(conversion.cut_short_at.is_some() && !is_finished(&stream), "{end}");
    }
    let (stream, _) = try_convert(&whole.as_bytes()[..whole.rfind("\"steps\"").unwrap()]).unwrap();
    assert_eq!(attempts(&stream), ["0: PASSED PASSED FAILED"]);
}

#[test]
fn files_joined_end_to_end_are_all_read() {
    assert_eq!(attempts(&try_convert(sample().repeat(2).as_bytes()).unwrap().0).len(), 4);
}

#[test]
fn other_json_is_refused_with_its_line() {
    for (text, reason) in [
        ("[\n{\"message\": \"not found\"}]", "an object has neither `elements`"),
        ("[\n{\"name\": \"a\", \"scenarios\": []}]", "`scenarios` in place of `elements`"),
        ("[{\"elements\":\n[{\"steps\": 3}]}]", "expected a sequence"),
        ("[{\"elements\": [\n{\"colour\": 3}]}]", "a scenario has no `keyword`"),
    ] {
        let error = try_convert(text.as_bytes()).err().unwrap().to_string();
        assert!(error.starts_with("line 2 is not Cucumber JSON") && error.contains(reason), "{error}");
    }
    assert!(try_convert("[".repeat(100_000).as_bytes()).is_err());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_changed_byte_gives_an_error_or_whole_attempts(at in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let mut bytes = sample().into_bytes();
        *at.get_mut(&mut bytes) = byte;
        if let Ok((stream, _)) = try_convert(&bytes) {
            prop_assert_eq!(stream.all("testCaseStarted").count(), stream.all("testCaseFinished").count());
        }
    }
}
