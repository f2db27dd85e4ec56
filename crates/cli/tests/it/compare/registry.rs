//! A registry's three commands, and the flags of `diff`.

use std::fs;

use cukeproof_test_support::registry::submit;
use cukeproof_test_support::{Stream, fixture};
use insta::assert_snapshot;
use tempfile::{TempDir, tempdir};

use super::run_in;

const FORMATS: [&str; 4] = ["text", "json", "markdown", "github"];

/// `old` and `new`, between which one provider stays, one regresses, one goes and one comes.
fn submission() -> TempDir {
    let folder = tempdir().unwrap();
    for (path, fixture, name, version) in [
        ("old/alpha.json", "sound", "alpha", "1.0.0"),
        ("old/beta.json", "sound", "beta", "1.9.0"),
        ("old/gamma.json", "sound", "gamma", "1.0.0"),
        ("new/alpha.json", "sound", "alpha", "1.0.0"),
        ("new/beta.json", "sound", "beta", "1.9.0"),
        ("new/beta-next.json", "known-deviation", "beta", "1.10.0"),
        ("new/delta.json", "sound", "delta", "0.1.0"),
    ] {
        submit(&folder, path, fixture, name, version);
    }
    folder
}

#[test]
fn diff_of_two_folders_lists_providers_in_each_format() {
    let folder = submission();
    for format in ["text", "markdown", "github"] {
        let ran = run_in(&folder, &format!("diff old new --format {format}"));
        assert_eq!((ran.code, &*ran.err), (1, ""));
        assert_snapshot!(format!("diff_folders_{format}"), ran.out.replace("old\\", "old/").replace("new\\", "new/"));
    }
    let json = run_in(&folder, "diff old new --format json").json();
    let names = [&json["added"][0], &json["removed"][0], &json["paired"][1]["new"]].map(|it| &it["provider"]["name"]);
    assert_eq!(names, ["delta", "gamma", "beta"]);
    assert_eq!(run_in(&folder, "diff old new --exclude gamma.* --exclude beta-next.*").code, 0);
}

#[test]
fn verify_applies_the_manifest_and_finds_a_copied_stream() {
    let folder = submission();
    let write_manifest = |text: &str| fs::write(folder.path().join("new/cukeproof-registry.toml"), text).unwrap();
    let entry = |name| format!("version = 1\n[[entry]]\nid = 'x'\nname = '{name}'\nlanguage = 'javascript'\n");
    let expect = |code, words: &str| {
        let ran = run_in(&folder, "verify new --deny duplicate-results");
        assert!(ran.code == code && format!("{}{}", ran.out, ran.err).contains(words), "{}{}", ran.out, ran.err);
    };
    write_manifest(&entry("alpha"));
    expect(0, "4 reports");
    write_manifest(&entry("gamma"));
    expect(3, "entry-missing");
    fs::copy(fixture("signed/cosign.pub"), folder.path().join("new/alpha.pub")).unwrap();
    write_manifest(&format!("{}key = 'alpha.pub'", entry("alpha")));
    expect(3, "signature-missing");
    write_manifest("version = 1\nsuite = []");
    expect(2, "cukeproof-registry.toml:2: unknown field `suite`");

    write_manifest("version = 1");
    let copy = fs::read_to_string(folder.path().join("new/alpha.json")).unwrap().replace("\"alpha\"", "\"copy\"");
    fs::write(folder.path().join("new/copy.json"), copy).unwrap();
    expect(1, "duplicate-results");
    assert!(run_in(&folder, "matrix new -o site").err.contains("also that of copy (javascript)"));
}

#[test]
fn the_signature_is_in_every_output() {
    let site = tempdir().unwrap();
    for (flag, state, code) in
        [("", "unchecked", 0), ("--key cosign.pub", "verified", 0), ("--key other.pub", "invalid", 1)]
    {
        for format in FORMATS {
            let ran = run_in(fixture("signed"), &format!("diff sound.json sound.json {flag} --format {format}"));
            assert!(ran.code == code && ran.out.contains(state), "{flag} {format}: {}", ran.out);
            assert_eq!(ran.out.contains("verified"), state == "verified", "{flag} {format}");
        }
        let ran = run_in(fixture("signed"), &format!("matrix . {flag} -o {}", site.path().display()));
        assert!(
            format!("{}{}", ran.out, ran.err).replace('-', " ").contains(&format!("signature {state}")),
            "{}",
            ran.out
        );
    }
}

#[test]
fn different_providers_are_warned_of() {
    let folder = submission();
    let ran = run_in(&folder, "diff old/alpha.json old/beta.json --format markdown");
    assert!(ran.code == 0 && ran.err.contains("different providers") && ran.out.contains("different providers"));
}

#[test]
fn diff_takes_a_quarantine_and_environments_and_shows_both() {
    let folder = tempdir().unwrap();
    for (path, run) in [("old/ff", "sound"), ("old/cr", "failing"), ("new/ff", "failing"), ("new/cr", "sound")] {
        fs::create_dir_all(folder.path().join(path)).unwrap();
        fs::write(folder.path().join(path).join("run.ndjson"), Stream::fixture(&format!("reports/{run}")).text())
            .unwrap();
    }
    let diff = "diff old new --env firefox=ff --env chrome=cr";
    let ran = run_in(&folder, &format!("{diff} --format json"));
    assert_eq!(ran.code, 1);
    fs::write(folder.path().join("known.txt"), ran.json()["regressed"][0]["key"].as_str().unwrap()).unwrap();
    for format in FORMATS {
        let ran = run_in(&folder, &format!("{diff} --quarantine known.txt --format {format}"));
        assert_eq!((ran.code, &*ran.err), (0, ""));
        assert!(["failed", "quarantined", "firefox"].iter().all(|word| ran.out.contains(word)), "{}", ran.out);
    }
}

#[test]
fn a_foreign_format_and_an_output_that_is_an_input_are_refused() {
    let folder = submission();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("junit.xml"), r#"<?xml version="1.0"?><testsuite name="a" tests="0"></testsuite>"#).unwrap();
    let ran = run_in(&folder, "diff junit.xml junit.xml");
    assert!(ran.code == 2 && ran.err.contains("JUnit"), "{}", ran.err);

    fs::write(at("known.txt"), "# none").unwrap();
    fs::write(at("new/cukeproof-registry.toml"), "version = 1").unwrap();
    for input in ["old/alpha.json", "new/delta.ndjson", "known.txt", "new/cukeproof-registry.toml"] {
        let before = fs::read(at(input)).unwrap();
        assert_eq!(run_in(&folder, &format!("diff old new --quarantine known.txt -o {input}")).code, 2, "{input}");
        assert_eq!(fs::read(at(input)).unwrap(), before);
    }
}

#[test]
fn a_damaged_matrix_json_is_replaced_with_a_warning() {
    let folder = submission();
    fs::create_dir(folder.path().join("site")).unwrap();
    fs::write(folder.path().join("site/matrix.json"), "<!doctype html><title>Sign in</title>").unwrap();
    assert_eq!(run_in(&folder, "matrix new -o site").code, 2, "a file that was never ours stays");
    fs::write(folder.path().join("site/matrix.json"), r#"{"schemaVersion": 1, "revisions": [{"#).unwrap();
    let ran = run_in(&folder, "matrix new -o site");
    assert!(ran.code == 0 && ran.err.contains("are not removed: this is not a matrix.json"), "{}", ran.err);
    assert_eq!(run_in(&folder, "matrix new -o site").err, "");
}
