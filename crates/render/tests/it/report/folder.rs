//! Large reports in parts, and writing over an earlier report.

use std::collections::HashSet;
use std::fs;

use cukeproof_render::report::{ReportError, Reporter};
use cukeproof_rollup::Input;
use cukeproof_test_support::Stream;

use super::support::*;

/// An outline of 1,000 rows that is too heavy for one page, between two small features. Its last row fails.
pub fn large() -> Stream {
    let rows: String = (1..1000).map(|row| format!("| {row} | glows |\n")).collect();
    let outline = format!(
        "Feature: Street\nScenario Outline: Lamp <n>\n{}Then it <does>\nExamples:\n|n|does|\n{rows}|1000|fails with fog|",
        "Given a lamp\n".repeat(28)
    );
    let mut stream = run_of(&["Feature: Empty", &outline, "Feature: Porch\nScenario: Lit"]);
    stream.0.retain(|message| message.get("testStepStarted").is_none());
    // A row with a message keeps its steps in the page.
    for finished in stream.all_mut("testStepFinished").filter(|it| it["testStepResult"]["message"].is_null()) {
        finished["testStepResult"]["message"] = "lit".into();
    }
    stream
}

#[test]
fn a_large_report_is_split_and_a_small_one_then_replaces_it() {
    let site = Site::of(&large());
    let pages: Vec<_> = site.files("").into_iter().map(|name| (site.page(&name), name)).collect();
    let ids = |(page, name): &(_, String)| -> Vec<_> {
        Query::attributes(page, "[id]", "id").iter().map(|id| format!("{name}#{id}")).collect()
    };
    let targets: HashSet<_> = pages.iter().flat_map(ids).chain(site.files("")).collect();
    for (page, name) in &pages {
        for link in page.attributes("a", "href") {
            let link = if link.starts_with('#') { format!("{name}{link}") } else { link.to_owned() };
            assert!(targets.contains(&link), "{name} links to {link}");
        }
    }
    for volume in ["results-", "specifications-"] {
        let parts = pages.iter().filter(|(_, name)| name.starts_with(volume));
        let cases: Vec<_> = parts.map(|(page, _)| page.all(".case").len()).collect();
        assert_eq!((cases.len(), cases.iter().sum()), (4, 1001));
    }
    assert!(site.results().attributes("#failures a", "href")[0].starts_with("results-4.html#s-"));

    assert_eq!(
        Site::within(site.folder, Reporter::new(), &one_scenario()).files(""),
        ["index.html", "specifications.html"]
    );
}

#[test]
fn an_earlier_reports_attachments_go_and_other_files_stay() {
    let site = Site::of(&Stream::fixture("runs/mixed"));
    assert_eq!(site.files("attachments").len(), 1);
    for name in ["results-1.html", "attachments/0123456789abcdef01234567.png"] {
        fs::write(site.path(name), "someone else's").unwrap();
    }
    let site = Site::within(site.folder, Reporter::new(), &one_scenario());
    assert_eq!(site.files(""), ["attachments", "index.html", "results-1.html", "specifications.html"]);
    assert_eq!(site.files("attachments"), ["0123456789abcdef01234567.png"]);
}

#[test]
fn an_input_that_cannot_be_read_leaves_the_earlier_report() {
    let site = Site::of(&one_scenario());
    let before = site.source("index.html");
    let error = Reporter::new().write(&[Input::stream(site.path("absent.ndjson"))], site.path("")).unwrap_err();
    assert!(matches!(error, ReportError::Load(_)), "{error}");
    assert!(site.source("index.html") == before);
}
