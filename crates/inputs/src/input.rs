//! An input is one thing that a run is read from: a stream of results, a conformance report with its files, or a
//! file that may hold results and cannot be read.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::FindError;
use crate::file::InputFile;
use crate::finder::Finder;
use crate::report::ReportFiles;

/// Something to read a run from. A [`Finder`] lists those at some paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    kind: Kind,
    environment: Option<String>,
    is_rerun: bool,
    is_from_search: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Report(ReportFiles),
    Stream(InputFile),
    Unread { file: InputFile, cause: String },
}

impl Input {
    /// The inputs at these paths, as a [`Finder`] with no options [finds](Finder::find) them.
    ///
    /// # Errors
    /// As [`Finder::find`].
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<Input>, FindError> {
        Finder::new().find(paths)
    }

    /// Cucumber Messages or Cucumber JSON in a file.
    pub fn stream(path: impl Into<PathBuf>) -> Input {
        InputFile::on_disk(path).into()
    }

    /// The report whose envelope is this file.
    pub fn report(path: impl Into<PathBuf>) -> Input {
        ReportFiles::new(InputFile::on_disk(path)).into()
    }

    /// Cucumber Messages or Cucumber JSON in memory, with or without gzip. Warnings call it `name`.
    pub fn bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Input {
        InputFile::in_memory(name, bytes.into()).into()
    }

    /// A report in memory: its envelope, and the results that the envelope points to.
    pub fn report_bytes(name: impl Into<PathBuf>, envelope: impl Into<Vec<u8>>, results: impl Into<Vec<u8>>) -> Input {
        let name = name.into();
        let results = InputFile::in_memory(name.with_extension("ndjson"), results.into());
        ReportFiles::new(InputFile::in_memory(name, envelope.into())).with_results(results).into()
    }

    /// A file that may hold results and cannot be read. `cause` is worded to follow its name and a colon.
    pub fn unread(file: InputFile, cause: impl Into<String>) -> Input {
        Kind::Unread { file, cause: cause.into() }.into()
    }

    /// Names the browser, platform or stage that it ran in. Its scenarios are then apart from those of others.
    #[must_use]
    pub fn in_environment(self, name: impl Into<String>) -> Input {
        Input { environment: Some(name.into()), ..self }
    }

    /// Marks it as a later run of some of the other inputs' scenarios.
    #[must_use]
    pub fn as_rerun(self) -> Input {
        Input { is_rerun: true, ..self }
    }

    /// The file that it is known by, which for a report is the envelope.
    pub fn file(&self) -> &InputFile {
        match &self.kind {
            Kind::Report(report) => report.envelope_file(),
            Kind::Stream(file) | Kind::Unread { file, .. } => file,
        }
    }

    /// Its path as it was given or found, and `-` for standard input.
    pub fn path(&self) -> &Path {
        self.file().name()
    }

    /// Every file that belongs to it, starting with [its own](Self::file).
    pub fn files(&self) -> Vec<InputFile> {
        let others = self.report_files().map(ReportFiles::other_files).unwrap_or_default();
        [self.file().clone()].into_iter().chain(others).collect()
    }

    /// The file that holds its results. None if it is unread, or a report whose results cannot be located.
    pub fn results_file(&self) -> Option<InputFile> {
        match &self.kind {
            Kind::Report(report) => report.results(&report.envelope().ok()?).ok(),
            Kind::Stream(file) => Some(file.clone()),
            Kind::Unread { .. } => None,
        }
    }

    /// Its envelope and other files, if it is a conformance report.
    pub fn report_files(&self) -> Option<&ReportFiles> {
        if let Kind::Report(report) = &self.kind { Some(report) } else { None }
    }

    /// Whether it is a conformance report.
    pub fn is_report(&self) -> bool {
        matches!(self.kind, Kind::Report(_))
    }

    /// Whether it is results with no envelope.
    pub fn is_bare_stream(&self) -> bool {
        matches!(self.kind, Kind::Stream(_))
    }

    /// Why it cannot be read, if the search already showed that.
    pub fn why_unread(&self) -> Option<&str> {
        if let Kind::Unread { cause, .. } = &self.kind { Some(cause) } else { None }
    }

    /// The browser, platform or stage that it ran in, if one was named.
    pub fn environment(&self) -> Option<&str> {
        self.environment.as_deref()
    }

    /// Whether it was [marked as a rerun](Self::as_rerun).
    pub fn is_rerun(&self) -> bool {
        self.is_rerun
    }

    /// Whether it was found in a folder or zip, and not named by itself.
    pub fn is_from_search(&self) -> bool {
        self.is_from_search
    }

    /// Itself, or for a pipe a temporary copy that can be read more than once.
    ///
    /// # Errors
    /// When the pipe cannot be read, or the copy cannot be written.
    pub fn rereadable(self) -> std::io::Result<Input> {
        let Kind::Stream(file) = &self.kind else { return Ok(self) };
        Ok(Input { kind: Kind::Stream(file.rereadable()?), ..self })
    }

    pub(crate) fn found_by_search(self) -> Input {
        Input { is_from_search: true, ..self }
    }
}

impl From<Kind> for Input {
    fn from(kind: Kind) -> Self {
        Input { kind, environment: None, is_rerun: false, is_from_search: false }
    }
}

impl From<InputFile> for Input {
    fn from(stream: InputFile) -> Self {
        Kind::Stream(stream).into()
    }
}

impl From<ReportFiles> for Input {
    fn from(report: ReportFiles) -> Self {
        Kind::Report(report).into()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file().fmt(f)
    }
}
