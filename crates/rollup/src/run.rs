use std::io::Read;
use std::path::Path;
use std::time::Duration;

use cukeproof_messages::{ReadLog, Timestamp};
use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use crate::roster::Listed;
use crate::run_error::{errors_of, fold};
use crate::{Input, OpenError, Outcome, RunBuilder, RunError, Scenario, Shard, Status, Warning};

/// One run of a suite, from one stream or several shards. It owns its data.
///
/// It serialises as its [`Summary`](crate::Summary) and its scenarios.
#[derive(Debug)]
pub struct Run {
    pub(crate) shards: Vec<Shard>,
    pub(crate) roster: Vec<Listed>,
    pub(crate) logs: Vec<ReadLog>,
    pub(crate) warnings: Vec<Warning>,
}

impl Run {
    /// Reads a stream, the results of an envelope, or all that a folder holds, on the calling thread.
    /// [`RunBuilder`] has the options.
    ///
    /// # Errors
    /// When an input cannot be found or read. Bad lines are [warnings](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<Run, OpenError> {
        RunBuilder::new().open(&Input::find([path])?)
    }

    /// Reads a stream from anywhere, on the calling thread.
    ///
    /// # Errors
    /// When `input` fails.
    pub fn read(input: impl Read) -> Result<Run, OpenError> {
        let mut builder = RunBuilder::new();
        builder.add_local_reader(input)?;
        Ok(builder.finish())
    }

    /// The scenarios that started, in authored order within each shard.
    pub fn scenarios(&self) -> impl DoubleEndedIterator<Item = Scenario<'_>> + Clone {
        self.all_scenarios().filter(|scenario| scenario.listed.case.is_some())
    }

    /// The same, with those that [never started](Status::NotRun) in their places.
    pub fn all_scenarios(&self) -> impl DoubleEndedIterator<Item = Scenario<'_>> + ExactSizeIterator + Clone {
        self.roster.iter().map(|listed| Scenario { shard: &self.shards[listed.shard], listed })
    }

    /// How the run went.
    pub fn outcome(&self) -> Outcome {
        self.outcome_of(self.scenarios().map(Scenario::status))
    }

    /// How the run would have gone with these scenarios in place of its own. Its [errors](Self::errors)
    /// and what is missing from its streams still count.
    pub fn outcome_of(&self, statuses: impl IntoIterator<Item = Status>) -> Outcome {
        let (mut any, mut failure, mut inconclusive) = (false, false, false);
        for status in statuses {
            any |= status != Status::NotRun;
            failure |= status.is_failure();
            inconclusive |= status.is_inconclusive();
        }
        if failure || !self.errors().is_empty() {
            Outcome::Failed
        } else if inconclusive || self.is_cut_short() {
            Outcome::Incomplete
        } else if any {
            Outcome::Passed
        } else {
            Outcome::Empty
        }
    }

    /// Whether results may be missing as a whole: a shard never finished, or its messages do not fit together.
    pub fn is_cut_short(&self) -> bool {
        self.shards.iter().flat_map(Shard::flaws).any(|flaw| flaw.hides_results)
    }

    /// The failures that are no scenario's. After 50 of one kind, the last says how many more there are.
    pub fn errors(&self) -> Vec<RunError> {
        fold(self.shards.iter().flat_map(errors_of))
    }

    /// What was wrong with the inputs, with repeats folded.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What each producer wrote.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// What the reader met in each input.
    pub fn logs(&self) -> &[ReadLog] {
        &self.logs
    }

    /// When the first shard says that it started.
    pub fn started(&self) -> Option<Timestamp> {
        let starts = self.shards.iter().flat_map(Shard::starts).map(|(_, start)| start.timestamp);
        starts.min_by_key(|time| time.since_epoch())
    }

    /// When the last shard says that it finished.
    pub fn finished(&self) -> Option<Timestamp> {
        let finishes = self.shards.iter().flat_map(Shard::finishes).map(|(_, finish)| finish.timestamp);
        finishes.max_by_key(|time| time.since_epoch())
    }

    /// From its start to its finish.
    pub fn duration(&self) -> Option<Duration> {
        Some(self.finished()?.duration_since(self.started()?))
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Run", 2)?;
        fields.serialize_field("summary", &self.summary())?;
        fields.serialize_field("scenarios", &self.scenarios().collect::<Vec<_>>())?;
        fields.end()
    }
}
