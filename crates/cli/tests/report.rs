//! `cukeproof report`, run from `fixtures/`.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use cukeproof_test_support::fixture;

const TOOLSHED: &str =
    "traffic/run/messages.ndjson --captures traffic/run/traffic.ndjson --tests traffic/run/tests.ndjson";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
    /// `index.html`, and empty if there is none.
    page: String,
}

fn report(arguments: &str) -> Ran {
    report_reading(arguments, Stdio::null())
}

fn report_reading(arguments: &str, stdin: impl Into<Stdio>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("new").join("site");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cukeproof"));
    command.current_dir(fixture("")).env("NO_COLOR", "1").stdin(stdin);
    let output = command.arg("report").args(arguments.split_whitespace()).arg("-o").arg(&site).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(site.to_str().unwrap(), "SITE").replace('\\', "/");
    let page = fs::read_to_string(site.join("index.html")).unwrap_or_default();
    assert_eq!(site.join("specifications.html").exists(), output.status.success());
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr), page }
}

#[test]
fn a_red_run_is_written_and_exits_0() {
    let ran = report(TOOLSHED);
    let counts = "10 scenarios: 8 passed, 1 skipped, 1 failed; 2 retried; 1 flaky";
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    assert_eq!(ran.stdout, format!("Outcome: failed\n{counts}\nWrote SITE/index.html\n"));
    assert!(ran.page.contains("POST /loans"));
}

#[test]
fn a_stream_may_come_on_standard_input() {
    let ran = report_reading("-", File::open(fixture("runs/mixed.ndjson")).unwrap());
    assert!(ran.code == 0 && ran.page.contains("expected 13, found 12"), "{}", ran.stderr);
}

#[test]
fn a_report_gives_its_verdict_and_the_outcome_only_if_there_is_more_to_the_run() {
    let ran = report("reports/doctored.json");
    assert!(
        ran.code == 0 && ran.stdout.starts_with("Verdict: invalid") && !ran.stdout.contains("Outcome"),
        "{}",
        ran.stdout
    );
    let ran = report("reports/sound.json runs/mixed.ndjson --suite suite");
    assert!(ran.stdout.starts_with("Verdict: passed (completeness proven"), "{}", ran.stdout);
    assert!(ran.stdout.contains("\nOutcome: failed\n"), "{}", ran.stdout);
}

#[test]
fn redaction_can_be_widened_or_turned_off() {
    let shown = |flags| {
        let page = report(&format!("{TOOLSHED} {flags}")).page;
        ["correct-horse-77", "inventory-key-4471", "member&quot;: &quot;ada"].map(|text| page.contains(text))
    };
    assert_eq!(shown(""), [false, false, true]);
    assert_eq!(shown("--redact member"), [false, false, false]);
    assert_eq!(shown("--no-redact"), [true, true, true]);
    assert_eq!(shown("--no-redact --redact member,password"), [false, true, false]);
}

#[test]
fn each_option_reaches_the_page() {
    let options = [
        ("runs/mixed.ndjson", "--title Kiosk", "<h1>Kiosk</h1>"),
        ("runs/mixed.ndjson", "--include-hooks", "close the till"),
        ("--captures traffic/run/traffic.ndjson", "--fold-unknown Elsewhere", "<h2>Elsewhere</h2>"),
        ("--tests traffic/run/tests.ndjson", "--feature Plain", "<h1>Plain</h1>"),
    ];
    for (inputs, option, text) in options {
        assert!(
            !report(inputs).page.contains(text) && report(&format!("{inputs} {option}")).page.contains(text),
            "{option}"
        );
    }
    assert!(
        report(TOOLSHED).page.contains("loop ×")
            && !report(&format!("{TOOLSHED} --no-collapse")).page.contains("loop ×")
    );
}

#[test]
fn warnings_go_to_standard_error_and_the_page() {
    let ran = report("runs/mixed.ndjson --captures traffic/run/traffic.ndjson");
    let warning = "has no `kronikol-test-id` attachment";
    assert!(ran.code == 0 && ran.stderr.contains(warning) && ran.page.contains(warning), "{}", ran.stderr);
}

#[test]
fn an_input_that_is_not_there_exits_2_and_writes_nothing() {
    for option in ["", "--captures", "--tests", "--attachments-base", "--suite", "--expect-failures"] {
        let ran = report(&format!("runs/mixed.ndjson {option} nowhere"));
        assert!(ran.code == 2 && ran.stderr.contains("nowhere") && ran.page.is_empty(), "{option}: {}", ran.stderr);
    }
    assert_eq!(report("").code, 2);
}
