use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cukeproof_envelope::{WriteError, write_atomically};
use cukeproof_inputs::{InputFile, STAGING_PREFIX};
use tempfile::TempDir;

use crate::file::{create_folder_of, refuse_replacing_inputs};
use crate::memory::names_within;
use crate::{FileSink, is_own_file};

/// A folder on disk. It refuses to replace a file that cukeproof did not write, and changes nothing until it is
/// [finished](FileSink::finish). Folders are made and removed with their files.
#[derive(Debug)]
pub struct FolderSink {
    disk: Disk,
    /// By their length on disk, so that a site's files are not each compared with every input.
    inputs: HashMap<Option<u64>, Vec<InputFile>>,
    pending: Mutex<Pending>,
}

/// The folder as it was.
#[derive(Debug)]
struct Disk(PathBuf);

#[derive(Debug, Default)]
struct Pending {
    staging: Option<TempDir>,
    count: usize,
    /// By name: the turn of the change, and the staged file, or None if it is to be removed.
    changes: BTreeMap<String, (usize, Option<PathBuf>)>,
}

impl FolderSink {
    /// Nothing is made until a file is written.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        FolderSink { disk: Disk(folder.into()), inputs: HashMap::new(), pending: Mutex::default() }
    }

    /// Refuses to replace or remove these files, whoever wrote them.
    #[must_use]
    pub fn protecting(mut self, inputs: impl IntoIterator<Item = InputFile>) -> Self {
        for input in inputs {
            self.inputs.entry(input.disk_path().and_then(length_of)).or_default().push(input);
        }
        self
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn may_replace(&self, name: &str) -> Result<(), WriteError> {
        let path = self.path_of(name);
        for inputs in [None, length_of(&path)].iter().filter_map(|length| self.inputs.get(length)) {
            refuse_replacing_inputs(&path, inputs)?;
        }
        let is_in_the_way = |folder: &Path| folder.exists() && !folder.is_dir();
        let obstacle = path.ancestors().skip(1).find(|it| is_in_the_way(it)).map(Path::to_owned);
        let is_free = path.symlink_metadata().is_err() || path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
        match obstacle.or((!is_free && !is_own_file(&self.disk, name)).then_some(path)) {
            Some(path) => Err(WriteError::ReplacesForeignFile { path }),
            None => Ok(()),
        }
    }

    /// A new file's turn and path, on the file system that it is meant for.
    fn stage(&self) -> io::Result<(usize, PathBuf)> {
        let pending = &mut *self.pending();
        let staging = match &mut pending.staging {
            Some(staging) => staging,
            none => {
                let nearest = self.disk.0.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
                none.insert(tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(nearest)?)
            }
        };
        pending.count += 1;
        Ok((pending.count, staging.path().join(pending.count.to_string())))
    }
}

impl FileSink for FolderSink {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        self.may_replace(name)?;
        let staged = self.stage().and_then(|(turn, path)| {
            let mut file = BufWriter::with_capacity(64 << 10, File::create_new(&path)?);
            fill(&mut file).and_then(|()| file.flush()).map(|()| (turn, Some(path)))
        });
        let change = staged.map_err(|source| WriteError::Io { path: self.path_of(name), source })?;
        self.pending().changes.insert(name.to_owned(), change);
        Ok(())
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.disk.path_of(name)
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names = names_within(&self.pending().changes, folder);
        let entries = fs::read_dir(self.path_of(folder)).into_iter().flatten().flatten();
        names.extend(entries.filter_map(|entry| entry.file_name().into_string().ok()));
        names.sort();
        names.dedup();
        names
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read>> {
        match self.pending().changes.get(name) {
            Some((_, staged)) => Some(Box::new(File::open(staged.as_ref()?).ok()?)),
            None => self.disk.open(name),
        }
    }

    fn remove(&self, name: &str) -> Result<(), WriteError> {
        if self.may_replace(name).is_ok() {
            self.pending().changes.insert(name.to_owned(), (usize::MAX, None));
        }
        Ok(())
    }

    fn finish(&self) -> Result<(), WriteError> {
        let Pending { staging, changes, .. } = std::mem::take(&mut *self.pending());
        let mut changes: Vec<_> = changes.into_iter().collect();
        changes.sort_by_key(|(_, (turn, _))| *turn);
        let changed = changes.into_iter().try_for_each(|(name, (_, staged))| match staged {
            Some(staged) => move_into_place(&staged, &self.path_of(&name)),
            None => self.disk.remove(&name),
        });
        drop(staging);
        changed
    }
}

fn move_into_place(staged: &Path, target: &Path) -> Result<(), WriteError> {
    create_folder_of(target)?;
    if let Ok(earlier) = target.metadata() {
        // Some file systems have no permissions to set, and can be written to all the same.
        fs::set_permissions(staged, earlier.permissions()).ok();
    }
    // A link stays a link, and may lead to another file system.
    if target.is_symlink() || fs::rename(staged, target).is_err() {
        write_atomically(target, |out| io::copy(&mut File::open(staged)?, out).map(drop))?;
    }
    Ok(())
}

impl FileSink for Disk {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        write_atomically(self.path_of(name), fill)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read>> {
        let path = Some(self.path_of(name)).filter(|path| path.is_file())?;
        Some(Box::new(File::open(path).ok()?))
    }

    fn remove(&self, name: &str) -> Result<(), WriteError> {
        let path = self.path_of(name);
        match fs::remove_file(&path) {
            Err(source) if source.kind() != io::ErrorKind::NotFound => return Err(WriteError::Io { path, source }),
            _ => {}
        }
        // This stops at the first folder that still holds something.
        path.ancestors().skip(1).take(name.matches('/').count()).try_for_each(fs::remove_dir).ok();
        Ok(())
    }
}

fn length_of(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|metadata| metadata.len())
}
