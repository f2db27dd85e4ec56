//! The rows of outlines in a large run of Cucumber JSON.

use cukeproof_render::report::Reporter;
use cukeproof_rollup::Input;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::support::*;

fn step(line: usize, text: &str) -> Value {
    json!({"keyword": "Given ", "line": line, "name": text, "result": {"status": "passed"}})
}

/// The background and the scenario of a row, as Cucumber-JVM lists them.
fn row(number: usize) -> [Value; 2] {
    let mut steps = vec![step(6, &format!("{number} rides to \"stop <{number}>\"")), step(7, "a fare")];
    steps[1]["rows"] = json!([{"cells": ["zone", "price"]}, {"cells": ["north", format!("{number}.50")]}]);
    [
        json!({"type": "background", "keyword": "Background", "line": 2, "name": "", "steps": [step(3, "a bus")]}),
        json!({"type": "scenario", "keyword": "Scenario Outline", "line": 10 + number, "name": format!("Ride {number}"), "steps": steps}),
    ]
}

fn site(rows: Vec<[Value; 2]>, is_large: bool) -> Site {
    let long = json!({"type": "scenario", "line": 2, "name": "Long", "steps": vec![step(3, "a walk"); if is_large { 12_000 } else { 1 }]});
    let json = json!([
        {"uri": "fares.feature", "name": "Fares", "elements": rows.concat()},
        {"uri": "walks.feature", "name": "Walks", "elements": [long]},
    ]);
    let folder = TempDir::new().unwrap();
    let written = Reporter::new().write(&[Input::bytes("run.json", json.to_string())], folder.path().join("site"));
    Site { written: written.unwrap(), folder }
}

#[test]
fn rows_become_a_table_in_which_only_those_with_details_keep_their_steps() {
    let mut rows: Vec<_> = (1..=4).map(row).collect();
    rows[1][1]["steps"][1]["result"] = json!({"status": "failed", "error_message": "no change"});
    rows[2][1]["steps"][1]["result"] = json!({"status": "skipped"});
    let page = site(rows, true).page("results-1.html");
    assert_eq!(page.texts(".outline > summary .name"), ["Scenario Outline: Ride <value 1>"]);
    assert_eq!(page.all(".outline .head")[1].steps(), ["Given <value 1> rides to \"<value 2>\"", "Given a fare"]);
    assert_eq!(page.texts(".outline .head .data td"), ["north", "<value 3>"]);
    assert_eq!(page.attributes("tbody.case", "data-status"), ["passed", "failed", "skipped", "passed"]);
    assert_eq!(page.attributes(".brief", "data-line"), ["11", "14"]);
    assert_eq!(page.all(".brief")[1].texts("td")[..4], ["✓ passed", "4", "stop <4>", "4.50"]);
    assert_eq!(page.case("no change").steps(), ["Given a bus", "Given 2 rides to \"stop <2>\"", "Given a fare"]);
}

#[test]
fn a_link_to_a_row_is_the_same_in_a_small_run_which_has_no_table() {
    let [small, large] = [false, true].map(|is_large| site((1..=3).map(row).collect(), is_large));
    assert!(small.results().all(".outline").is_empty());
    assert_eq!(small.results().attributes(".case", "id")[..3], large.page("results-1.html").attributes(".brief", "id"));
}

#[test]
fn a_row_that_differs_in_more_than_its_words_stays_a_scenario() {
    let changes: [fn(&mut [Value; 2]); 5] = [
        |[background, _]| background["steps"][0]["doc_string"] = json!({"value": "a log"}),
        |[_, scenario]| scenario["steps"][0]["doc_string"] = json!({"value": "a log"}),
        |[_, scenario]| scenario["steps"][1]["rows"][1]["cells"] = json!(["north"]),
        |[_, scenario]| scenario["steps"][1]["line"] = json!(8),
        |[_, scenario]| scenario["tags"] = json!([{"name": "@late"}]),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut rows: Vec<_> = (1..=4).map(row).collect();
        change(&mut rows[3]);
        let page = site(rows, true).page("results-1.html");
        assert_eq!(page.attributes(".brief", "data-line"), ["11", "12", "13"], "change {number}");
        assert_eq!(page.texts(".scenario .colophon code"), ["fares.feature:14"], "change {number}");
    }
}
