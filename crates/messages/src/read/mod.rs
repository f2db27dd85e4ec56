//! Bytes to messages: `chunk` cuts whole lines, `parse` decodes them, and `log` judges their faults in order.

mod chunk;
pub(crate) mod decode;
mod entry;
mod error;
mod fault;
pub(crate) mod general;
mod log;
mod parallel;
mod parse;
mod reader;
mod resemblance;
pub(crate) mod scan;
mod values;

pub use chunk::MAX_LINE_BYTES;
pub use entry::Entry;
pub use error::ReadError;
pub use log::{Problem, ProblemKind, ReadLog};
pub use reader::Reader;
pub use resemblance::mentions_message;
