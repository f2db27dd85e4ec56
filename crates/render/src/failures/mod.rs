//! What went wrong in a run, in the words that the terminal and every format for CI share.

mod run;
mod scenario;

pub(crate) use run::{RUN_NAME, RunFailure, of_empty_run, of_run, reasons_for};
pub(crate) use scenario::{FailedScenario, among, counts_by_environment, details, explanation, title, title_of};
