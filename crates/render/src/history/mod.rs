//! Draws [`Trends`]: as Markdown, as a quarantine file, and as parts of the run report.

mod charts;
mod markdown;
mod marks;
mod quarantine;
pub(crate) mod words;

pub(crate) use charts::charts;
pub use cukeproof_history::{History, Trends, Window};
pub use markdown::write_markdown;
pub(crate) use marks::{failure_pill, strip, trend_pill};
pub use quarantine::write_quarantine;

/// The style sheet for [`charts`] and [`strip`].
pub(crate) const STYLE: &str = include_str!("history.css");
