use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cukeproof_rollup::messages::Message;
use walkdir::{DirEntry, WalkDir};

use crate::CaptureError;
use crate::lines::{self, Fields};

/// A file is judged by the first line that says what it is, among this many.
const LINES_TRIED: usize = 20;

/// The files found among captures, sorted by what they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sources {
    /// Requests and responses.
    pub traffic: Vec<PathBuf>,
    /// Test logs.
    pub tests: Vec<PathBuf>,
    /// Cucumber Messages streams, which are not traffic.
    pub messages: Vec<PathBuf>,
}

impl Sources {
    /// Finds each file once. A capture is a file, a glob, or a folder searched for `*.ndjson` and `*.jsonl`.
    ///
    /// # Errors
    /// When a path cannot be read, or leads to no file.
    pub fn find(captures: &[PathBuf], tests: &[PathBuf]) -> Result<Sources, CaptureError> {
        let mut seen = HashSet::new();
        let mut is_new = |path: &PathBuf| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()));
        let mut sources =
            Sources { tests: tests.iter().filter(|path| is_new(path)).cloned().collect(), ..Sources::default() };
        for capture in captures {
            for path in expand(capture)?.into_iter().filter(&mut is_new) {
                sources.list_for(&path).map_err(CaptureError::io(&path))?.push(path);
            }
        }
        Ok(sources)
    }

    fn list_for(&mut self, path: &Path) -> io::Result<&mut Vec<PathBuf>> {
        // A pipe can be read only once.
        let file = path.is_file().then(|| File::open(path)).transpose()?;
        for line in file.into_iter().flat_map(lines::numbered).take(LINES_TRIED) {
            let Ok(fields) = Fields::parse(&line?.1) else { continue };
            if fields.has("testId") {
                return Ok(if fields.has("event") && !fields.has("uri") { &mut self.tests } else { &mut self.traffic });
            }
            if fields.names().any(|name| Message::TYPE_NAMES.contains(&name)) {
                return Ok(&mut self.messages);
            }
        }
        Ok(&mut self.traffic)
    }
}

fn expand(path: &Path) -> Result<Vec<PathBuf>, CaptureError> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?', '['])).and_then(|text| glob::glob(text).ok());
    let found = match (path.metadata(), pattern) {
        (Ok(found), _) if found.is_dir() => search(path)?,
        (Ok(_), _) => vec![path.to_owned()],
        (Err(_), Some(matches)) => {
            let matches = matches.collect::<Result<Vec<_>, _>>();
            let matches = matches.map_err(|error| CaptureError::io(error.path().to_owned())(error.into()))?;
            matches.into_iter().filter(|path| path.is_file()).collect()
        }
        (Err(error), None) => return Err(CaptureError::io(path)(error)),
    };
    if found.is_empty() { Err(CaptureError::NothingFound { path: path.to_owned() }) } else { Ok(found) }
}

fn search(folder: &Path) -> Result<Vec<PathBuf>, CaptureError> {
    // macOS leaves a `._` file beside each one that it copies.
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !(name.starts_with(b"._") || name == b"node_modules")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(|error| CaptureError::io(folder)(error.into()))?.into_path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if (extension == "ndjson" || extension == "jsonl") && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}
