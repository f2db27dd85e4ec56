//! Recognises our file, and opens it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use crate::Error;

/// The version of the tables and of the digests in them. It is SQLite's `user_version`. `schema.sql` makes version 1.
const FORMAT_VERSION: u32 = 2;
/// SQLite's `application_id`.
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"cuke");
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// How long to wait for other processes that are using the file.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Closing a file drops every POSIX lock that the process holds on it. So no thread may read a header while another
/// is in a transaction.
static ONE_THREAD_AT_A_TIME: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Change,
    ChangeOrCreate,
}

/// Does `work` in one transaction, whole or not at all. A file that is still empty is read as having no runs.
pub(super) fn in_transaction<T>(
    path: &Path,
    access: Access,
    work: impl FnOnce(&Transaction<'_>) -> rusqlite::Result<T>,
) -> Result<T, Error> {
    let _turn = ONE_THREAD_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    match check_header(path) {
        Err(Error::Missing { .. }) if access == Access::ChangeOrCreate => {
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| storage(path, error))?;
        }
        checked => checked?,
    }
    // SQLite gives `:memory:` and `file:…` meanings of their own, which no absolute path has.
    let absolute = std::path::absolute(path).map_err(|error| storage(path, error))?;
    let sqlite = |error: rusqlite::Error| storage(path, error);
    let mut connection = connect(&absolute, access).map_err(sqlite)?;

    // Waiting for the write lock at the start is what lets two writers take turns without a deadlock.
    let behavior = if access == Access::Read { TransactionBehavior::Deferred } else { TransactionBehavior::Immediate };
    let transaction = connection.transaction_with_behavior(behavior).map_err(sqlite)?;
    let (application, version) = format_of(&transaction).map_err(sqlite)?;
    check_format(path, application, version)?;
    // Reading leaves an older file as it is.
    if version == 1 && access != Access::Read {
        transaction.execute_batch(include_str!("upgrade-to-2.sql")).map_err(sqlite)?;
        transaction.pragma_update(None, "user_version", FORMAT_VERSION).map_err(sqlite)?;
    }
    let done = work(&transaction).map_err(sqlite)?;
    transaction.commit().map_err(sqlite)?;
    Ok(done)
}

/// A connection to a database that has tables.
///
/// It keeps SQLite's rollback journal, so that between transactions the history is one file, which CI can copy.
fn connect(path: &Path, access: Access) -> rusqlite::Result<Connection> {
    // A reader may have to undo the work of a killed writer. SQLite still opens a write-protected file to read.
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, access == Access::ChangeOrCreate);
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(LONGEST_WAIT)?;
    if format_of(&connection)? == (0, 0) {
        if access != Access::ChangeOrCreate {
            connection = Connection::open_in_memory()?;
        }
        create_tables(&mut connection)?;
    }
    Ok(connection)
}

/// This is a small transaction of its own, so that the header is the first thing ever to reach the file.
fn create_tables(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have won the lock and made them.
    if format_of(&transaction)? == (0, 0) {
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", 1)?;
        transaction.execute_batch(include_str!("schema.sql"))?;
    }
    transaction.commit()
}

/// Gives the space of deleted runs back to the file system.
pub(super) fn shrink(path: &Path) -> Result<(), Error> {
    let _turn = ONE_THREAD_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let absolute = std::path::absolute(path).map_err(|error| storage(path, error))?;
    let vacuumed = connect(&absolute, Access::Change).and_then(|connection| connection.execute_batch("VACUUM"));
    vacuumed.map_err(|error| storage(path, error))
}

/// The application id and the version. One statement reads both, so that no writer can come between.
fn format_of(connection: &Connection) -> rusqlite::Result<(u32, u32)> {
    let query = "SELECT application_id, user_version FROM pragma_application_id, pragma_user_version";
    connection.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)))
}

/// Refuses a file before SQLite sees it, since merely opening a database can replay its journal into it.
fn check_header(path: &Path) -> Result<(), Error> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::Missing { path: path.to_owned() },
        _ => storage(path, error),
    };
    if !fs::metadata(path).map_err(failed)?.is_file() {
        return Err(Error::Foreign { path: path.to_owned(), found: "not a regular file" });
    }
    let mut header = Vec::new();
    File::open(path).and_then(|file| file.take(100).read_to_end(&mut header)).map_err(failed)?;
    let number_at = |offset: usize| Some(u32::from_be_bytes(*header.get(offset..)?.first_chunk()?));
    match (number_at(68), number_at(60)) {
        _ if header.is_empty() => Ok(()),
        (Some(application), Some(version)) if header.starts_with(SQLITE_MAGIC) => {
            check_format(path, application, version)
        }
        _ => Err(Error::Foreign { path: path.to_owned(), found: "not an SQLite database" }),
    }
}

fn check_format(path: &Path, application: u32, version: u32) -> Result<(), Error> {
    if application != APPLICATION_ID || version == 0 {
        Err(Error::Foreign { path: path.to_owned(), found: "another program's SQLite database" })
    } else if version > FORMAT_VERSION {
        Err(Error::Newer { path: path.to_owned(), version, supported: FORMAT_VERSION })
    } else {
        Ok(())
    }
}

fn storage(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::Storage { path: path.to_owned(), cause: cause.into() }
}
