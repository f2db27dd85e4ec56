//! What reaches the paper.

use cukeproof_browser_tests::Browser;
use cukeproof_render::report::Reporter;
use cukeproof_test_support::{Stream, fixture};
use serde_json::{Map, Value, json};

use super::support::*;

/// An outline's row, a table, a doc string and a description, each of so many columns.
fn wide_test(columns: usize) -> Vec<Value> {
    let cells = |kind: &'static str| (0..columns).map(move |column| format!("{kind}{columns}x{column:02}z"));
    let row: Map<_, _> = cells("head").zip(cells("value").map(Value::from)).collect();
    let prose =
        format!("|{}|\n{}|", cells("prose").take(12).collect::<Vec<_>>().join("|"), "|-".repeat(columns.min(12)));
    let id = columns.to_string();
    vec![
        json!({"event": "start", "testId": id, "outlineId": id, "exampleValues": row, "description": prose}),
        json!({"event": "step", "testId": id, "text": "a table", "table": [cells("cell").collect::<Vec<_>>()],
            "docString": cells("doc").collect::<String>()}),
        json!({"event": "end", "testId": id, "status": "passed"}),
    ]
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn no_table_is_cut_off_however_wide() {
    let site = Site::of(Reporter::new(), &[Stream([6, 12, 30].into_iter().flat_map(wide_test).collect())]);
    let browser = Browser::start();
    for page in PAGES {
        browser.go(&site.url(page));
        let text = browser.printed_text();
        for (columns, kind) in
            [6, 12, 30].into_iter().flat_map(|it| ["head", "value", "cell", "doc"].map(|kind| (it, kind)))
        {
            let last = format!("{kind}{columns}x{:02}z", columns - 1);
            assert!(text.contains(&last), "{page} lacks {last}");
        }
        assert!(text.contains("prose12x11z"), "{page}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn what_is_folded_is_printed() {
    let text = Site::toolshed().open("index.html").printed_text();
    for words in ["borrowsthetilesawfor14days", "POST/stock/moves", "Attempt1of2"] {
        assert!(text.contains(words), "{words}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn headings_of_several_words_wrap_and_a_result_stays_one_word() {
    let site = Site::new(Reporter::new(), &[fixture("cases/diagrams/wide-headings")]);
    let very_wide = Site::of(Reporter::new(), &[Stream(wide_test(30))]);
    let browser = Browser::start();
    for page in PAGES {
        browser.go(&site.url(page));
        let text = browser.printed_text();
        assert!(text.contains("LAST1") && text.contains("LAST2"), "{page}");
    }
    browser.go(&very_wide.url("specifications.html"));
    let words = browser.printed_words();
    assert_eq!(words.iter().filter(|word| word.ends_with("passed")).count(), 2, "the run's and the row's: {words:?}");
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_first_page_of_a_split_run_says_where_the_scenarios_are() {
    let browser = Site::of(Reporter::new(), &[large_log()]).open("index.html");
    assert!(browser.printed_text().contains("printthepagesresults-1.htmltoresults-4.html"));
}
