//! Captured traffic and test logs in Kronikol's NDJSON formats, joined to a Cucumber run.
//!
//! [`Captures`] reads the files and redacts secrets. Joining it to a run gives [`Joined`]: the
//! [`Evidence`] of each attempt, with its calls as a [`Sequence`], and any [`Test`] that is in no feature.
//!
//! ```
//! use cukeproof_captures::{Captures, JoinOptions, Redaction, TestIds};
//! use cukeproof_rollup::{Input, RunBuilder};
//!
//! # std::env::set_current_dir("../../fixtures/traffic")?;
//! let mut ids = TestIds::new();
//! let run = RunBuilder::new().attachments(&mut ids).open(&Input::find(["run/messages.ndjson"])?)?;
//! let mut captures = Captures::new(Redaction::standard());
//! captures.open_traffic("run/traffic.ndjson")?;
//! let joined = captures.join(&run, &ids, &JoinOptions::new());
//!
//! let scenario = run.scenarios().find(|it| it.name() == "A member borrows a tool").unwrap();
//! let calls = &joined.evidence(scenario, 0).unwrap().sequence.calls;
//! assert!(calls.iter().any(|call| call.method == "POST" && call.target() == "/loans"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod background;
mod call;
mod captures;
mod error;
mod evidence;
mod join;
mod joined;
mod lines;
mod log;
mod nest;
mod record;
mod redact;
mod sequence;
mod sources;
mod test;
mod test_ids;
mod timing;

pub use call::{Call, CallKind, Participant, Payload, Phase, Shape};
pub use captures::Captures;
pub use cukeproof_rollup as rollup;
pub use error::{CaptureError, Warning};
pub use evidence::{Assertion, Bypass, Evidence, LoggedFile};
pub use join::JoinOptions;
pub use joined::{Joined, Tested};
pub use redact::Redaction;
pub use sequence::{Bar, Event, Sequence};
pub use sources::Sources;
pub use test::{LoggedStep, Test, TestAttempt};
pub use test_ids::{TestIds, decode_body};
