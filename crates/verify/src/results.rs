use cukeproof_rollup::{Capabilities, CapabilityState, Completeness, Counts, Reason};

use crate::failure::Failure;
use crate::verdict::SuiteCheck;

/// What the rules made of a run.
#[derive(Debug, Default)]
pub(crate) struct Results {
    /// Those of the run. None if it could not be read.
    pub reasons: Option<Vec<Reason>>,
    pub counts: Counts,
    pub extension_counts: Counts,
    pub suite: SuiteCheck,
    pub capabilities: Option<Capabilities>,
    pub failures: Vec<Failure>,
    /// Whether the results show a defect that a deviation acknowledges.
    pub deviates: bool,
    pub per_scenario_only: bool,
}

impl Results {
    /// A report that cannot be trusted proves nothing.
    pub fn distrust(&mut self) {
        self.suite.completeness = Completeness::Unproven;
        let capabilities =
            self.capabilities.iter_mut().flat_map(|all| all.tags.values_mut().chain([&mut all.mandatory]));
        for capability in capabilities.filter(|capability| capability.state == CapabilityState::Passed) {
            capability.state = CapabilityState::Unexamined;
        }
    }
}
