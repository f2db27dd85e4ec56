//! What an envelope adds.

use cukeproof_render::report::Reporter;
use cukeproof_test_support::{Draft, fixture};
use cukeproof_verify::{Suite, Verifier};

use super::support::*;

fn report(name: &str, reporter: Reporter) -> Site {
    Site::open(reporter, &[&fixture(&format!("reports/{name}.json"))])
}

#[test]
fn the_verdict_heads_both_pages() {
    let verdicts = [
        ("sound", "✓ passed"),
        ("known-deviation", "△ known deviations"),
        ("failing", "✕ failed"),
        ("doctored", "⊘ invalid"),
    ];
    for (name, verdict) in verdicts {
        let site = report(name, Reporter::new());
        assert_eq!(site.results().texts("#outcome, .verdict > .pill"), [verdict; 2]);
        assert_eq!(site.specifications().texts(".facts a .pill"), [verdict]);
    }
}

#[test]
fn capabilities_and_deviations_are_listed_and_mark_their_scenarios() {
    let page = report("known-deviation", Reporter::new()).results();
    assert_eq!(page.texts("h1"), ["coercing"]);
    let states = page.texts(".capabilities li > :not(.soft)").join(" ");
    assert!(states.starts_with("Mandatory △ known deviation @object ✓ passed"), "{states}");
    assert!(
        page.texts(".conformance .entries li")
            .contains(&"mandatory A boolean flag is read as a number, not refused.".into())
    );
    assert_eq!(page.texts("[data-status=failed] .remarks .pill"), ["△ known deviation"]);
    assert_eq!(page.texts("[data-status=skipped] .pill"), ["– not declared"]);
}

#[test]
fn completeness_is_shown_with_the_verdict() {
    let verifier = Verifier::new().suite(Suite::open(fixture("suite")).unwrap());
    for (reporter, words) in [
        (Reporter::new(), "completeness unproven"),
        (Reporter::with_loader(Loader::new().verifier(verifier)), "completeness proven"),
    ] {
        let site = report("sound", reporter);
        for page in [site.results(), site.specifications()] {
            assert!(page.texts(".facts")[0].contains(words), "{:?}", page.texts(".facts"));
        }
    }
}

#[test]
fn results_that_do_not_match_their_digest_are_shown_as_invalid() {
    let draft = Draft::fixture("sound");
    let written = draft.write();
    std::fs::write(&written.stream, draft.stream.text() + "\n").unwrap();
    let page = Site::open(Reporter::new(), &[&written.envelope]).results();
    assert_eq!(page.texts("#outcome"), ["⊘ invalid"]);
    assert!(page.texts(".conformance details[open] .pill").contains(&"✕ digest-mismatch".into()));
}

#[test]
fn a_verdict_does_not_vouch_for_other_inputs_or_logged_tests() {
    for (name, verdict) in [("sound", "✓ passed"), ("known-deviation", "△ known deviations")] {
        let inputs = [&*fixture(&format!("reports/{name}.json")), &fixture("runs/mixed.ndjson")];
        for site in [Site::open(Reporter::new(), &inputs), report(name, Reporter::new().tests([recorded("tests")]))] {
            assert_eq!(site.results().texts("#outcome, .verdict > .pill"), ["✕ failed", verdict]);
            assert_eq!(site.written.verdict, None);
        }
    }
}
