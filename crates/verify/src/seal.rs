//! Writes the envelope that makes a stream a conformance report.

use std::path::{Path, PathBuf};

use cukeproof_envelope::{Envelope, Tck, WriteError};
use cukeproof_inputs::{Format, Input, InputFile};
use cukeproof_messages::Meta;
use cukeproof_rollup::{OpenError, RunBuilder, Shard};
use cukeproof_sink::refuse_replacing_inputs;

/// What the upstream emitters write for a version that they cannot find.
pub const UNKNOWN_VERSION: &str = "unknown";

/// Why a stream could not be sealed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SealError {
    /// The stream could not be read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The report could not be written, or would replace another file.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The path leads to something else.
    #[error("{} is not one Cucumber Messages stream or Cucumber JSON file", .0.display())]
    NotOneStream(PathBuf),
    /// The stream holds nothing.
    #[error("cannot seal {}: it holds no Cucumber message", .0.display())]
    NoMessage(PathBuf),
    /// The stream is a pipe, so the envelope has no place beside it.
    #[error("a stream from a pipe needs --output")]
    NoPlace,
}

/// A stream that is ready to be sealed.
#[derive(Debug)]
pub struct Sealer {
    stream: InputFile,
    on_disk: Option<PathBuf>,
    meta: Option<Meta>,
    is_cucumber_json: bool,
}

impl Sealer {
    /// Reads the stream at `path`, or with `-` on standard input.
    ///
    /// # Errors
    /// When that is not one stream with a message in it.
    pub fn open(path: &Path) -> Result<Sealer, SealError> {
        let inputs = Input::find([path]).map_err(OpenError::from)?;
        let Some(input) = inputs.first().filter(|input| inputs.len() == 1 && input.is_bare_stream()) else {
            return Err(SealError::NotOneStream(path.to_owned()));
        };
        let on_disk = input.file().disk_path().filter(|_| input.file().can_be_reread()).map(Path::to_owned);
        let stream = input.file().rereadable().map_err(|source| OpenError::Io { path: path.to_owned(), source })?;
        let run = RunBuilder::new().compact(true).open(&[stream.clone().into()])?;
        if run.logs().iter().flat_map(|log| log.message_counts()).all(|(_, count)| count == 0) {
            return Err(SealError::NoMessage(path.to_owned()));
        }
        let meta = run.shards().iter().find_map(Shard::meta).map(|(_, meta)| meta.clone());
        Ok(Sealer { stream, on_disk, meta, is_cucumber_json: run.shards().iter().any(Shard::is_from_cucumber_json) })
    }

    /// The runner that the stream names, for an envelope that names no test kit.
    pub fn runner(&self) -> Tck {
        let name = self.meta.as_ref().map_or(UNKNOWN_VERSION, |meta| &meta.implementation.name);
        Tck::new(name, self.meta.as_ref().and_then(Meta::runner_version).unwrap_or(UNKNOWN_VERSION), UNKNOWN_VERSION)
    }

    /// Writes `envelope` with its `results` filled in, at `path` or else beside the stream, and returns where. A stream
    /// outside the envelope's folder is copied there.
    ///
    /// # Errors
    /// When the envelope would break its schema, or replace anything but an earlier report.
    pub fn seal(self, mut envelope: Envelope, path: Option<&Path>) -> Result<PathBuf, SealError> {
        let path =
            path.map(Path::to_owned).or(self.on_disk.as_deref().map(envelope_beside)).ok_or(SealError::NoPlace)?;
        self.refuse_replacing_others(&path)?;
        envelope.results.format = if self.is_cucumber_json { "cucumber-json" } else { "cucumber-messages" }.to_owned();
        envelope.results.format_version = self.meta.map(|meta| meta.protocol_version).filter(|it| !it.is_empty());
        let failed = |source| WriteError::Io { path: path.clone(), source };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
        match &self.on_disk {
            Some(stream) => envelope.seal(&path, stream)?,
            None => envelope.write_report(&path, self.stream.open_raw().map_err(failed)?)?,
        };
        Ok(path)
    }

    /// Only an earlier report may be replaced: its envelope, and the stream that this points to.
    fn refuse_replacing_others(&self, envelope: &Path) -> Result<(), WriteError> {
        refuse_replacing_inputs(envelope, std::slice::from_ref(&self.stream))?;
        let is_replaceable = |path: &Path, kind| {
            !path.is_file()
                || InputFile::on_disk(path).format().is_ok_and(|format| format == kind || format == Format::Empty)
        };
        let copy = envelope.with_extension("ndjson");
        let folder = std::path::absolute(envelope).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let stays_in_place = self.on_disk.is_some() && folder.is_some_and(|it| self.stream.identity().starts_with(it));
        let is_earlier_copy = Input::report(envelope).results_file().is_some_and(|results| results.is_at(&copy));
        match () {
            _ if !is_replaceable(envelope, Format::Envelope) => {
                Err(WriteError::ReplacesForeignFile { path: envelope.into() })
            }
            _ if stays_in_place || is_earlier_copy || is_replaceable(&copy, Format::Empty) => Ok(()),
            _ => Err(WriteError::ReplacesForeignFile { path: copy }),
        }
    }
}

/// `run.json` for `run.ndjson` and `run.ndjson.gz`, and `run.report.json` for `run.json`.
fn envelope_beside(stream: &Path) -> PathBuf {
    let unpacked =
        if stream.extension().is_some_and(|it| it == "gz") { stream.with_extension("") } else { stream.into() };
    let is_json = unpacked.extension().is_some_and(|it| it == "json");
    unpacked.with_extension(if is_json { "report.json" } else { "json" })
}
