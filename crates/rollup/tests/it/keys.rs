use cukeproof_rollup::{Run, feature_path, is_extension};
use cukeproof_test_support::Stream;

use crate::run_of;

fn keys(run: &Run) -> Vec<&str> {
    run.all_scenarios().map(|scenario| scenario.key()).collect()
}

#[test]
fn scenarios_and_rows_that_read_alike_stay_apart() {
    let run = run_of(&Stream::fixture("runs/mixed"));
    let tails: Vec<_> = keys(&run).iter().filter_map(|key| key.strip_prefix("features/basket.feature :: ")).collect();
    let expected = [
        "Adding an item",
        "Adding many [item=pencil count=2]",
        "Adding many [item=eraser count=13]",
        "Adding many [item=pencil count=2] #2",
        "Adding an item #2",
    ];
    assert_eq!(tails, expected);
}

#[test]
fn a_key_owes_nothing_to_ids_lines_slashes_or_filters() {
    let mut other = Stream::fixture("runs/filtered").with_counted_ids();
    other.replace(&["gherkinDocument", "pickle"], "\"line\":", "\"line\":1");
    other.replace(&["source", "gherkinDocument", "pickle"], "features/", "classpath:features\\\\");
    assert_eq!(keys(&run_of(&other)), keys(&run_of(&Stream::fixture("runs/mixed"))));
}

#[test]
fn a_key_is_one_line() {
    let mut stream = Stream::fixture("runs/mixed");
    stream.replace(&["gherkinDocument"], "eraser", "era\\nser\\u001b");
    assert!(keys(&run_of(&stream)).iter().any(|key| key.ends_with(r"[item=era\nser\u{1b} count=13]")));
}

#[test]
fn uris_become_paths() {
    let paths = [
        ("file:///shop/a.feature", "/shop/a.feature"),
        ("file:///C:/shop/a.feature", "C:/shop/a.feature"),
        (r"C:\shop\a.feature", "C:/shop/a.feature"),
        ("classpath:/gherkin/a.feature", "gherkin/a.feature"),
        ("extensions/../gherkin/./a.feature", "gherkin/a.feature"),
    ];
    for (uri, path) in paths {
        assert_eq!(feature_path(uri), path);
    }
}

#[test]
fn a_folder_above_the_suite_does_not_make_it_an_extension() {
    assert!(is_extension("extensions/a.feature") && is_extension("/shop/extensions/a.feature"));
    assert!(!is_extension("/shop/extensions/gherkin/a.feature") && !is_extension("extensions.feature"));
}
