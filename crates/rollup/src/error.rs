use std::io;
use std::path::PathBuf;

use cukeproof_envelope as envelope;
use cukeproof_messages as messages;

/// Why an input could not be found or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A file or folder could not be opened.
    #[error("cannot open {}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A folder holds no envelope or stream.
    #[error("{} holds no envelope (*.json) or Cucumber Messages stream (*.ndjson, *.jsonl)", path.display())]
    NothingFound {
        /// The folder.
        path: PathBuf,
    },
    /// An envelope could not be read.
    #[error("{}: {source}", path.display())]
    Envelope {
        /// The envelope.
        path: PathBuf,
        /// What is wrong with it.
        source: envelope::ReadError,
    },
    /// An envelope's results could not be found.
    #[error("{}: {source}", path.display())]
    Results {
        /// The envelope.
        path: PathBuf,
        /// Why not.
        source: envelope::LocateError,
    },
    /// A stream could not be read to its end.
    #[error("cannot read {name}: {source}")]
    Stream {
        /// The stream's name.
        name: String,
        /// Why not.
        source: messages::ReadError,
    },
}

impl OpenError {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| OpenError::Io { path: path.into(), source }
    }

    /// An envelope's read error with its path. A failure of the system becomes [`OpenError::Io`].
    pub fn envelope(path: impl Into<PathBuf>, source: envelope::ReadError) -> Self {
        match source {
            envelope::ReadError::Io { path, source } => OpenError::Io { path, source },
            source => OpenError::Envelope { path: path.into(), source },
        }
    }
}
