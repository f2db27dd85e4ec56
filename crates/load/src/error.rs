use std::io;
use std::path::PathBuf;

use cukeproof_captures::CaptureError;
use cukeproof_compare::{DiffError, ManifestError};
use cukeproof_rollup::OpenError;
use cukeproof_rollup::inputs::FindError;

/// Why a run could not be loaded. A red run or a bad line is never one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// An input could not be found or read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// A capture or test log could not be found or read.
    #[error(transparent)]
    Captures(#[from] CaptureError),
    /// The manifest that the inputs lie under is at fault.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    /// The two sides of a diff do not go together.
    #[error(transparent)]
    Diff(#[from] DiffError),
    /// A feature, a list of owners or a folder could not be used.
    #[error("cannot read {}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A feature of the suite does not parse.
    #[error("{}:{line}: {message}", path.display())]
    Feature {
        /// The feature.
        path: PathBuf,
        /// The line of the fault.
        line: u32,
        /// What is wrong there.
        message: String,
    },
    /// A merge would replace the only record of a failure.
    #[error("{} holds a failure that no other input has: {failure}; move it away, or write elsewhere", path.display())]
    LosesFailure {
        /// The earlier output.
        path: PathBuf,
        /// The scenario's key, or the run's error.
        failure: String,
    },
    /// A folder has no feature.
    #[error("{} holds no *.feature file", path.display())]
    NoFeatures {
        /// The folder.
        path: PathBuf,
    },
}

impl From<FindError> for LoadError {
    fn from(error: FindError) -> Self {
        LoadError::Open(error.into())
    }
}

impl LoadError {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| LoadError::File { path: path.into(), cause }
    }
}
