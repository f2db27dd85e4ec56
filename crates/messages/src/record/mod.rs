//! Writing a valid stream from a runner's events.

mod attempt;
mod outcome;
mod recorder;

pub use attempt::{OpenAttempt, PlannedCase, Slot};
pub use outcome::{Evidence, StepOutcome};
pub use recorder::Recorder;
