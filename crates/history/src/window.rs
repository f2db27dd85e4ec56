use std::fmt::Debug;
use std::num::NonZeroUsize;

use crate::{Error, RunInfo, RunRecord, StartSource};

/// Somewhere that runs are kept: a `Database`, or a `Vec` of records in any order.
pub trait History: Debug + Send + Sync {
    /// The runs that the window [selects](Window::select), oldest first.
    ///
    /// # Errors
    /// When they cannot be read.
    fn records(&self, window: &Window) -> Result<Vec<RunRecord>, Error>;
}

impl History for Vec<RunRecord> {
    fn records(&self, window: &Window) -> Result<Vec<RunRecord>, Error> {
        Ok(window.select(self.iter().collect(), |record| record.info()).into_iter().cloned().collect())
    }
}

/// Which runs of a history count: the latest 30 of any branch, unless told otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    length: NonZeroUsize,
    branch: Option<String>,
    /// A run in hand, which takes the last place. Runs that started after it do not count.
    last_run: Option<RunInfo>,
}

impl Window {
    /// How many runs count by default.
    pub const DEFAULT_LENGTH: NonZeroUsize = NonZeroUsize::new(30).unwrap();

    /// The latest 30 runs of any branch.
    pub fn new() -> Self {
        Window { length: Self::DEFAULT_LENGTH, branch: None, last_run: None }
    }

    /// Counts the latest `runs` runs.
    #[must_use]
    pub fn last(mut self, runs: NonZeroUsize) -> Self {
        self.length = runs;
        self
    }

    /// Counts only the runs of this branch.
    #[must_use]
    pub fn branch(mut self, branch: impl Into<String>) -> Self {
        self.branch = Some(branch.into());
        self
    }

    pub(crate) fn ending_with(&self, run: &RunInfo) -> Window {
        Window { last_run: Some(run.clone()), ..self.clone() }
    }

    /// Those of a history's `runs` that it must hand over, oldest first. For implementations of [`History`].
    pub fn select<T>(&self, mut runs: Vec<T>, info: impl Fn(&T) -> &RunInfo) -> Vec<T> {
        runs.sort_by(|a, b| info(a).sort_key().cmp(&info(b).sort_key()));
        let mut own_records = Vec::new();
        if let Some(last_run) = &self.last_run {
            // A stored copy knows best when the run started, since a flag may have said so.
            let stored = runs.iter().rposition(|run| last_run.is_same_run_as(info(run)));
            let stored = stored.map(|place| (place, runs.remove(place)));
            let end = stored
                .as_ref()
                .map_or_else(|| runs.partition_point(|run| info(run).started <= last_run.started), |(place, _)| *place);
            runs.truncate(end);
            runs.retain(|run| !last_run.is_same_run_as(info(run)) || last_run.start_source == StartSource::Clock);
            own_records.extend(stored.map(|(_, run)| run));
        }
        runs.retain(|run| self.branch.is_none() || info(run).branch == self.branch);
        let length = self.length.get() - usize::from(self.last_run.is_some());
        runs.drain(..runs.len().saturating_sub(length));
        runs.extend(own_records);
        runs
    }
}

impl Default for Window {
    fn default() -> Self {
        Window::new()
    }
}
