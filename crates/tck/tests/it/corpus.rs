//! The official scenarios, which are not ours to ship.

use std::fs;
use std::path::PathBuf;

use crate::support::{Defect, broken, correct, failed};
use cukeproof_tck::verify::{Completeness, Input, Suite, Verifier};
use cukeproof_tck::{OFFICIAL_CAPABILITIES, Verdict};
use cukeproof_test_support::{Stream, assert_valid_envelope, assert_valid_stream, corpus, files, name_of};
use tempfile::TempDir;

fn official() -> PathBuf {
    corpus("upstream/provider-tck/current")
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_in_memory_provider_passes_and_its_report_is_proven_complete() {
    let folder = TempDir::new().unwrap();
    let assessment = correct().suite_dir(official()).pin_release("b489ba91").report_dir(folder.path()).run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let path = assessment.report_path().unwrap();

    let verifier = Verifier::new().suite(Suite::open(official()).unwrap());
    let verification = verifier.verify(&Input::report(path.to_owned())).unwrap();
    let counts = verification.counts();
    assert_eq!((counts.total, counts.passed, counts.skipped), (65, 57, 8));
    assert_eq!((verification.verdict(), verification.suite().completeness), (Verdict::Passed, Completeness::Proven));
    assert_eq!(verification.findings(), []);
    assert_eq!(verification.envelope().unwrap().tck.spec_revision, "b489ba9134ee081cecaf18a28b544ddabc1b25f7");
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn reports_pass_the_published_schemas() {
    let folder = TempDir::new().unwrap();
    let deviation = cukeproof_tck::Deviation::new("panics").scenarios(["gherkin/evaluation.feature:179"]);
    for tck in [
        correct(),
        correct().suite_dir(official()),
        broken(Defect::Panics).known_deviation(deviation).suite_dir(official()),
    ] {
        let assessment = tck.report_dir(folder.path()).run().unwrap();
        let path = assessment.report_path().unwrap();
        assert_valid_envelope(path);
        assert_valid_stream(&Stream::open(path.with_extension("ndjson")));
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_extras_run_beside_it_and_leave_its_declaration_alone() {
    let assessment = correct().suite_dir(official()).extra_scenarios().run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let verification = assessment.verification();
    assert_eq!((verification.counts().passed, verification.extension_counts().passed), (57, 21));
    assert_eq!((verification.suite().completeness, verification.findings()), (Completeness::Proven, &[][..]));
    assert_eq!(verification.envelope().unwrap().declaration.declared, OFFICIAL_CAPABILITIES);
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn each_defect_fails_exactly_its_scenarios() {
    let cases: [(_, &[&str]); 8] = [
        (Defect::Narrows, &["errors:59"]),
        (Defect::FalseIsMissing, &["evaluation:51", "evaluation:86"]),
        (Defect::EmptyIsMissing, &["evaluation:53", "evaluation:88"]),
        (Defect::DropsContext, &["evaluation:216", "reason:87"]),
        (Defect::WrongCode, &["errors:137", "reason:72"]),
        (Defect::Panics, &["evaluation:179"]),
        (Defect::Hangs, &["evaluation:102"]),
        (Defect::Blocks, &["evaluation:102"]),
    ];
    for (defect, places) in cases {
        assert_eq!(failed(&broken(defect).suite_dir(official()).run().unwrap()), places, "{defect:?}");
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_early_suite_is_refused_as_stale() {
    let error = correct().suite_dir(corpus("upstream/provider-tck/early")).run().unwrap_err();
    assert!(error.to_string().contains("unknown capability @strict-numeric-typing"), "{error}");
}

/// A scratch folder with the current features, and the flags of `revision`.
fn with_flags_of(revision: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let features = files(official().join("gherkin"), ".feature").into_iter().map(|path| ("gherkin", path));
    let flags = corpus("upstream/provider-tck").join(revision).join("flags/canonical-flags.json");
    for (part, path) in features.chain([("flags", flags)]) {
        fs::create_dir_all(folder.path().join(part)).unwrap();
        fs::copy(&path, folder.path().join(part).join(name_of(&path))).unwrap();
    }
    folder
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn a_release_with_a_feature_left_out_is_not_accepted() {
    let folder = with_flags_of("current");
    fs::remove_file(folder.path().join("gherkin/metadata.feature")).unwrap();
    let assessment = correct().suite_dir(folder.path()).run().unwrap();
    assert_eq!((assessment.is_accepted(), assessment.verification().verdict()), (false, Verdict::Invalid));
    assert!(assessment.to_string().contains("gherkin/metadata.feature"), "{assessment}");
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn early_flags_under_the_current_features_are_refused_as_stale() {
    let folder = with_flags_of("early");
    // The extras bring flags of the same names, which must not hide the gap.
    let error = correct().suite_dir(folder.path()).extra_scenarios().run().unwrap_err();
    assert!(error.to_string().contains("which the suite's flags lack"), "{error}");
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn a_release_with_a_row_deleted_is_warned_of_though_the_report_names_none() {
    let (official, copy) =
        (cukeproof_test_support::corpus("upstream/provider-tck/current"), tempfile::tempdir().unwrap());
    for folder in ["gherkin", "flags"] {
        std::fs::create_dir(copy.path().join(folder)).unwrap();
        for file in std::fs::read_dir(official.join(folder)).unwrap().map(Result::unwrap) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let is_kept = |(index, _): &(usize, &str)| file.file_name() != "errors.feature" || *index != 28;
            let kept = String::from_iter(text.split_inclusive('\n').enumerate().filter(is_kept).map(|(_, line)| line));
            std::fs::write(copy.path().join(folder).join(file.file_name()), kept).unwrap();
        }
    }
    let assessment = crate::support::correct().suite_dir(copy.path()).run().unwrap();
    let findings = assessment.verification().findings();
    assert!(findings.iter().any(|it| it.message.contains("lack 1 of its 65 scenarios")), "{findings:?}");
}
