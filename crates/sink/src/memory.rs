use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cukeproof_envelope::WriteError;

use crate::FileSink;

/// Files in memory, for a service that keeps none on disk.
#[derive(Debug, Default)]
pub struct MemorySink {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
}

impl MemorySink {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each file's content by its name.
    pub fn into_files(self) -> BTreeMap<String, Vec<u8>> {
        self.files.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSink for MemorySink {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let mut bytes = Vec::new();
        fill(&mut bytes).map_err(|source| WriteError::Io { path: name.into(), source })?;
        self.files().insert(name.to_owned(), bytes);
        Ok(())
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        names_within(&self.files(), folder)
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read>> {
        Some(Box::new(Cursor::new(self.files().get(name)?.clone())))
    }

    fn remove(&self, name: &str) -> Result<(), WriteError> {
        self.files().remove(name);
        Ok(())
    }
}

/// The files and folders that lie directly in `folder`, of those that are named by their paths.
pub(crate) fn names_within<T>(files: &BTreeMap<String, T>, folder: &str) -> Vec<String> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{}/", folder.trim_end_matches('/')) };
    let within = files.range(prefix.clone()..).map_while(|(name, _)| name.strip_prefix(&prefix));
    let mut names: Vec<_> = within.filter_map(|rest| rest.split('/').next()).map(str::to_owned).collect();
    names.dedup();
    names
}
