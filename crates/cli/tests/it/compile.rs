use std::fs;

use cukeproof_test_support::{Saved, Stream, fixture};
use serde_json::json;

use crate::support::{command, finish, run};

fn questions(stream: &Stream) -> Vec<serde_json::Value> {
    let texts =
        |steps: &serde_json::Value| json!(steps.as_array().unwrap().iter().map(|it| &it["text"]).collect::<Vec<_>>());
    stream.all("pickle").map(|it| json!([it["name"], it["location"], texts(&it["steps"])])).collect()
}

#[test]
fn a_folder_gives_the_pickles_that_cucumber_js_gave() {
    let ours = Stream::parse(run("compile runs/features", &[]).out);
    assert_eq!(questions(&ours), questions(&Stream::fixture("runs/mixed")));
}

#[test]
fn a_feature_is_the_same_however_it_was_saved() {
    let (folder, clean) = (tempfile::tempdir().unwrap(), fixture("suite/gherkin/flags.feature"));
    let path = folder.path().join("flags.feature");
    for saved in Saved::ALL {
        fs::write(&path, saved.bytes(&fs::read_to_string(&clean).unwrap())).unwrap();
        let [ours, expected] = [&path, &clean].map(|path| questions(&Stream::parse(run("compile", &[path]).out)));
        assert_eq!(ours, expected, "{saved:?}");
    }
}

#[test]
fn a_bad_feature_is_named_with_its_line_and_the_others_are_still_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.feature"), "Feature: A\n  Scenario: B\n    Given c\n  stray words\n").unwrap();
    fs::write(folder.path().join("b.feature"), "Feature: A\n  Scenario: B\n    Given c\n").unwrap();
    let ran = finish(command("compile a.feature b.feature", &[]).current_dir(folder.path()));
    assert!(ran.code == 1 && ran.err.contains("a.feature:4:3"), "{}", ran.err);
    let stream = Stream::parse(ran.out);
    assert_eq!((stream.all("parseError").count(), stream.all("pickle").count()), (1, 1));
}
