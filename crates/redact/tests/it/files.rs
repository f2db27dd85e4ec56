use std::io::{Cursor, Read, Write};

use cukeproof_redact::{Pass, Redactor};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_keeps_its_members_and_loses_its_secrets() {
    let picture = b"\x89PNG\0password=hunter2";
    let original = zipped(&[
        ("0.trace", br#"{"log":"fill(hunter2)"}"#),
        ("shot.png", picture),
        ("0.network", br#"{"password":"hunter2"}"#),
    ]);
    let mut redactor = Redactor::default();
    Pass::Learn(&mut redactor).file(&original).unwrap();
    let mut zip = ZipArchive::new(Cursor::new(Pass::Redact(&redactor).file(&original).unwrap().unwrap())).unwrap();
    let contents = [0, 1, 2].map(|index| {
        let mut content = Vec::new();
        zip.by_index(index).unwrap().read_to_end(&mut content).unwrap();
        content
    });
    assert_eq!(contents, [&br#"{"log":"fill([REDACTED])"}"#[..], picture, br#"{"password":"[REDACTED]"}"#]);
}

#[test]
fn a_zip_that_cannot_be_searched_is_refused() {
    let whole = zipped(&[("log.txt", b"password=hunter2")]);
    assert!(Pass::Redact(&Redactor::default()).file(&whole[..whole.len() - 30]).is_err());
}
