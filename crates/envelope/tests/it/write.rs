use std::fs;
use std::io::{self, Read};

use cukeproof_envelope::{Digest, Envelope, KnownDeviation, WriteError, write_atomically};
use cukeproof_test_support::{files, fixture, json, name_of};
use serde_json::json;
use tempfile::TempDir;

fn claim() -> Envelope {
    Envelope::read(fixture("reports/sound.json")).unwrap()
}

fn contents(folder: &TempDir) -> Vec<(String, Vec<u8>)> {
    files(folder, "").iter().map(|path| (name_of(path).to_owned(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_report_is_written_in_the_current_shape() {
    let (folder, mut claim) = (TempDir::new().unwrap(), claim());
    let backend = claim.backend.as_mut().unwrap();
    backend.backend_type = backend.control_api.take();
    claim.write_report(folder.path().join("a.json"), &b"{}\n"[..]).unwrap();

    let written = json(folder.path().join("a.json"));
    assert_eq!(written["backend"], json!({"controlApi": "in-process"}));
    assert_eq!(written["declaration"], json!({"declared": ["@object", "@targeting"]}));
    assert_eq!(written.get("knownDeviations"), None);
    assert_eq!(written["results"]["location"], "a.ndjson");
    assert_eq!(written["results"]["digest"], Digest::of(b"{}\n").to_string());
}

#[test]
fn a_stream_that_fails_midway_leaves_the_earlier_report_whole() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.json");
    claim().write_report(&path, &b"earlier"[..]).unwrap();
    let before = contents(&folder);

    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    assert!(matches!(claim().write_report(&path, b"later".chain(Broken)), Err(WriteError::Stream { .. })));
    let full = write_atomically(&path, |out| out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
    assert!(full.unwrap_err().to_string().contains("a.json"));
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_failed_write_names_its_path() {
    let folder = TempDir::new().unwrap();
    let error = claim().write_report(folder.path().join("absent/a.json"), io::empty()).unwrap_err();
    assert!(error.to_string().contains("a.ndjson"), "{error}");
}

#[test]
fn a_claim_that_would_not_be_sound_is_not_written() {
    let folder = TempDir::new().unwrap();
    let refusal = |edit: fn(&mut Envelope)| {
        let mut claim = claim();
        edit(&mut claim);
        claim.write_report(folder.path().join("a.json"), io::empty()).unwrap_err()
    };
    assert!(matches!(refusal(|it| it.provider.language = "cobol".into()), WriteError::Malformed { .. }));
    assert!(matches!(refusal(|it| it.declaration.declared.push("@caching".into())), WriteError::Conflict { .. }));
    assert!(matches!(refusal(|it| it.backend = None), WriteError::NoControlApi { .. }));
    let silent = refusal(|it| it.known_deviations.push(KnownDeviation::default()));
    assert!(matches!(silent, WriteError::DeviationWithoutSummary { .. }));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn sealing_leaves_a_stream_in_place_and_never_overwrites_it() {
    let folder = TempDir::new().unwrap();
    let stream = folder.path().join("run.json");
    fs::write(&stream, "{}\n").unwrap();
    assert!(matches!(claim().seal(&stream, &stream), Err(WriteError::WouldOverwriteStream { .. })));
    assert_eq!(claim().seal(folder.path().join("a.json"), &stream).unwrap().results.location, "run.json");
    assert_eq!(fs::read(&stream).unwrap(), b"{}\n");
}
