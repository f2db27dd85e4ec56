//! The envelope of an OpenFeature provider conformance report: the JSON file that names the
//! provider, says what it claims, and points to the Cucumber Messages stream of its run.
//!
//! [`Envelope`] reads one, finds its stream and writes the pair. [`DigestReader`] hashes the
//! stream while something else reads it.
//!
//! ```
//! use std::{fs::File, io};
//! use cukeproof_envelope::{Backend, Declaration, DigestReader, Envelope, Provider, Sdk, Tck};
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("acme.json");
//! let mut claim = Envelope::new(
//!     Provider::new("acme", "rust"),
//!     Sdk::new("open-feature", "0.3.0"),
//!     Tck::new("acme-tck", "1.0.0", "b489ba91"),
//!     Declaration::new(["@object"]),
//! );
//! claim.backend = Some(Backend::new("in-process"));
//! claim.write_report(&path, &b"{\"meta\":{}}\n"[..])?;
//!
//! let envelope = Envelope::read(&path)?;
//! let mut stream = DigestReader::new(File::open(envelope.locate_results(&path)?)?);
//! io::copy(&mut stream, &mut io::sink())?;
//! assert_eq!(envelope.results.digest, Some(stream.finish().to_string()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The cargo feature `schema` adds `Envelope::check`, and `Envelope::write_report` and
//! `Envelope::seal`, which write nothing that fails that check.

#![deny(missing_docs)]

mod atomic;
mod declaration;
mod digest;
mod digest_reader;
mod envelope;
mod excerpt;
mod json;
mod line_ends;
mod locate;
mod read;
mod read_error;
#[cfg(feature = "schema")]
mod schema;
#[cfg(feature = "schema")]
mod write;
mod write_error;

pub use atomic::write_atomically;
pub use declaration::{Conflict, Declaration, KnownDeviation, RESERVED_CAPABILITIES};
pub use digest::{Digest, ParseDigestError};
pub use digest_reader::DigestReader;
pub use envelope::{Backend, Envelope, Provenance, Provider, Results, Sdk, Tck};
pub use line_ends::{LineEnds, detect_line_ending_change};
pub use locate::{LocateError, locate, relative_location, report_file_stem};
pub use read::MAX_ENVELOPE_BYTES;
pub use read_error::{ReadError, Violation};
#[cfg(feature = "schema")]
pub use schema::Checked;
pub use write_error::WriteError;
