//! Joins a pickle to what its author wrote: feature, rule, backgrounds, scenario and outline row.
//!
//! Put a stream's documents into [`Documents`], and ask it for a pickle's [`Lineage`].
#![deny(missing_docs)]

mod documents;
mod expected;
mod lineage;

pub use documents::Documents;
pub use expected::Expected;
pub use lineage::{ExampleRow, Lineage, TagOrigin, WrittenStep};
