use std::io::{self, Read, Write};
use std::path::PathBuf;

use cukeproof_envelope::WriteError;

/// Takes the files of a report or site, from several threads.
///
/// A name is a relative path with `/`, made by cukeproof and never taken from an input. Only
/// [`write`](Self::write) is needed: the rest let a report remove what an earlier one left.
pub trait FileSink: Sync {
    /// Keeps what `fill` writes under `name`, in place of what was there.
    ///
    /// # Errors
    /// When `fill` fails or the file cannot be kept.
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError>;

    /// Keeps `bytes` under `name`.
    ///
    /// # Errors
    /// When the file cannot be kept.
    fn write_bytes(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(name, &mut |out| out.write_all(bytes))
    }

    /// What a message should call the file.
    fn path_of(&self, name: &str) -> PathBuf {
        name.into()
    }

    /// The names of the files and folders that lie directly in `folder`, without that folder.
    fn names_in(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The content of a file, if there is one.
    fn open(&self, _name: &str) -> Option<Box<dyn Read>> {
        None
    }

    /// Removes a file, if there is one.
    ///
    /// # Errors
    /// When it is there and stays.
    fn remove(&self, _name: &str) -> Result<(), WriteError> {
        Ok(())
    }

    /// Called when an output is whole. A sink may hold every change back until then.
    ///
    /// # Errors
    /// When the changes cannot be made.
    fn finish(&self) -> Result<(), WriteError> {
        Ok(())
    }
}

/// One folder of another sink, which its caller finishes.
pub struct Subfolder<'s> {
    sink: &'s dyn FileSink,
    folder: String,
}

impl<'s> Subfolder<'s> {
    /// The folder with this name in `sink`.
    pub fn new(sink: &'s dyn FileSink, folder: impl Into<String>) -> Self {
        Subfolder { sink, folder: folder.into() }
    }

    fn full(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }
}

impl FileSink for Subfolder<'_> {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        self.sink.write(&self.full(name), fill)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.sink.path_of(&self.full(name))
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        self.sink.names_in(&self.full(folder))
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read>> {
        self.sink.open(&self.full(name))
    }

    fn remove(&self, name: &str) -> Result<(), WriteError> {
        self.sink.remove(&self.full(name))
    }
}

impl std::fmt::Debug for Subfolder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Subfolder").field(&self.folder).finish()
    }
}
