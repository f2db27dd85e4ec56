//! The one `meta`, run start and run finish that stand for those of all inputs.

use super::cases::Cases;
use super::survey::Segment;
use crate::*;

/// The last protocol that lets a location have line 0.
const BEFORE_RANGES: &str = "31.0.0";

pub(super) struct Run {
    /// Empty if no input says when its run started, so that nothing refers to a start that is not written.
    pub id: Id,
    meta: Option<Box<Meta>>,
    started: Option<Timestamp>,
    finished: Option<TestRunFinished>,
}

impl Run {
    pub fn of<'a>(
        segments: impl Iterator<Item = &'a Segment> + Clone,
        cases: &Cases,
        id: Id,
        is_cut_short: bool,
    ) -> Self {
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
        let times = starts.chain(finishes.map(|it| &it.timestamp)).map(|time| time.since_epoch());
        // A start with no finish is the only way for a stream to say that it was cut short.
        let started = times.min().map(Timestamp::from_epoch).or(is_cut_short.then(Timestamp::default));
        let id = if started.is_some() { id } else { Id::default() };
        Run { id, meta: segments.clone().find_map(|segment| segment.meta.clone()), started, finished }
    }

    pub fn meta(&self, has_location_zero: bool) -> Message {
        let mut meta = self.meta.clone().unwrap_or_else(|| Box::new(Meta::here(Product::new("cukeproof".to_owned()))));
        meta.protocol_version = if has_location_zero { BEFORE_RANGES } else { PROTOCOL_VERSION }.to_owned();
        Message::Meta(meta)
    }

    pub fn started(&self) -> Option<Message> {
        Some(Message::TestRunStarted(TestRunStarted { timestamp: self.started?, id: Some(self.id.clone()) }))
    }

    pub fn finished(&self) -> Option<Message> {
        self.finished.clone().map(Message::TestRunFinished)
    }
}

/// Whether the run failed for a reason that no rerun of a scenario can mend.
fn failed_by_itself(segment: &Segment) -> bool {
    let scenario_failed = segment.last_attempts().values().any(|attempt| !attempt.failures.is_empty());
    let unexplained = |it: &TestRunFinished| it.exception.is_some() || (it.success == Some(false) && !scenario_failed);
    segment.has_run_error || segment.run_finishes.iter().any(unexplained)
}
