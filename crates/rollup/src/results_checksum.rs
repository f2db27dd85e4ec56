//! Tells a copy of a run from another run.

use std::hash::{DefaultHasher, Hash, Hasher};

use cukeproof_messages::Timestamp;

use crate::Run;
use crate::pickles::PickleView;

impl Run {
    /// A checksum of who ran what, when and with which result. None if nothing ran. It may change between releases.
    ///
    /// A copy that is packed, or saved with other line ends, has the same one.
    pub fn results_checksum(&self) -> Option<u64> {
        self.scenarios().next()?;
        let mut hasher = DefaultHasher::new();
        let metas: Vec<_> = self.shards().iter().filter_map(|shard| Some(shard.meta()?.1)).collect();
        format!("{metas:?} {:?} {:?}", self.started(), self.finished()).hash(&mut hasher);
        let time = |it: Timestamp| (it.seconds, it.nanos);
        for scenario in self.all_scenarios() {
            let pickle = scenario.pickle_view().map(PickleView::id);
            (scenario.uri(), scenario.key_without_environment(), pickle).hash(&mut hasher);
            for attempt in scenario.attempts() {
                (time(attempt.started()), attempt.finished().map(time)).hash(&mut hasher);
                attempt.result_statuses().zip(attempt.record.steps.durations()).for_each(|it| it.hash(&mut hasher));
                attempt.results_with_text().for_each(|result| format!("{result:?}").hash(&mut hasher));
            }
        }
        Some(hasher.finish())
    }
}
