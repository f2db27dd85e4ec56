//! Records as rows of `schema.sql`, and back.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use cukeproof_rollup::Counts;
use foldhash::HashMap;
use jiff::Timestamp;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, Result, Row, Statement, params};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::record::counts;
use crate::{RunInfo, RunRecord, ScenarioResult, StartSource};

/// A row of `run`. Until its results are read, its counts hold only the scenarios that never started.
#[derive(Clone)]
pub(super) struct RunRow {
    pub id: i64,
    pub info: RunInfo,
}

pub(super) fn runs(connection: &Connection) -> Result<Vec<RunRow>> {
    let run = |row: &Row<'_>| {
        let mut scenarios = Counts::default();
        scenarios.not_run = row.get::<_, u32>("not_run")? as usize;
        let info = RunInfo {
            id: row.get("digest")?,
            shard_ids: row.get::<_, String>("shard_digests")?.split_whitespace().map(str::to_owned).collect(),
            started: Timestamp::from_microsecond(row.get("started_us")?).map_err(FromSqlError::other)?,
            start_source: named(row.get_ref("start_source")?.as_str()?)?,
            duration_ms: row.get("duration_ms")?,
            outcome: named(row.get_ref("outcome")?.as_str()?)?,
            reasons: match row.get::<_, Option<String>>("reasons").ok().flatten() {
                Some(json) => serde_json::from_str(&json).map_err(FromSqlError::other)?,
                None => Vec::new(),
            },
            outage: false,
            scenarios,
            commit: row.get("git_commit")?,
            branch: row.get("branch")?,
            build_url: row.get("build_url")?,
        };
        Ok(RunRow { id: row.get("id")?, info })
    };
    connection.prepare("SELECT * FROM run")?.query_map([], run)?.collect()
}

pub(super) fn records(connection: &Connection, runs: Vec<RunRow>) -> Result<Vec<RunRecord>> {
    let mut keys = TextReader::new(connection.prepare("SELECT key FROM scenario WHERE id = ?")?);
    let mut causes = TextReader::new(connection.prepare("SELECT text FROM cause WHERE id = ?")?);
    let mut select = connection.prepare("SELECT * FROM result WHERE run = ?")?;
    // Version 1 has no fingerprints.
    let columns = select.column_count();
    let number = |row: &Row<'_>, column| if column < columns { row.get::<_, Option<i64>>(column) } else { Ok(None) };
    let mut result = |row: &Row<'_>| {
        Ok(ScenarioResult {
            key: keys.text(row.get(1)?)?,
            status: named(row.get_ref(2)?.as_str()?)?,
            attempts: row.get(3)?,
            flaky: row.get(4)?,
            duration: number(row, 5)?.map(|micros| Duration::from_micros(micros.unsigned_abs())),
            cause: number(row, 6)?.map(|id| causes.text(id)).transpose()?,
            steps: number(row, 7)?.map(i64::cast_unsigned),
            row_values: number(row, 8)?.map(i64::cast_unsigned),
            former_key: number(row, 9)?.map(|id| keys.text(id)).transpose()?,
        })
    };
    let record = |RunRow { id, mut info }| {
        let results = select.query_map([id], &mut result)?.collect::<Result<Vec<_>>>()?;
        info.scenarios = counts(&results, info.scenarios.not_run);
        Ok(RunRecord { info, results, is_merged: false })
    };
    runs.into_iter().map(record).collect()
}

pub(super) fn insert(connection: &Connection, info: &RunInfo, results: &[ScenarioResult]) -> Result<()> {
    let start_source = match info.start_source {
        StartSource::Results => "results",
        StartSource::Caller => "caller",
        StartSource::Clock => "clock",
    };
    let run = connection.prepare("INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.insert(params![
        info.id,
        info.shard_ids.join(" "),
        info.started.as_microsecond(),
        start_source,
        info.duration_ms,
        info.outcome.as_str(),
        u32::try_from(info.scenarios.not_run).unwrap_or(u32::MAX),
        info.commit,
        info.branch,
        info.build_url,
        serde_json::to_string(&info.reasons).map_err(FromSqlError::other)?,
    ])?;
    let mut keys = TextWriter::new(connection, "scenario", "key")?;
    let mut causes = TextWriter::new(connection, "cause", "text")?;
    let mut insert = connection.prepare("INSERT INTO result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for result in results {
        insert.execute(params![
            run,
            keys.id(&result.key)?,
            result.status.as_str(),
            result.attempts,
            result.flaky,
            result.duration.map(|time| i64::try_from(time.as_micros()).unwrap_or(i64::MAX)),
            result.cause.as_ref().map(|cause| causes.id(cause)).transpose()?,
            result.steps.map(u64::cast_signed),
            result.row_values.map(u64::cast_signed),
            result.former_key.as_ref().map(|key| keys.id(key)).transpose()?,
        ])?;
    }
    Ok(())
}

pub(super) fn delete(connection: &Connection, run: &RunRow) -> Result<()> {
    connection.execute("DELETE FROM result WHERE run = ?", [run.id])?;
    connection.execute("DELETE FROM run WHERE id = ?", [run.id]).map(drop)
}

/// Deletes the keys and causes that no result names any longer.
pub(super) fn delete_unused_texts(connection: &Connection) -> Result<()> {
    connection.execute_batch(
        "DELETE FROM scenario WHERE id NOT IN
             (SELECT scenario FROM result UNION SELECT former_scenario FROM result WHERE former_scenario IS NOT NULL);
         DELETE FROM cause WHERE id NOT IN (SELECT cause FROM result WHERE cause IS NOT NULL);",
    )
}

/// The value that has this name in JSON.
fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    T::deserialize(name.into_deserializer()).map_err(|error: value::Error| FromSqlError::other(error).into())
}

/// Reads each key or cause once, however many results name it.
struct TextReader<'a> {
    select: Statement<'a>,
    known: HashMap<i64, Arc<str>>,
}

impl<'a> TextReader<'a> {
    fn new(select: Statement<'a>) -> Self {
        TextReader { select, known: HashMap::default() }
    }

    fn text(&mut self, id: i64) -> Result<Arc<str>> {
        Ok(match self.known.entry(id) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(self.select.query_row([id], |row| row.get(0))?).clone(),
        })
    }
}

/// Stores each key or cause once, however many results name it.
struct TextWriter<'a> {
    select: Statement<'a>,
    insert: Statement<'a>,
}

impl<'a> TextWriter<'a> {
    fn new(connection: &'a Connection, table: &'static str, column: &'static str) -> Result<Self> {
        Ok(TextWriter {
            select: connection.prepare(&format!("SELECT id FROM {table} WHERE {column} = ?"))?,
            insert: connection.prepare(&format!("INSERT INTO {table} ({column}) VALUES (?)"))?,
        })
    }

    fn id(&mut self, text: &str) -> Result<i64> {
        let stored = self.select.query_row([text], |row| row.get(0)).optional()?;
        stored.map_or_else(|| self.insert.insert([text]), Ok)
    }
}
