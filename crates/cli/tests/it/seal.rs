use std::fs;

use cukeproof_test_support::{Stream, fixture, json};
use serde_json::json;

use crate::support::{piped, run};

const CLAIM: &str = "--provider acme --language go --sdk go-sdk --control-api http --declare @object,targeting";

#[test]
fn flags_make_a_report_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let envelope = folder.path().join("new/acme.json");
    let deviation = "Booleans are coerced. https://example.com/7";
    run(&format!("seal reports/failing.ndjson {CLAIM} -o"), &[&envelope, &"--deviation", &deviation]);
    assert_eq!(run("verify -f json --suite suite", &[&envelope]).json()["reports"][0]["verdict"], "known-deviations");
    let written = json(&envelope);
    assert_eq!(
        written["knownDeviations"],
        json!([{"summary": "Booleans are coerced.", "issue": "https://example.com/7"}])
    );
    assert_eq!(written["declaration"], json!({"declared": ["@object", "@targeting"]}));
}

#[test]
fn a_template_gives_the_claim_and_flags_add_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let stream = folder.path().join("run.ndjson");
    fs::copy(fixture("reports/sound.ndjson"), &stream).unwrap();
    run("seal --template reports/failing.json --provider other --not-applicable @stale=offline", &[&stream]);
    let report = &run("verify -f json", &[&folder.path()]).json()["reports"][0];
    assert_eq!([&report["verdict"], &report["provider"]["name"]], ["passed", "other"]);
    assert_eq!(report["capabilities"]["@stale"]["state"], "not-applicable");
}

#[test]
fn what_would_not_be_a_sound_envelope_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let envelope = folder.path().join("acme.json");
    let refusals = [
        ("seal reports/sound.ndjson --template reports/sound.json --language cobol -o", "language"),
        ("seal reports/sound.ndjson --template reports/sound.json --not-applicable @object=no -o", "@object"),
        ("seal suite/gherkin/flags.feature --template reports/sound.json -o", "no Cucumber message"),
    ];
    for (words, cause) in refusals {
        let ran = run(words, &[&envelope]);
        assert!(ran.code == 2 && ran.err.contains(cause), "{words}: {}", ran.err);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "{words}");
    }
    assert!(piped(&Stream::fixture("reports/sound").text(), &format!("seal - {CLAIM}")).err.contains("--output"));
}
