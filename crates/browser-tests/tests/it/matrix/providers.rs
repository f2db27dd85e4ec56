//! The pages of providers, and of inputs that are not counted.

use std::fs;

use cukeproof_browser_tests::file_url;
use cukeproof_test_support::Draft;
use cukeproof_test_support::gallery::{gallery, save};
use cukeproof_test_support::registry::{copy_fixtures, report_of, submit, write_manifest};
use tempfile::tempdir;

use super::visit::Visit;

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_providers_page_has_its_versions_changes_deviations_signer_and_badge() {
    let reports = tempdir().unwrap();
    submit(&reports, "old.json", "sound", "alpha", "1.9.0");
    submit(&reports, "new.json", "known-deviation", "alpha", "1.10.0");
    let visit = Visit::to(reports);
    let browser = &visit.browser;
    browser.click("#overview thead a");
    browser.wait_until("document.querySelector('#copy:not([hidden])')");

    assert_eq!(browser.visible("h1"), ["alpha (javascript) △ known deviations"]);
    assert_eq!(browser.visible("#overview thead th"), ["1.10.0", "1.9.0 superseded"]);
    assert_eq!(browser.visible("#changes h3"), ["1.9.0 → 1.10.0"]);
    let changes = browser.visible(".changes li");
    assert_eq!(changes[0], "✓ passed → △ known deviation mandatory");
    assert!(changes.len() == 2 && changes[1].contains("key=dark-mode type=number"), "{changes:?}");
    assert_eq!(browser.visible("#deviations li"), ["mandatory A boolean flag is read as a number, not refused."]);
    assert_eq!(browser.visible("#signatures p .soft"), ["Nothing shows who made this report."; 2]);

    let folder = file_url(visit.site.path().join("providers/alpha--javascript"));
    let markdown = format!("[![OpenFeature conformance]({folder}/badge.svg)]({folder}/index.html)");
    assert_eq!(browser.visible("#badge pre"), [&*markdown]);
    browser.click("#copy");
    assert_eq!(browser.eval("return getSelection().toString().trim()"), markdown);
    browser.wait_until("document.querySelector('#badge img').naturalWidth > 300");
    browser.resize(360, 740);
    assert!(!browser.overflows());
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn the_page_of_what_is_not_counted_says_why_first() {
    let reports = gallery();
    submit(&reports, "forged.json", "doctored", "forged", "1.0.0");
    let visit = Visit::to(reports);
    let assert_says = |why: &str| {
        assert_eq!(visit.browser.visible("#outcome"), ["⊘ not counted"], "{why}");
        assert!(visit.browser.visible("header #not-counted").concat().contains(why), "{why}");
        assert!(visit.browser.eval("return document.title").as_str().unwrap().ends_with("not counted"), "{why}");
    };
    for (input, page, why) in [
        ("bare", "index.html", "no envelope"),
        ("bare", "specifications.html", "no envelope"),
        ("doctored", "index.html", "missing-scenario"),
        ("cut", "index.html", "malformed-envelope"),
    ] {
        visit.open_run(input, page);
        assert_says(why);
    }
    visit.browser.open(visit.site.path().join("providers/forged--javascript/index.html"));
    assert_says("missing-scenario");
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn an_old_link_opens_the_same_result_or_nothing() {
    let reports = tempdir().unwrap();
    submit(&reports, "acme/1.0.0.json", "failing", "acme", "1.0.0");
    submit(&reports, "acme/1.1.0.json", "sound", "acme", "1.1.0");
    let visit = Visit::to(&reports);
    let link = visit.browser.eval("return document.querySelector('a.mark.bad').href");

    submit(&reports, "aaa/1.0.0.json", "sound", "aaa", "1.0.0");
    submit(&reports, "acme/0.json", "sound", "acme", "1.0.0");
    visit.publish(&reports);
    visit.browser.go(link.as_str().unwrap());
    assert!(visit.browser.visible(":target").concat().contains("expected 7, got 1"));

    submit(&reports, "acme/1.0.0.json", "sound", "acme", "1.0.0");
    visit.publish(&reports);
    let folder = link.as_str().unwrap().rsplit('/').nth(1).unwrap();
    assert!(!visit.site.path().join("runs").join(folder).exists());
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_damaged_envelope_leaves_its_providers_page_and_badge_saying_invalid() {
    let damages: [fn(String) -> String; 4] = [
        |text| text.replace("\"sdk\"", "\"kit\""),
        |text| text.replace("\"1.0.0\"", "1"),
        |text| text.replace("\"language\"", "\"tongue\""),
        |text| text[..text.len() - 9].to_owned(),
    ];
    let reports = tempdir().unwrap();
    submit(&reports, "report.json", "sound", "acme", "1.0.0");
    let (visit, envelope) = (Visit::to(&reports), reports.path().join("report.json"));
    let sound = fs::read_to_string(&envelope).unwrap();
    for damage in damages {
        fs::write(&envelope, damage(sound.clone())).unwrap();
        visit.publish(&reports);
        visit.open("");
        visit.browser.click("#uncounted .provider-page");
        assert!(visit.browser.url().ends_with("providers/acme--javascript/index.html"));
        assert_eq!(visit.browser.visible("#outcome"), ["⊘ not counted"]);
        let badge = fs::read_to_string(visit.site.path().join("providers/acme--javascript/badge.svg")).unwrap();
        assert!(badge.contains(": invalid"), "{badge}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_runs_page_has_the_registrys_findings_and_always_shows_whose_it_is() {
    let reports = tempdir().unwrap();
    let mut copy = report_of("sound", "acme", "1.0.0");
    copy.envelope["provider"]["name"] = "copycat".into();
    save(copy, reports.path().join("copy.json"));
    submit(&reports, "report.json", "sound", "acme", "1.0.0");
    write_manifest(&reports, "stale-after-days = 0");
    let visit = Visit::to(&reports);
    for (width, id, name) in [(1280, "report", "acme 1.0.0"), (375, "copy", "copycat 1.0.0")] {
        visit.browser.resize(width, 400);
        visit.open_run(id, "index.html");
        let findings = visit.browser.visible(".conformance").concat();
        assert!(findings.contains("stale-report") && findings.contains("duplicate-results"), "{findings}");
        let at_top = visit.browser.eval(
            "scrollTo(0, 9000); return scrollY > 400 && document.elementFromPoint(150, 15).closest('div').textContent",
        );
        assert!(at_top.as_str().unwrap().contains(name), "{at_top}");
    }
}

#[test]
#[ignore = "needs a browser: cargo xtask browser"]
fn a_signature_neither_greens_an_invalid_report_nor_publishes_a_path() {
    let reports = tempdir().unwrap();
    copy_fixtures(
        &["signed/sound.sigstore.json", "signed/sound.json", "signed/sound.ndjson", "signed/cosign.pub"],
        &reports,
    );
    let provider = Draft::fixture("sound").envelope["provider"].clone();
    let mut unsigned = report_of("sound", "any", "9.0.0");
    unsigned.envelope["provider"] = provider.clone();
    save(unsigned, reports.path().join("unsigned.json"));
    let identity =
        ["name", "language", "configuration"].map(|it| provider.get(it).map(|value| format!("{it} = {value}\n")));
    let identity: String = identity.into_iter().flatten().collect();
    write_manifest(&reports, &format!("suites = ['b489ba91']\n[[entry]]\nid = 'a'\nkey = 'cosign.pub'\n{identity}"));
    let visit = Visit::to(&reports);
    let folder = reports.path().file_name().unwrap().to_str().unwrap();
    let is_private = || visit.browser.eval(&format!("return !document.documentElement.outerHTML.includes('{folder}')"));
    assert!(visit.browser.visible("#uncounted").concat().contains("signature-missing") && is_private() == true);
    visit.open_run("unsigned", "index.html");
    assert_eq!(is_private(), true);
    visit.open_run("sound", "index.html");
    assert_eq!(visit.browser.visible("header .signature .pill:not(.good)"), ["✓ signature verified"]);
}
