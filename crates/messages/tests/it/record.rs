use std::io::ErrorKind;

use cukeproof_messages::*;
use cukeproof_test_support::Stream;

fn recorder() -> (Recorder<Vec<u8>>, PlannedCase) {
    let step = |id: &str| PickleStep::new(id.into(), "a step".into(), vec!["0".into()]);
    let (uri, steps) = (r"features\a.feature".into(), vec![step("a"), step("b")]);
    let pickle = Pickle::new("p".into(), uri, "A".into(), "en".into(), steps, vec![], vec!["1".into()]);
    let mut recorder = Recorder::new(Vec::new(), Product::new("runner".into())).unwrap();
    recorder.declare(Message::Pickle(pickle.clone())).unwrap();
    let after = recorder.hook(HookType::AfterTestCase, "tidy").unwrap();
    let case = recorder.plan(&pickle, &[], &[after]).unwrap();
    (recorder, case)
}

fn attempt(recorder: &mut Recorder<Vec<u8>>, case: &mut PlannedCase, results: &[(Slot, StepStatus)], retry: bool) {
    let mut attempt = recorder.start_attempt(case).unwrap();
    for (slot, status) in results {
        recorder.finish_step(&mut attempt, *slot, StepOutcome::new(*status)).unwrap();
    }
    recorder.finish_attempt(attempt, retry).unwrap();
}

fn statuses_and_success(recorder: Recorder<Vec<u8>>) -> (Vec<String>, bool) {
    let stream = Stream::parse(recorder.finish().unwrap());
    let statuses = stream.all("testStepFinished").map(|it| it["testStepResult"]["status"].as_str().unwrap().to_owned());
    (statuses.collect(), stream.all("testRunFinished").all(|it| it["success"] == true))
}

#[test]
fn steps_after_a_failure_are_skipped() {
    let (mut recorder, mut case) = recorder();
    attempt(
        &mut recorder,
        &mut case,
        &[(Slot::Step(0), StepStatus::Failed), (Slot::After(0), StepStatus::Passed)],
        false,
    );
    assert_eq!(statuses_and_success(recorder), (["FAILED", "SKIPPED", "PASSED"].map(String::from).into(), false));
}

#[test]
fn a_step_that_the_runner_forgot_is_unknown() {
    let (mut recorder, mut case) = recorder();
    attempt(
        &mut recorder,
        &mut case,
        &[(Slot::Step(0), StepStatus::Passed), (Slot::After(0), StepStatus::Passed)],
        false,
    );
    assert_eq!(statuses_and_success(recorder), (["PASSED", "UNKNOWN", "PASSED"].map(String::from).into(), false));
}

#[test]
fn a_retry_that_passes_is_a_success_and_one_that_never_comes_is_not() {
    let passing = [Slot::Step(0), Slot::Step(1), Slot::After(0)].map(|slot| (slot, StepStatus::Passed));
    for retried in [true, false] {
        let (mut recorder, mut case) = recorder();
        attempt(&mut recorder, &mut case, &[(Slot::Step(0), StepStatus::Failed)], true);
        if retried {
            attempt(&mut recorder, &mut case, &passing, false);
        }
        assert_eq!(statuses_and_success(recorder).1, retried);
    }
}

#[test]
fn a_case_that_never_starts_is_no_success() {
    assert_eq!(statuses_and_success(recorder().0), (vec![], false));
}

#[test]
fn evidence_goes_to_the_running_step_and_uris_get_forward_slashes() {
    let (mut recorder, mut case) = recorder();
    let mut attempt = recorder.start_attempt(&mut case).unwrap();
    recorder.start_step(&mut attempt, Slot::Step(0)).unwrap();
    recorder.attach(&attempt, Evidence::bytes([1, 2, 3], "image/png").named("shot.png")).unwrap();
    let mut stream = Stream::parse(recorder.finish().unwrap());
    let step = stream.find("testStepStarted", "")["testStepId"].clone();
    let attachment = stream.find("attachment", "shot.png");
    assert_eq!((&attachment["testStepId"], attachment["body"].as_str()), (&step, Some("AQID")));
    assert_eq!(stream.find("pickle", "")["uri"], "features/a.feature");
}

#[test]
fn a_second_result_for_a_step_and_a_step_outside_the_plan_are_refused() {
    let (mut recorder, mut case) = recorder();
    let mut attempt = recorder.start_attempt(&mut case).unwrap();
    recorder.finish_step(&mut attempt, Slot::Step(0), StepOutcome::failed("panic", "no")).unwrap();
    for slot in [Slot::Step(0), Slot::Step(2), Slot::Before(0), Slot::After(usize::MAX)] {
        let error = recorder.finish_step(&mut attempt, slot, StepOutcome::passed()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{slot:?}");
    }
}
