//! What the suite does around each scenario, and around the run.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, future, thread};

use cukeproof_tck::open_feature::provider::{MockFeatureProvider, NoOpProvider, ProviderMetadata, ProviderStatus};
use cukeproof_tck::{
    Backend, BoxError, Control, ControlKind, Error, FileBackend, InMemoryProvider, Limit, LiveFlags, MemoryBackend,
    Problem, Setup, Tck, Verdict,
};

use crate::support::correct;

type Log = Arc<Mutex<Vec<&'static str>>>;

/// A backend that logs each call, and panics at the one called `breaks`.
#[derive(Clone, Default)]
struct Watched {
    log: Log,
    breaks: &'static str,
}

impl Watched {
    fn note(&self, call: &'static str) -> Result<(), BoxError> {
        self.log.lock().unwrap().push(call);
        assert!(call != self.breaks, "{call} broke");
        Ok(())
    }

    fn adoption(&self) -> Tck {
        let watched = self.clone();
        Tck::new("watched", self.clone(), async move |flags| {
            watched.note("provider").map(|()| InMemoryProvider::new(flags))
        })
    }
}

impl Backend for Watched {
    type Endpoint = LiveFlags;

    fn open(&self, setup: &Setup) -> Result<(LiveFlags, Box<dyn Control>), BoxError> {
        self.note("open")?;
        Ok((MemoryBackend::new().open(setup)?.0, Box::new(self.clone())))
    }
}

impl Control for Watched {
    fn kind(&self) -> ControlKind {
        ControlKind::InProcess
    }

    fn reset(&mut self) -> Result<(), BoxError> {
        self.note("reset")
    }

    fn change(&mut self) -> Result<(), BoxError> {
        self.note("change")
    }

    fn close(&mut self) -> Result<(), BoxError> {
        self.note("close")
    }
}

/// The scenarios with no tag.
const MANDATORY: usize = 20;

#[test]
fn two_runs_on_one_backend_take_turns_with_a_reset_and_a_new_provider_for_each_scenario() {
    let backend = Watched::default();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert!(backend.adoption().run().unwrap().is_accepted()));
        }
    });
    let one_run = [vec!["open"], ["reset", "provider"].repeat(MANDATORY), vec!["close"]].concat();
    assert_eq!(*backend.log.lock().unwrap(), one_run.repeat(2));
}

#[test]
fn a_backend_that_breaks_fails_the_run() {
    let run = |breaks| {
        let backend = Watched { breaks, ..Watched::default() };
        (backend.adoption().run(), backend.log)
    };
    assert!(matches!(run("open").0, Err(Error::Backend { message, .. }) if message == "panicked: open broke"));

    let (assessment, log) = run("reset");
    assert_eq!(assessment.unwrap().verification().counts().failed, MANDATORY);
    assert_eq!(*log.lock().unwrap(), ["open", "reset", "close"]);

    let assessment = run("close").0.unwrap();
    assert_eq!(assessment.verification().verdict(), Verdict::Failed);
    assert!(
        matches!(assessment.problems(), [Problem::Finding(it)] if it.message.contains("close broke")),
        "{assessment}"
    );
}

fn first_failure(tck: Tck) -> String {
    tck.only("identity").run().unwrap().problems()[0].to_string()
}

fn mock(name: &str, status: fn() -> ProviderStatus) -> MockFeatureProvider {
    let mut provider = MockFeatureProvider::new();
    provider.expect_initialize().once().return_const(());
    provider.expect_metadata().return_const(ProviderMetadata::new(name));
    provider.expect_status().returning(status);
    provider
}

#[test]
fn a_provider_that_does_not_come_up_fails_its_scenario() {
    let brief = correct().time_limit(Limit::Ready, Duration::from_millis(100));
    let never =
        brief.clone().mode("x", MemoryBackend::new(), async |_| future::pending::<Result<NoOpProvider, _>>().await);
    assert!(first_failure(never).ends_with("the factory and `initialize` did not finish within 100ms"));
    let unready = brief.mode("x", MemoryBackend::new(), async |_| Ok(mock("x", || ProviderStatus::NotReady)));
    assert!(first_failure(unready).ends_with("the provider's status is still NotReady after 100ms"));

    let refusing = correct().mode("x", MemoryBackend::new(), async |_| Err::<NoOpProvider, _>("no licence".into()));
    assert!(first_failure(refusing).ends_with("a stable provider: no licence"));
    let erring = correct().mode("x", MemoryBackend::new(), async |_| Ok(mock("x", || ProviderStatus::Error)));
    assert!(first_failure(erring).contains("status is Error"));
    let nameless = correct().mode("x", MemoryBackend::new(), async |_| Ok(mock(" ", || ProviderStatus::Ready)));
    assert!(first_failure(nameless).contains("the provider's name is \" \""));
}

#[test]
fn a_panic_in_dropping_the_provider_fails_its_scenario() {
    let unsatisfied = async |_| {
        let mut provider = mock("x", || ProviderStatus::Ready);
        // A mock panics when it is dropped with a call outstanding.
        provider.expect_resolve_int_value().once();
        Ok(provider)
    };
    let failure = first_failure(correct().mode("x", MemoryBackend::new(), unsatisfied));
    assert!(failure.contains("drop the provider") && failure.contains("panicked"), "{failure}");
}

#[test]
fn a_file_holds_the_baseline_for_each_scenario_and_is_removed() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&seen);
    let tck = Tck::new("file", FileBackend::new(), async move |path| {
        record.lock().unwrap().push((fs::read_to_string(&path)?, path));
        Ok(mock("file", || ProviderStatus::Ready))
    });
    let feature = "Feature: F\n Scenario: S\n  Given a stable provider\n  When the flag was modified\n  And a stable provider\n \
                   Scenario: T\n  Given a stable provider";
    let tck = tck.extension("file.feature", feature).only("extensions/");
    tck.run().unwrap();

    let mut changed = tck.flags().unwrap();
    let baseline = changed.to_json();
    changed.change().unwrap();
    assert!(baseline.contains("10.0") && baseline != changed.to_json());
    let seen = seen.lock().unwrap();
    assert_eq!(Vec::from_iter(seen.iter().map(|(text, _)| text)), [&baseline, &changed.to_json(), &baseline]);
    assert!(!seen[0].1.exists());
}

#[test]
fn a_run_can_start_inside_an_async_test() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert!(runtime.block_on(async { correct().run().unwrap().is_accepted() }));
}
