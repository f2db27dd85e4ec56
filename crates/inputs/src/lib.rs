//! Finds, recognises and unpacks the files that hold Cucumber results. Nothing else in cukeproof does.
//!
//! An [`InputFile`] is named bytes: on disk, in a zip, on standard input or in memory. Its [`Contents`] are those
//! bytes unpacked, with their [`Format`]. A [`Finder`] sorts files into [`Input`]s: streams, reports with their
//! [`ReportFiles`], and files that may hold results but cannot be read.
//!
//! ```
//! use cukeproof_inputs::{Finder, InputFile};
//!
//! let found = Finder::new().find_among([
//!     InputFile::in_memory("shard-1.json", &br#"{"testRunStarted":{}}"#[..]),
//!     InputFile::in_memory("shard-2.json", &br#"{"message":"Artifact not found"}"#[..]),
//!     InputFile::in_memory("tsconfig.json", &br#"{"strict":true}"#[..]),
//! ])?;
//! assert!(matches!(&found[..], [read, lost] if read.is_bare_stream() && lost.why_unread().is_some()));
//! # Ok::<(), cukeproof_inputs::FindError>(())
//! ```
#![deny(missing_docs)]

mod archive;
mod classify;
mod contents;
mod error;
mod file;
mod finder;
mod format;
mod input;
mod json_outline;
mod recognise;
mod report;
mod search;
mod walk;

pub use contents::{Contents, Results};
pub use cukeproof_envelope as envelope;
pub use cukeproof_text::TextError;
pub use error::{FileError, FindError};
pub use file::InputFile;
pub use finder::Finder;
pub use format::Format;
pub use input::Input;
pub use report::ReportFiles;
pub use walk::{ATTACHMENT_NAME_DIGITS, STAGING_PREFIX, features_in, files_in};
