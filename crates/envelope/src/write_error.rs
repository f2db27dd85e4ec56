use std::io;
use std::path::{Path, PathBuf};

use crate::{Conflict, ReadError};

/// Why a file or a report was not written. Files that were there before are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The system refused, or the disk is full.
    #[error("cannot write {}: {source}", path.display())]
    Io {
        /// The file being written.
        path: PathBuf,
        /// What the system said.
        r#source: io::Error,
    },
    /// The file is one that the output is made from.
    #[error("the output would overwrite {}, which is an input; write it elsewhere", path.display())]
    ReplacesInput {
        /// The file.
        path: PathBuf,
    },
    /// A file that cukeproof did not write is in the way.
    #[error("{} exists and cukeproof did not write it; move it, or write elsewhere", path.display())]
    ReplacesForeignFile {
        /// The file.
        path: PathBuf,
    },
    /// The stream could not be read.
    #[error("cannot read the stream {}: {source}", path.display())]
    Stream {
        /// The stream's path; for a stream that is not a file, where it was to go.
        path: PathBuf,
        /// What the reader said.
        r#source: io::Error,
    },
    /// The envelope would take the place of its stream.
    #[error("cannot write {}: the envelope would overwrite its own stream; give it a name ending in .json", path.display())]
    WouldOverwriteStream {
        /// The envelope's path.
        path: PathBuf,
    },
    /// A folder, link, pipe or device is where a file of the report should go.
    #[error("cannot write {}: a report is two regular files, and this is not one", path.display())]
    NotAFile {
        /// What is in the way.
        path: PathBuf,
    },
    /// The stream's name would not read back from `results.location`.
    #[error("an envelope cannot point to {}: the name must be Unicode, with no backslash", path.display())]
    UnusableName {
        /// The stream's path.
        path: PathBuf,
    },
    /// The envelope would not pass its own check.
    #[error("cannot write {}: {source}", path.display())]
    Malformed {
        /// The envelope's path.
        path: PathBuf,
        /// What the check says.
        r#source: ReadError,
    },
    /// The declaration contradicts itself, or a reserved tag is used.
    #[error("cannot write {}: {conflict}", path.display())]
    Conflict {
        /// The envelope's path.
        path: PathBuf,
        /// The first conflict.
        conflict: Conflict,
    },
    /// A known deviation does not say what is wrong.
    #[error("cannot write {}: known deviation {} has no summary", path.display(), index + 1)]
    DeviationWithoutSummary {
        /// The envelope's path.
        path: PathBuf,
        /// Its place in `known_deviations`, from 0.
        index: usize,
    },
    /// The envelope does not say how the backend was driven.
    #[error("cannot write {}: backend.controlApi is required, and is either http or in-process", path.display())]
    NoControlApi {
        /// The envelope's path.
        path: PathBuf,
    },
}

impl WriteError {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }
}
