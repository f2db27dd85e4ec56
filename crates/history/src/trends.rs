//! Sets a window's runs side by side, scenario by scenario.

use std::cmp::Reverse;
use std::sync::Arc;

use cukeproof_rollup::Status;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::record::milliseconds;
use crate::slowdown::{self, Passes};
use crate::{Error, History, Mark, RunInfo, RunRecord, ScenarioResult, Slowdown, Strip, Trend, Window, tracks};

type ByKey<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

/// How each scenario fared over a window of runs. It serialises as `cukeproof history show --format json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trends {
    runs: Vec<RunInfo>,
    #[serde(serialize_with = "serialize_values", deserialize_with = "deserialize_values")]
    scenarios: ByKey<String, ScenarioTrend>,
}

/// How one scenario fared. Its places index [`Trends::runs`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ScenarioTrend {
    /// Its [key](cukeproof_rollup::Scenario::key).
    pub key: String,
    /// Its trend.
    pub trend: Trend,
    /// Whether it has a `slowdown`.
    pub slower: bool,
    /// How much slower it has lastingly become.
    pub slowdown: Option<Slowdown>,
    /// Its mark in each run.
    #[serde(with = "crate::as_text")]
    pub strip: Strip,
    /// The place of the latest run that has it.
    pub last_run: usize,
    /// Its status in that run.
    pub status: Status,
    /// Its attempts in that run.
    pub attempts: u32,
    /// If that status is bad, the place of the run since which it has been bad.
    pub failing_since: Option<usize>,
    /// Why it went wrong, if it is bad now; otherwise why it last did.
    pub cause: Option<String>,
    /// The milliseconds that it took in each run.
    pub durations_ms: Vec<Option<f64>>,
}

/// The answer to "is this failure new?"
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FailureAge<'a> {
    /// The scenario was not bad in its run before.
    New,
    /// It has been bad in each of its runs since this one.
    Known {
        /// The first of those runs.
        since: &'a RunInfo,
        /// Whether that is the window's first run, so that the failure may be older.
        or_earlier: bool,
    },
    /// It comes and goes.
    Flaky,
    /// The window has no earlier run to tell by.
    NoEarlierRun,
}

impl Trends {
    /// The trends over a window of a history.
    ///
    /// # Errors
    /// When the history cannot be read.
    pub fn of(history: &dyn History, window: &Window) -> Result<Trends, Error> {
        history.records(window).map(Trends::of_records)
    }

    /// The trends as they stand after `run`, which is the window's last run whatever its branch.
    ///
    /// It counts once whether or not the history holds it, and runs that started after it do not count.
    ///
    /// # Errors
    /// When the history cannot be read.
    pub fn ending_with(mut run: RunRecord, history: &dyn History, window: &Window) -> Result<Trends, Error> {
        let mut records = history.records(&window.ending_with(&run.info))?;
        if let Some(stored) = records.pop_if(|last| run.info.is_same_run_as(&last.info)) {
            run.info.started = stored.info.started;
            run.info.start_source = stored.info.start_source;
            run.info.inherit_from(&stored.info);
        }
        records.push(run);
        Ok(Trends::of_records(records))
    }

    fn of_records(records: Vec<RunRecord>) -> Trends {
        let tracks = tracks::follow(&records);
        let outages = tracks::outages(&tracks, records.len());
        let passes: Vec<_> = tracks.iter().map(|track| passes(track)).collect();
        let slowdowns = slowdown::find(&passes, records.len());
        let trend = |(track, slowdown): (&Vec<_>, _)| ScenarioTrend::new(track, slowdown, &outages);
        let mut scenarios: Vec<_> = tracks.iter().zip(slowdowns).filter_map(trend).collect();
        scenarios.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        let runs = records.into_iter().zip(outages).map(|(record, outage)| RunInfo { outage, ..record.info });
        Trends { scenarios: keyed(scenarios), runs: runs.collect() }
    }

    /// Lets `edit` change each scenario, as a redactor must for a history that was stored with its secrets.
    pub fn edit_scenarios(&mut self, edit: impl FnMut(&mut ScenarioTrend)) {
        let mut scenarios: Vec<_> = self.scenarios.drain(..).map(|(_, scenario)| scenario).collect();
        scenarios.iter_mut().for_each(edit);
        self.scenarios = keyed(scenarios);
    }

    /// The same for its runs.
    pub fn edit_runs(&mut self, edit: impl FnMut(&mut RunInfo)) {
        self.runs.iter_mut().for_each(edit);
    }

    /// The window's runs, oldest first.
    pub fn runs(&self) -> &[RunInfo] {
        &self.runs
    }

    /// Each scenario that started in any of those runs, with what needs attention first.
    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = &ScenarioTrend> + Clone {
        self.scenarios.values()
    }

    /// The scenario with this key.
    pub fn get(&self, key: &str) -> Option<&ScenarioTrend> {
        self.scenarios.get(key)
    }

    /// Keeps only some of the scenarios.
    pub fn retain(&mut self, mut keep: impl FnMut(&ScenarioTrend) -> bool) {
        self.scenarios.retain(|_, scenario| keep(scenario));
    }

    /// Whether a scenario's failure is new, known or flaky. None unless its latest status is bad.
    pub fn failure_age(&self, scenario: &ScenarioTrend) -> Option<FailureAge<'_>> {
        let since = scenario.failing_since?;
        Some(match scenario.trend {
            Trend::NewlyFailing => FailureAge::New,
            Trend::Flaky => FailureAge::Flaky,
            _ if scenario.last_run == 0 && self.runs.len() == 1 => FailureAge::NoEarlierRun,
            _ => FailureAge::Known { since: self.runs.get(since)?, or_earlier: since == 0 },
        })
    }
}

impl ScenarioTrend {
    /// `results` are oldest first, each with its run's place.
    fn new(results: &[(usize, &ScenarioResult)], slowdown: Option<Slowdown>, outages: &[bool]) -> Option<Self> {
        let runs = outages.len();
        let (last_run, latest) = *results.last()?;
        let (mut strip, mut durations_ms) = (Strip(vec![Mark::ABSENT; runs]), vec![None; runs]);
        for (place, result) in results {
            strip.0[*place] = Mark::of(result);
            durations_ms[*place] = result.duration.map(milliseconds);
        }
        let tells = |(place, result): &&(usize, &ScenarioResult)| !outages[*place] && result.status != Status::Skipped;
        let bad_spell = results.iter().rev().filter(tells).take_while(|(_, result)| result.status.is_bad());
        let last_wrong = results.iter().rfind(|(_, result)| result.status.is_bad() || result.flaky);
        Some(ScenarioTrend {
            key: latest.key.to_string(),
            trend: Trend::without_outages(&strip, outages),
            slower: slowdown.is_some(),
            slowdown,
            strip,
            last_run,
            status: latest.status,
            attempts: latest.attempts,
            failing_since: latest.status.is_bad().then(|| bad_spell.last().map_or(last_run, |(place, _)| *place)),
            cause: last_wrong.and_then(|(_, result)| result.cause.as_ref()).map(Arc::to_string),
            durations_ms,
        })
    }

    /// Within a trend: what is bad now, with the latest failure first; what is slower; what has been unsteady.
    fn sort_key(&self) -> impl Ord {
        let unsteady = self.strip.marks().iter().filter(|mark| mark.flaky || mark.status.is_bad()).count();
        (self.trend, Reverse((self.failing_since, self.slower, unsteady)), &self.key)
    }
}

/// Only passes are timed: a failure stops early, or waits for a timeout.
fn passes(results: &[(usize, &ScenarioResult)]) -> Passes {
    let passed = results.iter().filter(|(_, result)| result.status == Status::Passed);
    passed.filter_map(|(place, result)| Some((*place, milliseconds(result.duration?)))).collect()
}

fn keyed(scenarios: Vec<ScenarioTrend>) -> ByKey<String, ScenarioTrend> {
    scenarios.into_iter().map(|scenario| (scenario.key.clone(), scenario)).collect()
}

fn serialize_values<S: Serializer>(map: &ByKey<String, ScenarioTrend>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}

fn deserialize_values<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByKey<String, ScenarioTrend>, D::Error> {
    Vec::deserialize(deserializer).map(keyed)
}
