use std::collections::BTreeSet;
use std::fs;

use cukeproof_compare::{Matrix, Reason, Registry};
use cukeproof_render::matrix::{Site, SiteError};
use cukeproof_render::report::MemorySink;
use cukeproof_test_support::gallery::{MARKUP, gallery, hostile_gallery, save};
use cukeproof_test_support::registry::address_in;
use cukeproof_test_support::{Draft, fixture};
use cukeproof_verify::{Input, Signer, Suite, Verifier};
use tempfile::tempdir;

use super::support::{badge, files, links, site_of};

#[test]
fn every_link_leads_to_a_file_and_a_place_in_it() {
    let (site, matrix) = site_of(gallery());
    let files = files(site.path());
    let is_local = |link: &&str| !link.starts_with("https:") && !link.starts_with("data:");
    let mut scenarios = 0;
    for link in links(&files["index.html"]).filter(is_local) {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let text = files.get(if file.is_empty() { "index.html" } else { file }).unwrap_or_else(|| panic!("{link}"));
        assert!(anchor.is_empty() || text.contains(&format!(" id=\"{anchor}\"")), "{link}");
        scenarios += usize::from(anchor.starts_with("s-"));
    }
    assert_eq!(scenarios, matrix.scenarios.iter().chain(&matrix.extensions).map(|row| row.cells.len()).sum::<usize>());
    for page in matrix.providers.iter().map(|provider| &provider.page) {
        let mut to_files =
            links(&files[page]).filter(is_local).filter_map(|link| link.split('#').next()?.strip_prefix("../../"));
        assert!(to_files.all(|file| files.contains_key(file)), "{page}");
    }
    assert!(links(&files[&matrix.reports[0].run]).any(|link| link == "../../index.html"));
}

#[test]
fn the_model_beside_the_page_is_the_one_returned() {
    let (site, matrix) = site_of(gallery());
    assert_eq!(Matrix::read_json(fs::File::open(site.path().join("matrix.json")).unwrap()).unwrap(), matrix);
}

#[test]
fn each_input_has_a_badge_that_claims_no_more_than_its_verdict() {
    let (site, _) = site_of(gallery());
    assert_eq!(
        ["sound", "acknowledging", "failing", "doctored", "cut", "bare"].map(|id| badge(site.path(), id)),
        [
            "passed, 0 failing, completeness unproven",
            "known deviations, 1 failing, completeness unproven",
            "failed, 1 failing, completeness unproven",
            "invalid",
            "invalid",
            "no envelope"
        ]
    );
    let with_suite = Site::new().verifier(Verifier::new().suite(Suite::open(fixture("suite")).unwrap()));
    with_suite.write(&Input::find([fixture("reports")]).unwrap(), site.path()).unwrap();
    assert_eq!(badge(site.path(), "sound"), "passed, 0 failing, completeness proven");
}

#[test]
fn the_same_reports_give_the_same_bytes_in_any_place_and_order() {
    let (here, there) = (gallery(), gallery());
    for folder in [&here, &there] {
        save(Draft::fixture("sound"), folder.path().join("lost.json"));
        fs::remove_file(folder.path().join("lost.ndjson")).unwrap();
    }
    let (first, _) = site_of(&here);
    let mut inputs = Input::find([&there]).unwrap();
    inputs.reverse();
    let second = tempdir().unwrap();
    Site::new().verifier(Verifier::new().threads(4.try_into().unwrap())).write(&inputs, &second).unwrap();
    let (first, second) = (files(first.path()), files(second.path()));
    assert_eq!(Vec::from_iter(first.keys()), Vec::from_iter(second.keys()));
    for (path, text) in first {
        assert!(text == second[&path], "{path} differs");
    }
}

#[test]
fn a_report_that_is_gone_or_unreadable_leaves_no_pass_behind() {
    let reports = gallery();
    let (site, _) = site_of(&reports);
    let notes = &*format!("runs/{}/notes.txt", address_in(&site, "failing"));
    for own in ["CNAME", "badges/own.svg", notes] {
        fs::write(site.path().join(own), "").unwrap();
    }
    let gone = reports.path().join("sound.json");
    fs::remove_file(&gone).unwrap();
    let matrix = Site::new().write(&[Input::report(gone)], &site).unwrap();

    assert_eq!(matrix.uncounted[0].reason, Reason::Unreadable);
    assert_eq!(badge(site.path(), "sound"), "unreadable");
    let files = files(site.path());
    let (own_badge, provider) = (format!("badges/{}.svg", matrix.uncounted[0].address), &matrix.providers[0]);
    let left =
        [&own_badge, "CNAME", "badges/own.svg", "index.html", "matrix.json", notes, &provider.badge, &provider.page];
    assert_eq!(BTreeSet::from_iter(files.keys().map(String::as_str)), left.into());
    assert!(files[&provider.badge].contains("unreadable"));
    assert!(files["index.html"].contains("No report can be counted"));
}

#[test]
fn a_site_among_its_reports_is_no_input_to_the_next() {
    let reports = gallery();
    let write = || Site::new().write(&Input::find([&reports]).unwrap(), reports.path().join("site")).unwrap();
    assert_eq!(write(), write());
}

#[test]
fn an_input_is_never_replaced() {
    let reports = tempdir().unwrap();
    save(Draft::fixture("sound"), reports.path().join("matrix.json"));
    let before = files(reports.path());
    let result = Site::new().write(&Input::find([&reports]).unwrap(), &reports);
    assert!(
        matches!(result, Err(SiteError::File(cukeproof_render::report::WriteError::ReplacesInput { .. }))),
        "{result:?}"
    );
    assert_eq!(files(reports.path()), before);
}

#[test]
fn an_authors_text_is_never_markup_and_only_the_web_is_linked() {
    let site = tempdir().unwrap();
    let matrix = Site::new().title(MARKUP).write(&Input::find([&hostile_gallery()]).unwrap(), &site).unwrap();
    assert_eq!((matrix.reports.len(), matrix.uncounted.len()), (1, 1));
    for (path, text) in files(site.path()).iter().filter(|(path, _)| *path != "matrix.json") {
        assert!(!text.contains("<img src=x") && !text.contains("<img/"), "{path}");
        assert!(links(text).all(|link| !link.starts_with("javascript")), "{path}");
    }
}

#[test]
fn a_site_in_memory_has_the_bytes_of_one_on_disk() {
    let bytes = |name: &str, extension| fs::read(fixture("reports").join(name).with_extension(extension)).unwrap();
    let names = ["sound.json", "failing.json", "known-deviation.json", "doctored.json"];
    let uploads = names.map(|name| Input::report_bytes(name, bytes(name, "json"), bytes(name, "ndjson")));
    let memory = MemorySink::new();
    Site::new().write_to(Registry::new(uploads), &memory).unwrap();
    let in_memory = memory.into_files().into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
    assert!(files(site_of(fixture("reports")).0.path()).into_iter().eq(in_memory));
}

#[test]
fn a_matrix_that_the_first_release_stored_can_be_drawn() {
    let matrix = Matrix::read_json(fs::File::open(fixture("stored/matrix-v1.json")).unwrap()).unwrap();
    let memory = MemorySink::new();
    Site::new().draw(&matrix, &memory).unwrap();
    let files = memory.into_files();
    assert!(links(str::from_utf8(&files["index.html"]).unwrap()).all(|link| !link.contains("providers/")));
    assert!(matrix.reports.iter().all(|report| files.contains_key(&report.badge)));
}

#[test]
fn an_unchecked_signature_never_reads_as_verified() {
    let site = tempdir().unwrap();
    let said_with = |verifier| {
        let inputs = Input::find([fixture("signed")]).unwrap();
        let matrix = Site::new().verifier(verifier).write(&inputs, &site).unwrap();
        let files = files(site.path());
        ["index.html", &matrix.reports[0].page, &matrix.reports[0].badge].map(|path| files[path].clone())
    };
    for text in said_with(Verifier::new()) {
        assert!(
            text.contains("signature unchecked") && !text.contains("signature verified") && !text.contains("signed by")
        );
    }
    let signer = Signer::key(&fs::read_to_string(fixture("signed/cosign.pub")).unwrap()).unwrap();
    let verified = said_with(Verifier::new().signer(signer));
    assert!(verified.iter().all(|text| text.contains("signature verified")) && verified[1].contains("key sha256:"));
}
