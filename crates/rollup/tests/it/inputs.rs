use std::fs;
use std::io::Write;

use cukeproof_rollup::{Input, Outcome, Run, RunData};
use cukeproof_test_support::{Draft, Saved, Stream, fixture};

use crate::{open, warns_of};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each input's path, and whether it is a report.
fn found(paths: &[&std::path::Path]) -> Vec<(std::path::PathBuf, bool)> {
    Input::find(paths).unwrap().iter().map(|input| (input.path().to_owned(), input.is_report())).collect()
}

#[test]
fn a_folder_gives_each_report_and_stream_once_and_nothing_else() {
    let written = Draft::fixture("sound").write();
    let folder = written.folder.path();
    let stream = Stream::fixture("runs/filtered").text();
    let files = [
        ("bare.jsonl", stream.as_str()),
        ("package.json", r#"{"name": "shop"}"#),
        ("cucumber.json", r#"[{"keyword": "Feature"}]"#),
        ("traffic.ndjson", r#"{"method": "GET"}"#),
        ("node_modules/other.ndjson", &stream),
        (".cache/old.ndjson", &stream),
    ];
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    let expected = [
        (folder.join(".cache/old.ndjson"), false),
        (folder.join("bare.jsonl"), false),
        (written.envelope.clone(), true),
    ];
    assert_eq!(found(&[folder, &written.stream, &written.envelope]), expected);
}

#[test]
fn a_damaged_envelope_is_found_and_its_stream_does_not_pass_as_bare() {
    let written = Draft::fixture("sound").write();
    for damaged in ["", r#"{"schemaVersion": "1", "provi"#, "{}"] {
        fs::write(&written.envelope, damaged).unwrap();
        assert_eq!(found(&[written.folder.path()]), [(written.envelope.clone(), true)]);
    }
}

#[test]
fn content_and_not_the_name_says_what_a_file_is() {
    let written = Draft::fixture("sound").write();
    let (stream, envelope) = (written.folder.path().join("messages.json"), written.folder.path().join("envelope.txt"));
    fs::copy(&written.stream, &stream).unwrap();
    fs::copy(&written.envelope, &envelope).unwrap();
    assert_eq!(Input::find([&stream, &envelope]).unwrap(), [Input::stream(stream), Input::report(envelope)]);
}

#[test]
fn nothing_to_read_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Input::find([folder.path()]), Err(cukeproof_rollup::inputs::FindError::NothingFound { .. })));
    assert!(Run::open(folder.path().join("absent.ndjson")).unwrap_err().to_string().contains("absent.ndjson"));
}

#[test]
fn a_report_is_the_same_however_it_was_saved() {
    let (draft, clean) = (Draft::fixture("failing"), Run::open(fixture("reports/failing.json")).unwrap().summary());
    for saved in Saved::ALL {
        let written = draft.write_with(saved.bytes(&draft.stream.text()));
        fs::write(&written.envelope, saved.bytes(&fs::read_to_string(&written.envelope).unwrap())).unwrap();
        assert_eq!(Run::open(written.folder.path()).unwrap().summary(), clean, "{saved:?}");
    }
}

#[test]
fn a_report_in_memory_passes_only_with_the_digest_of_its_results() {
    let [envelope, results] = ["json", "ndjson"].map(|it| fs::read(fixture(&format!("reports/sound.{it}"))).unwrap());
    let with = |results: &[u8]| open(&[Input::report_bytes("upload.json", &envelope[..], results)]);
    assert_eq!([with(&results).outcome(), with(&gzip(&results)).outcome()], [Outcome::Passed; 2]);
    let converted = with(String::from_utf8(results).unwrap().replace('\n', "\r\n").as_bytes());
    assert!(converted.outcome() == Outcome::Incomplete && warns_of(&converted, "from LF to CRLF"));
}

#[test]
fn damaged_gzip_gives_what_it_can_and_never_a_pass() {
    let packed = gzip(Stream::fixture("runs/shard-2").text().as_bytes());
    assert_eq!(Run::read(&packed[..]).unwrap().outcome(), Outcome::Partial);
    let run = Run::read(&packed[..packed.len() - 4]).unwrap();
    assert_eq!((run.outcome(), run.summary().scenarios.passed), (Outcome::Incomplete, 3));
    assert!(warns_of(&run, "gzip is damaged"));
}

#[test]
fn a_line_that_may_have_been_a_message_makes_the_run_incomplete_and_chatter_does_not() {
    let green = Stream::fixture("reports/sound").text();
    let outcome = |before: &str| Run::read(format!("{before}{green}").as_bytes()).unwrap().outcome();
    for chatter in ["[INFO] Running\n", "{ a: 1 }\n", "{\"level\":\"info\",\"source\":\"db\"}\n", "<div>\n", "[1, 2]\n"]
    {
        assert_eq!(outcome(chatter), Outcome::Passed, "{chatter}");
    }
    let line = r#"{"testStepFinished":{"testCaseStartedId":"1"}}"#;
    let wrapped = serde_json::json!({"log": line});
    for lost in
        [format!("12:00:01 {line}\n"), format!("{wrapped}\n"), line[..9].to_owned(), format!("{}\n", &line[..9])]
    {
        assert_eq!(outcome(&lost), Outcome::Incomplete, "{lost}");
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (bytes, name) in [(&b"<testsuite/>"[..], "JUnit XML"), (b"PK\x03\x04", "zip"), (b"\xfd7zXZ", "xz")] {
        assert!(Run::read(bytes).unwrap_err().to_string().contains(name), "{name}");
    }
}

#[test]
fn a_run_reads_back_from_its_json() {
    let json = serde_json::to_value(Run::open(fixture("runs/mixed.ndjson")).unwrap()).unwrap();
    assert_eq!(serde_json::to_value(serde_json::from_value::<RunData>(json.clone()).unwrap()).unwrap(), json);
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_read_is_still_listed() {
    let written = Draft::fixture("sound").write();
    let dangling = written.folder.path().join("absent.json");
    std::os::unix::fs::symlink("nowhere", &dangling).unwrap();
    let expected = [(dangling, false), (written.envelope.clone(), true)];
    assert_eq!(found(&[written.folder.path()]), expected);
}
