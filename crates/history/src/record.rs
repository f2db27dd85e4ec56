//! What is kept of a run, and how it is recognised when it comes again.

use std::sync::Arc;
use std::time::Duration;

use cukeproof_rollup::messages;
use cukeproof_rollup::{Attempt, Counts, Fingerprint, Outcome, Run, Scenario, Shard, Status};
use foldhash::HashMap;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::{RunInfo, StartSource};

/// A cause is cut to this many bytes, so that stack traces do not fill the file.
const LONGEST_CAUSE: usize = 1000;

/// What a history keeps of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunRecord {
    pub(crate) info: RunInfo,
    pub(crate) results: Vec<ScenarioResult>,
    /// Whether it is of a merged stream, whose shards can no longer be told apart.
    pub(crate) is_merged: bool,
}

/// How one scenario went in one run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScenarioResult {
    /// Its [key](Scenario::key), which includes its environment.
    pub key: Arc<str>,
    /// Its status.
    pub status: Status,
    /// How many attempts it took.
    pub attempts: u32,
    /// Whether it [passed on a retry](Scenario::is_flaky).
    pub flaky: bool,
    /// How long its last attempt took, in whole microseconds.
    pub duration: Option<Duration>,
    /// The start of the message, or else the step, of its latest attempt that went wrong.
    pub cause: Option<Arc<str>>,
    /// The parts of its [`Fingerprint`] besides its key.
    pub(crate) steps: Option<u64>,
    pub(crate) row_values: Option<u64>,
    pub(crate) former_key: Option<Arc<str>>,
}

impl ScenarioResult {
    /// A result of one attempt, with no duration or cause.
    pub fn new(key: impl Into<Arc<str>>, status: Status) -> Self {
        let (duration, cause, steps, row_values, former_key) = Default::default();
        ScenarioResult {
            key: key.into(),
            status,
            attempts: 1,
            flaky: false,
            duration,
            cause,
            steps,
            row_values,
            former_key,
        }
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let mut fingerprint = Fingerprint::of_key(self.key.clone());
        (fingerprint.steps, fingerprint.row_values) = (self.steps, self.row_values);
        fingerprint.former_key.clone_from(&self.former_key);
        fingerprint
    }

    fn of((scenario, fingerprint): (Scenario<'_>, Fingerprint)) -> Self {
        ScenarioResult {
            key: fingerprint.key,
            steps: fingerprint.steps,
            row_values: fingerprint.row_values,
            former_key: fingerprint.former_key,
            status: scenario.status(),
            attempts: scenario.attempts().len().try_into().unwrap_or(u32::MAX),
            flaky: scenario.is_flaky(),
            duration: scenario.duration().map(to_whole_micros),
            cause: cause_of(scenario),
        }
    }
}

impl RunRecord {
    /// The record of a run, with the commit, branch and build link that its streams name.
    /// Scenarios that never started are only counted.
    pub fn of(run: &Run) -> RunRecord {
        let started = run.all_scenarios().zip(run.fingerprints()).filter(|(it, _)| it.status() != Status::NotRun);
        let results: Vec<_> = started.map(ScenarioResult::of).collect();
        let first_attempt = || earliest(run.scenarios().flat_map(Scenario::attempts).map(|attempt| attempt.started()));
        let started = run.started().or_else(|| first_attempt().filter(is_known)).and_then(timestamp);
        let (by_shard, build) = (results_by_shard(run), run.build());
        let first_runs = run.shards().iter().filter(|shard| !shard.is_rerun());
        let first_results = first_runs.filter_map(|shard| by_shard.get(&std::ptr::from_ref(shard))).flatten();
        let info = RunInfo {
            id: digest(started, first_results),
            shard_ids: shard_ids(run, &by_shard),
            started: started.unwrap_or_else(|| whole_micros(Timestamp::now())),
            start_source: if started.is_some() { StartSource::Results } else { StartSource::Clock },
            duration_ms: run.duration().map(milliseconds),
            outcome: run.outcome(),
            reasons: run.reasons().to_vec(),
            outage: false,
            scenarios: counts(&results, run.all_scenarios().len() - results.len()),
            commit: build.commit,
            branch: build.branch,
            build_url: build.build_url,
        };
        RunRecord { info, results, is_merged: run.shards().iter().any(|shard| shard.merged_runs().is_some()) }
    }

    /// A record of results from elsewhere. Those that never started are only counted. Keys must not repeat.
    pub fn new(started: Timestamp, outcome: Outcome, mut results: Vec<ScenarioResult>) -> RunRecord {
        let not_run = results.extract_if(.., |result| result.status == Status::NotRun).count();
        let started = whole_micros(started);
        let info = RunInfo {
            id: digest(Some(started), &results),
            shard_ids: Vec::new(),
            started,
            start_source: StartSource::Results,
            duration_ms: None,
            outcome,
            reasons: Vec::new(),
            outage: false,
            scenarios: counts(&results, not_run),
            commit: None,
            branch: None,
            build_url: None,
        };
        RunRecord { info, results, is_merged: false }
    }

    /// Sets when it started, for results that hold no time or a wrong one.
    #[must_use]
    pub fn started(mut self, time: Timestamp) -> Self {
        self.info.started = whole_micros(time);
        if self.info.start_source == StartSource::Clock {
            self.info.start_source = StartSource::Caller;
        }
        self
    }

    /// Sets the commit that it tested.
    #[must_use]
    pub fn commit(mut self, commit: impl Into<String>) -> Self {
        self.info.commit = Some(commit.into());
        self
    }

    /// Sets the branch that it tested.
    #[must_use]
    pub fn branch(mut self, branch: impl Into<String>) -> Self {
        self.info.branch = Some(branch.into());
        self
    }

    /// Sets the page of its build.
    #[must_use]
    pub fn build_url(mut self, url: impl Into<String>) -> Self {
        self.info.build_url = Some(url.into());
        self
    }

    /// The run as a whole.
    pub fn info(&self) -> &RunInfo {
        &self.info
    }

    /// The scenarios that started.
    pub fn results(&self) -> &[ScenarioResult] {
        &self.results
    }
}

pub(crate) fn counts(results: &[ScenarioResult], not_run: usize) -> Counts {
    let mut counts = Counts::default();
    counts.not_run = not_run;
    for result in results {
        counts.add_test(result.status, result.attempts as usize, result.flaky);
    }
    counts
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

fn cause_of(scenario: Scenario<'_>) -> Option<Arc<str>> {
    let attempt = scenario.attempts().rfind(|attempt| attempt.status().is_bad())?;
    let cause = attempt.message().map(str::to_owned).or_else(|| Some(attempt.deciding_step()?.label()))?;
    let kept = &cause[..cause.floor_char_boundary(LONGEST_CAUSE)];
    Some(if kept.len() < cause.len() { format!("{kept}…").into() } else { cause.into() })
}

fn earliest(times: impl Iterator<Item = messages::Timestamp>) -> Option<messages::Timestamp> {
    times.min_by_key(|time| time.since_epoch())
}

/// Zero stands in where a format has no time.
fn is_known(time: &messages::Timestamp) -> bool {
    !time.since_epoch().is_zero()
}

/// None for a time past the year 9999.
fn timestamp(time: messages::Timestamp) -> Option<Timestamp> {
    Timestamp::from_microsecond(time.since_epoch().as_micros().try_into().ok()?).ok()
}

/// The database keeps no finer time, and a record must equal its stored copy.
fn whole_micros(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}

fn to_whole_micros(time: Duration) -> Duration {
    Duration::new(time.as_secs(), time.subsec_micros() * 1000)
}

type ByShard = HashMap<*const Shard, Vec<ScenarioResult>>;

/// What each shard says by itself, so that a rerun changes no other shard's digest.
fn results_by_shard(run: &Run) -> ByShard {
    let mut by_shard = ByShard::default();
    for scenario in run.scenarios() {
        let attempts: Vec<Attempt<'_>> = scenario.attempts().collect();
        for own in attempts.chunk_by(|a, b| std::ptr::eq(a.shard(), b.shard())) {
            let deciding =
                scenario.last_attempt().filter(|_| own.len() == attempts.len()).unwrap_or(own[own.len() - 1]);
            let mut result = ScenarioResult::new(scenario.key(), deciding.status());
            (result.attempts, result.duration) = (own.len() as u32, deciding.duration().map(to_whole_micros));
            by_shard.entry(deciding.shard()).or_default().push(result);
        }
    }
    by_shard
}

/// A shard that has neither a start nor a result cannot be recognised, and has none.
fn shard_ids(run: &Run, by_shard: &ByShard) -> Vec<String> {
    let id = |shard: &Shard| {
        let started =
            earliest(shard.starts().iter().map(|(_, start)| start.timestamp)).filter(is_known).and_then(timestamp);
        let results = by_shard.get(&std::ptr::from_ref(shard));
        (started.is_some() || results.is_some()).then(|| digest(started, results.into_iter().flatten()))
    };
    let mut ids: Vec<_> = run.shards().iter().filter_map(id).collect();
    ids.sort();
    ids
}

/// Stored runs are recognised by this, so what goes into it is part of the file format.
fn digest<'a>(started: Option<Timestamp>, results: impl IntoIterator<Item = &'a ScenarioResult>) -> String {
    let mut results: Vec<_> = results.into_iter().collect();
    results.sort_by_key(|result| &result.key);
    let mut digest = Sha256::new_with_prefix(started.map_or(0, Timestamp::as_microsecond).to_be_bytes());
    for ScenarioResult { key, status, attempts, duration, .. } in results {
        digest.update(format!("{key}\n{status} {attempts} {}\n", duration.unwrap_or_default().as_micros()));
    }
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
