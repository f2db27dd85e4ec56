//! `verify`, with signatures and several suites.

mod cosign;

use std::fs;

use cukeproof_test_support::{Draft, fixture};
use serde_json::json;

use crate::support::{command, finish, run};

#[test]
fn a_folders_bundle_belongs_to_its_report() {
    let ran = run("verify signed --key signed/cosign.pub --format json", &[]);
    let reports = ran.json()["reports"].as_array().unwrap().clone();
    assert_eq!((ran.code, reports.len(), &reports[0]["signature"]["state"]), (0, 1, &json!("verified")), "{}", ran.err);
}

#[test]
fn only_a_verified_signature_is_called_so_or_names_a_signer() {
    for format in ["text", "markdown", "json"] {
        for (flags, state, code) in [
            ("signed --key signed/cosign.pub", "verified", 0),
            ("signed", "unchecked", 0),
            ("signed --key signed/other.pub", "invalid", 3),
            ("reports/sound.json --key signed/cosign.pub", "absent", 3),
            (
                "signed --certificate-identity me@example.com --certificate-oidc-issuer https://example.com",
                "invalid",
                3,
            ),
        ] {
            let ran = run(&format!("verify {flags} --format {format}"), &[]);
            let shown = if format == "json" { format!("\"state\": \"{state}\"") } else { format!("signature {state}") };
            assert!(ran.code == code && ran.out.contains(&shown), "{flags}: {}", ran.out);
            for proof in ["verified", "key sha256:"] {
                assert_eq!(ran.out.contains(proof), state == "verified", "{flags}: {}", ran.out);
            }
        }
    }
}

#[test]
fn a_signer_that_cannot_be_used_is_the_readers_fault() {
    for (flags, words) in [
        ("--key signed/absent.pub", "absent.pub"),
        ("--key signed/sound.json", "not a public key"),
        ("--certificate-identity me@example.com", "--certificate-oidc-issuer"),
        ("--certificate-oidc-issuer https://example.com", "--certificate-identity"),
        ("--certificate-identity= --certificate-oidc-issuer=", "cannot be empty"),
        ("--key signed/cosign.pub --certificate-identity a --certificate-oidc-issuer b", "cannot be used with"),
        ("--key signed/cosign.pub --trusted-root signed/cosign.pub", "not a Sigstore trusted root"),
    ] {
        let ran = run(&format!("verify signed {flags}"), &[]);
        assert!(ran.code == 2 && ran.err.contains(words), "{flags}: {}", ran.err);
    }
}

#[test]
fn each_report_is_compared_with_the_suite_that_it_fits() {
    let mut draft = Draft::fixture("sound");
    draft.stream.replace(&["source", "gherkinDocument", "pickle"], "no-such-flag", "absent-flag");
    let later = draft.write();
    let suite = tempfile::tempdir().unwrap();
    for source in draft.stream.all("source") {
        let path = suite.path().join(source["uri"].as_str().unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source["data"].as_str().unwrap()).unwrap();
    }
    let verify = |suites: [&std::path::Path; 2]| {
        let [first, second] = suites;
        run("verify reports/sound.json --format json", &[&later.envelope, &"--suite", &first, &"--suite", &second])
    };
    for suites in [[&*fixture("suite"), suite.path()], [suite.path(), &*fixture("suite")]] {
        let ran = verify(suites);
        let proven = ran.out.matches("\"completeness\": \"proven\"").count();
        assert_eq!((ran.code, proven), (0, 2), "{}", ran.out);
    }
    assert_eq!(verify([suite.path(), suite.path()]).code, 3);
}

#[test]
fn a_file_that_is_not_read_is_named_and_gets_no_verdict() {
    let report = Draft::fixture("sound").write();
    let verify = |flags: &str| run(&format!("verify --format json {flags}"), &[&report.folder.path()]);
    fs::write(report.folder.path().join("traces.zip"), b"PK\x03\x04").unwrap();
    let ran = verify("");
    assert_eq!((ran.code, ran.json()["reports"].as_array().unwrap().len()), (2, 1));
    assert!(
        ran.err.contains("traces.zip") && ran.json()["unreadable"].to_string().contains("traces.zip"),
        "{}",
        ran.err
    );
    assert_eq!(verify("--exclude *.zip").code, 0);

    fs::write(report.folder.path().join("shard.ndjson"), b"\xfd7zXZ\0").unwrap();
    let ran = verify("");
    assert!(ran.code == 2 && ran.json()["unreadable"].to_string().contains("compressed with xz"), "{}", ran.out);
}

#[test]
fn the_output_never_replaces_a_bundle_or_a_key() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["sound.json", "sound.ndjson", "sound.sigstore.json", "cosign.pub"] {
        fs::copy(fixture("signed").join(name), folder.path().join(name)).unwrap();
    }
    for name in ["sound.sigstore.json", "cosign.pub"] {
        let ran = finish(command("verify sound.json --key cosign.pub -o", &[&name]).current_dir(&folder));
        assert!(ran.code == 2 && ran.err.contains("overwrite"), "{name}: {}", ran.err);
    }
}
