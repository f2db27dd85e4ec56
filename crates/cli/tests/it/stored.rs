//! What release 0.1.0 stored and printed, as `fixtures/stored/record.sh` kept it.

use std::fs::{self, File};

use cukeproof_compare::Comparison;
use cukeproof_envelope::Envelope;
use cukeproof_rollup::{ScenariosOutput, SummaryOutput};
use cukeproof_test_support::{assert_holds, fixture, json};
use cukeproof_verify::VerifyOutput;
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::support::run;

#[track_caller]
fn assert_still_printed<T: DeserializeOwned>(words: &str, stored: &str) {
    let stored = json(fixture("stored/printed").join(stored));
    assert_holds(&run(words, &[&"--format=json"]).json(), &stored);
    serde_json::from_value::<T>(stored).unwrap();
}

#[test]
fn its_files_give_every_field_and_value_that_they_gave_and_its_json_is_read() {
    assert_still_printed::<SummaryOutput>("summary stored/rerun.ndjson --allow-partial --by feature", "summary.json");
    assert_still_printed::<ScenariosOutput>("scenarios stored/rerun.ndjson", "scenarios.json");
    assert_still_printed::<VerifyOutput>("verify stored/sealed.json --suite suite", "verify.json");
    assert_still_printed::<Comparison>("diff reports/sound.json stored/sealed.json", "diff.json");
}

#[test]
fn its_envelopes_open_whole() {
    for path in ["stored/sealed.json", "stored/in-memory.json"].map(fixture) {
        assert_eq!(serde_json::to_value(Envelope::read(&path).unwrap()).unwrap(), json(&path));
    }
}

#[test]
fn a_report_of_its_suite_is_still_sound() {
    let folder = TempDir::new().unwrap();
    fs::copy(fixture("stored/in-memory.json"), folder.path().join("in-memory.json")).unwrap();
    let mut stream = GzDecoder::new(File::open(fixture("stored/in-memory.ndjson.gz")).unwrap());
    std::io::copy(&mut stream, &mut File::create(folder.path().join("in-memory.ndjson")).unwrap()).unwrap();
    let report = &run("verify -f json", &[&folder.path()]).json()["reports"][0];
    assert_eq!(report["verdict"], "passed", "{report:#}");
    assert_eq!([&report["scenarios"]["passed"], &report["scenarios"]["skipped"]], [67, 3]);
}

#[test]
fn its_compiled_features_have_the_same_keys() {
    let keys = |words: &str| {
        let mut keys: Vec<_> = run(words, &[&"--format=keys"]).out.lines().map(str::to_owned).collect();
        keys.sort();
        keys
    };
    let ran: Vec<_> = keys("scenarios runs/mixed.ndjson").iter().map(|key| format!("runs/{key}")).collect();
    assert!(!ran.is_empty());
    assert_eq!(keys("scenarios stored/compiled.ndjson --status notRun"), ran);
}

#[test]
fn its_list_of_keys_names_the_same_scenarios() {
    let listed = fs::read_to_string(fixture("stored/keys.txt")).unwrap();
    assert_eq!(run("scenarios stored/sealed.json --status failed --format keys", &[]).out, listed);
    assert_eq!(run("verify stored/sealed.json --expect-failures stored/keys.txt", &[]).code, 0);
    assert_eq!(run("summary stored/sealed.ndjson --check", &[]).code, 1);
    assert_eq!(run("summary stored/sealed.ndjson --check --quarantine stored/keys.txt", &[]).code, 0);
}
