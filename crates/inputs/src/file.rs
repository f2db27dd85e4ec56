use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cukeproof_text::TextError;
use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use crate::contents::Contents;
use crate::format::Format;

/// Named bytes: a file on disk, standard input, or bytes in memory. It is cheap to clone.
#[derive(Clone)]
pub struct InputFile {
    name: PathBuf,
    place: Place,
    /// The zip that it was extracted from.
    zip: Option<Arc<InputFile>>,
}

pub(crate) trait ReadAndSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadAndSeek for T {}

#[derive(Clone)]
enum Place {
    Disk,
    Stdin,
    Memory(Arc<[u8]>),
    Temporary(Arc<TempPath>),
}

impl InputFile {
    /// The name of standard input.
    pub const STDIN: &str = "-";

    /// The file or pipe at `path`.
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        InputFile { name: path.into(), place: Place::Disk, zip: None }
    }

    /// Standard input.
    pub fn stdin() -> Self {
        InputFile { name: Self::STDIN.into(), place: Place::Stdin, zip: None }
    }

    /// Bytes in memory, which messages call `name`.
    pub fn in_memory(name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        InputFile { name: name.into(), place: Place::Memory(bytes.into()), zip: None }
    }

    /// Its path as it was given or found, or its name.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its path, if it is on disk.
    pub fn disk_path(&self) -> Option<&Path> {
        matches!(self.place, Place::Disk).then_some(&self.name)
    }

    /// How many bytes it holds as it is stored. None for a pipe.
    pub fn size(&self) -> Option<u64> {
        match &self.place {
            Place::Disk => self.name.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()),
            Place::Stdin => None,
            Place::Memory(bytes) => Some(bytes.len() as u64),
            Place::Temporary(copy) => copy.metadata().ok().map(|it| it.len()),
        }
    }

    /// Whether it can be opened more than once, as a pipe cannot.
    pub fn can_be_reread(&self) -> bool {
        self.size().is_some()
    }

    /// Itself, or for a pipe a temporary copy under the same name.
    ///
    /// # Errors
    /// When the pipe cannot be read, or the copy cannot be written.
    pub fn rereadable(&self) -> io::Result<Self> {
        if self.can_be_reread() {
            return Ok(self.clone());
        }
        Ok(InputFile { name: self.name.clone(), place: temporary_copy(self.open_raw()?)?, zip: None })
    }

    /// A member of `zip`. One whose content is not needed is left empty.
    pub(crate) fn extracted(name: PathBuf, zip: &InputFile, content: Option<impl Read>) -> io::Result<Self> {
        let place = content.map_or_else(|| Ok(Place::Memory(Arc::default())), temporary_copy)?;
        Ok(InputFile { name, place, zip: Some(zip.clone().into()) })
    }

    /// Whether it was extracted from a zip.
    pub fn is_in_zip(&self) -> bool {
        self.zip.is_some()
    }

    /// Its path if it is on disk, or else that of the zip that holds it.
    pub fn stored_at(&self) -> Option<&Path> {
        self.zip.as_ref().map_or(self.disk_path(), |zip| zip.stored_at())
    }

    /// Its bytes as they are stored.
    ///
    /// # Errors
    /// When it cannot be opened.
    pub fn open_raw(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(if let Place::Stdin = self.place { Box::new(io::stdin()) } else { self.open_seekable()? })
    }

    pub(crate) fn open_seekable(&self) -> io::Result<Box<dyn ReadAndSeek>> {
        Ok(match &self.place {
            Place::Disk => Box::new(File::open(&self.name)?),
            Place::Stdin => return Err(io::ErrorKind::NotSeekable.into()),
            Place::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Place::Temporary(copy) => Box::new(File::open(&**copy)?),
        })
    }

    /// Its bytes with gzip undone.
    ///
    /// # Errors
    /// When it cannot be opened.
    pub fn open(&self) -> io::Result<Contents<Box<dyn Read + Send>>> {
        Contents::new(self.open_raw()?)
    }

    /// Its text, unpacked and decoded.
    ///
    /// # Errors
    /// When it cannot be read, is not text, or has more than `limit` bytes.
    pub fn read_text(&self, limit: u64) -> Result<String, TextError> {
        cukeproof_text::read_to_string(self.open()?, limit)
    }

    /// What it holds. This reads it, so it uses a pipe up.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn format(&self) -> io::Result<Format> {
        self.open()?.format_of_whole()
    }

    /// Whether its bytes come from the file at `path`: under whatever name or link, from within that zip, or through
    /// a redirection of standard input.
    pub fn is_at(&self, path: &Path) -> bool {
        // Opening a pipe to compare it would wait for its other end.
        let open = |path: &Path| Some(path).filter(|it| it.is_file()).and_then(|it| Handle::from_path(it).ok());
        let own = || if self.name == Path::new(Self::STDIN) { Handle::stdin().ok() } else { open(self.stored_at()?) };
        open(path).is_some_and(|other| own() == Some(other))
    }

    /// What is equal for two paths to one file.
    pub fn identity(&self) -> PathBuf {
        self.disk_path().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| self.name.clone())
    }
}

fn temporary_copy(mut content: impl Read) -> io::Result<Place> {
    let mut copy = NamedTempFile::new()?;
    io::copy(&mut content, &mut copy)?;
    Ok(Place::Temporary(copy.into_temp_path().into()))
}

impl PartialEq for InputFile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && match (&self.place, &other.place) {
                (Place::Disk, Place::Disk) | (Place::Stdin, Place::Stdin) => true,
                (Place::Memory(own), Place::Memory(other)) => own == other,
                (Place::Temporary(own), Place::Temporary(other)) => Arc::ptr_eq(own, other),
                _ => false,
            }
    }
}

impl Eq for InputFile {}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

impl fmt::Debug for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("InputFile").field(&self.name).finish()
    }
}
