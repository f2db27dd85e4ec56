//! Reports that are verified together, under the rules of an optional manifest.

mod address;
mod check;
mod checked;
mod contents;
mod duplicates;
mod entry;
mod file_ids;
mod manifest;
mod manifest_file;
mod manifest_search;

pub(crate) use checked::{Checked, Origin, leaders};
pub use contents::{Registry, RegistryError};
pub use entry::Entry;
pub(crate) use file_ids::is_id;
pub(crate) use manifest::provider_id;
pub use manifest::{Manifest, ManifestError};
