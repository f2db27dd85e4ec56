use cukeproof_test_support::{Draft, Saved, Stream, fixture};
use cukeproof_verify::rollup::CapabilityState;
use cukeproof_verify::{Code, Completeness, Input, Release, Severity, Suite, Verdict, Verifier};

use crate::codes::spotless;
use crate::support::doctoring::{CONSISTENT, EVIDENT, assert_caught};
use crate::support::{codes, verify};
use crate::with_suite;

#[test]
fn the_stream_alone_gives_away_most_doctoring() {
    assert_caught(EVIDENT, &Verifier::new(), &Draft::fixture("failing"));
}

#[test]
fn a_suite_gives_away_the_rest() {
    assert_caught(CONSISTENT, &with_suite(), &Draft::fixture("failing"));
}

#[test]
fn only_a_suite_proves_completeness() {
    assert_eq!(verify(&with_suite(), &spotless()).suite().completeness, Completeness::Proven);
    assert_eq!(verify(&Verifier::new(), &spotless()).suite().completeness, Completeness::Unproven);
}

#[test]
fn nothing_in_an_invalid_report_reads_as_a_pass() {
    let verification = verify(&with_suite(), &Draft::fixture("doctored"));
    assert_eq!(verification.suite().completeness, Completeness::Unproven);
    let capabilities = verification.capabilities().unwrap();
    assert_eq!(capabilities.mandatory.state, CapabilityState::Unexamined);
    assert_eq!(capabilities.tags["@object"].state, CapabilityState::Unexamined);
}

#[test]
fn naming_the_official_release_holds_a_report_to_it() {
    let release = &Release::all()[0];
    for revision in [release.commit(), release.name(), &format!("v0.0.0-20260101000000-{}", &release.commit()[..12])] {
        let mut draft = spotless();
        draft.envelope["tck"]["specRevision"] = revision.into();
        let verification = verify(&Verifier::new(), &draft);
        assert_eq!(verification.suite().release, Some(release.name()));
        assert_eq!(codes(&verification, Severity::Error), [Code::MissingScenario, Code::SuiteMismatch]);
    }
}

#[test]
fn a_checkout_on_windows_is_not_accused() {
    let mut draft = spotless();
    for source in draft.stream.all_mut("source") {
        source["data"] = format!("\u{feff}{}", source["data"].as_str().unwrap().replace('\n', "\r\n")).into();
    }
    draft.stream.replace(&["source", "gherkinDocument", "pickle"], "gherkin/", "C:\\\\work\\\\gherkin\\\\");
    draft.stream.replace(&["source", "gherkinDocument", "pickle"], "extensions/", "C:\\\\work\\\\extensions\\\\");
    let verification = verify(&with_suite(), &draft);
    assert_eq!((verification.findings(), verification.extension_counts().total), (&[][..], 1));
    assert_eq!(verification.suite().completeness, Completeness::Proven);
}

#[test]
fn a_suite_is_the_same_however_windows_saved_it() {
    for saved in [Saved::Bom, Saved::Crlf, Saved::Utf16] {
        let folder = tempfile::tempdir().unwrap();
        for feature in cukeproof_test_support::files(fixture("suite/gherkin"), ".feature") {
            let text = std::fs::read_to_string(&feature).unwrap();
            std::fs::write(folder.path().join(feature.file_name().unwrap()), saved.bytes(&text)).unwrap();
        }
        let verifier = Verifier::new().suite(Suite::open(folder.path()).unwrap());
        assert_eq!(verify(&verifier, &spotless()).findings(), [], "{saved:?}");
    }
}

#[test]
fn what_differs_between_honest_parsers_is_not_compared() {
    let mut draft = spotless();
    draft.stream.replace(&["gherkinDocument"], "\"keyword\":\"Scenario\"", "\"keyword\":\"Example\"");
    draft.stream.replace(&["gherkinDocument"], "\"description\":\"\"", "\"description\":\"  \"");
    draft.stream.replace(&["gherkinDocument", "pickle"], "\"column\":7", "\"column\":6");
    draft.stream = draft.stream.with_counted_ids();
    assert_eq!(verify(&with_suite(), &draft).findings(), []);
}

#[test]
fn a_keyword_newer_than_our_parser_is_unchecked_and_not_an_accusation() {
    let document = |keyword: &str| {
        let at = r#""location":{"line":1}"#;
        Stream::parse(format!(
            r##"{{"source":{{"uri":"a.feature","mediaType":"text/x.cucumber.gherkin+plain",
                 "data":"# language: nl\nFunctionaliteit: F\n  Nieuwigheid: R\n"}}}}
               {{"gherkinDocument":{{"uri":"a.feature","comments":[],"feature":{{{at},"tags":[],"language":"nl",
                 "keyword":"Functionaliteit","name":"F","description":"","children":[{{"rule":{{{at},"tags":[],
                 "keyword":"{keyword}","name":"R","description":"","children":[],"id":"0"}}}}]}}}}}}"##
        ))
    };
    let code_for = |keyword| {
        let written = Draft { stream: document(keyword), ..spotless() }.write();
        Verifier::new().verify(&Input::stream(written.stream.clone())).unwrap().findings()[0].code
    };
    assert_eq!(code_for("Nieuwigheid"), Code::SourceUnchecked);
    assert_eq!(code_for("Regel"), Code::SourceMismatch);
}

#[test]
fn no_prefix_of_a_report_is_trusted() {
    let (whole, verifier) = (spotless(), Verifier::new());
    for length in (0..whole.stream.0.len()).rev().step_by(7) {
        let draft = Draft { stream: Stream(whole.stream.0[..length].to_vec()), ..whole.clone() };
        assert_eq!(verify(&verifier, &draft).verdict(), Verdict::Invalid, "{length} lines");
    }
}
