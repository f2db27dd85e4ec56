//! The flags that several commands share.

mod expected;
mod history;
mod owner;
mod run;
mod secrets;
mod sources;
mod trust;

use std::path::Path;

use anyhow::anyhow;
use cukeproof_rollup::inputs::InputFile;
pub use expected::Expected;
pub use history::{HistoryArgs, warn_of_unknown_branch};
pub use owner::Owner;
pub use run::{Job, RunArgs};
pub use secrets::Secrets;
pub use sources::{Config, Exclude, Paths, RunPaths, parse_environment};
pub use trust::Trust;

const LONGEST_TEXT_BYTES: u64 = 16 << 20;

/// The text of a small file that a flag names.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let text = InputFile::on_disk(path).read_text(LONGEST_TEXT_BYTES);
    text.map_err(|error| anyhow!("cannot read {}: {error}", path.display()))
}

/// What the flags give, or the settings if they give nothing.
pub fn flags_or<T: Clone>(flags: &[T], settings: &[T]) -> Vec<T> {
    if flags.is_empty() { settings } else { flags }.to_vec()
}
