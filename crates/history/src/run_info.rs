use cukeproof_rollup::{Counts, Outcome, Reason};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a history says of a run as a whole. It serialises as an item of `runs` in `cukeproof history show`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunInfo {
    /// A digest of its start and its results before any rerun. It owes nothing to the names, order or packing of its files.
    pub id: String,
    /// The same for each shard and rerun, by which a part of the run is recognised.
    pub shard_ids: Vec<String>,
    /// When it started. This orders the runs.
    #[serde(with = "crate::as_text")]
    pub started: Timestamp,
    /// Where `started` came from.
    pub start_source: StartSource,
    /// Milliseconds from its start to its finish.
    pub duration_ms: Option<f64>,
    /// How it went.
    pub outcome: Outcome,
    /// Why that is not `passed`.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// Whether most of its scenarios failed at once, and passed afterwards. Only [trends](crate::Trends) know that.
    #[serde(default)]
    pub outage: bool,
    /// Its scenarios by status.
    pub scenarios: Counts,
    /// The commit that it tested.
    pub commit: Option<String>,
    /// The branch that it tested.
    pub branch: Option<String>,
    /// The page of its build. It is the user's text, and may not be a URL.
    pub build_url: Option<String>,
}

/// Where the time of a run's start came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StartSource {
    /// The results say when they started, though the caller may have corrected that.
    Results,
    /// The results hold no time, and the caller gave one.
    Caller,
    /// Neither did, so it is when the record was made.
    Clock,
}

impl RunInfo {
    /// Runs that started at one moment are ordered by id, so that the order of adding never matters.
    pub(crate) fn sort_key(&self) -> (Timestamp, &str) {
        (self.started, &self.id)
    }

    /// Whether `stored` is this run, or this run with other shards or reruns.
    ///
    /// Results that hold no times can be the same on two nights, so then whatever else is known must agree too.
    pub(crate) fn is_same_run_as(&self, stored: &RunInfo) -> bool {
        let agrees = |own: &Option<String>, other: &Option<String>| own.is_none() || other.is_none() || own == other;
        let shares_a_shard = self.shard_ids.iter().any(|shard| stored.shard_ids.contains(shard));
        match self.start_source {
            StartSource::Results => self.id == stored.id || shares_a_shard,
            StartSource::Caller => self.started == stored.started && (self.id == stored.id || shares_a_shard),
            StartSource::Clock => {
                self.id == stored.id
                    && agrees(&self.commit, &stored.commit)
                    && agrees(&self.build_url, &stored.build_url)
            }
        }
    }

    /// Whether it says more than `stored`, which is [the same run](Self::is_same_run_as).
    #[cfg(feature = "sqlite")]
    pub(crate) fn supersedes(&self, stored: &RunInfo) -> bool {
        let lacks_a_shard_of =
            |one: &RunInfo, other: &RunInfo| other.shard_ids.iter().any(|it| !one.shard_ids.contains(it));
        let end = |run: &RunInfo| run.started.as_millisecond() as f64 + run.duration_ms.unwrap_or_default();
        match (lacks_a_shard_of(stored, self) && !stored.shard_ids.is_empty(), lacks_a_shard_of(self, stored)) {
            // One shard was run again.
            (true, true) if self.id != stored.id => end(self) >= end(stored),
            (has_more, lacks_one) if has_more != lacks_one => has_more,
            // Leaving out the file that was not read must not turn the run green.
            _ => self.outcome != stored.outcome && stored.outcome != Outcome::Incomplete,
        }
    }

    /// Takes the commit, branch and link of an earlier record of the run, where it has none of its own.
    pub(crate) fn inherit_from(&mut self, stored: &RunInfo) {
        self.commit = self.commit.take().or_else(|| stored.commit.clone());
        self.branch = self.branch.take().or_else(|| stored.branch.clone());
        self.build_url = self.build_url.take().or_else(|| stored.build_url.clone());
    }
}
