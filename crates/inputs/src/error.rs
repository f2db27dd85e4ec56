use std::io;
use std::path::PathBuf;

use crate::format::Format;

/// A file or folder could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl FileError {
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| FileError { path: path.into(), cause }
    }
}

/// Why a [`Finder`](crate::Finder) could not list the inputs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// A path does not exist, or a folder cannot be listed.
    #[error(transparent)]
    File(#[from] FileError),
    /// A folder holds nothing that may be results, or all that was named is excluded.
    #[error("{} holds no envelope, Cucumber Messages stream or Cucumber JSON", path.display())]
    NothingFound {
        /// The folder.
        path: PathBuf,
    },
    /// A file that was named is in a format that is not read.
    #[error("{}: {}", path.display(), format.why_unread())]
    Unsupported {
        /// The file.
        path: PathBuf,
        /// What it is.
        format: Format,
    },
    /// A zip is past a limit.
    #[error("{} is too large: a zip may hold {files} files that unpack to {}", path.display(), cukeproof_text::byte_size(*bytes))]
    #[non_exhaustive]
    ZipTooLarge {
        /// The zip.
        path: PathBuf,
        /// The most files that it may hold.
        files: usize,
        /// The most bytes that they may unpack to.
        bytes: u64,
    },
    /// A pattern to exclude is not a glob.
    #[error("\"{pattern}\" is not a glob: {reason}")]
    Glob {
        /// The pattern.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },
}
