use std::fs;
use std::path::Path;

use cukeproof_history::{Database, Error, History, Retention, Trends, Window};
use cukeproof_test_support::Stream;
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

use crate::support::{day, nights, record, record_without_times, strip};

fn database() -> (TempDir, Database) {
    let folder = tempdir().unwrap();
    let database = Database::new(folder.path().join("history.db"));
    (folder, database)
}

fn stored_strip(database: &Database) -> String {
    strip(&Trends::of(database, &Window::new()).unwrap(), "a")
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = cukeproof_test_support::files(folder, "");
    paths.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The error of each operation, after checking that none changed or made a file.
fn refusals(database: &Database) -> [Error; 3] {
    let folder = database.path().parent().unwrap();
    let before = contents(folder);
    let errors = [
        database.add(&nights(&[("a", ".")])[0]).unwrap_err(),
        database.records(&Window::new()).unwrap_err(),
        database.prune(&Retention::default()).unwrap_err(),
    ];
    assert!(contents(folder) == before);
    errors
}

#[test]
fn a_record_comes_back_as_it_went_in() {
    let (_folder, database) = database();
    let run = record(&[&Stream::fixture("runs/mixed")]).branch("'); DROP TABLE run; --").commit("é\0").build_url("?");
    database.add(&run).unwrap();
    assert_eq!(database.records(&Window::new()).unwrap(), [run]);
}

#[test]
fn adding_a_run_again_changes_no_byte() {
    let (folder, database) = database();
    let runs = nights(&[("a", ".F~")]);
    [2, 0, 1].iter().for_each(|night| assert!(database.add(&runs[*night]).unwrap().added));
    let before = contents(folder.path());
    let again = database.add(&runs[1].clone().branch("other").started(day(7))).unwrap();
    assert_eq!((again.added, again.stored_runs, stored_strip(&database).as_str()), (false, 3, ".F~"));
    assert!(contents(folder.path()) == before && before.len() == 1);
}

#[test]
fn a_whole_run_replaces_its_shards_and_a_shard_adds_nothing_to_it() {
    let (_folder, database) = database();
    let [first, second] = ["runs/shard-1", "runs/shard-2"].map(Stream::fixture);
    database.add(&record(&[&first]).branch("main")).unwrap();
    assert_eq!(database.add(&record(&[&second])).unwrap().stored_runs, 2);
    let whole = record(&[&first, &second]);
    assert_eq!(database.add(&whole).unwrap().replaced, 2);
    assert!(!database.add(&record(&[&second])).unwrap().added);
    let stored = database.records(&Window::new()).unwrap();
    assert_eq!(stored.iter().map(|run| run.info()).collect::<Vec<_>>(), [whole.branch("main").info()]);
}

#[test]
fn equal_results_without_times_are_told_apart_by_what_else_is_known() {
    let (_folder, database) = database();
    let run = record_without_times;
    let runs =
        [run().commit("a"), run(), run().commit("a"), run().commit("b"), run().started(day(1)), run().started(day(1))];
    assert_eq!(runs.map(|run| database.add(&run).unwrap().added), [true, false, false, true, true, false]);
}

#[test]
fn a_crash_before_any_result_is_not_taken_for_an_empty_run() {
    let (_folder, database) = database();
    let crash = Stream(Stream::fixture("runs/mixed").0[..1].to_vec());
    assert_eq!([Stream(Vec::new()), crash].map(|run| database.add(&record(&[&run])).unwrap().added), [true, true]);
}

#[test]
fn pruning_keeps_what_any_rule_keeps() {
    let pruned = |latest, since: Option<usize>, branch: Option<&str>| {
        let (_folder, database) = database();
        for (run, branch) in nights(&[("a", ".FsUP")]).into_iter().zip(["main", "topic", "main", "topic", "main"]).rev()
        {
            database.add(&run.branch(branch)).unwrap();
        }
        let mut keep = Retention::default();
        (keep.latest, keep.since, keep.only_branch) = (latest, since.map(day), branch.map(str::to_owned));
        let removed = database.prune(&keep).unwrap().removed;
        (removed, stored_strip(&database))
    };
    assert_eq!(pruned(2, None, None), (3, "UP".to_owned()));
    assert_eq!(pruned(9, None, None), (0, ".FsUP".to_owned()));
    assert_eq!(pruned(1, Some(2), None), (2, "sUP".to_owned()));
    assert_eq!(pruned(4, Some(2), None), (1, "FsUP".to_owned()));
    assert_eq!(pruned(0, None, Some("topic")), (2, ".sP".to_owned()));
    assert_eq!(pruned(1, None, Some("main")), (2, "FUP".to_owned()));
}

#[test]
fn what_is_pruned_leaves_the_file() {
    let (_folder, database) = database();
    database.add(&record(&[&Stream::fixture("runs/mixed")])).unwrap();
    let holds = |text| String::from_utf8_lossy(&fs::read(database.path()).unwrap()).contains(text);
    assert!(holds("expected 13") && holds(".feature"));
    database.prune(&Retention::default()).unwrap();
    assert!(!holds("expected 13") && !holds(".feature"));
}

#[test]
fn a_file_in_version_1_is_read_and_knows_its_runs_again() {
    let (_folder, database) = database();
    fs::copy(cukeproof_test_support::fixture("stored/history-v1.db"), database.path()).unwrap();
    let [mixed, first, second] = ["runs/mixed", "runs/shard-1", "runs/shard-2"].map(Stream::fixture);
    let runs = [record(&[&mixed]).branch("main"), record(&[&first, &second]).commit("abc123")];
    let mut expected = crate::support::trends(runs.to_vec());
    // Version 1 has no place for them.
    expected.edit_runs(|run| run.reasons.clear());
    assert_eq!(Trends::of(&database, &Window::new()).unwrap(), expected);
    assert!(runs.iter().all(|run| !database.add(run).unwrap().added));
}

#[test]
fn a_newer_file_is_refused_untouched() {
    let (_folder, database) = database();
    database.add(&nights(&[("a", "F")])[0]).unwrap();
    Connection::open(database.path()).unwrap().pragma_update(None, "user_version", 3).unwrap();
    assert!(refusals(&database).iter().all(|error| matches!(error, Error::Newer { version: 3, supported: 2, .. })));
}

#[test]
fn a_foreign_file_is_refused_untouched() {
    let is_foreign = |database| refusals(database).iter().all(|error| matches!(error, Error::Foreign { .. }));
    let [text, short, other, logged] = [(); 4].map(|()| database());
    fs::write(text.1.path(), Stream::fixture("runs/mixed").text()).unwrap();
    fs::write(short.1.path(), "\n").unwrap();
    let connection = Connection::open(other.1.path()).unwrap();
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE run (id)").unwrap();
    // A copy with its log beside it, as a crashed program leaves it. Opening that would replay the log.
    fs::copy(other.1.path(), logged.1.path()).unwrap();
    fs::copy(other.0.path().join("history.db-wal"), logged.0.path().join("history.db-wal")).unwrap();
    drop(connection);
    assert!([&text.1, &short.1, &other.1, &logged.1].into_iter().all(is_foreign));
    assert!(matches!(Database::new(text.0.path()).records(&Window::new()), Err(Error::Foreign { .. })));
}

#[test]
fn a_file_that_was_cut_short_is_an_error() {
    let (_folder, database) = database();
    database.add(&record(&[&Stream::fixture("runs/mixed")])).unwrap();
    fs::write(database.path(), &fs::read(database.path()).unwrap()[..5000]).unwrap();
    assert!(refusals(&database).iter().all(|error| matches!(error, Error::Storage { .. })));
}

#[test]
fn only_adding_makes_a_file_and_an_empty_one_is_a_new_history() {
    let (_folder, database) = database();
    assert!(matches!(database.records(&Window::new()), Err(Error::Missing { .. })));
    assert!(matches!(database.prune(&Retention::default()), Err(Error::Missing { .. })));
    assert!(!database.path().exists());

    fs::write(database.path(), "").unwrap();
    assert_eq!(database.records(&Window::new()).unwrap(), []);
    assert_eq!(database.path().metadata().unwrap().len(), 0);
    assert!(database.add(&nights(&[("a", ".")])[0]).unwrap().added);
}
