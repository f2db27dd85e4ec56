use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::WriteError;
use crate::locate::folder_of;

/// Writes a file whole or not at all: if `fill` or the disk fails, what was there stays.
///
/// The writer is buffered. No folder is created and nothing is synced to disk. A replaced file
/// keeps its permissions, and a link stays a link. A device or pipe, such as `/dev/stdout`, is
/// written to directly.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("verdict.txt");
/// cukeproof_envelope::write_atomically(&path, |out| writeln!(out, "passed"))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "passed\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_atomically(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    let path = path.as_ref();
    let write = || match replaceable_file(path) {
        Some(target) => {
            let staged = stage(&target)?;
            fill_buffered(staged.as_file(), fill)?;
            commit(staged, &target)
        }
        None => fill_buffered(&OpenOptions::new().append(true).open(path)?, fill),
    };
    write().map_err(WriteError::io(path))
}

/// The regular file, present or not, that `path` leads to; `None` if it leads to anything else.
fn replaceable_file(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // An open descriptor: replacing the file behind `>> log` would lose what it holds.
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return None;
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder_of(&path).join(fs::read_link(&path).ok()?),
            Ok(found) => return found.is_file().then_some(path),
            Err(error) => return (error.kind() == io::ErrorKind::NotFound).then_some(path),
        }
    }
    None
}

fn fill_buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    fill(&mut writer)?;
    writer.flush()
}

/// An empty file beside `target`, removed when dropped, with the permissions that `target` has or
/// would get.
pub(crate) fn stage(target: &Path) -> io::Result<NamedTempFile> {
    // The library's own way to create one would make it private to its owner.
    let staged = tempfile::Builder::new()
        .prefix(".cukeproof-")
        .suffix(".tmp")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Ok(earlier) = fs::metadata(target) {
        // Some file systems have no permissions to set, and can be written to all the same.
        staged.as_file().set_permissions(earlier.permissions()).ok();
    }
    Ok(staged)
}

pub(crate) fn commit(staged: NamedTempFile, target: &Path) -> io::Result<()> {
    staged.into_temp_path().persist(target).map_err(|failure| failure.error)
}
