//! OpenTelemetry traces, as exporters send them and the Collector's file exporter writes them.
//!
//! ```
//! let line = br#"{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"GET","startTimeUnixNano":"17"}]}]}]}"#;
//! let mut batches = Vec::new();
//! cukeproof_otlp::read(&line[..], |batch| batches.extend(batch))?;
//! assert_eq!(batches[0].resource_spans[0].scope_spans[0].spans[0].start_time_unix_nano, 17);
//! # Ok::<(), std::io::Error>(())
//! ```
#![deny(missing_docs)]

mod json;
pub mod model;
mod read;
#[cfg(feature = "receiver")]
mod receiver;

pub use read::{BadBatch, MOST_BYTES_IN_A_BATCH, read};
#[cfg(feature = "receiver")]
pub use receiver::Receiver;
