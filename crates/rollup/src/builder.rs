use std::fmt;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use cukeproof_envelope::{Digest, DigestReader, Envelope, ReadError, detect_line_ending_change};
use cukeproof_inputs::{Input, InputFile, ReportFiles};
use cukeproof_messages::{Message, ReadLog};
use foldhash::HashSet;

use crate::assemble::Assembler;
use crate::hashed_stream::HashedStream;
use crate::run::UnreadFile;
use crate::stream::{ReadOptions, StreamLog, Visit};
use crate::{AttachmentId, AttachmentSink, Gate, OpenError, Quarantine, Run, Shard, Warning};
use crate::{copies, losses, reruns, roster};

/// Told how many more bytes have been read, from whichever thread read them.
pub type Progress = Arc<dyn Fn(u64) + Send + Sync>;

/// Reads any number of inputs as the shards and reruns of one [`Run`], and judges it. Each input may be Cucumber
/// Messages or Cucumber JSON, with or without gzip.
///
/// By default it is tolerant, stays on the calling thread and drops attachment bodies.
#[derive(Default)]
pub struct RunBuilder<'s> {
    options: ReadOptions,
    detects_reruns: bool,
    progress: Option<Progress>,
    sink: Option<&'s mut dyn AttachmentSink>,
    gate: Gate,
    quarantine: Quarantine,
    attachments: usize,
    results_read: HashSet<(PathBuf, Option<String>)>,
    shards: Vec<Shard>,
    /// What was met in each stream that was read.
    streams: Vec<(ReadLog, Vec<Warning>)>,
    unread: Vec<UnreadFile>,
}

impl<'s> RunBuilder<'s> {
    /// A builder with no inputs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to read [strictly](cukeproof_messages::Reader::strict). That changes only the warnings.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.options.strict = strict;
        self
    }

    /// How many threads may parse. The run is the same for any number.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Whether steps keep their [match arguments](crate::Step::match_arguments).
    #[must_use]
    pub fn keep_match_arguments(mut self, keep: bool) -> Self {
        self.options.match_arguments = keep;
        self
    }

    /// Whether to keep pickles and step results in a fraction of the memory. The run answers the same either way,
    /// but for the [steps that rows of Cucumber JSON share](cukeproof_cucumber_json::Converter::share_repeated_steps).
    ///
    /// It suits counting and judging. Asking for a scenario's [pickle](crate::Scenario::pickle), or an attempt's
    /// [results](crate::Attempt::results), makes that one whole again, so it does not suit showing every step.
    #[must_use]
    pub fn compact(mut self, is_compact: bool) -> Self {
        self.options.compact = is_compact;
        self
    }

    /// Whether any input may be a rerun of those before it, and not only those that are [marked](Input::as_rerun).
    /// A test case that follows its own failure within one input is then a retry too.
    #[must_use]
    pub fn detect_reruns(self, detects_reruns: bool) -> Self {
        RunBuilder { detects_reruns, ..self }
    }

    /// Reports bytes as they are read.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        RunBuilder { progress: Some(progress), ..self }
    }

    /// Hands each attachment's body to `sink`.
    #[must_use]
    pub fn attachments(mut self, sink: &'s mut dyn AttachmentSink) -> Self {
        (self.options.attachment_bodies, self.options.picture_bodies) = (true, sink.wants_pictures());
        RunBuilder { sink: Some(sink), ..self }
    }

    /// What is expected of the run.
    #[must_use]
    pub fn gate(self, gate: Gate) -> Self {
        RunBuilder { gate, ..self }
    }

    /// Marks the failures that `quarantine` lists, and warns of its keys that match nothing. No status changes.
    #[must_use]
    pub fn quarantine(self, quarantine: Quarantine) -> Self {
        RunBuilder { quarantine, ..self }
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

    /// Reads an input. Results that do not have their envelope's digest make the run incomplete, and so does a report
    /// that a search found and that turns out to be damaged.
    ///
    /// # Errors
    /// When it is past a limit, or was named and cannot be read.
    pub fn add(&mut self, input: &Input) -> Result<(), OpenError> {
        let cause = match (input.why_unread(), input.report_files().map(locate_results)) {
            (Some(cause), _) => cause.to_owned(),
            (_, None) => return self.add_stream(input, input.file(), &mut open(input.file())?),
            (_, Some(Ok((envelope, results)))) => return self.add_results(input, &envelope, &results),
            (_, Some(Err(OpenError::Envelope { source, .. }))) if input.is_from_search() && !is_past_limit(&source) => {
                source.to_string()
            }
            (_, Some(Err(OpenError::Results { source, .. }))) if input.is_from_search() => source.to_string(),
            (_, Some(Err(error))) => return Err(error),
        };
        let environment = input.environment().map(str::to_owned);
        self.unread.push(UnreadFile { name: input.to_string(), cause, environment });
        Ok(())
    }

    fn add_results(&mut self, input: &Input, envelope: &Envelope, file: &InputFile) -> Result<(), OpenError> {
        // Two envelopes may point to one stream.
        let environment = input.environment().map(str::to_owned);
        if file.stored_at().is_some() && !self.results_read.insert((file.identity(), environment)) {
            return Ok(());
        }
        let mut stream = HashedStream::new(open(file)?, self.options.threads);
        self.add_stream(input, file, &mut stream)?;
        io::copy(&mut stream, &mut io::sink()).map_err(OpenError::io(file.name()))?;
        let (actual, Some(claimed), Some(shard)) = (stream.finish(), &envelope.results.digest, self.shards.last_mut())
        else {
            return Ok(());
        };
        let expected = claimed.parse::<Digest>().ok();
        let reopen = || Some(file).filter(|file| file.can_be_reread())?.open().ok();
        // The results may have been gzipped after the digest was taken.
        let unpacked = || {
            let mut contents = DigestReader::new(reopen().filter(|contents| contents.is_gzip())?);
            io::copy(&mut contents, &mut io::sink()).ok().map(|_| contents.finish())
        };
        if expected != Some(actual) && (expected.is_none() || unpacked() != expected) {
            let cause = expected.and_then(|expected| detect_line_ending_change(reopen()?, &expected).ok()?);
            losses::note_wrong_digest(shard, input.file(), claimed, actual, cause);
        }
        Ok(())
    }

    /// Reads a stream from anywhere. Warnings call it `name`.
    ///
    /// # Errors
    /// When `input` fails, or is in a format that is not read.
    pub fn add_reader(&mut self, name: &str, mut input: impl Read + Send) -> Result<(), OpenError> {
        let described = Input::bytes(name, []);
        self.add_stream(&described, described.file(), &mut input)
    }

    fn add_stream(&mut self, input: &Input, file: &InputFile, bytes: &mut (dyn Read + Send)) -> Result<(), OpenError> {
        let (options, mut bytes) = (self.options, Counted { input: bytes, progress: self.progress.clone() });
        self.assemble(input, file, |visit| options.read(&file.to_string(), &mut bytes, visit))
    }

    /// Makes shards of the messages that `read` gives to its visitor.
    fn assemble(
        &mut self,
        input: &Input,
        file: &InputFile,
        read: impl FnOnce(Visit<'_>) -> Result<StreamLog, OpenError>,
    ) -> Result<(), OpenError> {
        let origin = Shard {
            name: file.to_string(),
            file: Some(file.clone()),
            environment: input.environment().map(Arc::from),
            input: self.streams.len(),
            is_of_report: input.is_report(),
            is_from_search: input.is_from_search(),
            is_rerun: input.is_rerun(),
            ..Shard::default()
        };
        let mut assembler = Assembler::new(&origin, self.options.compact);
        let read = read(&mut |line, message| self.accept(&mut assembler, line, message))?;
        let mut shard = assembler.finish();
        shard.is_from_cucumber_json = read.is_cucumber_json;
        losses::note_unread_parts(&mut shard, &read);
        self.shards.push(shard);
        self.streams.push((read.log, read.warnings));
        Ok(())
    }

    #[inline(always)]
    fn accept(&mut self, assembler: &mut Assembler, line: u64, message: Message) {
        self.shards.extend(assembler.split_before(&message));
        let id = AttachmentId(self.attachments);
        if matches!(message, Message::Attachment(_) | Message::ExternalAttachment(_)) {
            self.attachments += 1;
        }
        if let (Message::Attachment(attachment), Some(sink)) = (&message, &mut self.sink) {
            sink.accept(id, attachment);
        }
        assembler.push(line, message, id);
    }

    /// The run, without the inputs that are copies of others, and with its reruns joined.
    pub fn finish(self) -> Run {
        let RunBuilder { mut shards, streams, unread, gate, quarantine, detects_reruns, .. } = self;
        let mut roster = roster::list(&shards);
        let copies = copies::find(&shards, &roster, detects_reruns || shards.iter().any(Shard::is_rerun));
        if !copies.is_empty() {
            shards.retain(|shard| !copies.contains(&shard.input));
            roster = roster::list(&shards);
        }
        losses::note_shards_without_a_run(&mut shards);
        let mut reruns = reruns::join(&mut shards, &mut roster, detects_reruns);
        roster::settle_keys(&shards, &mut roster);

        let kept = streams.into_iter().enumerate().filter(|(input, _)| !copies.contains(input));
        let (logs, warnings): (_, Vec<_>) = kept.map(|(_, stream)| stream).unzip();
        let mut warnings = warnings.concat();
        warnings.extend(Warning::from_flaws(&shards).chain(Warning::from_unread(&unread)));
        warnings.append(&mut reruns.warnings);
        let mut run = Run { shards, roster, reruns, logs, unread, warnings, ..Run::default() };
        run.warnings.extend(repeat_warning(&run));
        quarantine.apply(&mut run);
        run.apply_gate(gate);
        run
    }
}

impl Run {
    /// Reads a stream from anywhere, on the calling thread.
    ///
    /// # Errors
    /// When `input` fails, or is in a format that is not read.
    pub fn read(input: impl Read) -> Result<Run, OpenError> {
        let (mut builder, name) = (RunBuilder::new(), "the stream");
        let described = Input::bytes(name, []);
        let read = |visit: Visit<'_>| ReadOptions::default().read_on_this_thread(name, input, visit);
        builder.assemble(&described, described.file(), read)?;
        Ok(builder.finish())
    }
}

fn locate_results(report: &ReportFiles) -> Result<(Envelope, InputFile), OpenError> {
    let path = report.envelope_file().name();
    let envelope = report.envelope().map_err(|error| OpenError::envelope(path, error))?;
    let results = report.results(&envelope).map_err(|source| OpenError::Results { path: path.into(), source })?;
    Ok((envelope, results))
}

fn is_past_limit(error: &ReadError) -> bool {
    matches!(error, ReadError::TooLarge { .. } | ReadError::TooManyValues { .. })
}

fn repeat_warning(run: &Run) -> Option<Warning> {
    let mut repeats = run.scenarios().filter(|scenario| scenario.entry.is_repeat);
    let first = repeats.next()?;
    let message = format!(
        "\"{}\" ({}) ran more than once, and each run counts; name a rerun with --reruns, or environments with --env",
        first.name(),
        first.file_path()
    );
    Some(Warning::new(first.shard().name(), first.stream_line(), message).times(1 + repeats.count() as u64))
}

fn open(file: &InputFile) -> Result<impl Read + Send + use<>, OpenError> {
    file.open_raw().map_err(OpenError::io(file.name()))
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

impl fmt::Debug for RunBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunBuilder").field("options", &self.options).finish_non_exhaustive()
    }
}

/// The inputs without those whose results others hold too, as a [run](RunBuilder::finish) leaves them out. One that
/// cannot be read stays.
pub fn without_copies(mut inputs: Vec<Input>) -> Vec<Input> {
    let is_comparable = |input: &Input| input.results_file().is_some_and(|file| file.can_be_reread());
    if inputs.len() < 2 || !inputs.iter().any(Input::is_bare_stream) {
        return inputs;
    }
    let (mut builder, mut streams) = (RunBuilder::new().compact(true), Vec::new());
    for input in &inputs {
        let (stream, shards) = (builder.streams.len(), builder.shards.len());
        let is_read = is_comparable(input) && builder.add(input).is_ok() && builder.streams.len() > stream;
        builder.shards.truncate(if is_read { usize::MAX } else { shards });
        streams.push(is_read.then_some(stream));
    }
    let copies = copies::find(&builder.shards, &roster::list(&builder.shards), false);
    let mut streams = streams.into_iter();
    inputs.retain(|_| streams.next().flatten().is_none_or(|stream| !copies.contains(&stream)));
    inputs
}
