//! Which scenarios each shard should run.

use std::num::NonZeroUsize;

use cukeproof_history::{RunRecord, deal_to_shards};
use cukeproof_rollup::Gate;

use crate::{Features, LoadError};

/// A suite's scenarios, dealt to shards by their past times. The same suite and history always give the same plan.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The shard, file and line of each scenario.
    places: Vec<(usize, String, Option<u32>)>,
    nowhere: (String, Option<u32>),
}

impl Plan {
    /// Deals each scenario and outline row that `gate` expects to exactly one shard.
    ///
    /// # Errors
    /// When a feature does not parse.
    pub fn new(features: &Features, gate: &Gate, past: &[RunRecord], shards: NonZeroUsize) -> Result<Plan, LoadError> {
        let run = features.as_run()?;
        let expected = run.all_scenarios().zip(run.fingerprints()).filter(|(it, _)| gate.expects(it.tags()));
        let (scenarios, fingerprints): (Vec<_>, Vec<_>) = expected.unzip();
        let dealt = deal_to_shards(&fingerprints, past, shards).into_iter().zip(scenarios);
        let places = dealt.filter_map(|(shard, it)| Some((shard, it.source_path()?, it.line()))).collect();
        let (path, text) = features.texts().next().unwrap_or_default();
        Ok(Plan { places, nowhere: (path, u32::try_from(text.lines().count() + 1).ok()) })
    }

    /// The file and line of each scenario of a shard, counted from 0.
    pub fn places(&self, shard: usize) -> Vec<(String, Option<u32>)> {
        self.places.iter().filter(|it| it.0 == shard).map(|(_, path, line)| (path.clone(), *line)).collect()
    }

    /// A line past the end of a feature. Give it to a shard with no scenario, since no path at all means every scenario.
    pub fn place_of_nothing(&self) -> (String, Option<u32>) {
        self.nowhere.clone()
    }
}
