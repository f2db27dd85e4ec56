use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use cucumber::event::{self, Source};
use cucumber::gherkin::{self, GherkinEnv};
use cucumber::{Event, StatsWriter, World, Writer};
use cukeproof_cucumber_rs::Messages;
use cukeproof_rollup::{Outcome, Run};

use crate::shop::{Bench, Screen, Shop, run};

#[test]
fn the_terminal_output_and_statistics_are_what_they_were() {
    let features = Path::new("tests/features");
    let (without, with) = (Screen::default(), Bench::new());
    let plain = run(Shop::cucumber().with_writer(without.writer()).with_default_cli().run(features));
    let recorded = run(with.cucumber().run(features));
    assert!(without.text().contains("[Summary]"));
    assert_eq!(with.screen.text(), without.text());
    assert_eq!(
        [recorded.passed_steps(), recorded.skipped_steps(), recorded.failed_steps(), recorded.retried_steps()],
        [plain.passed_steps(), plain.skipped_steps(), plain.failed_steps(), plain.retried_steps()]
    );
}

/// Takes so many bytes, and no more.
struct Disk(usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or_else(|| io::Error::other("the disk is full"))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stream_that_cannot_be_written_fails_a_run_that_passed() {
    let bench = Bench::new();
    let feature = bench.feature("a.feature", "Feature: F\nScenario: S\nGiven a basket\n");
    for (room, fails) in [(1 << 20, false), (500, true)] {
        let screen = Screen::default();
        let cucumber = Shop::cucumber().with_writer(Messages::new(Disk(room), screen.writer()).unwrap());
        let writer = run(cucumber.fail_on_skipped().with_default_cli().run(&feature));
        assert_eq!((writer.passed_steps(), writer.execution_has_failed()), (1, fails));
        assert_eq!(screen.text().contains("cannot write Cucumber Messages to their output: the disk is full"), fails);
    }
}

#[test]
fn a_path_that_cannot_be_created_is_named() {
    let bench = Bench::new();
    let error = Messages::create_beside(bench.feature("file", "").join("run.ndjson"), ()).unwrap_err();
    assert!(error.to_string().contains("run.ndjson: "), "{error}");
}

/// Sends the events of a passing scenario, a second apart, and never finishes the run.
fn pass_and_stop(bench: &Bench) -> impl Writer<Shop> + use<> {
    let path = bench.feature("a.feature", "Feature: F\nScenario: S\n");
    let feature = Source::new(gherkin::Feature::parse_path(path, GherkinEnv::default()).unwrap());
    let scenario = Source::new(feature.scenarios[0].clone());
    let before = event::HookType::Before;
    let in_scenario = [
        event::Scenario::Started,
        event::Scenario::hook_started(before),
        event::Scenario::hook_passed(before),
        event::Scenario::Finished,
    ]
    .map(|it| {
        event::Cucumber::scenario(
            feature.clone(),
            None::<Source<gherkin::Rule>>,
            scenario.clone(),
            it.with_retries(None),
        )
    });

    let mut writer = Messages::create_beside(bench.stream(), bench.screen.writer()).unwrap();
    let events = [event::Cucumber::Started, event::Cucumber::feature_started(feature)].into_iter().chain(in_scenario);
    for (event, second) in events.zip(1..) {
        let mut event = Event::new(event);
        event.at = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(second);
        run(writer.handle_event(Ok(event), &Default::default()));
    }
    writer
}

#[test]
fn the_runners_times_are_kept() {
    let bench = Bench::new();
    pass_and_stop(&bench);
    let run = Run::open(bench.stream()).unwrap();
    let attempt = run.scenarios().next().unwrap().last_attempt().unwrap();
    let hook = attempt.steps().next().unwrap();
    assert_eq!((attempt.started().seconds, attempt.duration().unwrap().as_secs()), (3, 3));
    assert_eq!(hook.result().unwrap().duration.seconds, 1);
}

#[test]
fn a_run_that_dies_leaves_its_results_so_far_and_reads_as_incomplete() {
    let bench = Bench::new();
    std::mem::forget(pass_and_stop(&bench));
    let summary = Run::open(bench.stream()).unwrap().summary();
    assert_eq!((summary.outcome, summary.scenarios.passed), (Outcome::Incomplete, 1));
}
