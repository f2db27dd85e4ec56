//! What people link to goes on showing the same provider.

use std::fs;

use cukeproof_compare::Registry;
use cukeproof_render::matrix::{Site, SiteError};
use cukeproof_render::report::FolderSink;
use cukeproof_test_support::gallery::save;
use cukeproof_test_support::registry::{address_in, report_of, submit};
use cukeproof_test_support::{fixture, seeded};
use proptest::prelude::*;
use tempfile::{TempDir, tempdir};

use super::support::{badge_at, files};

fn publish(reports: &TempDir, site: &TempDir) {
    let registry = Registry::find(&Default::default(), &[reports]).unwrap();
    Site::new().url("https://example.org/r/").write_to(registry, &FolderSink::new(site.path())).unwrap();
}

#[test]
fn a_providers_badge_names_it_and_shows_its_leading_report() {
    let [reports, site] = [tempdir().unwrap(), tempdir().unwrap()];
    submit(&reports, "a.json", "failing", "alpha", "1.10.0");
    submit(&reports, "b.json", "sound", "alpha", "1.9.0");
    publish(&reports, &site);
    let expected = "OpenFeature · alpha 1.10.0 (javascript): failed, 1 failing, completeness unproven";
    assert_eq!(badge_at(site.path().join("providers/alpha--javascript/badge.svg")), expected);

    let manifest =
        "version = 1\nstale-after-days = 0\nentry = [{ id = 'first', name = 'alpha', language = 'javascript' }]";
    fs::write(reports.path().join("cukeproof-registry.toml"), manifest).unwrap();
    publish(&reports, &site);
    for id in ["first", "alpha--javascript"] {
        assert_eq!(badge_at(site.path().join(format!("providers/{id}/badge.svg"))), format!("{expected}, stale"));
    }
    let files = files(site.path());
    assert!(files["providers/alpha--javascript/index.html"].contains("href=\"../../providers/first/index.html\""));
    assert!(files["providers/first/index.html"].contains("https://example.org/r/</span>providers/first/badge.svg"));

    ["a.json", "a.ndjson", "b.json", "b.ndjson"]
        .iter()
        .for_each(|name| fs::remove_file(reports.path().join(name)).unwrap());
    publish(&reports, &site);
    assert_eq!(badge_at(site.path().join("providers/first/badge.svg")), "OpenFeature · alpha (javascript): missing");
}

#[test]
fn any_name_makes_a_well_formed_badge_of_bounded_width() {
    let [reports, site] = [tempdir().unwrap(), tempdir().unwrap()];
    let mut draft = report_of("sound", "alpha", "1.0.0");
    draft.envelope["provider"]["name"] = format!("<&\u{1}\u{ffff}\n{}", "日".repeat(500)).into();
    save(draft, reports.path().join("a.json"));
    publish(&reports, &site);
    assert!(badge_at(site.path().join(format!("badges/{}.svg", address_in(&site, "a")))).chars().count() < 140);
}

#[test]
fn the_pages_and_badges_that_an_earlier_release_named_after_files_are_removed() {
    let [reports, site] = [tempdir().unwrap(), tempdir().unwrap()];
    submit(&reports, "failing.json", "sound", "newcomer", "1.0.0");
    publish(&reports, &site);
    let (address, at) = (address_in(&site, "failing"), |path: &str| site.path().join(path));
    fs::rename(at(&format!("runs/{address}")), at("runs/failing")).unwrap();
    fs::rename(at(&format!("badges/{address}.svg")), at("badges/failing.svg")).unwrap();
    fs::copy(fixture("stored/matrix-v1.json"), at("matrix.json")).unwrap();
    publish(&reports, &site);
    assert_eq!(Vec::from_iter(files(&at("badges")).into_keys()), [format!("{address}.svg")]);
    assert!(!at("runs/failing").exists());
}

#[test]
fn the_site_of_a_later_release_is_left_alone() {
    let site = tempdir().unwrap();
    fs::write(site.path().join("matrix.json"), r#"{"schemaVersion": 2}"#).unwrap();
    let result = Site::new()
        .write_to(Registry::find(&Default::default(), &[fixture("reports")]).unwrap(), &FolderSink::new(site.path()));
    assert!(matches!(result, Err(SiteError::EarlierSite { .. })), "{result:?}");
    assert_eq!(files(site.path()).len(), 1);
}

proptest! {
    #![proptest_config(seeded(4))]

    /// Each step puts one of three providers, or none, at each of three paths.
    #[test]
    fn no_badge_ever_changes_provider_and_a_providers_own_stays_while_it_does(
        steps in prop::collection::vec([0..4usize, 0..4, 0..3], 4),
    ) {
        let (site, names) = (tempdir().unwrap(), ["alpha", "beta", "gamma"]);
        let mut owners = std::collections::BTreeMap::new();
        for step in steps {
            let reports = tempdir().unwrap();
            for (path, name) in ["a/report.json", "a-report.json", "b/report.json"].iter().zip(step.map(|it| names.get(it))) {
                name.into_iter().for_each(|name| submit(&reports, path, "sound", name, "1.0.0"));
            }
            publish(&reports, &site);
            let files = files(site.path());
            for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".svg")) {
                let name = names.iter().position(|name| text.contains(name)).unwrap();
                prop_assert_eq!(*owners.entry(path.clone()).or_insert(name), name, "{}", path);
            }
            prop_assert!(owners.iter().all(|(path, owner)| path.starts_with("badges") || files.contains_key(path) == step.contains(owner)));
        }
    }
}
