//! `cukeproof-registry.toml`.

use std::fs;
use std::time::{Duration, SystemTime};

use cukeproof_compare::verify::{Completeness, SignatureState, Verdict};
use cukeproof_compare::{Manifest, Matrix, Reason, Registry, Verifier};
use cukeproof_test_support::gallery::gallery;
use cukeproof_test_support::registry::submit;
use cukeproof_test_support::{Saved, Stream, files, fixture, json};
use tempfile::{TempDir, tempdir};

use crate::support::{copy_fixtures, matrix_in, write_manifest};

const ALPHA: &str = "[[entry]]\nid = 'first'\nname = 'alpha'\nlanguage = 'javascript'\n";

/// The signed report with both keys, and the start of its entry.
fn signed() -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let names = ["sound.json", "sound.ndjson", "sound.sigstore.json", "cosign.pub", "other.pub"]
        .map(|it| format!("signed/{it}"));
    copy_fixtures(&names.each_ref().map(String::as_str), &folder);
    let provider = &json(fixture("signed/sound.json"))["provider"];
    let configuration = provider.get("configuration").map(|it| format!("configuration = {it}\n")).unwrap_or_default();
    (
        folder,
        format!(
            "[[entry]]\nid = 'ours'\nname = {}\nlanguage = {}\n{configuration}",
            provider["name"], provider["language"]
        ),
    )
}

fn uncounted(matrix: &Matrix) -> Vec<(Reason, &str)> {
    matrix.uncounted.iter().map(|input| (input.reason, &*input.findings[0].code)).collect()
}

#[test]
fn an_entry_fixes_the_address_and_is_listed_when_its_report_is_missing() {
    let folder = tempdir().unwrap();
    write_manifest(&folder, ALPHA);
    let matrix = matrix_in(&folder);
    assert_eq!(uncounted(&matrix), [(Reason::Missing, "entry-missing")]);
    assert_eq!(matrix.providers[0].badge, "providers/first/badge.svg");

    submit(&folder, "anywhere/x.json", "sound", "alpha", "1.0.0");
    submit(&folder, "first.json", "sound", "beta", "1.0.0");
    let matrix = matrix_in(&folder);
    let badges: Vec<_> = matrix.reports.iter().map(|report| &report.badge).collect();
    assert_eq!(badges, ["providers/first/badge.svg", "providers/beta--javascript/badge.svg"]);
    assert_eq!(uncounted(&matrix), []);
}

#[test]
fn only_the_entrys_signer_will_do() {
    let (folder, entry) = signed();
    let with = |signer: &str| {
        write_manifest(&folder, &format!("{entry}{signer}"));
        matrix_in(&folder)
    };
    assert_eq!(with("").reports[0].signature.state, SignatureState::Unchecked);
    let signature = with("key = 'cosign.pub'").reports.remove(0).signature;
    assert_eq!((signature.state, signature.bundle.as_deref()), (SignatureState::Verified, Some("sound.sigstore.json")));
    let pem = fs::read_to_string(fixture("signed/cosign.pub")).unwrap();
    assert_eq!(with(&format!("key = '''\n{pem}'''")).reports[0].signature, signature);

    let keyless = "certificate-identity = 'me@example.org'\ncertificate-oidc-issuer = 'https://example.org'";
    for wrong in ["key = 'other.pub'", keyless] {
        assert_eq!(uncounted(&with(wrong)), [(Reason::Invalid, "signature-invalid")], "{wrong}");
    }
    fs::remove_file(folder.path().join("sound.sigstore.json")).unwrap();
    assert_eq!(uncounted(&with("key = 'cosign.pub'")), [(Reason::Invalid, "signature-missing")]);
}

#[test]
fn a_strangers_higher_version_does_not_lead_a_signed_entry() {
    let (folder, entry) = signed();
    write_manifest(&folder, &format!("{entry}key = 'cosign.pub'"));
    let mut forged = cukeproof_test_support::Draft::fixture("failing");
    forged.envelope["provider"] = json(fixture("signed/sound.json"))["provider"].clone();
    forged.envelope["provider"]["version"] = "99.0.0".into();
    cukeproof_test_support::gallery::save(forged, folder.path().join("forged.json"));
    let matrix = matrix_in(&folder);
    assert_eq!(
        (matrix.providers[0].reports.concat(), matrix.providers[0].uncounted.concat()),
        ("sound".into(), "forged".into())
    );
}

#[test]
fn listed_only_admits_no_other_provider_and_no_bare_stream() {
    let folder = tempdir().unwrap();
    write_manifest(&folder, &format!("listed-only = true\n{ALPHA}"));
    submit(&folder, "alpha.json", "sound", "alpha", "1.0.0");
    submit(&folder, "lookalike.json", "sound", "Alpha", "1.0.0");
    fs::write(folder.path().join("bare.ndjson"), Stream::fixture("runs/mixed").text()).unwrap();
    assert_eq!(uncounted(&matrix_in(&folder)), [(Reason::Unlisted, "unlisted-report"); 2]);
    let results = Registry::find(&Default::default(), &[&folder]).unwrap().verify(&Verifier::new());
    let verdicts: Vec<_> = results.iter().map(|it| it.as_ref().unwrap().verdict()).collect();
    assert_eq!(verdicts, [Verdict::Passed, Verdict::Invalid, Verdict::Invalid]);
}

#[test]
fn a_report_on_a_suite_that_is_not_accepted_is_not_counted() {
    let folder = gallery();
    fs::create_dir_all(folder.path().join("suite/gherkin")).unwrap();
    for feature in files(fixture("suite/gherkin"), ".feature") {
        fs::copy(&feature, folder.path().join("suite/gherkin").join(feature.file_name().unwrap())).unwrap();
    }
    write_manifest(&folder, "suites = ['b489ba91', 'suite']");
    let matrix = matrix_in(&folder);
    assert_eq!(matrix.report("sound").unwrap().completeness, Completeness::Proven);
    assert!(matrix.uncounted.iter().any(|input| input.id == "ruby-report"));
    write_manifest(&folder, "suites = ['b489ba91']");
    assert_eq!(matrix_in(&folder).reports, []);
}

#[test]
fn a_report_is_stale_past_the_age_or_if_it_is_dated_in_the_future() {
    let folder = tempdir().unwrap();
    write_manifest(&folder, "stale-after-days = 30");
    submit(&folder, "new.json", "sound", "alpha", "2.0.0");
    submit(&folder, "old.json", "sound", "alpha", "1.0.0");
    let started = Stream::fixture("reports/sound").find("testRunStarted", "")["timestamp"]["seconds"].as_i64().unwrap();
    let after_days = |days: i64| {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs((started + days * 86_400).try_into().unwrap());
        let matrix = Matrix::of(&Registry::find(&Default::default(), &[&folder]).unwrap().as_of(now), &Verifier::new());
        let state = |it: &cukeproof_compare::Column| (it.stale, it.findings.iter().any(|it| it.code == "stale-report"));
        matrix.reports.iter().map(state).collect::<Vec<_>>()
    };
    assert_eq!(after_days(30), [(false, false); 2]);
    assert_eq!(after_days(31), [(true, true), (true, false)], "a superseded report draws no finding");
    assert_eq!(after_days(-2)[0], (true, true));
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let refusal = |text: &str| Manifest::parse(text).unwrap_err().to_string();
    let with_entry = |more: &str| format!("version = 1\n{ALPHA}{more}");
    for (text, expected) in [
        ("".to_owned(), ":1: it must start with `version = 1`"),
        ("version = 2\nlater = true".to_owned(), " has version 2, and this cukeproof reads only version 1"),
        ("version = 1\nstale-after-days = -1".to_owned(), ":2: invalid value"),
        ("version = 1\nsuites = []".to_owned(), ":2: `suites` is empty"),
        ("version = 1\nsuites = ['nope']".to_owned(), ":2: the suite `nope` is no official release"),
        (with_entry("keys = 'a.pub'"), ":6: unknown field `keys`"),
        (with_entry("key = '-----BEGIN PUBLIC KEY-----'"), ":6: cannot use the key"),
        (with_entry("certificate-identity = 'me'"), ":3: the signer of `first` must be"),
        (with_entry(ALPHA), ":7: two entries have the id `first`"),
        (with_entry(&ALPHA.replace("first", "second")), ":7: alpha (javascript) already has the entry `first`"),
        (with_entry("").replace("first", "../up"), ":3: the id `../up` must be"),
        (with_entry("").replace("first", "beta--go"), ":3: the id `beta--go` must be"),
    ] {
        let message = refusal(&text);
        assert!(message.starts_with(&format!("cukeproof-registry.toml{expected}")), "{message}");
    }
}

#[test]
fn it_reads_no_file_outside_its_folder() {
    let (outer, entry) = signed();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    write_manifest(&inner, &format!("{entry}key = '../cosign.pub'"));
    assert!(
        Registry::find(&Default::default(), &[&inner])
            .unwrap_err()
            .to_string()
            .ends_with("it lies outside the manifest's folder")
    );
}

#[test]
fn it_opens_as_editors_save_it() {
    let (folder, entry) = signed();
    for saved in Saved::ALL {
        let text = format!("version = 1\n{entry}key = '.\\cosign.pub'\n");
        fs::write(folder.path().join(Manifest::FILE_NAME), saved.bytes(&text)).unwrap();
        assert!(matrix_in(&folder).reports[0].signature.is_verified(), "{saved:?}");
    }
}
