//! A run in several environments or shards.

use cukeproof_render::report::Reporter;
use cukeproof_rollup::Input;
use cukeproof_test_support::{Stream, fixture};

use super::support::*;

/// The same scenarios twice. In `firefox` the first fails.
fn two_browsers() -> Site {
    let (passing, mut failing) = (Stream::fixture("runs/shard-2"), Stream::fixture("runs/shard-2"));
    let [attempt, ..] = failing.ids_of("PASSED");
    failing.set_results(&attempt, "FAILED");
    let input = |(name, run): (&str, Stream)| Input::bytes(format!("{name}.ndjson"), run.text()).in_environment(name);
    Site::of_inputs(Reporter::new(), &[("chrome", passing), ("firefox", failing)].map(input))
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn counts_in_headings_follow_the_filter_on_an_environment() {
    let site = two_browsers();
    let browser = site.open("index.html");
    for (query, has_failure) in [("", true), ("?env=chrome", false), ("?env=firefox", true)] {
        browser.go(&site.url(&format!("index.html{query}")));
        let passed = browser.visible(".feature > summary .tally .good");
        let counted: usize = passed.iter().map(|it| it.trim_end_matches(" passed").parse::<usize>().unwrap()).sum();
        assert_eq!(counted, browser.visible(".case[data-status=passed]").len(), "{query}");
        assert_eq!(browser.visible(".chip[value=passed] .soft"), [counted.to_string()], "{query}");
        assert_eq!(!browser.visible(".feature > summary .tally .bad").is_empty(), has_failure, "{query}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_specifications_give_a_scenario_once_with_its_worst_result() {
    let site = two_browsers();
    let browser = site.open("index.html");
    let results = browser.visible(".case").len();
    let of_chrome = browser.eval("return document.querySelector('.case').id");
    browser.go(&site.url(&format!("specifications.html?env=chrome#{}", of_chrome.as_str().unwrap())));
    assert_eq!(browser.visible(".case").len(), results / 2);
    assert_eq!(browser.visible(".case[data-status=failed]").len(), 1);
    assert_eq!(browser.visible(":target").len(), 1);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn shards_and_environments_of_cucumber_json_make_one_feature_in_its_order() {
    let of_browser = |name| Input::stream(fixture(&format!("cases/history/json-env/{name}.json"))).in_environment(name);
    let shards = Input::find([fixture("cases/history/json-shards/n2")]).unwrap();
    for inputs in [shards, ["firefox", "chrome"].map(of_browser).to_vec()] {
        let browser = Site::of_inputs(Reporter::new(), &inputs).open("specifications.html");
        assert_eq!(browser.visible(".file").len(), 1);
        assert_eq!(browser.visible(".steps [dir]"), ["EUR", "USD", "GBP"].map(|it| format!("When I pay in {it}")));
    }
}
