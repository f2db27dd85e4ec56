//! The test passes only if exactly the listed scenarios fail.

use cukeproof_tck::verify::rollup::CapabilityState;
use cukeproof_tck::{Assessment, Deviation, InMemoryProvider, MemoryBackend, Problem, Tck, Verdict};

use crate::support::{Defect, broken, correct, failed};

const FRACTION: &str = "gherkin/refusals.feature :: A fraction is no integer";
const NOT_FOUND: &str = "gherkin/refusals.feature :: A key that the backend lacks is not found";

fn run(tck: Tck, scenarios: &[&str]) -> Assessment {
    tck.known_deviation(Deviation::new("it is wrong").scenarios(scenarios)).run().unwrap()
}

fn capabilities(assessment: &Assessment) -> Vec<Option<&str>> {
    let envelope = assessment.verification().envelope().unwrap();
    envelope.known_deviations.iter().map(|deviation| deviation.capability.as_deref()).collect()
}

#[test]
fn a_listed_scenario_stays_failed() {
    let deviation = Deviation::new("narrows").issue("https://example.com/1").scenarios([FRACTION]);
    let assessment = broken(Defect::Narrows).known_deviation(deviation).run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let verification = assessment.verification();
    assert_eq!((verification.verdict(), verification.counts().failed), (Verdict::KnownDeviations, 1));
    assert_eq!(verification.capabilities().unwrap().tags["@numeric-coercion"].state, CapabilityState::KnownDeviation);
    assert_eq!(verification.failures()[0].deviations[0].issue.as_deref(), Some("https://example.com/1"));
}

#[test]
fn an_outline_is_listed_whole_and_stated_for_each_capability() {
    let assessment = run(broken(Defect::WrongCode), &[NOT_FOUND]);
    assert!(assessment.is_accepted(), "{assessment}");
    assert_eq!(capabilities(&assessment), [None, Some("@object")]);
}

#[test]
fn a_row_does_not_excuse_its_neighbours() {
    let row = format!("{NOT_FOUND} [as=Float fallback=-2.25]");
    let assessment = run(broken(Defect::WrongCode), &[&row, "gherkin/refusals.feature:18"]);
    assert_eq!(failed(&assessment), ["refusals:15", "refusals:17", "refusals:23"]);
    assert_eq!(assessment.verification().verdict(), Verdict::Failed);
}

#[test]
fn the_named_capability_is_the_one_stated() {
    let stated = |deviation: Deviation| {
        let tck = broken(Defect::DropsContext).known_deviation(deviation.scenarios(["gherkin/reasons.feature:28"]));
        capabilities(&tck.run().unwrap())[0].unwrap().to_owned()
    };
    assert_eq!(stated(Deviation::new("x")), "@targeting");
    assert_eq!(stated(Deviation::new("x").capability("@standard-reasons")), "@standard-reasons");
}

#[test]
fn a_listed_scenario_that_passes_or_is_skipped_fails_the_test() {
    let assessment = run(correct(), &[FRACTION, "gherkin/outage.feature:9"]);
    assert!(matches!(assessment.problems(), [Problem::DidNotFail { .. }, Problem::DidNotFail { .. }]), "{assessment}");
    assert!(!assessment.is_accepted());
}

#[test]
fn a_name_that_fits_nothing_fails_the_test_unless_it_is_of_another_suite() {
    let names = ["gherkin/refusals.feature :: A fraction", "gherkin/refusals.feature:1", "extensions/x.feature:2", "x"];
    let assessment = run(correct(), &names);
    assert_eq!(assessment.problems().iter().filter(|it| matches!(it, Problem::NoSuchScenario { .. })).count(), 4);

    let assessment = run(correct(), &["gherkin/errors.feature:59"]);
    assert!(assessment.is_accepted() && capabilities(&assessment).is_empty(), "{assessment}");
}

#[test]
fn a_withheld_capability_needs_no_list() {
    let tck = Tck::new("flat", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)));
    let assessment = tck.known_deviation(Deviation::new("no objects yet").capability("@object")).run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    assert_eq!(assessment.verification().verdict(), Verdict::KnownDeviations);
}

#[test]
#[should_panic(expected = "failed: gherkin/refusals.feature :: A fraction is no integer")]
fn an_unlisted_failure_fails_the_test() {
    broken(Defect::Narrows).suite_dir(crate::suites::OURS).report_dir(env!("CARGO_TARGET_TMPDIR")).only("").test();
}
