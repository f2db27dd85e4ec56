use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use same_file::Handle;

use crate::classify::{self, Candidate};
use crate::error::{FileError, FindError};
use crate::file::InputFile;
use crate::format::Format;
use crate::input::Input;
use crate::{archive, walk};

/// Finds the inputs at some paths. A file that may hold results is always among them, if only as
/// [unread](Input::why_unread).
#[derive(Clone, Debug, Default)]
pub struct Finder {
    globs: Vec<GlobMatcher>,
    passed_over: HashSet<PathBuf>,
}

impl Finder {
    /// A finder that excludes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out each file or folder whose name, or any end of whose path, matches `glob`.
    ///
    /// # Errors
    /// When it is not a glob.
    pub fn exclude(mut self, glob: &str) -> Result<Self, FindError> {
        let pattern = glob.replace('\\', "/");
        let built = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/')).build();
        let built = built.map_err(|it| FindError::Glob { pattern: glob.to_owned(), reason: it.kind().to_string() })?;
        self.globs.push(built.compile_matcher());
        Ok(self)
    }

    /// Passes over this file when searching a folder, because it has another role, such as a test log or an output.
    #[must_use]
    pub fn pass_over(mut self, file: impl Into<PathBuf>) -> Self {
        self.passed_over.insert(InputFile::on_disk(file).identity());
        self
    }

    /// The inputs at these paths, each once: files, folders and zips searched in name order, or `-` for standard
    /// input. A file that belongs to a report is not listed apart.
    ///
    /// # Errors
    /// When a path does not exist, a folder cannot be listed or holds no input, a zip is past a limit, or a file
    /// that is named is in a format that is not read.
    pub fn find(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<Input>, FindError> {
        let (mut found, mut last_path) = (Vec::new(), None);
        for path in paths {
            let path = path.as_ref();
            if path == Path::new(InputFile::STDIN) {
                found.push(InputFile::stdin().into());
            } else if path.metadata().map_err(FileError::at(path))?.is_dir() {
                found.extend(at_least_one(self.search(path)?, path)?);
            } else if !self.excludes(path) {
                found.extend(self.named(path)?);
            }
            last_path = Some(path.to_owned());
        }
        last_path.map_or(Ok(Vec::new()), |path| at_least_one(each_once(found), &path))
    }

    /// The inputs among files that are taken for a folder's, such as those of an upload.
    ///
    /// # Errors
    /// When a zip is past a limit.
    pub fn find_among(&self, files: impl IntoIterator<Item = InputFile>) -> Result<Vec<Input>, FindError> {
        let mut candidates = Vec::new();
        for file in files.into_iter().filter(|file| !self.excludes(file.name())) {
            let format = match file.disk_path() {
                Some(path) if !path.exists() => Err(io::Error::other("it is a link that leads nowhere")),
                // Opening a pipe would wait for its other end.
                Some(path) if !path.is_file() => Ok(Format::SpecialFile),
                _ => file.format(),
            };
            candidates.extend(archive::with_members(Candidate::new(file, format))?);
        }
        candidates.retain(|it| !it.file.name().ancestors().any(|path| it.file.is_in_zip() && self.excludes(path)));
        Ok(each_once(classify::in_folder(&candidates)))
    }

    /// Whether a [glob](Self::exclude) leaves this path out.
    pub fn excludes(&self, path: &Path) -> bool {
        let mut parts = path.components();
        let ends = std::iter::from_fn(|| Some(parts.as_path()).filter(|_| parts.next().is_some()));
        !self.globs.is_empty() && ends.into_iter().any(|end| self.globs.iter().any(|glob| glob.is_match(end)))
    }

    fn named(&self, path: &Path) -> Result<Vec<Input>, FindError> {
        let file = InputFile::on_disk(path);
        // A pipe can be read only once, so it is recognised when it is read.
        if !file.can_be_reread() {
            return Ok(vec![file.into()]);
        }
        // If it cannot be read, its name decides, and reading it fails for this input alone.
        match file.format().unwrap_or(Format::Empty) {
            Format::Zip => at_least_one(self.find_among([file])?, path),
            format => Ok(Vec::from_iter(classify::named(file, format)?)),
        }
    }

    fn search(&self, folder: &Path) -> Result<Vec<Input>, FindError> {
        let paths = walk::walk(folder, |path| self.excludes(path))?;
        // The shell makes the file behind `> shards/out.json` before we run.
        let redirects: Vec<_> = [Handle::stdout(), Handle::stderr()].into_iter().flatten().collect();
        self.find_among(paths.into_iter().map(InputFile::on_disk).filter(|file| {
            let is_redirect = || Handle::from_path(file.name()).is_ok_and(|handle| redirects.contains(&handle));
            let is_passed_over = !self.passed_over.is_empty() && self.passed_over.contains(&file.identity());
            !(is_passed_over || (file.can_be_reread() && is_redirect()))
        }))
    }
}

fn at_least_one(found: Vec<Input>, path: &Path) -> Result<Vec<Input>, FindError> {
    if found.is_empty() { Err(FindError::NothingFound { path: path.to_owned() }) } else { Ok(found) }
}

fn each_once(mut found: Vec<Input>) -> Vec<Input> {
    if found.len() > 1 {
        let of_reports: HashSet<_> =
            found.iter().flat_map(|it| it.files().split_off(1)).map(|it| it.identity()).collect();
        let mut seen = HashSet::new();
        found.retain(|it| {
            let identity = it.file().identity();
            // An envelope that another names as its results is still a report.
            (it.is_report() || !of_reports.contains(&identity)) && seen.insert(identity)
        });
    }
    found
}
