//! Draws a site into a sink.

use std::path::PathBuf;

use cukeproof_compare::{Entry, Matrix, ReadMatrixError, Uncounted, layout};
use cukeproof_envelope::WriteError;
use cukeproof_rollup::{AttachmentSink, OpenError};
use cukeproof_sink::is_own_file;
use cukeproof_verify::{Verification, Verifier};

use super::files::{SiteFile, addresses_with_run_reports, files_of, input_addresses};
use super::{index_page, provider_page, redirect};
use crate::report::{FileSink, Listing, ReportError, Subfolder, draw_listed, read_listed, remove_report};

/// Draws the conformance matrix of many reports as a static site.
///
/// [`draw_run`](Self::draw_run) and [`draw`](Self::draw) work on what is already verified. [`write`](Self::write) and
/// [`write_to`](Self::write_to) have a verifier do that first, by default on the calling thread.
#[derive(Clone, Debug)]
pub struct Site {
    title: String,
    url: Option<String>,
    pub(super) verifier: Verifier,
}

/// Why a site could not be written. No fault of a report is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] WriteError),
    /// A run report could not be written.
    #[error(transparent)]
    Report(ReportError),
    /// The earlier site is of a later release, so it is not known which files are its own.
    #[error("cannot replace {}: {cause}", path.display())]
    EarlierSite {
        /// Its `matrix.json`.
        path: PathBuf,
        /// Why that could not be read.
        cause: ReadMatrixError,
    },
}

impl Site {
    /// A site with no options set.
    pub fn new() -> Self {
        Site { title: "OpenFeature provider conformance".to_owned(), url: None, verifier: Verifier::new() }
    }

    /// Heads the page with this.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Site { title: title.into(), ..self }
    }

    /// Where the site will be served, for the Markdown of badges. Without it a page's script uses its own address.
    #[must_use]
    pub fn url(self, url: impl Into<String>) -> Self {
        Site { url: Some(url.into()), ..self }
    }

    /// What judges the inputs, and on how many threads.
    #[must_use]
    pub fn verifier(self, verifier: Verifier) -> Self {
        Site { verifier, ..self }
    }

    /// Draws the run report of one entry, as the `job` of [`Matrix::of_with`]. `verify` is given the place for the
    /// entry's attachments, and its result is handed back.
    ///
    /// # Errors
    /// When `sink` fails.
    pub fn draw_run(
        &self,
        entry: &Entry,
        sink: &dyn FileSink,
        verify: impl FnOnce(&mut dyn AttachmentSink) -> Result<Verification, OpenError>,
    ) -> Result<Result<Verification, OpenError>, SiteError> {
        let folder = Subfolder::new(sink, layout::run_folder(&entry.address));
        let (verification, attachments) = match read_listed(&entry.input, &folder, verify).map_err(SiteError::Report)? {
            Ok(read) => read,
            Err(error) => return Ok(Err(error)),
        };
        let provider_page = entry.provider_id.as_deref().map(|id| format!("../../{}", layout::provider_page(id)));
        let provider_link = provider_page.as_deref().map(|page| (page, "This provider"));
        let links: Vec<_> = [("../../index.html", "All providers")].into_iter().chain(provider_link).collect();
        let why_not_counted = Uncounted::explanation_of(&verification).map(|why| capitalised(&why));
        let listing = Listing { links: &links, not_counted: why_not_counted.as_deref() };
        draw_listed(&verification, &attachments, &folder, listing).map_err(SiteError::Report)?;
        Ok(Ok(verification))
    }

    /// Draws all but the run reports: `index.html`, `matrix.json`, `providers/` and `badges/`.
    ///
    /// If `sink` holds an earlier site, whatever that has and this one lacks is removed, so that nothing goes on
    /// saying `passed`.
    ///
    /// # Errors
    /// When `sink` fails, or holds the site of a later release.
    pub fn draw(&self, matrix: &Matrix, sink: &dyn FileSink) -> Result<(), SiteError> {
        let (earlier, files) = (Site::earlier_matrix(sink)?, files_of(matrix));
        let with_runs = addresses_with_run_reports(matrix);
        // The sites of release 0.1.0 had pages at ids, even at those that no input had any more.
        let earlier_ids = || earlier.iter().flat_map(|it| it.id_owners.keys().map(String::as_str));
        let known_addresses = || earlier.iter().chain([matrix]).flat_map(input_addresses).chain(earlier_ids());
        for address in known_addresses().filter(|it| !with_runs.contains(it)) {
            remove_report(&Subfolder::new(sink, layout::run_folder(address))).map_err(SiteError::Report)?;
        }
        let earlier_paths = earlier.iter().flat_map(|earlier| files_of(earlier).into_keys());
        for path in earlier_paths.chain(known_addresses().map(layout::report_badge)) {
            if !files.contains_key(&path) && is_own_file(sink, &path) {
                sink.remove(&path)?;
            }
        }
        for (path, file) in &files {
            let text = match file {
                SiteFile::Badge(badge) => badge.to_string(),
                SiteFile::ProviderPage(it, badge) => provider_page::page(matrix, it, badge, self.url.as_deref()).0,
                SiteFile::Redirect(target) => redirect::page(target).0,
            };
            sink.write_bytes(path, text.as_bytes())?;
        }
        sink.write(layout::MODEL, &mut |out| matrix.write_json(out))?;
        sink.write_bytes("index.html", index_page::page(&self.title, matrix).0.as_bytes())?;
        Ok(sink.finish()?)
    }

    /// The matrix of the site that `sink` holds, if it holds one. Give it to
    /// [`Registry::after`](cukeproof_compare::Registry::after).
    ///
    /// # Errors
    /// When a later release wrote it.
    pub fn earlier_matrix(sink: &dyn FileSink) -> Result<Option<Matrix>, SiteError> {
        match sink.open(layout::MODEL).map(Matrix::read_json) {
            Some(Err(cause @ ReadMatrixError::Version(_))) => {
                Err(SiteError::EarlierSite { path: sink.path_of(layout::MODEL), cause })
            }
            read => Ok(read.and_then(Result::ok)),
        }
    }
}

fn capitalised(phrase: &str) -> String {
    let (first, rest) = phrase.split_at(phrase.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

impl Default for Site {
    fn default() -> Self {
        Self::new()
    }
}
