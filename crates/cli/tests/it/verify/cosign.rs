//! Reports that the real `cosign` signs, with a local key and no transparency log.

use std::fs;
use std::path::Path;
use std::process::Command;

use cukeproof_test_support::{Draft, Written, json};
use serde_json::json;

use crate::support::{command, finish};

const OFFLINE: &str = "--key cosign.key --signing-config no-services.json --trusted-root no-root.json";
/// Deprecated, but cosign 3.0.4 needs it for the older kind of bundle and for an Ed25519 key.
const NO_SIGNING_CONFIG: &str = "--key cosign.key --use-signing-config=false --tlog-upload=false";
const SIGN: &str = "sign-blob --bundle report.sigstore.json report.json";
const ATTEST: &str =
    "attest-blob --bundle report.sigstore.json --type https://example.com/report --predicate report.json report.json";

fn tool(program: &str, folder: &Path, words: &str) {
    let mut command = Command::new(program);
    let ran = finish(command.args(words.split_whitespace()).current_dir(folder).env("COSIGN_PASSWORD", ""));
    assert_eq!(ran.code, 0, "{program} {words}: {}", ran.err);
}

fn sign_offline(folder: &Path, how: &str) {
    tool("cosign", folder, "signing-config create --out no-services.json");
    tool("cosign", folder, "trusted-root create --out no-root.json");
    tool("cosign", folder, &format!("{how} {}", if how.ends_with(NO_SIGNING_CONFIG) { "" } else { OFFLINE }));
}

fn signed(draft: &Draft, how: &str) -> Written {
    let report = draft.write();
    tool("cosign", report.folder.path(), "generate-key-pair");
    sign_offline(report.folder.path(), how);
    report
}

/// The exit status, and the state of the folder's one report.
fn verify(report: &Written) -> (i32, String) {
    let ran = finish(command("verify . --key cosign.pub --format json", &[]).current_dir(&report.folder));
    let json = ran.json();
    let [report] = &json["reports"].as_array().unwrap()[..] else { panic!("{}", ran.out) };
    (ran.code, report["signature"]["state"].as_str().unwrap().to_owned())
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn a_failure_that_is_rewritten_with_its_digest_is_seen() {
    for how in [SIGN, ATTEST, &format!("{SIGN} --new-bundle-format=false {NO_SIGNING_CONFIG}")] {
        let mut draft = Draft::fixture("failing");
        let report = signed(&draft, how);
        assert_eq!(verify(&report), (1, "verified".to_owned()), "{how}");

        let [attempt, ..] = draft.stream.ids_of("FAILED");
        for result in
            draft.stream.all_mut("testStepFinished").filter(|it| it["testCaseStartedId"] == attempt.trim_matches('"'))
        {
            result["testStepResult"] = json!({"status": "PASSED", "duration": result["testStepResult"]["duration"]});
        }
        draft.stream.find("testRunFinished", "")["success"] = true.into();
        let forged = draft.write();
        assert_eq!(finish(&mut command("verify", &[&forged.envelope])).code, 0);
        fs::copy(&forged.stream, &report.stream).unwrap();
        assert_eq!(verify(&report).0, 3, "{how}");
        fs::copy(&forged.envelope, &report.envelope).unwrap();
        assert_eq!(verify(&report), (3, "invalid".to_owned()), "{how}");
    }
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn another_key_or_another_keys_bundle_does_not_hold() {
    for how in [SIGN, ATTEST] {
        let draft = Draft::fixture("sound");
        let (report, other) = (signed(&draft, how), signed(&draft, how));
        let take = |name| fs::copy(other.folder.path().join(name), report.folder.path().join(name)).unwrap();
        take("report.sigstore.json");
        assert_eq!(verify(&report), (3, "invalid".to_owned()), "{how}");
        take("cosign.pub");
        assert_eq!(verify(&report), (0, "verified".to_owned()), "{how}");
    }
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn a_changed_signature_does_not_hold() {
    let report = signed(&Draft::fixture("sound"), SIGN);
    let path = report.folder.path().join("report.sigstore.json");
    let mut bundle = json(&path);
    let mut signature = bundle["messageSignature"]["signature"].as_str().unwrap().to_owned();
    let other = if signature[20..].starts_with('A') { "B" } else { "A" };
    signature.replace_range(20..21, other);
    bundle["messageSignature"]["signature"] = signature.into();
    fs::write(path, bundle.to_string()).unwrap();
    assert_eq!(verify(&report), (3, "invalid".to_owned()));
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn the_envelope_may_name_its_bundle() {
    for how in [SIGN, &format!("{SIGN} --new-bundle-format=false {NO_SIGNING_CONFIG}")] {
        let mut draft = Draft::fixture("sound");
        draft.envelope["provenance"] = json!({"attestation": "proof.json"});
        let report = signed(&draft, &how.replace("report.sigstore.json", "proof.json"));
        assert_eq!(verify(&report), (0, "verified".to_owned()), "{how}");
    }
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn a_signed_envelope_with_no_digest_vouches_for_nothing() {
    let mut draft = Draft::fixture("sound");
    draft.envelope["results"].as_object_mut().unwrap().remove("digest");
    assert_eq!(verify(&signed(&draft, SIGN)), (3, "invalid".to_owned()));
}

#[test]
#[ignore = "needs cosign: cargo xtask cosign"]
fn each_kind_of_key_is_accepted() {
    for kind in ["RSA", "ED25519", "EC -pkeyopt ec_paramgen_curve:P-384", "EC -pkeyopt ec_paramgen_curve:P-521"] {
        let report = Draft::fixture("sound").write();
        let folder = report.folder.path();
        tool("openssl", folder, &format!("genpkey -out private.pem -algorithm {kind}"));
        tool("cosign", folder, "import-key-pair --key private.pem --output-key-prefix cosign");
        // `sign-blob` of cosign 3.0.4 crashes on an Ed25519 key.
        let for_ed25519 = format!("{ATTEST} {NO_SIGNING_CONFIG}");
        for how in if kind == "ED25519" { vec![&*for_ed25519] } else { vec![SIGN, ATTEST] } {
            sign_offline(folder, how);
            assert_eq!(verify(&report), (0, "verified".to_owned()), "{kind}: {how}");
        }
    }
}
