use std::fs;

use cukeproof_rollup::{Input, OpenError, Run};
use cukeproof_test_support::{Draft, Saved, Stream, fixture};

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
    let expected = [Input::Stream(folder.join("bare.jsonl")), Input::Envelope(written.envelope.clone())];
    assert_eq!(Input::find([folder, &written.stream, &written.envelope]).unwrap(), expected);
}

#[test]
fn a_damaged_envelope_is_found_and_its_stream_does_not_pass_as_bare() {
    let written = Draft::fixture("sound").write();
    for damaged in ["", r#"{"schemaVersion": "1", "provi"#, "{}"] {
        fs::write(&written.envelope, damaged).unwrap();
        assert_eq!(Input::find([written.folder.path()]).unwrap(), [Input::Envelope(written.envelope.clone())]);
    }
}

#[test]
fn content_and_not_the_name_says_what_a_file_is() {
    let written = Draft::fixture("sound").write();
    let (stream, envelope) = (written.folder.path().join("messages.json"), written.folder.path().join("envelope.txt"));
    fs::copy(&written.stream, &stream).unwrap();
    fs::copy(&written.envelope, &envelope).unwrap();
    assert_eq!(Input::find([&stream, &envelope]).unwrap(), [Input::Stream(stream), Input::Envelope(envelope)]);
}

#[test]
fn nothing_to_read_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Input::find([folder.path()]), Err(OpenError::NothingFound { .. })));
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
fn a_wrong_digest_is_a_warning() {
    let written = Draft::fixture("failing").write();
    fs::copy(fixture("reports/sound.ndjson"), &written.stream).unwrap();
    assert!(Run::open(&written.envelope).unwrap().warnings()[0].message.contains("digest"));
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_read_is_still_listed() {
    let written = Draft::fixture("sound").write();
    let dangling = written.folder.path().join("absent.json");
    std::os::unix::fs::symlink("nowhere", &dangling).unwrap();
    let expected = [Input::Envelope(dangling), Input::Envelope(written.envelope.clone())];
    assert_eq!(Input::find([written.folder.path()]).unwrap(), expected);
}
