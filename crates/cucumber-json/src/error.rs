use std::io;

/// Why a file could not be converted. Messages that were handed over before it are not the whole run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConvertError {
    /// The input failed.
    #[error("cannot read line {line}: {cause}")]
    Io {
        /// The line that was being read.
        line: u64,
        /// What the input said.
        cause: io::Error,
    },
    /// It is past one of the limits that keep a small gzipped file from taking all memory.
    #[error("it is too large at line {line}: {limit}")]
    TooLarge {
        /// The line that was being read.
        line: u64,
        /// The limit, in words.
        limit: &'static str,
    },
    /// It is not JSON, or not in the shape of Cucumber JSON.
    #[error("line {line} is not Cucumber JSON: {reason}")]
    Malformed {
        /// The line of the fault.
        line: u64,
        /// What is wrong there.
        reason: String,
    },
}

impl ConvertError {
    /// The line of the file at which the conversion stopped.
    pub fn line(&self) -> u64 {
        match self {
            ConvertError::Io { line, .. }
            | ConvertError::TooLarge { line, .. }
            | ConvertError::Malformed { line, .. } => *line,
        }
    }
}
