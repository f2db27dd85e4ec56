use std::path::PathBuf;

use cukeproof_verify::OpenError;

use crate::registry::{ManifestError, RegistryError};

/// Why two runs could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// An input could not be found or read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// A report's envelope or results are too broken to give a run.
    #[error("{reason}")]
    NoRun {
        /// The envelope.
        path: PathBuf,
        /// The finding that says why, with its place.
        reason: String,
    },
    /// A folder holds a report and something else, which are not shards of one run.
    #[error("{} holds {count} reports or streams; name the one to compare, or give two folders of reports", path.display())]
    Several {
        /// The folder.
        path: PathBuf,
        /// How many inputs it holds.
        count: usize,
    },
    /// Both sides are `-`.
    #[error("only one of the two runs can come from standard input")]
    StdinTwice,
    /// A folder's manifest is at fault.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    /// The path of an environment holds no input of either side.
    #[error("the environment {name} is to be at {}, where neither side has results", path.display())]
    EmptyEnvironment {
        /// The environment.
        name: String,
        /// Its path as it was given.
        path: PathBuf,
    },
}

impl From<RegistryError> for DiffError {
    fn from(error: RegistryError) -> Self {
        match error {
            RegistryError::Open(error) => error.into(),
            RegistryError::Manifest(error) => error.into(),
        }
    }
}
