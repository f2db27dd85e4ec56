//! The one walk through a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::FileError;
use crate::file::InputFile;

/// The folders of version control and of dependencies.
const LEFT_OUT_FOLDERS: &str = ".git .hg .svn .jj .bzr node_modules bower_components .yarn .npm .pnpm-store \
                                site-packages .venv .tox .m2 .gradle .cargo .bundle .nuget";
/// An attachment that we save is named by this many hexadecimal digits of its digest.
pub const ATTACHMENT_NAME_DIGITS: usize = 24;
/// What the name of a file or folder starts with while we are writing it.
pub const STAGING_PREFIX: &str = ".cukeproof-";

/// Everything in or under `folder` that is not a folder, in name order.
///
/// Links are followed, and a folder that several lead to is listed once. Left out are the folders of
/// version control and dependencies, the `._` files of macOS, and the attachments that cukeproof saved.
///
/// # Errors
/// When a folder cannot be listed.
pub fn files_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
    walk(folder.as_ref(), |_| false)
}

/// The `*.feature` files among [`files_in`], without hidden ones and those in hidden folders.
///
/// # Errors
/// When a folder cannot be listed.
pub fn features_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut files = walk(folder.as_ref(), is_hidden)?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "feature"));
    Ok(files)
}

pub(crate) fn walk(folder: &Path, is_excluded: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, FileError> {
    let mut folders_seen = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        (entry.depth() == 0 || !(is_left_out(entry.path(), entry.file_type().is_dir()) || is_excluded(entry.path())))
            && (!entry.file_type().is_dir() || folders_seen.insert(InputFile::on_disk(entry.path()).identity()))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().unwrap_or(folder).to_owned() {
                // A link to nothing may be a shard that is missing.
                link if link.is_symlink() && !link.exists() => files.extend(Some(link).filter(|it| !is_excluded(it))),
                path => return Err(FileError::at(path)(error.into())),
            },
        }
    }
    Ok(files)
}

pub(crate) fn is_left_out(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_digest = |stem: &str| stem.len() == ATTACHMENT_NAME_DIGITS && stem.bytes().all(|it| it.is_ascii_hexdigit());
    let is_saved_attachment =
        || name.split('.').next().is_some_and(is_digest) && path.parent().is_some_and(|it| it.ends_with("attachments"));
    name.starts_with(STAGING_PREFIX)
        || match is_folder {
            true => LEFT_OUT_FOLDERS.split(' ').any(|folder| folder == name),
            false => name.starts_with("._") || is_saved_attachment(),
        }
}
