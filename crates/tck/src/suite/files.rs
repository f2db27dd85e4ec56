//! Reading features and flags from folders.

use std::io;
use std::path::Path;

use cukeproof_gherkin_join::read_feature;
use walkdir::{DirEntry, WalkDir};

use crate::{FlagSet, SuiteError};

/// The text of each feature under `folder`, in order, with its path from there.
pub(super) fn features_under(folder: &Path) -> Result<Vec<(String, String)>, SuiteError> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut features = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| SuiteError::Read {
            path: error.path().unwrap_or(folder).to_owned(),
            source: error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop")),
        })?;
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "feature") && !entry.file_type().is_dir() {
            features.push((path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned(), read(path)?));
        }
    }
    if features.is_empty() { Err(SuiteError::NoFeatures { path: folder.to_owned() }) } else { Ok(features) }
}

/// Adds the flags that the file at `path` defines.
pub(super) fn add_flags(flags: &mut FlagSet, path: &Path) -> Result<(), SuiteError> {
    let added = FlagSet::parse(&read(path)?).map_err(|source| SuiteError::Flags { path: path.to_owned(), source })?;
    if let Some(key) = added.without_default() {
        return Err(SuiteError::NoDefaultVariant { path: path.to_owned(), key: key.to_owned() });
    }
    if let Some(key) = flags.clash(&added) {
        return Err(SuiteError::FlagTaken { path: path.to_owned(), key: key.to_owned() });
    }
    flags.fill_from(added);
    Ok(())
}

fn read(path: &Path) -> Result<String, SuiteError> {
    read_feature(path).map_err(|source| SuiteError::Read { path: path.to_owned(), source })
}
