//! `cukeproof matrix` and `cukeproof diff`, as people and scripts see them.

mod corpus;
mod registry;

use std::fs;

use crate::support::{piped, run, run_in};
use cukeproof_test_support::gallery::{gallery, hostile_gallery, save};
use cukeproof_test_support::{Draft, Saved, Stream, fixture};
use insta::assert_snapshot;
use tempfile::tempdir;

#[test]
fn matrix_succeeds_whatever_the_verdicts_and_warns_of_what_it_left_out() {
    let ran = run_in(gallery(), "matrix . -o site");
    assert_eq!(ran.code, 0);
    assert_snapshot!("matrix_text", format!("{}{}", ran.err, ran.out.replace('\\', "/")));
}

#[test]
fn matrix_json_keeps_its_shape() {
    let reports = gallery();
    assert_eq!(run_in(&reports, "matrix acknowledging.json ruby doctored.json -o site").code, 0);
    assert_snapshot!("matrix_json", fs::read_to_string(reports.path().join("site/matrix.json")).unwrap());
}

#[test]
#[cfg(unix)]
fn a_report_that_cannot_be_opened_is_listed_and_stops_nothing() {
    let reports = tempdir().unwrap();
    save(Draft::fixture("sound"), reports.path().join("sound.json"));
    std::os::unix::fs::symlink("nowhere", reports.path().join("lost.json")).unwrap();
    let ran = run_in(&reports, "matrix . -o site");
    assert!(ran.code == 0 && ran.out.ends_with("(1 of 2 counted)\n"), "{}", ran.out);
    assert!(fs::read_to_string(reports.path().join("site/index.html")).unwrap().contains("cannot open lost.json"));
}

#[test]
fn matrix_takes_a_suite_and_a_title() {
    let site = tempdir().unwrap();
    let ran = run("matrix reports --suite suite --title", &[&"Ours & theirs", &"-o", &site.path()]);
    assert_eq!(ran.out.matches("completeness proven").count(), 3);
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
        let ran = run_in(&reports, arguments);
        assert_eq!((ran.code, &*ran.out), (2, ""), "{arguments}");
        assert!(ran.err.contains(named), "{arguments}: {}", ran.err);
    }
    assert!(!reports.path().join("site").exists());
}

#[test]
fn diff_shows_a_regression_and_the_changed_claim_in_each_format() {
    let reports = gallery();
    for format in ["text", "json", "markdown"] {
        let ran = run_in(&reports, &format!("diff sound.json acknowledging.json --format {format}"));
        let warning = "warning: these are reports of different providers: in-memory (javascript) and coercing (go)\n";
        assert_eq!((ran.code, &*ran.err), (1, warning));
        assert_snapshot!(format!("diff_reports_{format}"), ran.out);
    }
}

#[test]
fn diff_compares_plain_runs_in_each_format() {
    for format in ["text", "json", "markdown"] {
        let ran = run_in(fixture("runs"), &format!("diff mixed.ndjson rerun.ndjson --format {format}"));
        assert_eq!(ran.code, 1);
        assert_snapshot!(format!("diff_runs_{format}"), ran.out);
    }
}

#[test]
fn diff_fails_only_for_what_got_worse() {
    let reports = gallery();
    let status = |(old, new)| run_in(&reports, &format!("diff {old}.json {new}.json")).code;
    let pairs = [("sound", "sound"), ("failing", "sound"), ("failing", "failing"), ("sound", "failing")];
    assert_eq!(pairs.map(status), [0, 0, 0, 1]);
    assert_eq!(status(("failing", "doctored")), 1);
}

#[test]
fn diff_reads_a_stream_however_it_was_saved_or_from_standard_input() {
    let text = Stream::fixture("reports/failing").text();
    let clean = piped(&text, "diff reports/sound.ndjson - --format json").json();
    assert_eq!(clean["regressed"][0]["example"]["key"], "dark-mode");
    let folder = tempdir().unwrap();
    let new = folder.path().join("new.ndjson");
    for saved in Saved::ALL {
        fs::write(&new, saved.bytes(&text)).unwrap();
        let mut diff = run("diff --format json reports/sound.ndjson", &[&new]).json();
        diff["new"]["path"] = "-".into();
        assert_eq!(diff, clean, "{saved:?}");
    }
    assert_eq!(piped("", "diff reports/sound.ndjson -").code, 1, "a run that wrote nothing removed every scenario");
}

#[test]
fn an_authors_text_cannot_drive_the_terminal_or_become_markup() {
    let reports = hostile_gallery();
    let mut draft = Draft::fixture("known-deviation");
    draft.envelope["knownDeviations"][0]["summary"] = "\u{1b}[2J\r\nNo worse".into();
    save(draft, reports.path().join("codes.json"));
    let text = run_in(&reports, "diff invalid.json codes.json").out;
    assert!(!text.contains(['\u{1b}', '\r']) && !text.contains("\nNo worse"), "{text}");

    let markdown = run_in(&reports, "diff codes.json invalid.json --format markdown").out;
    let mut outside_code = markdown.lines().flat_map(|line| line.split('`').step_by(2));
    assert!(markdown.contains("onerror") && outside_code.all(|it| !it.replace("\\<", "").contains('<')), "{markdown}");
}
