//! Draws runs, verdicts and comparisons as HTML, JUnit XML, Markdown and badges. It decides no outcome.
#![deny(missing_docs)]

pub mod csv;
mod diagram;
mod html;
pub mod junit;
pub mod markdown;
pub mod matrix;
pub mod report;
pub mod words;
