//! Folders of reports, environments, quarantine and files that are not read.

use std::fs;
use std::path::Path;

use cukeproof_compare::verify::rollup::Quarantine;
use cukeproof_compare::verify::{Signer, rollup::Status};
use cukeproof_compare::{Comparison, Diff, DiffError, RegistryDiff, RunRegressionKind, SideSummary, Verifier};
use cukeproof_load::{DiffInputs, Loader};
use cukeproof_test_support::fixture;
use cukeproof_test_support::registry::{copy_fixtures, submit, write_manifest};
use tempfile::{TempDir, tempdir};

const ZIP: &[u8] = b"PK\x03\x04\x14\0\0\0";

fn inputs(old: impl AsRef<Path>, new: impl AsRef<Path>) -> DiffInputs {
    Loader::new().find_sides(old.as_ref(), new.as_ref()).unwrap()
}

/// Each comparison is also read back from its JSON.
fn compare(loader: &Loader, inputs: &DiffInputs) -> Comparison {
    let (comparison, mut json) = (loader.compare(inputs).unwrap(), Vec::new());
    comparison.write_json(&mut json).unwrap();
    assert_eq!(serde_json::from_slice::<Comparison>(&json).unwrap(), comparison);
    comparison
}

fn of_runs(inputs: &DiffInputs) -> Diff {
    of_runs_with(&Loader::new(), inputs)
}

fn of_runs_with(loader: &Loader, inputs: &DiffInputs) -> Diff {
    let Comparison::Runs(diff) = compare(loader, inputs) else { panic!("they were taken for folders of reports") };
    *diff
}

fn of_folders([old, new]: &[TempDir; 2]) -> RegistryDiff {
    let Comparison::Registries(diff) = compare(&Loader::new(), &inputs(old, new)) else {
        panic!("they were taken for runs")
    };
    *diff
}

/// Two folders with the same two providers, under other file names.
fn folders() -> [TempDir; 2] {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    for (folder, [alpha, beta]) in folders.iter().zip([["a.json", "b.json"], ["b.json", "a.json"]]) {
        submit(folder, alpha, "sound", "alpha", "1.0.0");
        submit(folder, beta, "known-deviation", "beta", "1.0.0");
    }
    folders
}

fn gist(diff: &RegistryDiff) -> (bool, String) {
    (diff.worse, diff.synopsis())
}

fn names(reports: &[SideSummary]) -> Vec<&str> {
    reports.iter().map(|report| &*report.provider.as_ref().unwrap().name).collect()
}

#[test]
fn folders_are_paired_by_identity_and_by_their_leading_versions() {
    let folders = folders();
    assert_eq!(gist(&of_folders(&folders)), (false, "2 unchanged".into()));
    submit(&folders[1], "newer.json", "sound", "beta", "1.1.0");
    assert_eq!(gist(&of_folders(&folders)), (false, "1 changed, 1 unchanged".into()));
    submit(&folders[1], "newest.json", "failing", "alpha", "1.10.0");
    let diff = of_folders(&folders);
    assert_eq!(gist(&diff), (true, "1 worse, 1 changed, 0 unchanged".into()));
    assert_eq!((diff.paired[0].regressed.len(), diff.paired[1].fixed.len()), (1, 1));
}

#[test]
fn a_removed_provider_is_worse_and_an_added_one_only_if_it_fails() {
    let [old, new] = folders();
    submit(&new, "c.json", "known-deviation", "gamma", "1.0.0");
    let folders = [old, new];
    let diff = of_folders(&folders);
    assert_eq!((diff.worse, names(&diff.added)), (false, vec!["gamma"]));
    submit(&folders[1], "c.json", "failing", "gamma", "1.0.0");
    assert_eq!(gist(&of_folders(&folders)), (true, "1 added, 2 unchanged".into()));

    let [old, new] = folders;
    let diff = of_folders(&[new, old]);
    assert_eq!((diff.worse, names(&diff.removed)), (true, vec!["gamma"]));
}

#[test]
fn an_empty_folder_has_no_providers() {
    let [full, _] = folders();
    let folders = [tempdir().unwrap(), full];
    assert_eq!(gist(&of_folders(&folders)), (false, "2 added, 0 unchanged".into()));
    assert!(
        Loader::new()
            .finder(cukeproof_load::rollup::inputs::Finder::new())
            .find_sides(folders[0].path(), folders[0].path())
            .is_err()
    );
}

#[test]
fn a_submission_that_no_pair_shows_is_still_worse() {
    let kinds = |change: &dyn Fn(&[TempDir; 2])| {
        let folders = folders();
        change(&folders);
        let diff = of_folders(&folders);
        assert!(diff.worse);
        diff.setbacks.iter().map(|setback| setback.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&|[_, new]| submit(new, "c.json", "doctored", "alpha", "2.0.0")), [RunRegressionKind::Invalid]);
    assert_eq!(
        kinds(&|[_, new]| submit(new, "c.json", "failing", "alpha", "0.9.0")),
        [RunRegressionKind::SupersededFailure]
    );
    let entry = "entry = [{ id = 'c', name = 'gamma', language = 'go' }]";
    assert_eq!(kinds(&|[_, new]| write_manifest(new, entry)), [RunRegressionKind::Invalid]);
    for side in 0..2 {
        for (name, bytes) in [("c.zip", ZIP), ("c.json", br#"{"schemaVersion": "1", "provider": {"na"#)] {
            assert_eq!(
                kinds(&|folders| fs::write(folders[side].path().join(name), bytes).unwrap()),
                [RunRegressionKind::Unread]
            );
        }
    }
}

#[test]
fn single_reports_of_different_providers_are_compared_with_a_warning() {
    let [folder, _] = folders();
    let [alpha, beta] = ["a.json", "b.json"].map(|name| folder.path().join(name));
    let warning = "these are reports of different providers: alpha (javascript) and beta (javascript)";
    assert_eq!(of_runs(&inputs(&alpha, &beta)).warnings, [warning]);
    assert_eq!(of_runs(&inputs(&alpha, &alpha)).warnings, [""; 0]);
}

#[test]
fn a_file_that_is_not_read_on_either_side_of_one_run_is_named_and_worse() {
    for run in [&["runs/filtered.ndjson"][..], &["reports/sound.json", "reports/sound.ndjson"]] {
        let [clean, holed] = [tempdir().unwrap(), tempdir().unwrap()];
        [&clean, &holed].into_iter().for_each(|folder| copy_fixtures(run, folder));
        fs::write(holed.path().join("shard-2.zip"), ZIP).unwrap();
        for diff in [of_runs(&inputs(&clean, &holed)), of_runs(&inputs(&holed, &clean))] {
            assert!(diff.worse && diff.setbacks[0].message.contains("shard-2.zip"), "{diff:?}");
        }
        let excluding = Loader::new()
            .finder(cukeproof_load::rollup::inputs::Finder::new().exclude("*.zip").unwrap())
            .find_sides(clean.path(), holed.path())
            .unwrap();
        assert!(!of_runs(&excluding).worse);
    }
}

#[test]
fn a_quarantined_failure_is_shown_and_is_not_worse_but_its_removal_is() {
    let pair = |old: &str, new: &str| inputs(fixture(old), fixture(new));
    let regression = pair("reports/sound.ndjson", "reports/failing.ndjson");
    let key = of_runs(&regression).regressed.remove(0).key;
    let quarantine = Quarantine::parse(&format!("# known\n{key}\ngone.feature :: Gone\n"));

    let diff = of_runs_with(&Loader::new().quarantine(quarantine.clone()), &regression);
    assert_eq!((diff.worse, diff.synopsis()), (false, "1 regressed (1 quarantined), 12 unchanged".into()));
    assert_eq!(diff.regressed[0].transition(), "passed → failed (quarantined)");
    assert_eq!((diff.new.scenarios.failed, diff.new.scenarios.quarantined), (1, 1));
    assert_eq!(diff.new.warnings[0].message, r#"no scenario has the quarantined key "gone.feature :: Gone""#);
    assert!(
        of_runs_with(&Loader::new().quarantine(quarantine), &pair("reports/sound.ndjson", "reports/doctored.ndjson"))
            .worse
    );
}

#[test]
fn a_fix_in_one_environment_hides_no_regression_in_another() {
    let [old, new] = [tempdir().unwrap(), tempdir().unwrap()];
    for (side, [chrome, firefox]) in [(&old, ["failing", "sound"]), (&new, ["sound", "failing"])] {
        copy_fixtures(&[&format!("reports/{chrome}.ndjson")], side.path().join("cr"));
        copy_fixtures(&[&format!("reports/{firefox}.ndjson")], side.path().join("ff"));
    }
    let within = [("chrome", Path::new("cr")), ("firefox", Path::new("ff"))];
    let diff = of_runs(&inputs(&old, &new).in_environments(within).unwrap());
    assert_eq!((diff.worse, diff.synopsis()), (true, "1 regressed, 1 fixed, 24 unchanged".into()));
    let change = &diff.regressed[0];
    assert_eq!((change.environment.as_deref(), change.status), (Some("firefox"), Some(Status::Failed)));

    let whole = [&old, &new].map(|side| within.map(|(name, path)| (name, side.path().join(path)))).concat();
    let named = inputs(&old, &new).in_environments(whole.iter().map(|(name, path)| (*name, &**path))).unwrap();
    assert_eq!(of_runs(&named), diff);
    let misspelled = inputs(&old, &new).in_environments([("edge", Path::new("edge"))]);
    assert!(matches!(misspelled, Err(DiffError::EmptyEnvironment { .. })));
}

#[test]
fn a_report_without_the_signer_asked_for_is_worse_even_than_itself() {
    let report = fixture("signed/sound.json");
    let with_key = |name: &str| {
        let signer = Signer::key(&fs::read_to_string(fixture("signed").join(name)).unwrap()).unwrap();
        of_runs_with(&Loader::new().verifier(Verifier::new().signer(signer)), &inputs(&report, &report))
    };
    let (right, wrong) = (with_key("cosign.pub"), with_key("other.pub"));
    assert!(!right.worse && right.new.standing().contains("signature verified: signed by key sha256:"));
    assert!(wrong.worse && wrong.new.standing().ends_with("signature invalid"));
    assert!(of_runs(&inputs(&report, &report)).new.standing().ends_with("signature unchecked"));
}
