//! A history in one SQLite file.

mod file;
mod rows;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::file::{Access, in_transaction};
use self::rows::RunRow;
use crate::{Added, Error, History, Pruned, RunInfo, RunRecord, StartSource, Window};

/// A [`History`] in one SQLite file, which many processes may use at once.
///
/// Each method opens the file, does its work in one transaction, and closes it. A file that is not a history, or that
/// a newer release wrote, is refused untouched.
///
/// ```
/// use cukeproof_history::rollup::{Outcome, Status};
/// use cukeproof_history::{Database, RunRecord, ScenarioResult, Trends, Window};
///
/// # let folder = tempfile::tempdir()?;
/// let database = Database::new(folder.path().join("history.db"));
/// let results = vec![ScenarioResult::new("pay.feature :: Pay by card", Status::Passed)];
/// let run = RunRecord::new("2026-03-01T02:00:00Z".parse()?, Outcome::Passed, results).branch("main");
///
/// assert!(database.add(&run)?.added);
/// assert!(!database.add(&run)?.added);
/// assert_eq!(Trends::of(&database, &Window::new().branch("main"))?.runs().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Database {
    path: PathBuf,
}

/// What `cukeproof history add --format json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AddOutput {
    /// What changed in the database.
    #[serde(flatten)]
    pub added: Added,
    /// The run that was given.
    pub run: RunInfo,
}

impl AddOutput {
    /// Pairs what [`Database::add`] did with the run that it was given.
    pub fn new(added: Added, record: &RunRecord) -> Self {
        AddOutput { added, run: record.info().clone() }
    }
}

/// Which runs [`Database::prune`] keeps: those that any rule keeps. With no rule, that is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retention {
    /// Keep this many of the latest runs.
    pub latest: usize,
    /// Keep the runs that started at this time or later.
    pub since: Option<Timestamp>,
    /// Keep every run of any other branch, and count `latest` within this one.
    pub only_branch: Option<String>,
}

impl Database {
    /// The history in this file. Nothing is opened yet.
    pub fn new(path: impl Into<PathBuf>) -> Database {
        Database { path: path.into() }
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores a run unless it is stored already, whole or as part of a larger one. A run that comes again with more
    /// shards, a rerun, or a shard that was run again, replaces itself. It makes the file and its folder.
    ///
    /// # Errors
    /// When the file is foreign or newer, or cannot be written.
    pub fn add(&self, run: &RunRecord) -> Result<Added, Error> {
        in_transaction(&self.path, Access::ChangeOrCreate, |connection| {
            let stored = rows::runs(connection)?;
            let (mut info, mut earlier) = (run.info.clone(), Vec::new());
            for candidate in &stored {
                let is_superseded = match run.info.is_same_run_as(&candidate.info) {
                    true => Some(run.info.supersedes(&candidate.info)),
                    false => supersedes_in_other_form(connection, run, candidate)?,
                };
                match is_superseded {
                    Some(true) => earlier.push(candidate),
                    Some(false) => return Ok(Added { added: false, replaced: 0, stored_runs: stored.len() }),
                    None => {}
                }
            }
            let replaced = earlier.len();
            for record in earlier {
                info.inherit_from(&record.info);
                if info.start_source == StartSource::Clock {
                    (info.started, info.start_source) = (record.info.started, record.info.start_source);
                }
                rows::delete(connection, record)?;
            }
            rows::insert(connection, &info, &run.results)?;
            Ok(Added { added: true, replaced, stored_runs: stored.len() - replaced + 1 })
        })
    }

    /// Removes the runs that `keep` does not keep, and shrinks the file.
    ///
    /// # Errors
    /// When the file is missing, foreign or newer, or cannot be written.
    pub fn prune(&self, keep: &Retention) -> Result<Pruned, Error> {
        let pruned = in_transaction(&self.path, Access::Change, |connection| {
            let mut runs = rows::runs(connection)?;
            let stored = runs.len();
            runs.retain(|run| keep.only_branch.is_none() || run.info.branch == keep.only_branch);
            runs.sort_by(|a, b| a.info.sort_key().cmp(&b.info.sort_key()));
            runs.truncate(runs.len().saturating_sub(keep.latest));
            runs.retain(|run| keep.since.is_none_or(|since| run.info.started < since));
            runs.iter().try_for_each(|run| rows::delete(connection, run))?;
            rows::delete_unused_texts(connection)?;
            Ok(Pruned { removed: runs.len(), stored_runs: stored - runs.len() })
        })?;
        if pruned.removed > 0 {
            file::shrink(&self.path)?;
        }
        Ok(pruned)
    }

    /// The branches that its runs name.
    ///
    /// # Errors
    /// When the file is missing, foreign or newer, or cannot be read.
    pub fn branches(&self) -> Result<BTreeSet<String>, Error> {
        let runs = in_transaction(&self.path, Access::Read, |connection| rows::runs(connection))?;
        Ok(runs.into_iter().filter_map(|run| run.info.branch).collect())
    }
}

/// A merged stream has other digests than its shards, and so has a run whose keys have changed since it was stored.
/// Its start, and a result that is the same in both, show that it is one run. None if it is another.
fn supersedes_in_other_form(
    connection: &rusqlite::Connection,
    run: &RunRecord,
    stored: &RunRow,
) -> rusqlite::Result<Option<bool>> {
    if stored.info.started != run.info.started || run.info.start_source != StartSource::Results {
        return Ok(None);
    }
    let Some(stored) = rows::records(connection, vec![stored.clone()])?.pop() else { return Ok(None) };
    let attempts = |record: &RunRecord| record.results.iter().map(|result| u64::from(result.attempts)).sum::<u64>();
    let times =
        |record: &RunRecord| record.results.iter().map(|it| (it.duration, it.status.as_str())).collect::<BTreeSet<_>>();
    let keys: BTreeSet<_> = stored.results.iter().map(|result| &result.key).collect();
    let is_from_before_fingerprints = stored.results.iter().all(|result| result.steps.is_none());
    let is_same = (run.is_merged && run.results.iter().any(|result| keys.contains(&result.key)))
        || (is_from_before_fingerprints
            && run.results.iter().any(|it| it.steps.is_some())
            && times(run) == times(&stored));
    Ok(is_same.then(|| attempts(run) > attempts(&stored) || run.info.outcome < stored.info.outcome))
}

impl History for Database {
    fn records(&self, window: &Window) -> Result<Vec<RunRecord>, Error> {
        in_transaction(&self.path, Access::Read, |connection| {
            rows::records(connection, window.select(rows::runs(connection)?, |run| &run.info))
        })
    }
}
