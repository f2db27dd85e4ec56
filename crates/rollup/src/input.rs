use std::fmt;
use std::path::{Path, PathBuf};

use cukeproof_envelope::Envelope;
use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use crate::OpenError;
use crate::sniff::{self, Kind};

pub(crate) const STANDARD_INPUT: &str = "-";

/// Something to read a run from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A report's envelope, which points to its stream.
    Envelope(PathBuf),
    /// A stream with no envelope.
    Stream(PathBuf),
    /// A stream on standard input.
    Stdin,
}

impl Input {
    /// The inputs at these paths, each once: envelopes, streams, folders of them, or `-` for standard input.
    ///
    /// A file's content says which it is. A folder is searched in name order for `*.json`, `*.ndjson` and
    /// `*.jsonl`, leaving out hidden folders, `node_modules`, and files that are plainly something else.
    /// A stream that one of the envelopes points to is not listed apart.
    ///
    /// # Errors
    /// When a path does not exist, or a folder cannot be listed or holds no input.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<Input>, OpenError> {
        let mut inputs = Vec::new();
        for path in paths {
            let path = path.as_ref();
            if path == Path::new(STANDARD_INPUT) {
                inputs.push(Input::Stdin);
                continue;
            }
            let metadata = path.metadata().map_err(OpenError::io(path))?;
            if metadata.is_dir() {
                inputs.extend(search(path)?);
            } else if metadata.is_file() {
                inputs.push(Input::new(sniff::named_file(path), path));
            } else {
                // A pipe can be read only once.
                inputs.push(Input::Stream(path.to_owned()));
            }
        }
        if inputs.len() > 1 {
            let mut seen: HashSet<PathBuf> = inputs.iter().filter_map(Input::claimed_stream).collect();
            inputs.retain(|input| seen.insert(identity(input.path())));
        }
        Ok(inputs)
    }

    /// Its path as it was given or found, and `-` for standard input.
    pub fn path(&self) -> &Path {
        match self {
            Input::Envelope(path) | Input::Stream(path) => path,
            Input::Stdin => Path::new(STANDARD_INPUT),
        }
    }

    /// The file that holds its messages, which for an envelope is its results. None for standard input.
    ///
    /// # Errors
    /// When an envelope cannot be read, or its results cannot be found.
    pub fn stream_path(&self) -> Result<Option<PathBuf>, OpenError> {
        match self {
            Input::Envelope(path) => {
                let envelope = Envelope::read(path).map_err(|error| OpenError::envelope(path, error))?;
                envelope
                    .locate_results(path)
                    .map(Some)
                    .map_err(|source| OpenError::Results { path: path.clone(), source })
            }
            Input::Stream(path) => Ok(Some(path.clone())),
            Input::Stdin => Ok(None),
        }
    }

    fn new(kind: Kind, path: &Path) -> Self {
        match kind {
            Kind::Envelope => Input::Envelope(path.to_owned()),
            Kind::Stream => Input::Stream(path.to_owned()),
        }
    }

    /// A broken envelope still claims the stream of its own name, which must not pass as a bare one.
    fn claimed_stream(&self) -> Option<PathBuf> {
        let Input::Envelope(path) = self else { return None };
        let stream = self.stream_path().ok().flatten().unwrap_or_else(|| path.with_extension("ndjson"));
        Some(identity(&stream)).filter(|stream| *stream != identity(path))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().display().fmt(f)
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn search(folder: &Path) -> Result<Vec<Input>, OpenError> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        // macOS leaves a `._` file beside each one that it copies.
        let hidden = name.starts_with(if entry.file_type().is_dir() { b"." } else { b"._" });
        entry.depth() > 0 && (hidden || name == b"node_modules")
    };
    let mut inputs = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry)) {
        let entry = entry.map_err(|error| OpenError::io(error.path().unwrap_or(folder).to_owned())(error.into()))?;
        let path = entry.path();
        // A link to nothing may be a report that is missing.
        if path.is_file() || !path.exists() {
            inputs.extend(sniff::found_file(path).map(|kind| Input::new(kind, path)));
        }
    }
    if inputs.is_empty() {
        return Err(OpenError::NothingFound { path: folder.to_owned() });
    }
    Ok(inputs)
}
