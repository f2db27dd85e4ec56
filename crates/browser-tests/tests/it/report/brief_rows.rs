//! The rows of a large run, whose steps the page does not repeat.

use cukeproof_browser_tests::Browser;
use cukeproof_gherkin_join::{IdGenerator, compile_feature};
use cukeproof_render::cucumber_json::{self, AttachmentBodies};
use cukeproof_render::report::Reporter;
use cukeproof_rollup::{Input, RunBuilder};
use cukeproof_test_support::Stream;
use serde_json::json;

use super::support::*;

/// An outline of 300 rows and 41 steps. Row 7 fails in its last step, and row 8 is skipped.
fn large_outline() -> Stream {
    let rows: String = (0..300).map(|row| format!("| stop <{row}> |\n")).collect();
    let steps = "Given a ride\n".repeat(39);
    let text = format!(
        "Feature: Fares\nBackground:\nGiven a bus\nScenario Outline: To <stop>\n{steps}Then I reach <stop>\nExamples:\n| stop |\n{rows}"
    );
    let compiled = compile_feature("fares.feature", &text, &mut IdGenerator::new()).unwrap();
    let mut messages = vec![json!({"gherkinDocument": compiled.document}), json!({"testRunStarted": {}})];
    for (row, pickle) in compiled.pickles.iter().enumerate() {
        let steps: Vec<_> = pickle.steps.iter().map(|step| json!({"id": step.id, "pickleStepId": step.id})).collect();
        messages.push(json!({"pickle": pickle}));
        messages.push(json!({"testCase": {"id": pickle.id, "pickleId": pickle.id, "testSteps": steps}}));
        messages.push(json!({"testCaseStarted": {"id": pickle.id, "testCaseId": pickle.id}}));
        for (place, step) in pickle.steps.iter().enumerate() {
            let result = match (row, place) {
                (7, 40) => json!({"status": "FAILED", "message": "the bus broke down"}),
                (8, _) => json!({"status": "SKIPPED"}),
                _ => json!({"status": "PASSED"}),
            };
            messages.push(json!({"testStepFinished": {"testCaseStartedId": pickle.id, "testStepId": step.id, "testStepResult": result}}));
        }
        messages.push(json!({"testCaseFinished": {"testCaseStartedId": pickle.id}}));
    }
    messages.push(json!({"testRunFinished": {"success": false}}));
    Stream(messages)
}

/// Its report from Messages, and from Cucumber JSON, which has no outlines.
fn sites() -> [Site; 2] {
    let (stream, mut builder, mut json) = (large_outline(), RunBuilder::new(), Vec::new());
    builder.add_reader("run.ndjson", stream.text().as_bytes()).unwrap();
    cucumber_json::write(&builder.finish(), AttachmentBodies::new(), &mut json).unwrap();
    [Site::of(Reporter::new(), &[stream]), Site::of_inputs(Reporter::new(), &[Input::bytes("run.json", json)])]
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_row_gets_its_steps_when_it_is_opened_and_search_finds_them_before() {
    for site in sites() {
        let browser = site.open("index.html");
        assert_eq!(browser.visible(".brief").len(), 299);
        browser.click(".brief[data-status=skipped] td:nth-child(2)");
        let steps = browser.visible(".more .steps > li");
        assert_eq!((steps.len(), &*steps[0], &*steps[40]), (41, "– Given a bus", "– Then I reach stop <8>"));
        assert_eq!(browser.visible(".more .colophon code"), ["fares.feature:55"]);

        browser.type_into("#search", "\"reach stop <250>\"");
        assert_eq!(browser.visible(".case .steps > li:last-child"), ["✓ Given a bus", "✓ Then I reach stop <250>"]);
        site.assert_self_contained(&browser);
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn without_script_every_result_and_the_failure_can_be_read() {
    let browser = Browser::start();
    browser.disable_scripts();
    for site in sites() {
        browser.go(&site.url("index.html"));
        let results = browser.visible("tbody.case > tr:first-child .pill");
        assert_eq!(
            (results.len(), &results[6..9]),
            (300, &["✓ passed", "✕ failed", "– skipped"].map(String::from)[..])
        );
        assert_eq!(browser.visible(".outline .head .steps > li").len(), 40);
        browser.click("[data-status=failed] summary");
        assert_eq!(browser.visible(".more .message"), ["the bus broke down"]);
    }
}
