//! No file in a folder vanishes, and no bystander is taken for a fault.

use std::fs;
use std::io::Write;
use std::path::Path;

use cukeproof_test_support::{Stream, fixture};
use tempfile::TempDir;

use crate::support::{Ran, command, finish, run};

/// A folder with a run that passes `--check --all-ran`, and these files.
fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture("reports/sound.ndjson"), folder.path().join("a.ndjson")).unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn gate(folder: &Path, more: &str) -> Ran {
    run(&format!("summary --check --all-ran -f json {more}"), &[&folder])
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn failing() -> Stream {
    Stream::fixture("runs/shard-1")
}

#[test]
fn a_failing_shard_is_read_however_it_is_named_or_packed() {
    let text = failing().text();
    let logged = "[INFO] Running\n".repeat(2000) + &text;
    let files: [(&str, &[u8]); 6] = [
        ("b.ndjson.gz", &gzip(text.as_bytes())),
        ("b.ndjson", &gzip(text.as_bytes())),
        ("b.ndjson", logged.as_bytes()),
        ("b.NDJSON.1", text.as_bytes()),
        ("deep/messages.json", text.as_bytes()),
        ("b.txt", text.as_bytes()),
    ];
    for file in files {
        let ran = gate(folder(&[file]).path(), "");
        assert_eq!((ran.code, &ran.json()["scenarios"]["failed"]), (1, &1.into()), "{}", file.0);
    }
}

#[test]
fn a_file_that_may_hold_results_and_is_not_read_is_named_and_fails_the_gate() {
    let indented: String = failing().0.iter().map(|message| format!("{message:#}\n")).collect();
    let listed = serde_json::to_vec(&failing().0).unwrap();
    let prefixed: String = failing().text().lines().map(|line| format!("12:00 {line}\n")).collect();
    let without_bom: Vec<_> = failing().text().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, &[u8], &str); 9] = [
        ("b.ndjson", indented.as_bytes(), "indented"),
        ("b.json", &listed, "inside other JSON"),
        ("b.ndjson", prefixed.as_bytes(), "may have been a message"),
        ("b.ndjson", br#"{"message":"Artifact not found"}"#, "JSON of another kind"),
        ("b.ndjson", b"<html>502</html>", "HTML"),
        ("b.ndjson", b"", "it is empty"),
        ("b.jsonl", &without_bom, "UTF-16"),
        ("b.ndjson.xz", b"\xfd7zXZ\0", "xz"),
        ("b.zip", b"PK\x03\x04", "zip"),
    ];
    for (name, bytes, cause) in files {
        let folder = folder(&[(name, bytes)]);
        let ran = gate(folder.path(), "");
        assert!(ran.code == 1 && ran.err.contains(name) && ran.err.contains(cause), "{name}: {}", ran.err);
        assert_eq!(gate(folder.path(), "--exclude b.*").code, 0, "{name}");
    }
}

#[test]
fn a_damaged_archive_may_be_a_shard() {
    let folder = folder(&[("traces/1.zip", b"PK\x03\x04")]);
    assert_eq!(gate(folder.path(), "").json()["outcome"], "incomplete");
    assert_eq!(gate(folder.path(), "--exclude traces").code, 0);
}

#[test]
fn bystanders_are_neither_results_nor_faults() {
    let folder = folder(&[
        ("a.json", br#"{"name": "shop"}"#),
        ("tsconfig.json", b"{\n  // strict\n  \"compilerOptions\": {},\n}"),
        ("list.json", br#"[{"id": 1, "name": "x", "price": 2}]"#),
        ("traffic.ndjson", br#"{"method":"GET","uri":"/","testId":"1"}"#),
        ("tests.jsonl", br#"{"event":"start","testId":"1"}"#),
        ("._a.ndjson", b"\0\x05\x16\x07"),
    ]);
    let stream = folder.path().join("a.ndjson");
    for (words, name) in
        [("report", "site"), ("junit", "junit.xml"), ("scenarios -f json", "s.json"), ("merge", "all.ndjson")]
    {
        assert_eq!(run(words, &[&stream, &"-o", &folder.path().join(name)]).code, 0, "{words}");
    }
    let redirect = fs::File::create(folder.path().join("out.ndjson")).unwrap();
    let ran = finish(command("summary --check --all-ran --shards 1", &[&folder.path()]).stdout(redirect));
    assert_eq!((ran.code, &*ran.err), (0, ""));
}

#[test]
#[cfg(unix)]
fn linked_folders_are_followed_once() {
    let (outer, inner) = (folder(&[]), tempfile::tempdir().unwrap());
    fs::write(inner.path().join("b.ndjson"), failing().text()).unwrap();
    for (target, link) in
        [(&inner, outer.path().join("x")), (&inner, outer.path().join("y")), (&outer, inner.path().join("up"))]
    {
        std::os::unix::fs::symlink(target.path(), link).unwrap();
    }
    assert_eq!(gate(outer.path(), "").json()["scenarios"]["failed"], 1);
}

#[test]
fn gzip_is_read_from_standard_input() {
    let folder = folder(&[("b.gz", &gzip(failing().text().as_bytes()))]);
    let ran = finish(command("summary - -f json", &[]).stdin(fs::File::open(folder.path().join("b.gz")).unwrap()));
    assert_eq!(ran.json()["scenarios"]["failed"], 1);
}

#[test]
fn a_named_file_in_another_format_is_refused_by_every_command() {
    let folder = folder(&[("junit.xml", b"<?xml version=\"1.0\"?><testsuite/>")]);
    let (junit, site) = (folder.path().join("junit.xml"), folder.path().join("site"));
    let commands = ["summary", "scenarios", "verify", "junit", "merge"].map(|words| run(words, &[&junit]));
    let others = [
        run("diff", &[&junit, &junit]),
        run("report", &[&junit, &"-o", &site]),
        run("matrix", &[&junit, &"-o", &site]),
    ];
    for ran in commands.into_iter().chain(others) {
        assert!(ran.code == 2 && ran.err.contains("JUnit XML"), "{}", ran.err);
    }
}

#[test]
fn the_gate_takes_a_suite_a_number_of_shards_and_a_least_number_of_passes() {
    let code = |words: &str| run(&format!("summary --check {words}"), &[]).code;
    assert_eq!(code("reports/sound.ndjson --suite suite/gherkin --shards 1 --min-passed 1"), 0);
    for words in ["--suite runs/features", "--shards 2", "--min-passed 3"] {
        assert_eq!(code(&format!("runs/filtered.ndjson {words}")), 1, "{words}");
    }
}
