//! Traffic, joined to a Cucumber run: OpenTelemetry traces, HAR files, Playwright traces, and Kronikol's captures and
//! test logs.
//!
//! [`Captures`] reads the files and redacts secrets. Joining it to a run gives [`Joined`]: the
//! [`Evidence`] of each attempt, with its calls as a [`Sequence`], and any [`Test`] that is in no feature.
//!
//! ```
//! use cukeproof_captures::{Captures, JoinOptions, Redaction, TestIds};
//! use cukeproof_rollup::RunBuilder;
//!
//! let log = r#"{"event":"end","testId":"t1","testName":"A drill is lent","status":"passed"}"#;
//! let traffic = r#"{"type":"Request","testId":"t1","callerName":"Test","serviceName":"Desk","uri":"/loans?token=7"}"#;
//! let mut captures = Captures::new(Redaction::standard());
//! captures.read_tests("tests.ndjson", log.as_bytes())?;
//! captures.read_traffic("traffic.ndjson", traffic.as_bytes())?;
//!
//! // A run's builder collects the ids that join traffic to its scenarios. This run has none.
//! let mut ids = TestIds::new();
//! let run = RunBuilder::new().attachments(&mut ids).finish();
//! let joined = captures.join(&run, &ids, &JoinOptions::new());
//!
//! let calls = &joined.tests()[0].attempts[0].evidence.sequence.calls;
//! assert_eq!(calls[0].target(), "/loans?token=[REDACTED]");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod attached_files;
mod attempts;
mod background;
mod call;
mod captures;
mod error;
mod event;
mod evidence;
mod gather;
mod join;
mod joined;
mod lines;
mod log;
mod logged_test;
mod loops;
mod marker;
mod nest;
mod options;
mod order;
mod pairing;
mod record;
mod recorded;
mod redaction;
mod sequence;
mod service_map;
mod sources;
mod test;
mod test_ids;
mod tested;
mod timing;

pub use attached_files::{AttachedFiles, Withheld};
pub use call::{Call, CallKind, Participant, Payload, Phase, Shape};
pub use captures::Captures;
#[doc(no_inline)]
pub use cukeproof_redact::Redaction;
pub use cukeproof_rollup as rollup;
pub use error::{CaptureError, Warning};
pub use event::{Assertion, Bar, Event};
pub use evidence::{Bypass, Evidence, JoinMethod, LoggedFile};
pub use joined::Joined;
pub use options::JoinOptions;
pub use sequence::Sequence;
pub use service_map::{Edge, ServiceMap};
pub use sources::Sources;
pub use test::{LoggedStep, Test, TestAttempt};
pub use test_ids::TestIds;
pub use tested::Tested;
