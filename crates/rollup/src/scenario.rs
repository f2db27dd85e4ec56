use std::fmt;
use std::time::Duration;

use cukeproof_gherkin_join::{ExampleRow, Lineage};
use cukeproof_messages::Pickle;
use indexmap::IndexMap;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::roster::Listed;
use crate::{Attempt, Shard, Status};

/// A scenario or outline row of a [`Run`](crate::Run), with every attempt at it.
///
/// It serialises as `cukeproof scenarios --format json` lists it.
#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    pub(crate) shard: &'a Shard,
    pub(crate) listed: &'a Listed,
}

impl<'a> Scenario<'a> {
    /// What it is known by across runs: `path :: rule :: name [column=value …]`, and ` #2` if that repeats.
    ///
    /// It is one line, unique in its run, and owes nothing to ids or line numbers.
    pub fn key(self) -> &'a str {
        &self.listed.key
    }

    /// Its feature's uri as the stream has it.
    pub fn uri(self) -> &'a str {
        self.pickle().map_or("", |pickle| &pickle.uri)
    }

    /// Its feature's [path](crate::feature_path).
    pub fn path(self) -> &'a str {
        &self.listed.path
    }

    /// Whether it is an adopter's own, and not one of a suite's canonical scenarios.
    pub fn is_extension(self) -> bool {
        self.listed.is_extension
    }

    /// The line of its row or scenario in the feature.
    pub fn line(self) -> Option<u32> {
        let location = self.lineage().map(|lineage| lineage.location()).or(self.pickle()?.location);
        location.map(|location| location.line)
    }

    /// Its name, with any values filled in.
    pub fn name(self) -> &'a str {
        self.pickle().map_or(self.key(), |pickle| &pickle.name)
    }

    /// Its tags, own and inherited, each once and with its `@`.
    pub fn tags(self) -> impl Iterator<Item = &'a str> + Clone {
        let tags = self.pickle().map_or(&[][..], |pickle| &pickle.tags);
        let repeated = &self.listed.repeated_tags;
        let distinct = tags.iter().enumerate().filter(|(index, _)| repeated.binary_search(index).is_err());
        distinct.map(|(_, tag)| tag.name.as_str())
    }

    /// Its outline row.
    pub fn example(self) -> Option<ExampleRow<'a>> {
        self.lineage()?.example
    }

    /// Its outline row's values by column, in authored order. Of two columns with one name the first counts.
    pub fn cells(self) -> Option<IndexMap<&'a str, &'a str>> {
        let mut cells = IndexMap::new();
        for (column, value) in self.example()?.cells() {
            cells.entry(column).or_insert(value);
        }
        Some(cells)
    }

    /// What it came from in its feature, if the stream has that.
    pub fn lineage(self) -> Option<Lineage<'a>> {
        self.shard.documents.lineage(self.pickle()?)
    }

    /// Its pickle, if the stream has it.
    pub fn pickle(self) -> Option<&'a Pickle> {
        Some(&self.shard.pickles[self.listed.pickle?].1)
    }

    /// The shard that it ran in.
    pub fn shard(self) -> &'a Shard {
        self.shard
    }

    /// The line in the stream of its test case, or of its pickle if it never started.
    pub fn stream_line(self) -> u64 {
        self.listed.line
    }

    /// Its last attempt's status.
    pub fn status(self) -> Status {
        self.last_attempt().map_or(Status::NotRun, Attempt::status)
    }

    /// Its attempts, in the order that the stream starts them.
    pub fn attempts(self) -> impl DoubleEndedIterator<Item = Attempt<'a>> + ExactSizeIterator + Clone {
        let attempts = self.listed.case.map_or(&[][..], |case| &self.shard.cases[case].attempts);
        attempts.iter().map(move |attempt| {
            let record = &self.shard.attempts[*attempt];
            Attempt { scenario: self, case: &self.shard.cases[record.case], record }
        })
    }

    /// The attempt that decides its status.
    pub fn last_attempt(self) -> Option<Attempt<'a>> {
        self.attempts().next_back()
    }

    /// The latest attempt that failed, even if a later one passed.
    pub fn failed_attempt(self) -> Option<Attempt<'a>> {
        self.attempts().rfind(|attempt| attempt.status().is_failure())
    }

    /// Whether it passed after an attempt that did not.
    pub fn is_flaky(self) -> bool {
        self.status() == Status::Passed && self.attempts().any(|attempt| attempt.status() != Status::Passed)
    }

    /// How long its last attempt took.
    pub fn duration(self) -> Option<Duration> {
        self.last_attempt()?.duration()
    }
}

impl Serialize for Scenario<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let last = self.last_attempt();
        let step = last.and_then(Attempt::deciding_step);
        let message = last.and_then(Attempt::message);

        let mut fields = serializer.serialize_struct("Scenario", 14)?;
        fields.serialize_field("key", self.key())?;
        fields.serialize_field("uri", self.uri())?;
        fields.serialize_field("path", self.path())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("name", self.name())?;
        fields.serialize_field("tags", &self.tags().collect::<Vec<_>>())?;
        fields.serialize_field("status", &self.status())?;
        fields.serialize_field("attempts", &self.attempts().len())?;
        fields.serialize_field("flaky", &self.is_flaky())?;
        fields.serialize_field("astNodeIds", self.pickle().map_or(&[][..], |pickle| &pickle.ast_node_ids))?;
        fields.serialize_field("example", &self.cells())?;
        fields.serialize_field("durationMs", &self.duration().map(crate::summary::milliseconds))?;
        fields.serialize_field("step", &step.map(|step| step.label()))?;
        fields.serialize_field("message", &message)?;
        fields.end()
    }
}

impl fmt::Debug for Scenario<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("key", &self.key()).field("status", &self.status()).finish_non_exhaustive()
    }
}
