//! The one `meta`, run start and run finish that stand for those of all inputs.

use super::cases::Cases;
use super::survey::Segment;
use crate::*;

/// The last protocol that lets a location have line 0.
const BEFORE_RANGES: &str = "31.0.0";

const SECONDS_IN_A_YEAR: u64 = 365 * 24 * 60 * 60;

pub(super) struct Run {
    /// Empty if no input says when its run started, so that nothing refers to a start that is not written.
    pub id: Id,
    meta: Option<Box<Meta>>,
    runs: usize,
    started: Option<Timestamp>,
    pub finished: Option<TestRunFinished>,
}

impl Run {
    pub fn of<'a>(segments: impl Iterator<Item = &'a Segment> + Clone, cases: &Cases<'_>, id: Id) -> Self {
        let starts = segments.clone().flat_map(|segment| &segment.run_starts);
        let finishes = segments.clone().flat_map(|segment| &segment.run_finishes);
        let success = !cases.merged.iter().any(|case| case.failed) && !segments.clone().any(failed_by_itself);
        let finished = finishes.clone().map(|it| it.timestamp.since_epoch()).max().map(|latest| TestRunFinished {
            success: Some(success),
            timestamp: Timestamp::from_epoch(latest),
            message: finishes.clone().find_map(|it| it.message.clone()),
            exception: finishes.clone().find_map(|it| it.exception.clone()),
            test_run_started_id: Some(id.clone()),
        });
        let has_fake_clock = finishes.clone().all(|it| it.timestamp.since_epoch().as_secs() < SECONDS_IN_A_YEAR);
        let times = starts.chain(finishes.map(|it| &it.timestamp)).map(|time| time.since_epoch());
        // Cucumber JSON that does not say when it ran starts at 0.
        let started = times.min_by_key(|time| (time.is_zero() && !has_fake_clock, *time)).map(Timestamp::from_epoch);
        let id = if started.is_some() { id } else { Id::default() };
        let first_runs = segments.clone().filter(|segment| !segment.is_rerun);
        let runs = first_runs.map(|it| it.meta.as_ref().and_then(|meta| meta.merged_runs()).unwrap_or(1));
        let runs = runs.fold(0, usize::saturating_add);
        Run { id, meta: segments.clone().find_map(|segment| segment.meta.clone()), runs, started, finished }
    }

    pub fn meta(&self, has_location_zero: bool) -> Message {
        let mut meta = self.meta.clone().unwrap_or_else(|| Box::new(Meta::here(Product::new("cukeproof".to_owned()))));
        meta.protocol_version = if has_location_zero { BEFORE_RANGES } else { PROTOCOL_VERSION }.to_owned();
        meta.mark_as_merged(self.runs);
        Message::Meta(meta)
    }

    pub fn started(&self) -> Option<Message> {
        Some(Message::TestRunStarted(TestRunStarted { timestamp: self.started?, id: Some(self.id.clone()) }))
    }
}

/// Whether the run failed for a reason that no rerun of a scenario can mend.
fn failed_by_itself(segment: &Segment) -> bool {
    let scenario_failed = segment.last_attempts().values().any(|attempt| !attempt.failures.is_empty());
    let unexplained = |it: &TestRunFinished| it.exception.is_some() || (it.success == Some(false) && !scenario_failed);
    segment.has_run_error || segment.run_finishes.iter().any(unexplained)
}
