//! Bytes to messages: `chunk` cuts whole lines, `parse` decodes them, and `log` judges their faults in order.

mod chunk;
pub(crate) mod decode;
mod fault;
mod log;
mod parallel;
mod parse;
mod reader;
mod values;

pub use chunk::MAX_LINE_BYTES;
pub use log::{Problem, ProblemKind, ReadLog};
pub use reader::{Entry, ReadError, Reader};
