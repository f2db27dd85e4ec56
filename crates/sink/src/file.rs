use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cukeproof_envelope::{WriteError, write_atomically};
use cukeproof_inputs::InputFile;

use crate::FileSink;

/// The one file that a user named, whatever name it is written under. It is replaced whole or not at all.
#[derive(Clone, Debug)]
pub struct OneFileSink {
    path: PathBuf,
}

impl OneFileSink {
    /// Nothing is made until it is written.
    ///
    /// # Errors
    /// When it is one of `inputs`.
    pub fn new(path: impl Into<PathBuf>, inputs: &[InputFile]) -> Result<Self, WriteError> {
        let path = path.into();
        refuse_replacing_inputs(&path, inputs)?;
        Ok(OneFileSink { path })
    }
}

impl FileSink for OneFileSink {
    fn write(&self, _: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        create_folder_of(&self.path)?;
        write_atomically(&self.path, fill)
    }

    fn path_of(&self, _: &str) -> PathBuf {
        self.path.clone()
    }
}

/// Checks that `output` is none of `inputs`, under whatever name or link.
///
/// # Errors
/// When it is.
pub fn refuse_replacing_inputs(output: &Path, inputs: &[InputFile]) -> Result<(), WriteError> {
    let is_input = output.is_file() && inputs.iter().any(|input| input.is_at(output));
    if is_input { Err(WriteError::ReplacesInput { path: output.to_owned() }) } else { Ok(()) }
}

pub(crate) fn create_folder_of(file: &Path) -> Result<(), WriteError> {
    let folder = file.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|source| WriteError::Io { path: folder.to_owned(), source })
}
