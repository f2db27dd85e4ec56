use std::path::Path;

use cukeproof_compare::verify::rollup::{Run, Status};
use cukeproof_compare::{Comparison, Diff, DiffError, RunRegressionKind, Side};
use cukeproof_load::{LoadError, Loader};
use cukeproof_test_support::gallery::{attempt_and_case, gallery};
use cukeproof_test_support::{Draft, Stream, corpus, files, fixture, seeded};
use proptest::prelude::*;
use serde_json::json;

fn open(old: impl AsRef<Path>, new: impl AsRef<Path>) -> Result<Diff, LoadError> {
    match Loader::new().compare(&Loader::new().find_sides(old.as_ref(), new.as_ref())?)? {
        Comparison::Runs(diff) => Ok(*diff),
        Comparison::Registries(_) => panic!("they were taken for folders of reports"),
    }
}

fn diff(old: impl AsRef<Path>, new: impl AsRef<Path>) -> Diff {
    open(old, new).unwrap()
}

fn of_fixtures(old: &str, new: &str) -> Diff {
    diff(fixture(old), fixture(new))
}

fn of_streams(old: &Stream, new: &Stream) -> Diff {
    let side = |stream: &Stream| Side::from_run("run", Run::read(stream.text().as_bytes()).unwrap());
    Diff::between(&side(old), &side(new))
}

fn gist(diff: &Diff) -> (bool, String) {
    (diff.worse, diff.synopsis())
}

#[test]
fn a_regression_names_its_row_and_the_reverse_is_a_fix() {
    let diff = of_fixtures("reports/sound.json", "reports/failing.json");
    assert_eq!(gist(&diff), (true, "1 regressed, 12 unchanged".into()));
    let change = &diff.regressed[0];
    assert_eq!((&*change.example.as_ref().unwrap()["key"], &*change.transition()), ("dark-mode", "passed → failed"));
    assert_eq!(change.step.as_deref(), Some("Then the answer is 7"));
    assert_eq!(
        gist(&of_fixtures("reports/failing.json", "reports/sound.json")),
        (false, "1 fixed, 12 unchanged".into())
    );
}

#[test]
fn a_new_deviation_is_shown_and_excuses_no_regression() {
    let diff = of_fixtures("reports/sound.json", "reports/known-deviation.json");
    assert!(diff.worse);
    assert_eq!(
        diff.claim.unwrap().sentences(),
        ["New deviation on the mandatory scenarios: A boolean flag is read as a number, not refused."]
    );
    let unchanged = of_fixtures("reports/known-deviation.json", "reports/known-deviation.json");
    assert_eq!(gist(&unchanged), (false, "1 still failing, 12 unchanged".into()));
    assert_eq!(unchanged.claim.unwrap().sentences(), [""; 0]);
}

#[test]
fn withdrawing_a_capability_is_worse_whether_it_passed_or_failed() {
    let (mut old, mut new) = (Draft::fixture("sound"), Draft::fixture("sound"));
    for (plan, was) in [("The free plan", "PASSED"), ("The team plan", "FAILED")] {
        let [attempt, _] = attempt_and_case(&mut old.stream, plan);
        old.stream.set_results(&attempt, was);
        new.stream.set_results(&attempt, "SKIPPED");
    }
    new.envelope["declaration"] = json!({"declared": ["@object"], "notApplicable": {"@targeting": "No rules."}});
    let diff = diff(&old.write().envelope, &new.write().envelope);
    assert_eq!(gist(&diff), (true, "2 newly skipped, 11 unchanged".into()));
    let before: Vec<_> = diff.newly_skipped.iter().map(|change| change.previous_status.unwrap()).collect();
    assert_eq!(before, [Status::Passed, Status::Failed]);
    assert_eq!(
        diff.claim.unwrap().sentences(),
        ["@targeting is no longer declared", "@targeting is now called not applicable"]
    );
}

#[test]
fn cutting_a_failure_out_is_no_fix() {
    let diff = of_fixtures("reports/failing.json", "reports/doctored.json");
    assert_eq!((diff.worse, diff.removed.len(), diff.fixed.len()), (true, 1, 0));
    assert_eq!(diff.setbacks[0].kind, RunRegressionKind::Invalid);
}

#[test]
fn reports_of_two_emitters_line_up_and_two_revisions_show_their_differences() {
    let folder = gallery();
    let at = |name| folder.path().join(name);
    assert_eq!(gist(&diff(at("sound.json"), at("java"))), (false, "13 unchanged".into()));
    let diff = diff(at("ruby"), at("sound.json"));
    assert_eq!(gist(&diff), (false, "1 added, 3 edited, 1 fixed, 9 unchanged".into()));
    assert_eq!(diff.fixed[0].transition(), "failed → passed (fixed by an edit)");
}

#[test]
fn an_added_scenario_is_worse_only_if_it_fails() {
    let diff = of_fixtures("runs/filtered.ndjson", "runs/mixed.ndjson");
    assert!(diff.worse && diff.claim.is_none());
    let is_fine = |status| matches!(status, Some(Status::Passed | Status::Skipped));
    assert!(diff.added.iter().any(|change| !change.worse));
    assert!(diff.added.iter().all(|change| change.worse != is_fine(change.status)));
}

#[test]
fn a_pass_that_now_takes_a_retry_is_shown_and_is_not_worse() {
    let flaky = Stream::fixture("runs/mixed");
    let mut steady = flaky.clone();
    let first_attempt = steady.find("testCaseFinished", "\"willBeRetried\":true")["testCaseStartedId"].to_string();
    let retried = flaky.all("testCaseFinished").filter(|it| it["willBeRetried"] == true).count();
    assert_eq!(retried, 1);
    steady.remove_all(&first_attempt);

    let diff = of_streams(&steady, &flaky);
    assert_eq!(gist(&diff), (false, "1 newly flaky, 4 still failing, 5 unchanged".into()));
    assert_eq!(diff.newly_flaky[0].transition(), "passed → passed (flaky)");
    assert_eq!((of_streams(&flaky, &flaky).unchanged, of_streams(&flaky, &steady).unchanged), (6, 6));
}

#[test]
fn a_run_that_breaks_outside_its_scenarios_is_worse() {
    let kinds = |diff: Diff| (diff.worse, diff.setbacks.iter().map(|setback| setback.kind).collect::<Vec<_>>());
    let (whole, jammed) = (Stream::fixture("runs/filtered"), Stream::fixture("runs/after-all-failed"));
    // cucumber-js does not finish a run whose after-all hook fails.
    assert_eq!(
        kinds(of_streams(&whole, &jammed)),
        (true, vec![RunRegressionKind::CutShort, RunRegressionKind::RunError])
    );
    assert_eq!(kinds(of_streams(&jammed, &jammed)), (false, vec![]));

    let mut cut = whole.clone();
    cut.remove("testRunFinished", "");
    assert_eq!(kinds(of_streams(&whole, &cut)), (true, vec![RunRegressionKind::CutShort]));
}

#[test]
fn a_folder_of_shards_is_one_run() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["shard-1.ndjson", "shard-2.ndjson"] {
        std::fs::copy(fixture("runs").join(name), folder.path().join(name)).unwrap();
    }
    let second = Run::open(fixture("runs/shard-2.ndjson")).unwrap().summary().scenarios.total;
    let diff = diff(folder.path(), fixture("runs/shard-1.ndjson"));
    assert_eq!((diff.regressed.len() + diff.removed.len(), diff.worse), (second, true));
}

#[test]
fn what_holds_no_one_run_is_an_error() {
    let folder = gallery();
    let against = |new: &str| open(folder.path().join("sound.json"), folder.path().join(new));
    assert!(matches!(against("gone.json"), Err(LoadError::Diff(DiffError::Open(_)))));
    assert!(matches!(against("cut.json"), Err(LoadError::Open(_))));
    assert!(matches!(against(""), Err(LoadError::Diff(DiffError::Several { .. }))), "{:?}", against("").err());
    assert!(matches!(open("-", "-"), Err(LoadError::Diff(DiffError::StdinTwice))));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_stream_that_is_cut_anywhere_is_worse(kept: prop::sample::Index) {
        let whole = Stream::fixture("reports/failing");
        let cut = Stream(whole.0[..=kept.index(whole.0.len() - 1)].to_vec());
        let diff = of_streams(&whole, &cut);
        prop_assert!(diff.worse && diff.fixed.is_empty(), "{diff:?}");
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn the_same_results_from_another_emitter_are_no_change() {
    for emitter in ["go", "java", "javascript"] {
        let [old, new] = ["python", emitter].map(|name| corpus(&format!("reports/current-{name}-shape.json")));
        let diff = open(old, new).unwrap();
        assert_eq!((diff.worse, &*diff.synopsis()), (false, "1 still failing, 64 unchanged"), "{emitter}");
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn no_real_stream_is_worse_than_itself() {
    for stream in files(corpus("upstream/streams"), ".ndjson") {
        let diff = open(&stream, &stream).unwrap();
        assert!(!diff.worse && diff.added.is_empty(), "{}: {}", stream.display(), diff.synopsis());
    }
}
