//! Identities, versions and addresses.

use std::collections::BTreeSet;
use std::fs;

use cukeproof_compare::verify::rollup::CapabilityState;
use cukeproof_compare::{CellState, Identity, Input, Matrix, Reason, Verifier};
use cukeproof_test_support::gallery::save;
use cukeproof_test_support::registry::{report_of, submit};
use cukeproof_test_support::{Draft, Saved, fixture, seeded};
use proptest::prelude::*;
use tempfile::tempdir;

use crate::support::matrix_in;

fn codes(matrix: &Matrix, id: &str) -> Vec<String> {
    matrix.report(id).unwrap().findings.iter().map(|finding| finding.code.clone()).collect()
}

#[test]
fn a_neighbour_coming_or_going_moves_no_badge_or_page() {
    let folder = tempdir().unwrap();
    let addresses = |name: &str| {
        let matrix = matrix_in(&folder);
        let report = matrix.reports.iter().find(|report| report.provider.name == name).unwrap();
        [report.badge.clone(), report.page.clone()]
    };
    submit(&folder, "a/report.json", "sound", "alpha", "1.0.0");
    let alone = addresses("alpha");
    assert_eq!(alone, ["providers/alpha--javascript/badge.svg", "providers/alpha--javascript/index.html"]);
    submit(&folder, "b/report.json", "failing", "beta", "1.0.0");
    submit(&folder, "a/newer.json", "sound", "alpha", "2.0.0");
    assert_eq!(addresses("alpha"), alone);
    let of_beta = addresses("beta");
    fs::remove_dir_all(folder.path().join("a")).unwrap();
    assert_eq!(addresses("beta"), of_beta);
}

#[test]
fn an_address_depends_on_the_report_and_not_on_its_file_or_neighbours() {
    let folder = tempdir().unwrap();
    let addresses = || BTreeSet::from_iter(matrix_in(&folder).reports.into_iter().map(|report| report.address));
    submit(&folder, "a/report.json", "failing", "alpha", "1.0.0");
    let first = addresses().pop_first().unwrap();
    assert!(first.starts_with("alpha--javascript--1.0.0--"), "{first}");

    submit(&folder, "a/report.json", "sound", "alpha", "1.0.0");
    assert!(!addresses().contains(&first), "another run of that version has another address");
    submit(&folder, "moved.json", "failing", "alpha", "1.0.0");
    submit(&folder, "twice.json", "failing", "alpha", "1.0.0");
    assert!(addresses().is_superset(&[format!("{first}-2"), first].into()));
}

#[test]
fn the_newest_counted_version_leads_and_all_stay() {
    let folder = tempdir().unwrap();
    for (name, fixture, version) in
        [("a", "sound", "1.9.0"), ("b", "failing", "1.10.0"), ("c", "sound", "1.10.0-rc.1"), ("d", "doctored", "2.0.0")]
    {
        submit(&folder, &format!("{name}.json"), fixture, "alpha", version);
    }
    submit(&folder, "e.json", "sound", "beta", "0.1.0");
    let matrix = matrix_in(&folder);
    let columns: Vec<_> = matrix.reports.iter().map(|report| (&*report.id, report.superseded)).collect();
    assert_eq!(columns, [("b", false), ("c", true), ("a", true), ("e", false)]);
    assert_eq!(
        (&matrix.providers[0].reports.join(" "), &matrix.providers[0].uncounted.join(" ")),
        (&"b c a".into(), &"d".into())
    );

    let changes = matrix.changes_between(&matrix.reports[1], &matrix.reports[0]);
    let (capability, scenario) = (changes.capabilities[0], changes.scenarios[0]);
    assert_eq!((changes.capabilities.len(), changes.scenarios.len()), (1, 1));
    assert_eq!((capability.subject, capability.new), (None, Some(CapabilityState::Failed)));
    assert_eq!((scenario.old, scenario.new), (Some(CellState::Passed), Some(CellState::Failed)));
    assert!(matrix.changes_between(&matrix.reports[2], &matrix.reports[1]).is_empty());
}

#[test]
fn one_stream_under_two_identities_is_found_however_it_was_saved() {
    let folder = tempdir().unwrap();
    let original = report_of("sound", "alpha", "1.0.0");
    let mut copy = original.clone();
    copy.envelope["provider"]["name"] = "copy".into();
    let copy = copy.write_with(Saved::Crlf.bytes(&copy.stream.text()));
    save(original, folder.path().join("alpha.json"));
    submit(&folder, "honest.json", "sound", "honest", "1.0.0");

    let matrix = Matrix::verify(&Verifier::new(), &Input::find([folder.path(), copy.folder.path()]).unwrap());
    let is_flagged = |id| codes(&matrix, id).contains(&"duplicate-results".to_owned());
    assert_eq!(["alpha", "report", "honest"].map(is_flagged), [true, true, false]);
    let finding = matrix.report("alpha").unwrap().findings.iter().find(|it| it.code == "duplicate-results");
    assert_eq!(finding.unwrap().message, "Its results stream is also that of copy (javascript)");
}

#[test]
fn a_copy_that_is_not_counted_casts_no_doubt_on_the_original() {
    let folder = tempdir().unwrap();
    let mut draft = report_of("sound", "alpha", "1.0.0");
    save(draft.clone(), folder.path().join("alpha.json"));
    draft.envelope["provider"]["name"] = "copy".into();
    draft.envelope["declaration"]["declared"] = serde_json::json!([]);
    save(draft, folder.path().join("copy.json"));
    let matrix = matrix_in(&folder);
    assert!(!codes(&matrix, "alpha").contains(&"duplicate-results".to_owned()));
    assert!(matrix.uncounted[0].findings.iter().any(|finding| finding.code == "duplicate-results"));
}

#[test]
fn two_versions_of_one_provider_may_share_a_stream() {
    let folder = tempdir().unwrap();
    for version in ["1.0.0", "1.0.1"] {
        let mut draft = Draft::fixture("sound");
        draft.envelope["provider"]["version"] = version.into();
        save(draft, folder.path().join(format!("{version}.json")));
    }
    assert!(!codes(&matrix_in(&folder), "1.0.1").contains(&"duplicate-results".to_owned()));
}

#[test]
fn a_file_that_is_not_read_is_named_with_its_cause() {
    let folder = tempdir().unwrap();
    submit(&folder, "alpha.json", "sound", "alpha", "1.0.0");
    fs::write(folder.path().join("beta.zip"), b"PK\x03\x04\x14\0\0\0").unwrap();
    let matrix = matrix_in(&folder);
    let [input] = &matrix.uncounted[..] else { panic!("{:?}", matrix.uncounted) };
    assert_eq!((&*input.path, input.reason), ("beta.zip", Reason::Unreadable));
    assert!(input.explanation().to_lowercase().contains("zip archive"), "{}", input.explanation());
}

#[test]
fn reports_in_memory_give_the_matrix_that_their_files_give() {
    let bytes = |name: &str, extension| fs::read(fixture("reports").join(name).with_extension(extension)).unwrap();
    let names = ["sound.json", "failing.json", "doctored.json"];
    let in_memory = names.map(|name| Input::report_bytes(name, bytes(name, "json"), bytes(name, "ndjson")));
    let on_disk = Input::find(names.map(|name| fixture("reports").join(name))).unwrap();
    assert_eq!(Matrix::verify(&Verifier::new(), &in_memory), Matrix::verify(&Verifier::new(), &on_disk));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn identities_that_differ_never_share_an_address(
        parts in prop::collection::vec(("[aA ./é-]{0,3}", "[a-]{0,3}", prop::option::of("[a-]{0,3}")), 2..30),
    ) {
        let identities: BTreeSet<_> = parts.iter().map(|(name, language, it)| Identity::new(name, language, it.as_deref())).collect();
        let addresses: BTreeSet<_> = identities.iter().map(Identity::address).collect();
        prop_assert_eq!(addresses.len(), identities.len());
        let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-.".contains(it);
        prop_assert!(addresses.iter().all(|it| it.chars().all(is_plain) && !it.starts_with(['.', '-'])));
    }
}
