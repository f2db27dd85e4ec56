use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cukeproof_rollup::inputs::{Finder, Format, Input, InputFile, files_in};

use crate::Captures;
use crate::error::CaptureError;
use crate::recorded::Recording;

/// The files found among captures, sorted by what they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sources {
    /// Requests and responses.
    pub traffic: Vec<PathBuf>,
    /// Test logs.
    pub tests: Vec<PathBuf>,
    /// All that may hold results: streams, reports, and files that cannot be read.
    pub results: Vec<Input>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Traffic,
    TestLog,
    Other,
}

impl Sources {
    /// Finds each file once, without what `finder` excludes. A capture is a file, a glob, or a folder searched for
    /// `*.ndjson`, `*.jsonl` and recordings of any name.
    ///
    /// # Errors
    /// When a path cannot be read, or leads to no file.
    pub fn find(finder: &Finder, captures: &[PathBuf], tests: &[PathBuf]) -> Result<Sources, CaptureError> {
        let mut seen = HashSet::new();
        let mut is_wanted = |path: &PathBuf| !finder.excludes(path) && seen.insert(InputFile::on_disk(path).identity());
        let mut sources =
            Sources { tests: tests.iter().filter(|path| is_wanted(path)).cloned().collect(), ..Sources::default() };
        let mut others = Vec::new();
        for capture in captures {
            let paths = expand(capture)?;
            let is_folder = capture.is_dir();
            if paths.is_empty() || (is_folder && !paths.iter().any(|path| may_be_capture(path))) {
                return Err(CaptureError::NothingFound { path: capture.clone() });
            }
            let is_named = paths == [capture.clone()];
            let (mut paths, rest): (Vec<_>, Vec<_>) =
                paths.into_iter().filter(&mut is_wanted).partition(|path| !is_folder || may_be_capture(path));
            let formats: Vec<_> = paths.iter().map(|path| format_of(path)).collect::<Result<_, _>>()?;
            let roles: Vec<_> = (0..paths.len()).map(|at| role(at, &paths, &formats, is_named)).collect();
            for (path, role) in paths.drain(..).zip(roles) {
                match role {
                    Role::Traffic => sources.traffic.push(path),
                    Role::TestLog => sources.tests.push(path),
                    Role::Other => others.push(path),
                }
            }
            others.extend(rest);
        }
        let results = finder.find_among(others.into_iter().map(InputFile::on_disk));
        sources.results = results.map_err(|error| CaptureError::io("the captures")(std::io::Error::other(error)))?;
        Ok(sources)
    }

    /// Whether a path, as [`find`](Self::find) takes it, leads to a file that may be a capture.
    pub fn any_at(path: &Path) -> bool {
        expand(path).is_ok_and(|files| files.iter().any(|file| !path.is_dir() || may_be_capture(file)))
    }

    /// The files of traffic and the test logs.
    pub fn files(&self) -> impl Iterator<Item = InputFile> {
        self.traffic.iter().chain(&self.tests).map(InputFile::on_disk)
    }

    /// Reads them all.
    ///
    /// # Errors
    /// When one cannot be read.
    pub fn read_into(&self, captures: &mut Captures) -> Result<(), CaptureError> {
        self.traffic.iter().try_for_each(|path| captures.open_traffic(path))?;
        self.tests.iter().try_for_each(|path| captures.open_tests(path))
    }
}

fn expand(path: &Path) -> Result<Vec<PathBuf>, CaptureError> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?', '['])).and_then(|text| glob::glob(text).ok());
    match (path.metadata(), pattern) {
        (Ok(found), _) if found.is_dir() => files_in(path).map_err(|error| CaptureError::io(error.path)(error.cause)),
        (Ok(_), _) => Ok(vec![path.to_owned()]),
        (Err(_), Some(matches)) => {
            let matches = matches.collect::<Result<Vec<_>, _>>();
            let matches = matches.map_err(|error| CaptureError::io(error.path().to_owned())(error.into()))?;
            Ok(matches.into_iter().filter(|path| path.is_file()).collect())
        }
        (Err(error), None) => Err(CaptureError::io(path)(error)),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn may_be_capture(path: &Path) -> bool {
    let is_named_like_lines = [".ndjson", ".jsonl"].iter().any(|extension| name_of(path).contains(extension));
    path.is_file() && (is_named_like_lines || Recording::of(&InputFile::on_disk(path)).is_some())
}

/// A pipe can be read only once, so it is taken for traffic.
fn format_of(path: &Path) -> Result<Format, CaptureError> {
    let file = InputFile::on_disk(path);
    if file.can_be_reread() && Recording::of(&file).is_none() {
        file.format().map_err(CaptureError::io(path))
    } else {
        Ok(Format::Traffic)
    }
}

/// A file that does not say what it is has the role of those whose names differ from its own only in digits, or
/// the one that its name suggests. Failing that it may be a shard that was lost.
fn role(at: usize, paths: &[PathBuf], formats: &[Format], is_named: bool) -> Role {
    let by_format = |format: &Format| match format {
        Format::Traffic => Some(Role::Traffic),
        Format::TestLog => Some(Role::TestLog),
        Format::Empty | Format::Text | Format::OtherJson | Format::EnvelopeRemnant => None,
        _ => Some(Role::Other),
    };
    let series = |path: &Path| name_of(path).replace(|it: char| it.is_ascii_digit(), "");
    by_format(&formats[at]).or(is_named.then_some(Role::Traffic)).unwrap_or_else(|| {
        let name = series(&paths[at]);
        let mut alike = paths.iter().zip(formats).filter(|(path, _)| series(path) == name);
        alike.find_map(|(_, format)| by_format(format)).unwrap_or(match () {
            _ if name.contains("traffic") || name.contains("capture") => Role::Traffic,
            _ if name.starts_with("tests.") => Role::TestLog,
            _ => Role::Other,
        })
    })
}
