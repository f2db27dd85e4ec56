//! The official scenarios, which are not ours to ship.

mod support;

use std::path::{Path, PathBuf};
use std::{env, fs};

use cukeproof_tck::verify::{Completeness, Input, Suite, Verifier};
use cukeproof_tck::{OFFICIAL_CAPABILITIES, Verdict};
use jsonschema::{Registry, Validator};
use serde_json::Value;
use support::{Defect, broken, correct, failed};
use tempfile::TempDir;

fn upstream(path: &str) -> PathBuf {
    Path::new(&env::var_os("CUKEPROOF_CORPUS").expect("CUKEPROOF_CORPUS names the corpus")).join("upstream").join(path)
}

fn official() -> PathBuf {
    upstream("provider-tck/current")
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn messages_schema() -> Validator {
    let files = fs::read_dir(upstream("messages-schema/34.2.0")).unwrap();
    let schemas = files
        .map(|file| json(&file.unwrap().path()))
        .map(|schema| (schema["$id"].as_str().unwrap().to_owned(), schema));
    let registry = Registry::new().extend(schemas).unwrap().prepare().unwrap();
    jsonschema::options()
        .with_registry(&registry)
        .build(&json(&upstream("messages-schema/34.2.0/Envelope.schema.json")))
        .unwrap()
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_in_memory_provider_passes_and_its_report_is_proven_complete() {
    let folder = TempDir::new().unwrap();
    let assessment = correct().suite_dir(official()).pin_release("b489ba91").report_dir(folder.path()).run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let path = assessment.report_path().unwrap();

    let verifier = Verifier::new().suite(Suite::open(official()).unwrap());
    let verification = verifier.verify(&Input::Envelope(path.to_owned())).unwrap();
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
    let messages = messages_schema();
    let deviation = cukeproof_tck::Deviation::new("panics").scenarios(["gherkin/evaluation.feature:179"]);
    for tck in [
        correct(),
        correct().suite_dir(official()),
        broken(Defect::Panics).known_deviation(deviation).suite_dir(official()),
    ] {
        let assessment = tck.report_dir(folder.path()).run().unwrap();
        let path = assessment.report_path().unwrap();
        for name in ["early", "later"] {
            let schema = json(&upstream(&format!("provider-tck/report/{name}.schema.json")));
            jsonschema::options().should_validate_formats(true).build(&schema).unwrap().validate(&json(path)).unwrap();
        }
        for line in fs::read_to_string(path.with_extension("ndjson")).unwrap().lines() {
            messages.validate(&serde_json::from_str(line).unwrap()).unwrap();
        }
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_extras_run_beside_it_and_leave_its_declaration_alone() {
    let assessment = correct().suite_dir(official()).extra_scenarios().run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let verification = assessment.verification();
    assert_eq!((verification.counts().passed, verification.extension_counts().passed), (57, 19));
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
    let error = correct().suite_dir(upstream("provider-tck/early")).run().unwrap_err();
    assert!(error.to_string().contains("unknown capability @strict-numeric-typing"), "{error}");
}
