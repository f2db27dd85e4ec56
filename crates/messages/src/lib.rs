//! Read, record and merge [Cucumber Messages](https://github.com/cucumber/messages) streams.
//!
//! A [`Reader`] turns any [`std::io::Read`] into typed [`Message`]s in one pass. No line stops it:
//! what was wrong is in the [`ReadLog`] at the end.
//!
//! ```
//! use cukeproof_messages::{Message, Reader};
//!
//! let stream = r#"{"testRunStarted":{"timestamp":{"seconds":"1700000000"}}}
//! a stray line of console output
//! {"testRunFinished":{"success":false,"timestamp":{"seconds":1700000002,"nanos":0}}}"#;
//!
//! let mut reader = Reader::new(stream.as_bytes());
//! for entry in &mut reader {
//!     if let Message::TestRunFinished(finished) = entry?.message {
//!         assert_eq!(finished.success, Some(false));
//!     }
//! }
//! let log = reader.finish();
//! assert_eq!(log.problems()[0].lines, [2]);
//! # Ok::<(), cukeproof_messages::ReadError>(())
//! ```
//!
//! A [`Recorder`] writes a valid stream for any test runner, and a [`Merger`] makes one stream of several.
//! Each message type has public fields and a `new` that takes the ones which the protocol requires.
#![deny(missing_docs)]

mod id;
mod merge;
mod model;
mod read;
mod record;

pub use id::Id;
pub use merge::{CaseAddress, MergeError, MergeLog, MergedRun, Merger};
pub use model::*;
pub use read::{Entry, MAX_LINE_BYTES, Problem, ProblemKind, ReadError, ReadLog, Reader, mentions_message};
pub use record::{Evidence, OpenAttempt, PlannedCase, Recorder, Slot, StepOutcome};

/// The version of the protocol that these types follow.
pub const PROTOCOL_VERSION: &str = "35.0.0";
