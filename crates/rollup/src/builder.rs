use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cukeproof_envelope::{Digest, DigestReader, Envelope};
use cukeproof_messages::{Entry, Message, ProblemKind, ReadError, ReadLog, Reader};
use foldhash::HashSet;

use crate::assemble::Assembler;
use crate::flaw::Flaws;
use crate::input::STANDARD_INPUT;
use crate::{AttachmentId, AttachmentSink, FlawKind, Input, OpenError, Run, Shard, Warning, roster};

/// Told how many more bytes have been read, from whichever thread read them.
pub type Progress = Arc<dyn Fn(u64) + Send + Sync>;

/// Reads any number of inputs as the shards of one [`Run`].
///
/// By default it is tolerant, stays on the calling thread and drops attachment bodies.
pub struct RunBuilder<'s> {
    strict: bool,
    threads: NonZeroUsize,
    progress: Option<Progress>,
    sink: Option<&'s mut dyn AttachmentSink>,
    attachments: usize,
    streams_read: HashSet<PathBuf>,
    shards: Vec<Shard>,
    logs: Vec<ReadLog>,
    warnings: Vec<Warning>,
}

impl<'s> RunBuilder<'s> {
    /// A builder with no inputs yet.
    pub fn new() -> Self {
        RunBuilder {
            strict: false,
            threads: NonZeroUsize::MIN,
            progress: None,
            sink: None,
            attachments: 0,
            streams_read: HashSet::default(),
            shards: Vec::new(),
            logs: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether to read [strictly](Reader::strict). That changes only the warnings.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        RunBuilder { strict, ..self }
    }

    /// How many threads may parse. The run is the same for any number.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        RunBuilder { threads, ..self }
    }

    /// Reports bytes as they are read.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        RunBuilder { progress: Some(progress), ..self }
    }

    /// Hands each attachment's body to `sink`.
    #[must_use]
    pub fn attachments(self, sink: &'s mut dyn AttachmentSink) -> Self {
        RunBuilder { sink: Some(sink), ..self }
    }

    /// Reads all the inputs and finishes.
    ///
    /// # Errors
    /// When one cannot be opened or read.
    pub fn open(mut self, inputs: &[Input]) -> Result<Run, OpenError> {
        for input in inputs {
            self.add(input)?;
        }
        Ok(self.finish())
    }

    /// Reads an input, and returns its envelope if it is one. A wrong digest is a warning.
    ///
    /// # Errors
    /// When it cannot be opened or read.
    pub fn add(&mut self, input: &Input) -> Result<Option<Envelope>, OpenError> {
        match input {
            Input::Envelope(path) => return self.add_envelope(path).map(Some),
            Input::Stream(path) => self.add_reader(&path.display().to_string(), open(path)?)?,
            Input::Stdin => self.add_reader(STANDARD_INPUT, io::stdin())?,
        }
        Ok(None)
    }

    pub(crate) fn add_envelope(&mut self, path: &Path) -> Result<Envelope, OpenError> {
        let envelope = Envelope::read(path).map_err(|error| OpenError::envelope(path, error))?;
        let results =
            envelope.locate_results(path).map_err(|source| OpenError::Results { path: path.into(), source })?;
        if self.streams_read.insert(results.canonicalize().map_err(OpenError::io(&results))?) {
            let digest = self.add_hashed(&results)?.to_string();
            if envelope.results.digest.as_ref().is_some_and(|claimed| *claimed != digest) {
                let message = "the stream does not have the digest that this envelope gives it".to_owned();
                self.warnings.push(Warning { message, path: path.display().to_string(), line: None, count: 1 });
            }
        }
        Ok(envelope)
    }

    /// Reads a stream from a file, and returns the digest of its bytes.
    ///
    /// # Errors
    /// When it cannot be opened or read.
    pub fn add_hashed(&mut self, path: impl AsRef<Path>) -> Result<Digest, OpenError> {
        let path = path.as_ref();
        let mut input = DigestReader::new(open(path)?);
        self.add_reader(&path.display().to_string(), &mut input)?;
        Ok(input.finish())
    }

    /// Reads a stream from anywhere. Warnings call it `name`.
    ///
    /// # Errors
    /// When `input` fails.
    pub fn add_reader(&mut self, name: &str, input: impl Read + Send) -> Result<(), OpenError> {
        let threads = self.threads;
        self.read(name, input, |reader, visit| reader.read_parallel(threads, visit))
    }

    pub(crate) fn add_local_reader(&mut self, input: impl Read) -> Result<(), OpenError> {
        self.read("the stream", input, |mut reader, visit| {
            reader.try_for_each(|entry| entry.map(&mut *visit))?;
            Ok(reader.finish())
        })
    }

    fn read<R: Read>(
        &mut self,
        name: &str,
        input: R,
        drive: impl FnOnce(Reader<Counted<R>>, &mut (dyn FnMut(Entry) + Send)) -> Result<ReadLog, ReadError>,
    ) -> Result<(), OpenError> {
        let reader = Reader::new(Counted { input, progress: self.progress.clone() })
            .strict(self.strict)
            .keep_attachment_bodies(self.sink.is_some())
            .keep_match_arguments(false);
        let mut assembler = Assembler::new(name);
        let log = drive(reader, &mut |entry| self.accept(&mut assembler, entry))
            .map_err(|source| OpenError::Stream { name: name.to_owned(), source })?;

        for problem in log.problems() {
            let line = problem.lines.first().copied();
            if let (ProblemKind::CutShort, Some(line)) = (problem.kind, line) {
                assembler.cut_short(line);
            }
            self.warnings.push(Warning {
                message: problem.to_string(),
                path: name.to_owned(),
                line,
                count: problem.count,
            });
        }
        self.shards.push(assembler.finish());
        self.logs.push(log);
        Ok(())
    }

    fn accept(&mut self, assembler: &mut Assembler, entry: Entry) {
        self.shards.extend(assembler.split_before(&entry.message));
        let id = AttachmentId(self.attachments);
        if matches!(entry.message, Message::Attachment(_) | Message::ExternalAttachment(_)) {
            self.attachments += 1;
        }
        if let (Message::Attachment(attachment), Some(sink)) = (&entry.message, &mut self.sink) {
            sink.accept(id, attachment);
        }
        assembler.push(entry.line, entry.message, id);
    }

    /// The run.
    pub fn finish(self) -> Run {
        let RunBuilder { mut shards, logs, mut warnings, .. } = self;
        if shards.iter().any(|shard| !shard.attempts.is_empty()) {
            shards.iter_mut().for_each(check_shard_ran);
        }
        warnings.extend(Warning::from_flaws(&shards));
        Run { roster: roster::list(&shards), shards, logs, warnings }
    }
}

/// A shard that died before its run began would otherwise leave no trace beside those that passed.
fn check_shard_ran(shard: &mut Shard) {
    if shard.attempts.is_empty() && shard.starts.is_empty() && shard.finishes.is_empty() {
        let mut flaws = Flaws(std::mem::take(&mut shard.flaws));
        let line = shard.meta().map(|(line, _)| line);
        flaws.note(FlawKind::Unfinished, "shard", line, || "this shard holds no run".to_owned()).hides_results = true;
        shard.flaws = flaws.0;
    }
}

fn open(path: &Path) -> Result<File, OpenError> {
    File::open(path).map_err(OpenError::io(path))
}

struct Counted<R> {
    input: R,
    progress: Option<Progress>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        if let Some(progress) = &self.progress {
            progress(count as u64);
        }
        Ok(count)
    }
}

impl Default for RunBuilder<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for RunBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunBuilder")
            .field("strict", &self.strict)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
