use std::path::PathBuf;
use std::{fmt, io};

/// Why captures could not be found or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// A file or folder could not be read.
    #[error("cannot read {}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        r#source: io::Error,
    },
    /// A folder or pattern leads to no file.
    #[error("no capture (*.ndjson, *.jsonl, OTLP, HAR or a Playwright trace) is found at {}", path.display())]
    NothingFound {
        /// The folder or pattern.
        path: PathBuf,
    },
}

impl CaptureError {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| CaptureError::Io { path: path.into(), source }
    }
}

/// Something that was left out or could not be joined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What is wrong.
    pub message: String,
    /// The file of its first instance, if it has one.
    pub path: Option<String>,
    /// Its line there.
    pub line: Option<u64>,
    /// How often it occurs.
    pub count: u64,
}

impl Warning {
    /// One warning that stands for all the `instances`, in the words of the first.
    pub(crate) fn folding<T>(instances: &[T], message: impl FnOnce(&T) -> String) -> Option<Warning> {
        Some(Warning { message: message(instances.first()?), path: None, line: None, count: instances.len() as u64 })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{path}:{line}: ")?,
            (Some(path), None) => write!(f, "{path}: ")?,
            _ => {}
        }
        write!(f, "{}{}", self.message, cukeproof_text::more_like_it(self.count.saturating_sub(1)))
    }
}
