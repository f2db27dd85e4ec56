//! Decoding, escaping and wording that all of cukeproof's crates share.
//!
//! ```
//! let saved_by_powershell = b"\xff\xfea\0\t\0b\0";
//! let text = cukeproof_text::read_to_string(&saved_by_powershell[..], 100)?;
//! assert_eq!(cukeproof_text::escape_controls(&text), r"a\tb");
//! # Ok::<(), cukeproof_text::TextError>(())
//! ```
#![deny(missing_docs)]

mod decode;
mod escape;
mod log_commands;
mod log_safe_writer;
mod quantity;
mod surrogates;

pub use decode::{Decoded, TextError, decode, read_to_string};
pub use escape::{escape_controls, escape_lines};
pub use log_commands::{break_log_commands, restore_log_commands};
pub use log_safe_writer::LogSafeWriter;
pub use quantity::{byte_size, more_like_it};
pub use surrogates::replace_lone_surrogates;
