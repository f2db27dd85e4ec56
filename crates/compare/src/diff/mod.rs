mod change;
mod claim;
mod comparison;
mod edits;
mod error;
mod registries;
mod regression;
mod runs;
mod side;

pub use change::{Change, ChangeKind};
pub use claim::ClaimChanges;
pub use comparison::Comparison;
pub use edits::Edits;
pub use error::DiffError;
pub use registries::RegistryDiff;
pub use regression::{RunRegression, RunRegressionKind};
pub use runs::Diff;
pub use side::{Side, SideSummary};
