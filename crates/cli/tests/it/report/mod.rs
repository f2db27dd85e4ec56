//! `cukeproof report`, run from `fixtures/`.

use std::fs::{self, File};
use std::process::Stdio;

use crate::support::{Ran, command, finish};
use cukeproof_test_support::fixture;

const TOOLSHED: &str =
    "traffic/run/messages.ndjson --captures traffic/run/traffic.ndjson --tests traffic/run/tests.ndjson";

/// How the command went, and its `index.html`, which is empty if there is none.
fn report(arguments: &str) -> (Ran, String) {
    report_reading(arguments, Stdio::null())
}

fn report_reading(arguments: &str, stdin: impl Into<Stdio>) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("new").join("site");
    let mut ran = finish(command(&format!("report {arguments} -o"), &[&site]).stdin(stdin));
    ran.out = ran.out.replace(site.to_str().unwrap(), "SITE").replace('\\', "/");
    assert_eq!(site.join("specifications.html").exists(), ran.code == 0);
    (ran, fs::read_to_string(site.join("index.html")).unwrap_or_default())
}

#[test]
fn a_red_run_is_written_and_exits_0() {
    let (ran, page) = report(TOOLSHED);
    let counts = "10 scenarios: 8 passed, 1 skipped, 1 failed; 2 retried; 1 flaky";
    assert_eq!((ran.code, &*ran.err), (0, ""));
    assert_eq!(
        ran.out,
        format!(
            "Outcome: failed (10.516 s), completeness unproven\n  1 scenario failed\n{counts}\nWrote SITE/index.html\n"
        )
    );
    assert!(page.contains("POST /loans"));
}

#[test]
fn a_stream_may_come_on_standard_input() {
    let (ran, page) = report_reading("-", File::open(fixture("runs/mixed.ndjson")).unwrap());
    assert!(ran.code == 0 && page.contains("expected 13, found 12"), "{}", ran.err);
}

#[test]
fn a_report_gives_its_verdict_and_the_outcome_only_if_there_is_more_to_the_run() {
    let (ran, _) = report("reports/doctored.json");
    assert!(ran.code == 0 && ran.out.starts_with("Verdict: invalid") && !ran.out.contains("Outcome"), "{}", ran.out);
    let (ran, _) = report("reports/sound.json runs/mixed.ndjson --suite suite");
    assert!(ran.out.starts_with("Verdict: passed (completeness proven"), "{}", ran.out);
    assert!(ran.out.contains("\nOutcome: failed "), "{}", ran.out);
}

#[test]
fn redaction_can_be_widened_or_turned_off() {
    let shown = |flags| {
        let page = report(&format!("{TOOLSHED} {flags}")).1;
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
        assert!(!report(inputs).1.contains(text) && report(&format!("{inputs} {option}")).1.contains(text), "{option}");
    }
    assert!(
        report(TOOLSHED).1.contains("loop ×") && !report(&format!("{TOOLSHED} --no-collapse")).1.contains("loop ×")
    );
}

#[test]
fn warnings_go_to_standard_error_and_the_page() {
    let (ran, page) = report("runs/mixed.ndjson --captures traffic/run/traffic.ndjson");
    let warning = "has no `kronikol-test-id` attachment";
    assert!(ran.code == 0 && ran.err.contains(warning) && page.contains(warning), "{}", ran.err);
}

#[test]
fn an_input_that_is_not_there_exits_2_and_writes_nothing() {
    for option in
        ["", "--captures", "--tests", "--attachments-base", "--suite", "--expect-failures", "--quarantine", "--key"]
    {
        let (ran, page) = report(&format!("runs/mixed.ndjson {option} nowhere"));
        assert!(ran.code == 2 && ran.err.contains("nowhere") && page.is_empty(), "{option}: {}", ran.err);
    }
    assert_eq!(report("").0.code, 2);
}

/// A folder with these files, and the run of a command in it.
fn report_in(files: &[(&str, &[u8])], arguments: &str) -> (tempfile::TempDir, Ran) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let ran = finish(command(&format!("report {arguments}"), &[]).current_dir(&folder));
    (folder, ran)
}

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

#[test]
fn no_input_is_overwritten() {
    let (run, log) = (bytes("runs/mixed.ndjson"), bytes("traffic/run/tests.ndjson"));
    let files = [("in/run.ndjson", &*run), ("log.ndjson", &log), ("list.txt", b"a key")];
    for (name, content) in files {
        for mode in ["", "--single-file"] {
            let (folder, ran) =
                report_in(&files, &format!("in --tests log.ndjson --quarantine list.txt {mode} -o ./{name}"));
            assert!(
                ran.code == 2 && ran.err.contains(if mode.is_empty() { "did not write it" } else { "is an input" }),
                "{name} {mode}: {}",
                ran.err
            );
            assert!(fs::read(folder.path().join(name)).unwrap() == content);
        }
    }
}

#[test]
fn a_folder_of_captures_hides_no_shard_and_no_outcome() {
    let (failing, passing) = (bytes("runs/shard-1.ndjson"), bytes("runs/shard-2.ndjson"));
    let outcome = |name: &str, content: &[u8], arguments: &str| {
        let (_, ran) = report_in(
            &[("in/shard-1.ndjson", &passing), (name, content)],
            &format!("{arguments} --allow-partial -o site"),
        );
        (ran.out.split([' ', ',']).nth(1).unwrap_or_default().to_owned(), ran.err.contains(name))
    };
    for arguments in ["--captures in", "in --captures in"] {
        assert_eq!(outcome("in/shard-2.ndjson.1", &failing, arguments).0, "failed");
        assert_eq!(outcome("in/shard-2.ndjson", b"", arguments), ("incomplete".into(), true));
        assert_eq!(outcome("in/shard-2.ndjson", br#"{"message":"Not found"}"#, arguments), ("incomplete".into(), true));
        assert_eq!(outcome("in/traffic.ndjson", b"", arguments), ("passed".into(), true));
        assert_eq!(outcome("in/tests.ndjson", b"", arguments), ("passed".into(), true));
        assert_eq!(
            outcome("in/old.ndjson", &failing, &format!("{arguments} --exclude old.*")),
            ("passed".into(), false)
        );
    }
    assert_eq!(outcome("in/log.ndjson", b"", "in --tests in/log.ndjson"), ("passed".into(), true));
    assert!(outcome("in/shard-2.ndjson", &failing, "in/shard-1.ndjson --captures in").1);
}

#[test]
fn a_report_among_the_captures_is_verified() {
    let (envelope, stream) = (bytes("reports/doctored.json"), bytes("reports/doctored.ndjson"));
    let (_, ran) =
        report_in(&[("in/doctored.json", &envelope), ("in/doctored.ndjson", &stream)], "--captures in -o site");
    assert!(ran.out.starts_with("Verdict: invalid"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_single_file_is_all_that_is_written() {
    let (folder, ran) =
        report_in(&[("in/run.ndjson", &bytes("runs/mixed.ndjson"))], "in --single-file -o out/run.html");
    assert!(ran.code == 0 && ran.out.ends_with("run.html\n"), "{}{}", ran.out, ran.err);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 1);
    assert!(
        fs::read_to_string(folder.path().join("out/run.html"))
            .unwrap()
            .contains("data:application/octet-stream;base64,")
    );
}

#[test]
fn environments_are_named() {
    let (ran, page) = report("--env staging=runs/shard-1.ndjson --env live=runs/shard-2.ndjson");
    assert!(ran.out.starts_with("Outcome: failed") && page.contains(r#"<option value="staging">"#), "{}", ran.err);
}

#[test]
fn only_a_signature_that_was_checked_is_called_verified() {
    let cases = [
        ("signed/sound.json", "signature unchecked", "passed"),
        ("signed/sound.json --key signed/cosign.pub", "signature verified", "passed"),
        ("signed/sound.json --key signed/other.pub", "signature invalid", "invalid"),
        ("reports/sound.json --key signed/cosign.pub", "signature absent", "invalid"),
        ("signed/sound.ndjson --key signed/cosign.pub", "signature absent", "invalid"),
    ];
    for (arguments, state, verdict) in cases {
        let (ran, page) = report(arguments);
        assert!(
            ran.out.starts_with(&format!("Verdict: {verdict}")) && page.contains(state),
            "{arguments}: {}",
            ran.out
        );
        assert_eq!(page.contains("signature verified"), state == "signature verified");
    }
}
