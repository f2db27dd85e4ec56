//! Markdown that fits a pull request comment or a CI job summary.

mod diff;
mod run;
pub(crate) mod syntax;
mod verify;

pub use diff::{write_diff, write_registry_diff};
pub use run::{write_run, write_scenarios};
pub use verify::write_verifications;
