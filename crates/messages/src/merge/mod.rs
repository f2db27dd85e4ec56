//! One stream from several. The first pass keeps what was declared (`survey`), which is renumbered
//! (`declarations`, `cases`) and written; the second pass copies what happened (`events`).

mod cases;
mod declarations;
mod events;
mod ids;
mod run;
mod survey;

use std::io::{self, Read, Write};

use crate::{Message, ReadError, ReadLog, Reader};
use survey::Segment;

/// Why streams could not be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// An input could not be opened or read.
    #[error("input {} could not be read", input + 1)]
    #[non_exhaustive]
    Read {
        /// Its place among the inputs, from 0.
        input: usize,
        /// The cause.
        source: ReadError,
    },
    /// The output failed.
    #[error("the merged stream could not be written")]
    Write(#[from] io::Error),
}

/// What a merge met on its way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeLog {
    /// For each input, what was in it. Lines that hold no known message are not in the merged stream.
    pub inputs: Vec<ReadLog>,
    /// Inputs, by place, whose run never finished. If there are any, neither does the merged run.
    pub unfinished: Vec<usize>,
}

/// Writes one valid stream from the shards of a run, or from a run and its reruns.
///
/// Every id is made anew. Features and glue code that several inputs hold are written once.
///
/// ```
/// use cukeproof_messages::Merger;
///
/// let shards = ["shard-1", "shard-2"].map(|name| move || std::fs::File::open(format!("../../fixtures/runs/{name}.ndjson")));
/// let mut merged = Vec::new();
/// Merger::new().merge(&shards, &mut merged)?;
/// assert_eq!(String::from_utf8(merged)?.matches("\"testRunFinished\"").count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Merger {
    rerun: bool,
}

impl Merger {
    /// A merger of shards.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a later input's run of a scenario becomes that scenario's next attempt.
    ///
    /// A scenario whose feature was edited in between stays a scenario of its own.
    #[must_use]
    pub fn rerun(mut self, rerun: bool) -> Self {
        self.rerun = rerun;
        self
    }

    /// Merges the inputs, opening each one twice. Nothing is written unless all could be read once.
    ///
    /// # Errors
    /// When an input or the output fails.
    pub fn merge<R: Read>(
        &self,
        inputs: &[impl Fn() -> io::Result<R>],
        mut output: impl Write,
    ) -> Result<MergeLog, MergeError> {
        let mut log = MergeLog::default();
        let mut segments = Vec::<Vec<Segment>>::new();
        for (input, open) in inputs.iter().enumerate() {
            let mut found = vec![Segment::default()];
            let read = read(input, open, false, |segment, message| {
                found.resize_with(segment + 1, Segment::default);
                found[segment].note(message);
                Ok(())
            })?;
            if survey::is_cut_short(&found, &read) {
                log.unfinished.push(input);
            }
            log.inputs.push(read);
            segments.push(found);
        }

        let mut counter = ids::Counter::default();
        let mut declarations = declarations::Declarations::default();
        let mut cases = cases::Cases::new(self.rerun);
        for segment in segments.iter_mut().flatten() {
            declarations.take_from(segment, &mut counter);
            cases.take_from(segment, &mut counter);
        }
        let run = run::Run::of(segments.iter().flatten(), &cases, counter.next(), !log.unfinished.is_empty());

        let head = [run.meta(declarations.has_location_zero)].into_iter().chain(declarations.messages);
        for message in head.chain(run.started()).chain(cases.messages(&run.id)) {
            message.write_line(&mut output)?;
        }
        for (input, (open, segments)) in inputs.iter().zip(&mut segments).enumerate() {
            read(input, open, true, |segment, message| {
                let Some(segment) = segments.get_mut(segment) else { return Ok(()) };
                let mut copier = events::Copier { segment, cases: &cases, counter: &mut counter, run: &run.id };
                copier.copy(message, &mut |message| message.write_line(&mut output))
            })?;
        }
        if let Some(finished) = run.finished().filter(|_| log.unfinished.is_empty()) {
            finished.write_line(&mut output)?;
        }
        output.flush()?;
        Ok(log)
    }
}

/// Visits each message with the number of its segment: each `meta` after the first starts a new one.
fn read<R: Read>(
    input: usize,
    open: impl Fn() -> io::Result<R>,
    bodies: bool,
    mut visit: impl FnMut(usize, Message) -> io::Result<()>,
) -> Result<ReadLog, MergeError> {
    let failed = |source| MergeError::Read { input, source };
    let mut reader = Reader::new(open().map_err(|error| failed(error.into()))?).keep_attachment_bodies(bodies);
    let mut metas = 0usize;
    // A run start belongs to the segment of a `meta` that directly follows it.
    let mut held = None;
    for entry in &mut reader {
        let message = entry.map_err(failed)?.message;
        metas += usize::from(matches!(message, Message::Meta(_)));
        let segment = metas.saturating_sub(1);
        held.take().map(|started| visit(segment, started)).transpose()?;
        match message {
            Message::TestRunStarted(_) => held = Some(message),
            _ => visit(segment, message)?,
        }
    }
    held.map(|started| visit(metas.saturating_sub(1), started)).transpose()?;
    Ok(reader.finish())
}
