//! `cukeproof matrix` and `cukeproof diff`, as people and scripts see them.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use cukeproof_test_support::gallery::{gallery, hostile_gallery, save};
use cukeproof_test_support::{Draft, Saved, Stream, fixture};
use insta::assert_snapshot;
use tempfile::tempdir;

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn run_with(folder: impl AsRef<Path>, arguments: &str, input: impl Into<Stdio>) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cukeproof"));
    let output = command.args(arguments.split(' ')).current_dir(&folder).stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    run_with(folder, arguments, Stdio::null())
}

#[test]
fn matrix_succeeds_whatever_the_verdicts_and_warns_of_what_it_left_out() {
    let ran = run(gallery(), "matrix . -o site");
    assert_eq!(ran.status, 0);
    assert_snapshot!("matrix_text", format!("{}{}", ran.err, ran.out.replace('\\', "/")));
}

#[test]
fn matrix_json_keeps_its_shape() {
    let reports = gallery();
    assert_eq!(run(&reports, "matrix acknowledging.json ruby doctored.json -o site").status, 0);
    assert_snapshot!("matrix_json", fs::read_to_string(reports.path().join("site/matrix.json")).unwrap());
}

#[test]
fn matrix_takes_a_suite_and_a_title() {
    let site = tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cukeproof"));
    command.args(["matrix", "reports", "--suite", "suite", "--title", "Ours & theirs", "-o"]).arg(site.path());
    let output = command.current_dir(fixture("")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("completeness proven").count(), 3);
    assert!(fs::read_to_string(site.path().join("index.html")).unwrap().contains("<h1>Ours &amp; theirs</h1>"));
}

#[test]
fn what_cannot_be_done_exits_2_and_names_the_path() {
    let reports = gallery();
    for (arguments, named) in [
        ("matrix gone -o site", "gone"),
        ("matrix . -o site --suite gone", "gone"),
        ("matrix . -o sound.json", "sound.json"),
        ("diff gone.json sound.json", "gone.json"),
        ("diff sound.json cut.json", "cut.json"),
        ("diff sound.json .", "name the one to compare"),
        ("diff - -", "standard input"),
    ] {
        let ran = run(&reports, arguments);
        assert_eq!((ran.status, &*ran.out), (2, ""), "{arguments}");
        assert!(ran.err.contains(named), "{arguments}: {}", ran.err);
    }
    assert!(!reports.path().join("site").exists());
}

#[test]
fn diff_shows_a_regression_and_the_changed_claim_in_each_format() {
    let reports = gallery();
    for format in ["text", "json", "markdown"] {
        let ran = run(&reports, &format!("diff sound.json acknowledging.json --format {format}"));
        assert_eq!((ran.status, &*ran.err), (1, ""));
        assert_snapshot!(format!("diff_reports_{format}"), ran.out);
    }
}

#[test]
fn diff_compares_plain_runs_in_each_format() {
    for format in ["text", "json", "markdown"] {
        let ran = run(fixture("runs"), &format!("diff mixed.ndjson rerun.ndjson --format {format}"));
        assert_eq!(ran.status, 1);
        assert_snapshot!(format!("diff_runs_{format}"), ran.out);
    }
}

#[test]
fn diff_fails_only_for_what_got_worse() {
    let reports = gallery();
    let status = |(old, new)| run(&reports, &format!("diff {old}.json {new}.json")).status;
    let pairs = [("sound", "sound"), ("failing", "sound"), ("failing", "failing"), ("sound", "failing")];
    assert_eq!(pairs.map(status), [0, 0, 0, 1]);
    assert_eq!(status(("failing", "doctored")), 1);
}

#[test]
fn diff_reads_a_stream_however_it_was_saved_or_from_standard_input() {
    let folder = tempdir().unwrap();
    let text = Stream::fixture("reports/failing").text();
    fs::copy(fixture("reports/sound.ndjson"), folder.path().join("old.ndjson")).unwrap();
    let diff_with = |bytes: &[u8]| {
        let new = folder.path().join("new.ndjson");
        fs::write(&new, bytes).unwrap();
        run_with(&folder, "diff old.ndjson -", File::open(new).unwrap())
    };
    let clean = diff_with(text.as_bytes());
    assert!(clean.out.ends_with("Worse: 1 regressed, 12 unchanged\n"), "{clean:?}");
    for saved in Saved::ALL {
        assert_eq!(diff_with(&saved.bytes(&text)).out, clean.out, "{saved:?}");
    }
    assert_eq!(diff_with(b"").status, 1, "a run that wrote nothing removed every scenario");
}

#[test]
fn an_authors_text_cannot_drive_the_terminal_or_become_markup() {
    let reports = hostile_gallery();
    let mut draft = Draft::fixture("known-deviation");
    draft.envelope["knownDeviations"][0]["summary"] = "\u{1b}[2J\r\nNo worse".into();
    save(draft, reports.path().join("codes.json"));
    let text = run(&reports, "diff invalid.json codes.json").out;
    assert!(!text.contains(['\u{1b}', '\r']) && !text.contains("\nNo worse"), "{text}");

    let markdown = run(&reports, "diff codes.json invalid.json --format markdown").out;
    let mut outside_code = markdown.lines().flat_map(|line| line.split('`').step_by(2));
    assert!(markdown.contains("onerror") && outside_code.all(|it| !it.replace("\\<", "").contains('<')), "{markdown}");
}
