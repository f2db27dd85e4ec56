//! Where cukeproof's outputs go, and the one rule for what they may replace: a file that cukeproof wrote, or the one
//! file that the user names, and never an input.
//!
//! ```
//! use cukeproof_sink::{FileSink, FolderSink};
//!
//! # let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("index.html"), "The team's own page")?;
//! assert!(FolderSink::new(folder.path()).write_bytes("index.html", b"A report").is_err());
//! # Ok::<(), std::io::Error>(())
//! ```
#![deny(missing_docs)]

mod file;
mod folder;
mod memory;
mod own_files;
mod sink;

#[doc(no_inline)]
pub use cukeproof_envelope::WriteError;
pub use file::{OneFileSink, refuse_replacing_inputs};
pub use folder::FolderSink;
pub use memory::MemorySink;
pub use own_files::{is_own_file, marks};
pub use sink::{FileSink, Subfolder};
