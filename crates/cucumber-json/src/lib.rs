//! Read the Cucumber JSON of any Gherkin runner as Cucumber Messages.
//!
//! A [`Converter`] reads the JSON once and hands over [`Message`]s. The [`Conversion`] at the end says which
//! [`Dialect`] the file seems to be in, and what it lacks.
//!
//! ```
//! use cukeproof_cucumber_json::Converter;
//! use cukeproof_cucumber_json::messages::{Message, StepStatus};
//!
//! let json = r#"[{"uri": "till.feature", "name": "Till", "elements": [
//!     {"name": "Pay", "line": 3, "steps": [{"keyword": "When ", "name": "I pay", "result": {"status": "failed"}}]}
//! ]}]"#;
//!
//! let mut results = Vec::new();
//! let conversion = Converter::new().convert(json.as_bytes(), |line, message| {
//!     if let Message::TestStepFinished(finished) = message {
//!         results.push((line, finished.test_step_result.status));
//!     }
//! })?;
//! assert_eq!(results, [(2, StepStatus::Failed)]);
//! assert_eq!(conversion.cut_short_at, None);
//! # Ok::<(), cukeproof_cucumber_json::ConvertError>(())
//! ```
//!
//! # What the messages hold
//!
//! Only what the file has. There is no `meta`, `source` or step definition, an outline's row is a scenario without
//! cells that its document's [`FeatureNotes`] list, and `testRunFinished` has no `success`. A line that the file lacks is 0. A run or attempt whose start time
//! it lacks starts at time 0, and an attempt's other times count from its start.
//!
//! Each feature's messages come together, in the protocol's order. Two things come out of order: `testRunStarted`
//! comes last but one, when the earliest start is known, and large attachments come before their feature, so that
//! they need not be held. `testRunFinished` is left out when results are missing and the run itself did not fail,
//! so that no reader takes the run for whole.
#![deny(missing_docs)]

mod case;
mod conversion;
mod converter;
mod dialect;
mod element;
mod emit;
mod error;
mod limits;
pub mod markers;
mod notes;
mod pipeline;
mod read;
mod status;

pub use conversion::{Conversion, Warning};
pub use converter::Converter;
pub use cukeproof_messages as messages;
#[doc(no_inline)]
pub use cukeproof_messages::Message;
pub use dialect::Dialect;
pub use error::ConvertError;
pub use notes::FeatureNotes;
