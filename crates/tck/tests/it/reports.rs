//! The files that a run leaves.

use std::fs;

use cukeproof_tck::verify::rollup::{Report, Status};
use cukeproof_tck::verify::{Completeness, Input, Suite, Verifier};
use cukeproof_tck::{Error, InMemoryProvider, MemoryBackend, Problem, Verdict};
use cukeproof_test_support::fixture;
use tempfile::TempDir;

use crate::suites::OURS;
use crate::support::{Defect, broken, correct};

#[test]
fn the_report_describes_the_run_and_verifies() {
    let folder = TempDir::new().unwrap();
    let tck = correct().mode("acme/rpc 1.2", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)));
    let assessment = tck.provider_version("1.2.3").report_dir(folder.path().join("new")).run().unwrap();
    let path = folder.path().join("new").join("acme-rpc-1.2.json");
    assert_eq!(assessment.report_path(), Some(path.as_path()));
    assert!(assessment.to_string().contains(&format!("stream: {}", path.with_extension("ndjson").display())));

    let verification =
        Verifier::new().suite(Suite::open(OURS).unwrap()).deny_warnings().verify(&Input::report(path)).unwrap();
    assert!(verification.is_accepted(), "{:?}", verification.findings());
    assert_eq!(verification.suite().completeness, Completeness::Proven);
    let envelope = verification.envelope().unwrap();
    assert_eq!(envelope.provider.name, "in-memory");
    assert_eq!(envelope.provider.configuration.as_deref(), Some("acme/rpc 1.2"));
    assert_eq!(envelope.provider.version.as_deref(), Some("1.2.3"));
    assert_eq!(envelope.backend.as_ref().unwrap().control(), Some("in-process"));
    assert!(envelope.tck.spec_revision.starts_with("cukeproof-suite-"));
}

#[test]
fn a_red_run_is_written_with_a_true_result_for_each_step() {
    let folder = TempDir::new().unwrap();
    broken(Defect::FalseIsMissing).report_dir(folder.path()).run().unwrap();
    let report = Report::open(folder.path().join("broken.json")).unwrap();
    let scenario = report.run().scenarios().find(|it| it.status() == Status::Failed).unwrap();
    let statuses = Vec::from_iter(scenario.last_attempt().unwrap().steps().map(|step| step.status()));
    // The gate and the reset, five steps, and the teardown.
    use Status::{Failed, Passed, Skipped};
    assert_eq!(statuses, [Passed, Passed, Passed, Passed, Passed, Failed, Skipped, Passed]);
}

#[test]
fn a_failed_write_is_an_error() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    assert!(matches!(correct().report_dir(folder.path().join("file")).run(), Err(Error::ReportFolder { .. })));
    fs::create_dir(folder.path().join("in-memory.ndjson")).unwrap();
    assert!(matches!(correct().report_dir(folder.path()).run(), Err(Error::Write(_))));
}

#[test]
fn a_partial_run_fails_and_leaves_no_report() {
    let folder = TempDir::new().unwrap();
    for (text, ran) in [("identity", 1), ("A fraction", 1), ("no such text", 0)] {
        let assessment = correct().only(text).report_dir(folder.path()).run().unwrap();
        assert!(
            matches!(assessment.problems(), [Problem::Partial { left_out, .. }] if *left_out == 83 - ran),
            "{assessment}"
        );
        assert_eq!((assessment.is_accepted(), assessment.verification().verdict()), (false, Verdict::Invalid));
        assert_eq!((assessment.report_path(), fs::read_dir(folder.path()).unwrap().count()), (None, 0));
    }
}

#[test]
fn the_fixtures_are_whole_runs_of_the_embedded_suite_as_it_is_now() {
    let verifier = Verifier::new().suite(Suite::open(OURS).unwrap()).deny_warnings();
    let inputs = Input::find([fixture("providers")]).unwrap();
    assert_eq!(inputs.len(), 19);
    for input in inputs {
        let verification = verifier.verify(&input).unwrap();
        assert!(
            verification.is_accepted(),
            "`cargo xtask adoptions` makes {input} anew: {:?}",
            verification.findings()
        );
    }
}
