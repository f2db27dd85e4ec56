use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::atomic::{commit, stage};
use crate::locate::{folder_of, scheme};
use crate::{Conflict, Digest, DigestReader, Envelope, RESERVED_CAPABILITIES, WriteError};

const STREAM_EXTENSION: &str = "ndjson";

impl Envelope {
    /// Writes a report: `stream` as `<stem>.ndjson` beside `envelope_path`, then the envelope with
    /// `results.location` and `results.digest` filled in. Returns the envelope as written.
    ///
    /// Both files are complete on disk before either takes its name, so a failure leaves an
    /// earlier report whole and matching. The envelope must pass [`Envelope::check`], have no
    /// [`Conflict`], give each deviation a summary, and say how its backend was driven, which is
    /// written as `controlApi`.
    pub fn write_report(&self, envelope_path: impl AsRef<Path>, stream: impl Read) -> Result<Self, WriteError> {
        let envelope_path = envelope_path.as_ref();
        self.write_pair(envelope_path, stream, &envelope_path.with_extension(STREAM_EXTENSION))
    }

    /// [`Envelope::write_report`] for a stream that is already on disk. One in or under the
    /// envelope's folder stays where it is; any other is copied beside the envelope.
    pub fn seal(&self, envelope_path: impl AsRef<Path>, stream_path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let (envelope_path, stream_path) = (envelope_path.as_ref(), stream_path.as_ref());
        let stream = File::open(stream_path).map_err(unreadable(stream_path))?;
        let folder = folder_of(envelope_path).canonicalize().map_err(WriteError::io(envelope_path))?;
        let real = stream_path.canonicalize().ok().filter(|real| real.is_file());
        if real.is_some() && real == envelope_path.canonicalize().ok() {
            return Err(WriteError::WouldOverwriteStream { path: envelope_path.to_owned() });
        }
        let Some(relative) = real.as_ref().and_then(|real| real.strip_prefix(&folder).ok()) else {
            return self.write_pair(envelope_path, stream, stream_path);
        };
        let mut envelope = self.pointing_to(relative, envelope_path)?;
        let digest = copy(stream, stream_path, io::sink(), envelope_path)?;
        let staged = envelope.stage_with(digest, envelope_path)?;
        commit(staged, envelope_path).map_err(WriteError::io(envelope_path))?;
        Ok(envelope)
    }

    fn write_pair(&self, envelope_path: &Path, stream: impl Read, origin: &Path) -> Result<Self, WriteError> {
        if envelope_path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(STREAM_EXTENSION)) {
            return Err(WriteError::WouldOverwriteStream { path: envelope_path.to_owned() });
        }
        let stream_path = &envelope_path.with_extension(STREAM_EXTENSION);
        let name = stream_path.file_name().ok_or_else(|| WriteError::NotAFile { path: envelope_path.to_owned() })?;
        let mut envelope = self.pointing_to(Path::new(name), envelope_path)?;
        require_replaceable(stream_path)?;

        let staged_stream = stage(stream_path).map_err(WriteError::io(stream_path))?;
        let digest = copy(stream, origin, staged_stream.as_file(), stream_path)?;
        staged_stream.as_file().sync_all().map_err(WriteError::io(stream_path))?;
        let staged_envelope = envelope.stage_with(digest, envelope_path)?;
        commit_pair((staged_stream, stream_path), (staged_envelope, envelope_path))?;
        Ok(envelope)
    }

    /// The envelope to write, but for its digest. All that can be refused is refused here, before
    /// the stream is consumed.
    fn pointing_to(&self, stream: &Path, envelope_path: &Path) -> Result<Self, WriteError> {
        require_replaceable(envelope_path)?;
        let mut envelope = self.clone();
        envelope.results.location = location_of(stream)?;
        envelope.results.digest = None;
        if let Some(backend) = &mut envelope.backend {
            backend.control_api = backend.control_api.take().or(backend.backend_type.take());
        }
        envelope.require_sound(envelope_path)?;
        Ok(envelope)
    }

    fn require_sound(&self, envelope_path: &Path) -> Result<(), WriteError> {
        let path = envelope_path.to_owned();
        if let Err(source) = Self::check_slice(&self.to_json(envelope_path)?) {
            return Err(WriteError::Malformed { path, source });
        }
        let deviations = &self.known_deviations;
        let reserved = deviations
            .iter()
            .filter_map(|deviation| deviation.capability.clone())
            .filter(|tag| RESERVED_CAPABILITIES.contains(&tag.as_str()))
            .map(|tag| Conflict::Reserved { tag });
        if let Some(conflict) = self.declaration.conflicts().into_iter().chain(reserved).next() {
            return Err(WriteError::Conflict { path, conflict });
        }
        let blank = |summary: &Option<String>| summary.as_ref().is_none_or(|text| text.trim().is_empty());
        if let Some(index) = deviations.iter().position(|deviation| blank(&deviation.summary)) {
            return Err(WriteError::DeviationWithoutSummary { path, index });
        }
        if self.backend.as_ref().is_none_or(|backend| backend.control_api.is_none()) {
            return Err(WriteError::NoControlApi { path });
        }
        Ok(())
    }

    fn to_json(&self, path: &Path) -> Result<Vec<u8>, WriteError> {
        let mut json = serde_json::to_vec_pretty(self).map_err(|error| WriteError::io(path)(error.into()))?;
        json.push(b'\n');
        Ok(json)
    }

    fn stage_with(&mut self, digest: Digest, path: &Path) -> Result<NamedTempFile, WriteError> {
        self.results.digest = Some(digest.to_string());
        let json = self.to_json(path)?;
        let write = || {
            let staged = stage(path)?;
            staged.as_file().write_all(&json)?;
            staged.as_file().sync_all()?;
            Ok(staged)
        };
        write().map_err(WriteError::io(path))
    }
}

/// A relative path in the form that [`Envelope::locate_results`] reads back.
fn location_of(stream: &Path) -> Result<String, WriteError> {
    let names: Option<Vec<&str>> =
        stream.iter().map(|name| name.to_str().filter(|name| !name.contains('\\'))).collect();
    let location = names.ok_or_else(|| WriteError::UnusableName { path: stream.to_owned() })?.join("/");
    Ok(if scheme(&location).is_some() { format!("./{location}") } else { location })
}

/// Writing through a link could part the envelope from its stream, so links are refused too.
fn require_replaceable(path: &Path) -> Result<(), WriteError> {
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() => Err(WriteError::NotAFile { path: path.to_owned() }),
        _ => Ok(()),
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> WriteError {
    |source| WriteError::Stream { path: path.to_owned(), source }
}

/// Unlike [`io::copy`], says which side failed.
fn copy(input: impl Read, from: &Path, mut output: impl Write, to: &Path) -> Result<Digest, WriteError> {
    let mut input = BufReader::with_capacity(256 << 10, DigestReader::new(input));
    loop {
        let bytes = match input.fill_buf() {
            Ok([]) => return Ok(input.into_inner().finish()),
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(unreadable(from)(error)),
        };
        output.write_all(bytes).map_err(WriteError::io(to))?;
        let count = bytes.len();
        input.consume(count);
    }
}

/// Renames the stream, then the envelope. If either fails, the earlier stream is put back.
fn commit_pair(
    (stream, stream_path): (NamedTempFile, &Path),
    (envelope, envelope_path): (NamedTempFile, &Path),
) -> Result<(), WriteError> {
    let mut earlier = stage(stream_path).map_err(WriteError::io(stream_path))?.into_temp_path();
    let had_earlier = match fs::rename(stream_path, &earlier) {
        Ok(()) => true,
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(WriteError::io(stream_path)(error)),
    };
    let outcome = commit(stream, stream_path)
        .map_err(WriteError::io(stream_path))
        .and_then(|()| commit(envelope, envelope_path).map_err(WriteError::io(envelope_path)));
    // The first failure is the one to report. Should undoing fail too, nothing more is deleted.
    if outcome.is_err() && had_earlier {
        earlier.disable_cleanup(true);
        fs::rename(&earlier, stream_path).ok();
    } else if outcome.is_err() {
        fs::remove_file(stream_path).ok();
    }
    outcome
}
