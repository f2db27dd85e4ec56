//! One stream from several, with the outcome that they had.

use std::io::{self, Write};

use cukeproof_cucumber_json::FeatureNotes;
use cukeproof_inputs::InputFile;
use cukeproof_messages::{CaseAddress, Exception, MergedRun, Merger, Message, TestRunFinished, TestRunStarted};
use foldhash::HashMap;
use indexmap::IndexSet;

use crate::reruns::CasePlace;
use crate::run_notes::{ONLY_INCOMPLETE, RunNotes};
use crate::stream::ReadOptions;
use crate::{OpenError, Outcome, ReasonKind, Run, RunErrorKind, Shard};

/// Why inputs could not be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// An input could not be read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The output failed.
    #[error("cannot write the merged stream: {0}")]
    Write(io::Error),
}

impl Run {
    /// Reads its inputs again, and writes them as one Cucumber Messages stream with nothing redacted. So none of them
    /// may be a pipe: see [`Input::rereadable`](crate::Input::rereadable).
    ///
    /// Its reruns become attempts, and what is missing from it stays on record. The stream is
    /// [marked](cukeproof_messages::Meta::merged_runs), so that it counts once beside its shards.
    ///
    /// ```
    /// use cukeproof_rollup::{Input, Outcome, Run, RunBuilder};
    ///
    /// let crashed = RunBuilder::new().open(&[Input::bytes("shard-1", r#"{"testRunStarted":{}}"#)])?;
    /// let mut merged = Vec::new();
    /// crashed.write_merged(&mut merged)?;
    /// assert_eq!(Run::read(&merged[..])?.outcome(), Outcome::Incomplete);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When an input can no longer be read, or `output` fails.
    pub fn write_merged(&self, mut output: impl Write) -> Result<(), MergeError> {
        let inputs: IndexSet<_> = self.reruns.order.iter().map(|place| self.shards[*place].input).collect();
        let first_shard = |input: usize| self.shards.partition_point(|shard| shard.input < input);
        let read = |place: usize, attachment_bodies, visit: &mut dyn FnMut(Message)| {
            let shard = &self.shards[first_shard(inputs[place])];
            shard.file.iter().try_for_each(|file| read_again(file, shard.environment(), attachment_bodies, visit))
        };
        let segment_of = |shard: usize| {
            let input = self.shards[shard].input;
            (inputs.get_index_of(&input).unwrap_or_default(), shard - first_shard(input))
        };
        let mut written = Ok(());
        let merged = self.merger(segment_of).merge_messages(inputs.len(), read, |mut message| {
            if let Message::Meta(meta) = &mut message {
                meta.mark_as_merged(self.run_count());
            }
            if written.is_ok() {
                written = message.write_line(&mut output);
            }
        })?;
        let ended = written.and_then(|()| self.ending(merged).iter().try_for_each(|it| it.write_line(&mut output)));
        ended.and_then(|()| output.flush()).map_err(MergeError::Write)
    }

    fn merger(&self, segment_of: impl Fn(usize) -> (usize, usize)) -> Merger {
        let mut merger = Merger::new();
        for (input, segment) in (0..self.shards.len()).filter(|it| self.shards[*it].is_rerun).map(&segment_of) {
            merger.mark_as_rerun(input, segment);
        }
        let mut repeats = HashMap::default();
        let mut address = |(place, case): CasePlace| {
            let (shard, (input, segment)) = (&self.shards[place], segment_of(place));
            let pickle_id = shard.pickle(shard.cases[case].pickle)?.inspect(|pickle| pickle.id.clone());
            let repeats: &Vec<_> = repeats.entry(place).or_insert_with(|| repeat_numbers(shard));
            Some(CaseAddress { input, segment, pickle_id, repeat: repeats[case] })
        };
        for (first, later) in &self.reruns.joins {
            if let Some((first, later)) = address(*first).zip(address(*later)) {
                merger.join(first, later);
            }
        }
        merger
    }

    /// The last messages. They say what the scenarios alone would not: that the run failed, or lacks results.
    fn ending(&self, merged: MergedRun) -> Vec<Message> {
        let has = |kind| self.reasons.iter().any(|reason| reason.kind == kind);
        let missing =
            self.reasons.iter().filter(|it| it.kind.outcome() == Outcome::Incomplete && !it.kind.is_shown_by_results());
        let doubted = self.shards.iter().filter(|shard| !shard.is_rerun && has(ReasonKind::MayHaveDropped));
        let notes = RunNotes {
            missing: missing.map(|reason| reason.message.clone()).collect(),
            doubt: doubted.filter_map(|it| Some(format!("{}: {}", it.name(), it.doubt()?))).next(),
            idle: self.idle_time(),
        };
        if merged.finished.is_none() && notes == RunNotes::default() && !merged.has_start {
            return Vec::new();
        }
        let last_time = self.shards.iter().filter_map(Shard::span).map(|(_, end)| end).max().unwrap_or_default();
        let last_time = cukeproof_messages::Timestamp::from_epoch(last_time);
        let mut finish = merged.finished.unwrap_or_else(|| TestRunFinished::new(None, last_time));
        let has_failed_scenario = self.scenarios().any(|scenario| scenario.status().is_failure());
        finish.success = Some(!matches!(self.outcome(), Outcome::Failed | Outcome::Incomplete));
        finish.message = notes.after(finish.message.as_deref());
        if self.outcome() == Outcome::Incomplete && notes.missing.is_empty() {
            finish.message = Some(ONLY_INCOMPLETE.to_owned());
        }
        let errors = self.errors();
        let said_at_end =
            errors.iter().find(|it| matches!(it.kind, RunErrorKind::Exception | RunErrorKind::Unsuccessful));
        // A failing scenario or a lost shard would otherwise be taken for the reason.
        if let Some(error) =
            said_at_end.filter(|_| finish.exception.is_none() && (has_failed_scenario || !notes.missing.is_empty()))
        {
            finish.exception.insert(Exception::new("Error".to_owned())).message = Some(error.message.clone());
        }
        let start = (!merged.has_start).then(|| Message::TestRunStarted(TestRunStarted::new(finish.timestamp)));
        start.into_iter().chain([Message::TestRunFinished(finish)]).collect()
    }
}

fn read_again(
    file: &InputFile,
    environment: Option<&str>,
    attachment_bodies: bool,
    visit: &mut dyn FnMut(Message),
) -> Result<(), OpenError> {
    let options = ReadOptions { attachment_bodies, match_arguments: true, ..ReadOptions::default() };
    let input = file.open_raw().map_err(OpenError::io(file.name()))?;
    let mut note_environment = |_, mut message| {
        if let (Message::GherkinDocument(document), Some(name)) = (&mut message, environment) {
            let mut notes = FeatureNotes::of(document);
            let own = notes.environment.take().filter(|own| !own.eq_ignore_ascii_case(name));
            notes.environment = Some(own.map_or_else(|| name.to_owned(), |own| format!("{name}/{own}")));
            notes.write_to(document);
        }
        visit(message);
    };
    options.read_on_this_thread(&file.to_string(), input, &mut note_environment).map(drop)
}

/// For each test case, how many of the same pickle come before it.
fn repeat_numbers(shard: &Shard) -> Vec<usize> {
    let mut counts = HashMap::<_, usize>::default();
    shard.cases.iter().map(|case| *counts.entry(case.pickle).and_modify(|count| *count += 1).or_default()).collect()
}
