//! One stream from several. The first pass keeps what was declared (`survey`), which is renumbered
//! (`declarations`, `cases`) and written; the second pass copies what happened (`events`).

mod cases;
mod declarations;
mod events;
mod ids;
mod run;
mod segmenter;
mod survey;

use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Write};

use crate::{Id, Message, ProblemKind, ReadError, ReadLog, Reader, TestRunFinished, TestRunStarted};
use segmenter::Segmenter;
use survey::Segment;

/// Why streams could not be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// An input could not be opened or read.
    #[error("input {} could not be read: {source}", input + 1)]
    #[non_exhaustive]
    Read {
        /// Its place among the inputs, from 0.
        input: usize,
        /// The cause.
        r#source: ReadError,
    },
    /// The output failed.
    #[error("the merged stream could not be written: {0}")]
    Write(io::Error),
}

impl From<io::Error> for MergeError {
    fn from(error: io::Error) -> Self {
        MergeError::Write(error)
    }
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

/// What [`Merger::merge_messages`] leaves to its caller.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergedRun {
    /// Whether a `testRunStarted` was written.
    pub has_start: bool,
    /// The end that stands for those of all inputs, if any has one. It was not written.
    pub finished: Option<TestRunFinished>,
    /// Inputs, by place, whose run never finished.
    pub unfinished: Vec<usize>,
}

/// Names one test case among the inputs of a [`Merger`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaseAddress {
    /// Its input's place, from 0.
    pub input: usize,
    /// How many `meta` messages come before that of its run in the input.
    pub segment: usize,
    /// The id of its pickle.
    pub pickle_id: Id,
    /// How many test cases of that pickle come before it in its run.
    pub repeat: usize,
}

/// Writes one valid stream from the shards of a run, or from a run and its reruns.
///
/// Every id is made anew. Features and glue code that several inputs hold are written once. This is the renumbering
/// alone: `cukeproof_rollup::Merge` also reads other formats, finds what a rerun repeats, and makes sure of the outcome.
///
/// ```
/// use cukeproof_messages::Merger;
///
/// let shard = || Ok(&br#"{"testRunStarted":{}} {"testRunFinished":{"success":true}}"#[..]);
/// let mut merged = Vec::new();
/// Merger::new().merge(&[shard, shard], &mut merged)?;
/// assert_eq!(String::from_utf8(merged)?.matches("\"testRunFinished\"").count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Merger {
    /// For each test case that continues an earlier one, that one.
    joins: HashMap<CaseAddress, CaseAddress>,
    rerun_segments: HashSet<(usize, usize)>,
}

impl Merger {
    /// A merger of shards.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the attempts of `later` the next attempts of `first`. The two must have the same steps.
    pub fn join(&mut self, first: CaseAddress, later: CaseAddress) {
        self.joins.insert(later, first);
    }

    /// Marks a [segment](CaseAddress::segment) as a rerun, whose features are written only if no other run has them.
    pub fn mark_as_rerun(&mut self, input: usize, segment: usize) {
        self.rerun_segments.insert((input, segment));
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
        let (mut logs, mut written) = (vec![ReadLog::default(); inputs.len()], Ok(()));
        let read = |input: usize, bodies, visit: &mut dyn FnMut(Message)| {
            let failed = |source| MergeError::Read { input, source };
            let mut reader =
                Reader::new(inputs[input]().map_err(|it| failed(it.into()))?).keep_attachment_bodies(bodies);
            reader.try_for_each(|entry| entry.map(|entry| visit(entry.message))).map_err(failed)?;
            logs[input] = reader.finish();
            Ok::<_, MergeError>(())
        };
        let merged = self.merge_messages(inputs.len(), read, |message| {
            if written.is_ok() {
                written = message.write_line(&mut output);
            }
        })?;
        written?;

        let has_loss = |log: &ReadLog| {
            log.problems().iter().any(|it| it.kind == ProblemKind::CutShort || it.may_have_lost_message)
        };
        let is_unfinished = |input: &usize| merged.unfinished.contains(input) || has_loss(&logs[*input]);
        let unfinished: Vec<_> = (0..inputs.len()).filter(is_unfinished).collect();
        // A start with no finish is the only way for a stream to say that it was cut short.
        let last = if unfinished.is_empty() {
            merged.finished.map(Message::TestRunFinished)
        } else {
            (!merged.has_start).then(|| Message::TestRunStarted(TestRunStarted::default()))
        };
        last.map(|message| message.write_line(&mut output)).transpose()?;
        output.flush()?;
        Ok(MergeLog { inputs: logs, unfinished })
    }

    /// Merges typed messages, and gives `write` all of the merged stream but its `testRunFinished`.
    ///
    /// `read` is called twice for each of the `inputs`, with its place, whether attachments need their bodies, and
    /// what to give each message to.
    ///
    /// # Errors
    /// When `read` fails.
    pub fn merge_messages<E>(
        &self,
        inputs: usize,
        mut read: impl FnMut(usize, bool, &mut dyn FnMut(Message)) -> Result<(), E>,
        mut write: impl FnMut(Message),
    ) -> Result<MergedRun, E> {
        let mut read_segments = |input, bodies, visit: &mut dyn FnMut(usize, Message)| {
            let mut segmenter = Segmenter::new(visit);
            read(input, bodies, &mut |message| segmenter.push(message)).map(|()| segmenter.finish())
        };
        let mut merged = MergedRun::default();
        let mut segments = Vec::<Vec<Segment>>::new();
        for input in 0..inputs {
            let mut found = vec![Segment::default()];
            read_segments(input, false, &mut |segment, message| {
                found.resize_with(segment + 1, Segment::default);
                found[segment].note(message);
            })?;
            merged.unfinished.extend(found.iter().any(Segment::is_unfinished).then_some(input));
            segments.push(found);
        }

        let mut counter = ids::Counter::default();
        let mut declarations = declarations::Declarations::default();
        let mut cases = cases::Cases::new(&self.joins);
        for (input, segments) in segments.iter_mut().enumerate() {
            for (place, segment) in segments.iter_mut().enumerate() {
                segment.is_rerun = self.rerun_segments.contains(&(input, place));
                declarations.take_from(segment, &mut counter);
                cases.take_from(segment, (input, place), &declarations, &mut counter);
            }
        }
        declarations.drop_what_reruns_repeat(&cases);
        let run = run::Run::of(segments.iter().flatten(), &cases, counter.next());
        (merged.has_start, merged.finished) = (run.started().is_some(), run.finished.clone());

        let head = [run.meta(declarations.has_location_zero)].into_iter().chain(declarations.messages);
        head.chain(run.started()).chain(cases.messages(&run.id)).for_each(&mut write);
        for (input, segments) in segments.iter_mut().enumerate() {
            read_segments(input, true, &mut |segment, message| {
                if let Some(segment) = segments.get_mut(segment) {
                    events::Copier { segment, cases: &cases, counter: &mut counter, run: &run.id }
                        .copy(message, &mut write);
                }
            })?;
        }
        Ok(merged)
    }
}
