use std::fmt;
use std::time::Duration;

use cukeproof_gherkin_join::{ExampleRow, Expected, Lineage};
use cukeproof_messages::{GherkinDocument, Pickle};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::identity::split_project;
use crate::pickles::PickleView;
use crate::repeats::{each_repeat, judge, separate_repeats};
use crate::roster::ScenarioEntry;
use crate::shard::Case;
use crate::{Attempt, Shard, Status, feature_path, status};

/// A scenario or outline row of a [`Run`](crate::Run), with every attempt at it.
///
/// It serialises as a [`ScenarioRecord`](crate::ScenarioRecord).
#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    pub(crate) shards: &'a [Shard],
    pub(crate) entry: &'a ScenarioEntry,
}

impl<'a> Scenario<'a> {
    /// What it is known by across runs: `path :: rule :: name [column=value …]`, and ` #2` if that repeats. A row
    /// from Cucumber JSON, which has no cells, ends in `[steps=DIGEST]`.
    ///
    /// It is one line, unique in its run, and owes nothing to ids or line numbers. In an
    /// [environment](Self::environment) it starts with `[name]:`.
    pub fn key(self) -> &'a str {
        &self.entry.key
    }

    /// The browser, platform or stage that it ran in: its input's, the one that its file names, or both as `a/b`.
    pub fn environment(self) -> Option<&'a str> {
        self.entry.environment.as_deref()
    }

    /// What its key has in common with those of the same scenario in other environments.
    pub fn key_without_environment(self) -> &'a str {
        self.entry.key_without_environment()
    }

    /// Whether it failed, and the run's [quarantine](crate::RunBuilder::quarantine) lists it.
    pub fn is_quarantined(self) -> bool {
        self.entry.rare().quarantine_comment.is_some() && self.status().is_failure()
    }

    /// The comment on its line of the quarantine, if it [is quarantined](Self::is_quarantined).
    pub fn quarantine_comment(self) -> Option<&'a str> {
        self.entry.rare().quarantine_comment.as_deref().filter(|comment| !comment.is_empty() && self.is_quarantined())
    }

    /// Its feature's uri as the stream has it.
    pub fn uri(self) -> &'a str {
        self.pickle_view().map_or("", PickleView::uri)
    }

    /// The file to open for it, as its runner named it. None if its uri is a placeholder.
    pub fn source_path(self) -> Option<String> {
        let path = split_project(&feature_path(self.uri())).1.to_owned();
        Some(path).filter(|path| !path.is_empty() && !self.entry.has_placeholder_uri)
    }

    /// Its feature's [path](crate::feature_path) without the checkout's folder, or the feature's name if its uri is a
    /// placeholder.
    pub fn path(self) -> &'a str {
        &self.entry.path
    }

    /// Its [path](Self::path) without the `[project]:` that Playwright puts in front.
    pub fn file_path(self) -> &'a str {
        split_project(self.path()).1
    }

    /// Whether it is an adopter's own, and not one of a suite's canonical scenarios.
    pub fn is_extension(self) -> bool {
        self.entry.is_extension
    }

    /// The line of its row or scenario in the feature.
    pub fn line(self) -> Option<u32> {
        self.entry.feature_line
    }

    /// Its name, with any values filled in.
    pub fn name(self) -> &'a str {
        self.pickle_view().map_or(self.key(), PickleView::name)
    }

    /// Its tags, own and inherited, each once and with its `@`.
    pub fn tags(self) -> impl Iterator<Item = &'a str> + Clone {
        let tags = self.pickle_view().map_or(&[][..], PickleView::tags);
        let repeated = &self.entry.rare().repeated_tags;
        let distinct = tags.iter().enumerate().filter(|(index, _)| repeated.binary_search(index).is_err());
        distinct.map(|(_, tag)| tag.name.as_str())
    }

    /// Its outline row.
    pub fn example(self) -> Option<ExampleRow<'a>> {
        self.written()?.example
    }

    /// Its rule, scenario and row as they are written, if the stream has its feature.
    pub fn written(self) -> Option<Expected<'a>> {
        Some(self.pickle_view()?.written(&self.shard().documents)?.1)
    }

    /// The document of its feature, if the stream has that.
    pub fn document(self) -> Option<&'a GherkinDocument> {
        let documents = &self.shard().documents;
        documents.as_slice().get(self.pickle_view()?.written(documents)?.0)
    }

    /// Whether it comes from Cucumber JSON, which lists neither rules nor a row's cells.
    pub fn is_from_cucumber_json(self) -> bool {
        self.entry.is_converted
    }

    /// Whether its pickle was found to be exactly what its feature gives. Only a [compact](crate::RunBuilder::compact)
    /// run looks.
    pub fn is_as_written(self) -> bool {
        matches!(self.pickle_view(), Some(PickleView::Compact(..)))
    }

    /// Whether its status says all that is known of its steps' results, but for their times: it ran once, each step
    /// has that status, and nothing left a message or an attachment.
    pub fn has_no_details(self) -> bool {
        let Some(only) = self.last_attempt().filter(|_| self.attempts().len() == 1) else { return false };
        matches!(self.status(), Status::Passed | Status::Skipped)
            && only.record.attached.is_none()
            && only.results_with_text().next().is_none()
            && only.recorded_steps().all(|step| step.is_hook() || step.status() == self.status())
    }

    pub(crate) fn steps_digest(self) -> u64 {
        self.pickle_view().map_or(0, PickleView::steps_digest)
    }

    /// How many Gherkin steps its pickle has, those of backgrounds included.
    pub fn step_count(self) -> usize {
        self.pickle_view().map_or(0, PickleView::step_count)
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
        self.shard().lineage(self.entry.pickle)
    }

    /// Its pickle, if the stream has it.
    pub fn pickle(self) -> Option<&'a Pickle> {
        self.pickle_view().map(PickleView::whole)
    }

    /// Looks at its pickle. Unlike [`pickle`](Self::pickle), this leaves a [compact](crate::RunBuilder::compact) run compact.
    pub fn with_pickle<T>(self, look: impl FnOnce(Option<&Pickle>) -> T) -> T {
        match self.pickle_view() {
            Some(view) => view.inspect(|pickle| look(Some(pickle))),
            None => look(None),
        }
    }

    /// The shard that it first ran in.
    pub fn shard(self) -> &'a Shard {
        &self.shards[self.entry.shard]
    }

    /// The line in the stream of its test case, or of its pickle if it never started.
    pub fn stream_line(self) -> u64 {
        self.entry.line
    }

    /// Its [last attempt](Self::last_attempt)'s status.
    pub fn status(self) -> Status {
        self.last_attempt().map_or(Status::NotRun, Attempt::status)
    }

    /// Its attempts, in the order that they started, with those of its reruns last.
    pub fn attempts(self) -> impl DoubleEndedIterator<Item = Attempt<'a>> + ExactSizeIterator + Clone {
        let count = self.cases().map(|(_, case)| case.attempts.len()).sum();
        (0..count).map(move |mut place| {
            let mut cases = self.cases();
            loop {
                let (shard, case) = cases.next().expect("the place is within the count");
                match case.attempts.get(place) {
                    Some(index) => return attempt(shard, *index),
                    None => place -= case.attempts.len(),
                }
            }
        })
    }

    /// The attempt that decides its status: the last, unless that is a skip after a failure. If it was repeated
    /// rather than retried, the worst repeat decides.
    pub fn last_attempt(self) -> Option<Attempt<'a>> {
        status::deciding(
            self.cases().filter_map(|(shard, case)| Some(attempt(shard, case.deciding_attempt?))),
            Attempt::status,
        )
    }

    /// The latest attempt that failed, even if a later one passed.
    pub fn failed_attempt(self) -> Option<Attempt<'a>> {
        self.attempts().rfind(|attempt| attempt.status().is_failure())
    }

    /// Whether it passed after an attempt that did not.
    pub fn is_flaky(self) -> bool {
        let result =
            |(shard, case): (&Shard, &Case)| Some((shard.attempts[case.deciding_attempt?].status, case.is_flaky));
        after_reruns(self.cases().filter_map(result)).1
    }

    /// Its status, and whether it is flaky, had its [attempts](Self::attempts) ended with these statuses.
    ///
    /// This is for evidence from outside the stream, such as a runner's log of a timeout.
    pub fn judged_with(self, statuses: impl IntoIterator<Item = Status>) -> (Status, bool) {
        let mut statuses = statuses.into_iter();
        let judge_case = |(shard, case): (&Shard, &Case)| {
            let given: HashMap<usize, Status> = case.attempts.iter().copied().zip(&mut statuses).collect();
            let status_of = |attempt| given.get(&attempt).copied().unwrap_or(shard.attempts[attempt].status);
            let (deciding, is_flaky) = judge(each_repeat(case, &separate_repeats(case, &shard.attempts)), status_of);
            Some((deciding?.1, is_flaky))
        };
        after_reruns(self.cases().filter_map(judge_case))
    }

    /// How long its last attempt took.
    pub fn duration(self) -> Option<Duration> {
        self.last_attempt()?.duration()
    }

    pub(crate) fn pickle_view(self) -> Option<PickleView<'a>> {
        self.shard().pickle(self.entry.pickle)
    }

    /// Its test case, and then those of its reruns.
    fn cases(self) -> impl Iterator<Item = (&'a Shard, &'a Case)> + Clone {
        let places = self
            .entry
            .case
            .map(|case| (self.entry.shard, case))
            .into_iter()
            .chain(self.entry.rare().reruns.iter().copied());
        places.map(move |(shard, case)| (&self.shards[shard], &self.shards[shard].cases[case]))
    }
}

fn attempt(shard: &Shard, index: usize) -> Attempt<'_> {
    let record = &shard.attempts[index];
    Attempt { shard, case: &shard.cases[record.case], record }
}

/// The status and flakiness of a scenario whose runs each ended with these.
fn after_reruns(runs: impl Iterator<Item = (Status, bool)>) -> (Status, bool) {
    let mut had_retry = false;
    let (status, is_flaky) = Status::of_attempts(runs.inspect(|(_, is_flaky)| had_retry |= is_flaky).map(|(it, _)| it));
    (status, is_flaky || (had_retry && status == Status::Passed))
}

impl fmt::Debug for Scenario<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("key", &self.key()).field("status", &self.status()).finish_non_exhaustive()
    }
}
