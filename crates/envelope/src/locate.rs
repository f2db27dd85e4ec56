use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::Envelope;
use crate::excerpt::excerpt;

/// Why an envelope's results were not found. `location` is `results.location` as written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LocateError {
    /// The location has a scheme, be it only `file:`.
    #[error("the results location \"{}\" is a URL, which is never followed", excerpt(location))]
    Url {
        /// The location.
        location: String,
    },
    /// The location starts at a root or a drive.
    #[error("the results location \"{}\" is an absolute path, which is never followed", excerpt(location))]
    Absolute {
        /// The location.
        location: String,
    },
    /// The location climbs out with `..`, or passes through a link that leads out.
    #[error("the results location \"{}\" leads out of the envelope's folder, so it is not followed", excerpt(location))]
    Outside {
        /// The location.
        location: String,
    },
    /// Nothing is there.
    #[error("the results file \"{}\" is not in the envelope's folder", excerpt(location))]
    Missing {
        /// The location.
        location: String,
    },
    /// A folder, pipe or device is there.
    #[error("the results location \"{}\" is not a regular file", excerpt(location))]
    NotAFile {
        /// The location.
        location: String,
    },
    /// The system would not say what is there.
    #[error("cannot reach the results file \"{}\": {source}", excerpt(location))]
    Io {
        /// The location.
        location: String,
        /// What the system said.
        r#source: io::Error,
    },
}

impl Envelope {
    /// The path of the results, as [`locate`] finds it.
    pub fn locate_results(&self, envelope_path: impl AsRef<Path>) -> Result<PathBuf, LocateError> {
        locate(envelope_path.as_ref(), &self.results.location)
    }
}

/// The regular file at `location`, in or under the folder of `envelope_path`.
///
/// The location is the author's text, so nothing outside that folder is ever returned.
/// Backslashes count as slashes, and percent escapes are decoded if no file has the literal
/// name. If the envelope is itself a link, the folder that it really lies in is tried too.
pub fn locate(envelope_path: &Path, location: &str) -> Result<PathBuf, LocateError> {
    let found = locate_beside(envelope_path, location);
    if matches!(found, Err(LocateError::Missing { .. } | LocateError::Outside { .. }))
        && envelope_path.is_symlink()
        && let Ok(real) = envelope_path.canonicalize()
    {
        return locate_beside(&real, location).or(found);
    }
    found
}

/// A location as a path from the envelope's folder, which it may not leave. No file is looked at.
pub fn relative_location(location: &str) -> Result<PathBuf, LocateError> {
    relative_path(location, location)
}

fn locate_beside(envelope_path: &Path, location: &str) -> Result<PathBuf, LocateError> {
    let found = find(envelope_path, location, location);
    if let Err(LocateError::Missing { .. }) = found
        && let Ok(Cow::Owned(decoded)) = percent_decode_str(location).decode_utf8()
    {
        return find(envelope_path, &decoded, location);
    }
    found
}

fn relative_path(reference: &str, written: &str) -> Result<PathBuf, LocateError> {
    let location = written.to_owned();
    match scheme(reference).map(str::len) {
        Some(1) => Err(LocateError::Absolute { location }),
        Some(_) => Err(LocateError::Url { location }),
        None if reference.starts_with(['/', '\\']) => Err(LocateError::Absolute { location }),
        None => descend(reference).ok_or(LocateError::Outside { location }),
    }
}

fn find(envelope_path: &Path, reference: &str, written: &str) -> Result<PathBuf, LocateError> {
    let (relative, location) = (relative_path(reference, written)?, written.to_owned());
    let folder = folder_of(envelope_path);
    let resolved = folder.join(&relative).canonicalize().and_then(|real| Ok((real, folder.canonicalize()?)));
    match resolved {
        Ok((real, root)) if !real.starts_with(&root) => Err(LocateError::Outside { location }),
        Ok((real, _)) if !real.is_file() => Err(LocateError::NotAFile { location }),
        Ok(_) => Ok(envelope_path.with_file_name(relative)),
        Err(source) if names_nothing(&source) => Err(LocateError::Missing { location }),
        Err(source) => Err(LocateError::Io { location, source }),
    }
}

fn names_nothing(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}

/// The scheme of a URL as RFC 3986 has it, or the letter of a Windows drive.
pub(crate) fn scheme(reference: &str) -> Option<&str> {
    let (scheme, _) = reference.split_once(':')?;
    let allowed = |character: char| character.is_ascii_alphanumeric() || "+-.".contains(character);
    (scheme.starts_with(|first: char| first.is_ascii_alphabetic()) && scheme.chars().all(allowed)).then_some(scheme)
}

/// Resolves `.` and `..` without asking the file system; `None` if that climbs above the start.
fn descend(reference: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for segment in reference.split(['/', '\\']) {
        match Path::new(segment).components().next() {
            None | Some(Component::CurDir) => {}
            Some(Component::Normal(name)) => path.push(name),
            Some(Component::ParentDir) if path.pop() => {}
            Some(_) => return None,
        }
    }
    Some(path)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name of a report's two files, less their extensions, as OpenFeature's own test kits make
/// it from the name of a suite: each character outside `A-Za-z0-9._-` becomes `-`.
///
/// ```
/// assert_eq!(cukeproof_envelope::report_file_stem("flagd/rpc 0.3"), "flagd-rpc-0.3");
/// assert_eq!(cukeproof_envelope::report_file_stem(""), "report");
/// ```
pub fn report_file_stem(name: &str) -> String {
    if name.is_empty() {
        return "report".to_owned();
    }
    name.replace(|character: char| !character.is_ascii_alphanumeric() && !"._-".contains(character), "-")
}
