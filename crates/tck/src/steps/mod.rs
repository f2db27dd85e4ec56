//! Step definitions, and matching a step's text to them.

mod args;
mod checks;
mod context;
mod definition;
mod events;
mod lifecycle;
mod matcher;
mod provider;
mod status;

pub use args::StepArgs;
pub(crate) use definition::Definition;
pub(crate) use events::EventLog;
pub(crate) use matcher::StepMatcher;
