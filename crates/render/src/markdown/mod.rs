//! Markdown that fits a pull request comment or a CI job summary.

mod diff;
mod run;
mod syntax;
mod verify;

#[allow(unused_imports)]
pub use diff::*;
pub use run::{write_scenarios, write_summary};
pub use verify::write_verifications;
