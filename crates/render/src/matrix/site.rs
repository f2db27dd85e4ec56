//! Lays the site out on disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use cukeproof_compare::{Matrix, Reason};
use cukeproof_envelope::{WriteError, write_atomically};
use cukeproof_verify::{Input, Verifier};

use super::{Badge, page};
use crate::report::{ReportError, write_verified};

const MODEL: &str = "matrix.json";
const BADGES: &str = "badges";
const RUNS: &str = "runs";

/// Why a site could not be written. No fault of a report is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    /// A folder could not be made, or what an earlier site left could not be removed.
    #[error("cannot write {}: {source}", path.display())]
    Folder {
        /// The folder or file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] WriteError),
    /// A run report could not be written.
    #[error(transparent)]
    Report(ReportError),
    /// The site's `matrix.json` would replace one of its inputs.
    #[error("{} is an input, and the site would replace it; write the site to another folder", .0.display())]
    WouldReplaceInput(PathBuf),
}

/// Verifies each input and writes `index.html`, `matrix.json`, `badges/ID.svg` and `runs/ID/` into `folder`.
///
/// The same inputs give the same bytes. If `folder` holds an earlier site, the badges and run reports of
/// inputs that are gone are removed, so that none goes on saying `passed`.
///
/// # Errors
/// When something cannot be written. An input that is invalid or cannot be read is listed on the page.
pub fn write_site(verifier: &Verifier, inputs: &[Input], folder: impl AsRef<Path>) -> Result<Matrix, SiteError> {
    let folder = folder.as_ref();
    let model = folder.join(MODEL);
    if let Ok(target) = model.canonicalize()
        && inputs.iter().any(|input| input.path().canonicalize().is_ok_and(|path| path == target))
    {
        return Err(SiteError::WouldReplaceInput(model));
    }
    fs::create_dir_all(folder.join(BADGES)).map_err(|source| SiteError::Folder { path: folder.to_owned(), source })?;
    let earlier = File::open(&model).ok().and_then(|file| Matrix::read(file).ok());

    let matrix = Matrix::verify_with(verifier, inputs, |verifier, entry| {
        let home = ("../../index.html", "All providers");
        match write_verified(verifier, &entry.input, &folder.join(run_folder(&entry.id)), Some(home)) {
            Ok(verification) => Ok(Ok(verification)),
            Err(ReportError::Open(error)) => Ok(Err(error)),
            Err(error) => Err(SiteError::Report(error)),
        }
    })?;

    for id in earlier.iter().flat_map(ids).filter(|id| !ids(&matrix).any(|kept| kept == *id)) {
        remove(&folder.join(badge_file(id)), |path| fs::remove_file(path))?;
        remove_run(folder, id)?;
    }
    for input in matrix.uncounted.iter().filter(|input| input.reason == Reason::Unreadable) {
        remove_run(folder, &input.id)?;
    }
    let badges = matrix.reports.iter().map(Badge::from).chain(matrix.uncounted.iter().map(Badge::from));
    for (id, badge) in ids(&matrix).zip(badges) {
        write_atomically(folder.join(badge_file(id)), |out| write!(out, "{badge}"))?;
    }
    write_atomically(&model, |out| matrix.write(out))?;
    write_atomically(folder.join("index.html"), |out| out.write_all(page::page(&matrix).0.as_bytes()))?;
    Ok(matrix)
}

pub(super) fn badge_file(id: &str) -> String {
    format!("{BADGES}/{id}.svg")
}

pub(super) fn run_folder(id: &str) -> String {
    format!("{RUNS}/{id}")
}

pub(super) fn run_page(id: &str) -> String {
    format!("{}/index.html", run_folder(id))
}

fn ids(matrix: &Matrix) -> impl Iterator<Item = &str> {
    let counted = matrix.reports.iter().map(|report| report.id.as_str());
    counted.chain(matrix.uncounted.iter().map(|input| input.id.as_str()))
}

/// Takes only what a run report is made of, since the folder may hold the user's files too.
fn remove_run(site: &Path, id: &str) -> Result<(), SiteError> {
    let folder = site.join(run_folder(id));
    for page in ["index.html", "specifications.html"] {
        remove(&folder.join(page), |path| fs::remove_file(path))?;
    }
    remove(&folder.join("attachments"), |path| fs::remove_dir_all(path))?;
    remove(&folder, |path| fs::remove_dir(path))
}

fn remove(path: &Path, how: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), SiteError> {
    match how(path) {
        Err(source) if !matches!(source.kind(), io::ErrorKind::NotFound | io::ErrorKind::DirectoryNotEmpty) => {
            Err(SiteError::Folder { path: path.to_owned(), source })
        }
        _ => Ok(()),
    }
}
