//! What people see in a terminal. It holds colour codes, and users' text cannot steer the terminal.
//!
//! Each function fails only when its output does.

mod diff;
mod explain;
mod history;
mod matrix;
mod run;
mod steps;
mod table;
mod verify;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use cukeproof_rollup::{Outcome, Status};
pub use diff::write_comparison;
pub use explain::{write_code, write_codes};
pub use history::{write_added, write_pruned, write_trends};
pub use matrix::write_matrix;
pub use run::{write_outcome, write_run, write_scenarios};
pub use steps::write_step_usage;
pub use verify::write_verifications;

use crate::words::{self, one_line};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const WARN: Style = AnsiColor::Yellow.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// `warning: MESSAGE`, on one line.
pub fn warning(message: impl Display) -> String {
    format!("{}: {}", paint(WARN, "warning"), line(message))
}

/// `error: MESSAGE`, on one line.
pub fn error(message: impl Display) -> String {
    format!("{}: {}", paint(BAD, "error"), line(message))
}

/// Any text on one line, with escapes for whatever could move the cursor.
pub fn line(text: impl Display) -> String {
    one_line(&text.to_string())
}

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", line(text))
}

fn status(status: Status) -> String {
    let style = match status {
        Status::Passed => GOOD,
        Status::Skipped | Status::NotRun => DIM,
        _ if status.is_failure() => BAD,
        _ => WARN,
    };
    paint(style, words::status(status))
}

fn outcome(outcome: Outcome) -> String {
    let style = match outcome {
        Outcome::Passed => GOOD,
        Outcome::Failed => BAD,
        _ => WARN,
    };
    paint(style, outcome)
}
