use std::path::PathBuf;
use std::{fmt, io};

/// Why an envelope could not be read. Only `Io` names the file; the other messages are worded
/// to follow its path and a colon.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file could not be opened or read.
    #[error("cannot read {}: {source}", path.display())]
    Io {
        /// The envelope's path.
        path: PathBuf,
        /// What the system said.
        r#source: io::Error,
    },
    /// It is larger than [`MAX_ENVELOPE_BYTES`](crate::MAX_ENVELOPE_BYTES).
    #[error("larger than {} MiB, the limit for an envelope", limit >> 20)]
    TooLarge {
        /// The limit, in bytes.
        limit: u64,
    },
    /// It holds more values than the limit.
    #[error("it is too large: an envelope may hold at most {limit} values")]
    TooManyValues {
        /// The limit.
        limit: usize,
    },
    /// It is not text or not JSON, repeats a key, or is nested over 128 deep.
    #[error("not readable as JSON at line {line}, column {column}: {message}")]
    NotJson {
        /// The line, from 1.
        line: usize,
        /// The byte within the line, from 1.
        column: usize,
        /// What is wrong there.
        message: String,
    },
    /// It is JSON, but not an envelope.
    #[error("not a valid envelope: {}", first_few(violations))]
    Invalid {
        /// What is wrong; never empty.
        violations: Vec<Violation>,
    },
    /// It is a kind of report that this crate does not read, whatever else may be wrong with it.
    #[error("{reason}")]
    Unsupported {
        /// Which kind it is.
        reason: String,
    },
}

/// One way in which a JSON document is not an envelope.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The JSON pointer of the value at fault; empty for the whole document.
    pub pointer: String,
    /// What is wrong with it, in a line.
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pointer.is_empty() {
            write!(formatter, "{}: ", self.pointer)?;
        }
        formatter.write_str(&self.message)
    }
}

fn first_few(violations: &[Violation]) -> String {
    const SHOWN: usize = 3;
    let mut parts: Vec<String> = violations.iter().take(SHOWN).map(Violation::to_string).collect();
    if violations.len() > SHOWN {
        parts.push(format!("and {} more", violations.len() - SHOWN));
    }
    parts.join("; ")
}
