//! Lays the site out on disk.

use std::collections::HashSet;
use std::ffi::OsStr;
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

/// Writes the conformance matrix of many reports as a static site. By default it stays on the calling thread.
#[derive(Clone, Debug)]
pub struct Site {
    title: String,
    verifier: Verifier,
}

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
    #[error("{} is an input, and the site would replace it; write the site to another folder", path.display())]
    WouldReplaceInput {
        /// The input.
        path: PathBuf,
    },
}

impl Site {
    /// A site with no options set.
    pub fn new() -> Self {
        Site { title: "OpenFeature provider conformance".to_owned(), verifier: Verifier::new() }
    }

    /// Heads the page with this.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Site { title: title.into(), ..self }
    }

    /// What judges the inputs, and on how many threads.
    #[must_use]
    pub fn verifier(self, verifier: Verifier) -> Self {
        Site { verifier, ..self }
    }

    /// Verifies each input and writes `index.html`, `matrix.json`, `badges/ID.svg` and `runs/ID/` into `folder`.
    ///
    /// The same inputs give the same bytes. If `folder` holds an earlier site, the badges and run reports of
    /// inputs that are gone are removed, so that none goes on saying `passed`.
    ///
    /// # Errors
    /// When something cannot be written. An input that is invalid or cannot be read is listed on the page.
    pub fn write(&self, inputs: &[Input], folder: impl AsRef<Path>) -> Result<Matrix, SiteError> {
        let folder = folder.as_ref();
        let model = folder.join(MODEL);
        if let Ok(target) = model.canonicalize()
            && inputs.iter().any(|input| input.path().canonicalize().is_ok_and(|path| path == target))
        {
            return Err(SiteError::WouldReplaceInput { path: model });
        }
        fs::create_dir_all(folder.join(BADGES))
            .map_err(|source| SiteError::Folder { path: folder.to_owned(), source })?;
        let earlier = File::open(&model).ok().and_then(|file| Matrix::read_json(file).ok());

        let matrix = Matrix::verify_with(&self.verifier, inputs, |verifier, entry| {
            let home = ("../../index.html", "All providers");
            match write_verified(verifier, &entry.input, &folder.join(run_folder(&entry.id)), Some(home)) {
                Ok(verification) => Ok(Ok(verification)),
                Err(ReportError::Open(error)) => Ok(Err(error)),
                Err(error) => Err(SiteError::Report(error)),
            }
        })?;

        remove_stale(folder, earlier.as_ref(), &matrix)?;
        let badges = matrix.reports.iter().map(Badge::from).chain(matrix.uncounted.iter().map(Badge::from));
        for (id, badge) in ids(&matrix).zip(badges) {
            write_atomically(folder.join(badge_file(id)), |out| write!(out, "{badge}"))?;
        }
        write_atomically(&model, |out| matrix.write_json(out))?;
        let page = page::page(&self.title, &matrix);
        write_atomically(folder.join("index.html"), |out| out.write_all(page.0.as_bytes()))?;
        Ok(matrix)
    }
}

impl Default for Site {
    fn default() -> Self {
        Self::new()
    }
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

fn remove_stale(site: &Path, earlier: Option<&Matrix>, matrix: &Matrix) -> Result<(), SiteError> {
    let kept: HashSet<_> = ids(matrix).collect();
    for id in earlier.into_iter().flat_map(ids).filter(|id| !kept.contains(id)) {
        remove(&site.join(badge_file(id)), |path| fs::remove_file(path))?;
        remove_run(site, id)?;
    }
    let mut unreadable = matrix.uncounted.iter().filter(|input| input.reason == Reason::Unreadable);
    unreadable.try_for_each(|input| remove_run(site, &input.id))
}

/// Takes only what a run report is made of, since the folder may hold the user's files too.
fn remove_run(site: &Path, id: &str) -> Result<(), SiteError> {
    let folder = site.join(run_folder(id));
    for page in fs::read_dir(&folder).into_iter().flatten().flatten().filter(|it| is_run_page(&it.file_name())) {
        remove(&page.path(), |path| fs::remove_file(path))?;
    }
    remove(&folder.join("attachments"), |path| fs::remove_dir_all(path))?;
    remove(&folder, |path| fs::remove_dir(path))
}

/// A large run has numbered parts beside its first pages.
fn is_run_page(name: &OsStr) -> bool {
    let stem = name.to_str().and_then(|name| name.strip_suffix(".html"));
    let volume = stem.map(|stem| stem.trim_end_matches(|it: char| it.is_ascii_digit()));
    matches!(volume, Some("index" | "specifications" | "results-" | "specifications-"))
}

fn remove(path: &Path, how: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), SiteError> {
    match how(path) {
        Err(source) if !matches!(source.kind(), io::ErrorKind::NotFound | io::ErrorKind::DirectoryNotEmpty) => {
            Err(SiteError::Folder { path: path.to_owned(), source })
        }
        _ => Ok(()),
    }
}
