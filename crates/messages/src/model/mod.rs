//! The message types. Each is declared once, with the rules that the published schemas put on it.

#[macro_use]
mod declare;

mod attachment;
mod document;
mod execution;
mod glue;
mod message;
mod meta;
mod pickle;
mod time;

pub use attachment::*;
pub use document::*;
pub use execution::*;
pub use glue::*;
pub use message::*;
pub use meta::*;
pub use pickle::*;
pub use time::*;
