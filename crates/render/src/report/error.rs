use cukeproof_envelope::WriteError;
use cukeproof_load::LoadError;

/// Why a report could not be written. A red run or a bad line is never one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The run could not be loaded.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The history could not be read.
    #[error(transparent)]
    History(#[from] cukeproof_history::Error),
    /// A file could not be written, or would replace one that is not ours.
    #[error(transparent)]
    Write(#[from] WriteError),
}
