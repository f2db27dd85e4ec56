use cukeproof_gherkin_join::TagExpression;
use cukeproof_messages::GherkinDocument;

use crate::{Reason, ReasonKind, Run, Scenario, reasons};

/// What is expected of a run. With no options, that is every scenario of its own features.
///
/// Give it to a run's [builder](crate::RunBuilder::gate), and the run's outcome takes it into account.
///
/// ```
/// use cukeproof_rollup::{Gate, ReasonKind, Run};
///
/// let run = Run::read(&br#"{"testRunStarted":{}} {"testRunFinished":{"success":true}}"#[..])?;
/// let kinds: Vec<_> = Gate::new().shards(2).check(&run).iter().map(|reason| reason.kind).collect();
/// assert_eq!(kinds, [ReasonKind::ShardCount, ReasonKind::NothingPassed]);
/// # Ok::<(), cukeproof_rollup::OpenError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub(crate) selection: TagExpression,
    filter: TagExpression,
    pub(crate) allows_partial: bool,
    pub(crate) shards: Option<usize>,
    pub(crate) suite: Vec<GherkinDocument>,
    pub(crate) min_passed: usize,
}

impl Gate {
    /// A gate with no options set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only at the scenarios that match, and so expects no others. The run's own errors still count.
    #[must_use]
    pub fn tags(self, selection: TagExpression) -> Self {
        Gate { selection, ..self }
    }

    /// Declares the filter that the runner was given. Only scenarios that match are expected, and whatever ran counts.
    #[must_use]
    pub fn filtered_by(self, filter: TagExpression) -> Self {
        Gate { filter, ..self }
    }

    /// Whether a run is `partial` when results may be missing, as it is by default. If not, any filter is accepted.
    #[must_use]
    pub fn all_ran(self, all_ran: bool) -> Self {
        Gate { allows_partial: !all_ran, ..self }
    }

    /// Expects exactly this many [runs](Run::run_count).
    #[must_use]
    pub fn shards(self, count: usize) -> Self {
        Gate { shards: Some(count), ..self }
    }

    /// Expects every scenario of these features, in each named environment. A feature is matched with the run's by
    /// the end of its uri.
    #[must_use]
    pub fn suite(mut self, features: impl IntoIterator<Item = GherkinDocument>) -> Self {
        self.suite.extend(features);
        self
    }

    /// Expects at least this many scenarios to pass.
    #[must_use]
    pub fn min_passed(self, count: usize) -> Self {
        Gate { min_passed: count, ..self }
    }

    /// The same gate with only its numbers of shards and of passes.
    #[must_use]
    pub fn only_counts(&self) -> Self {
        Gate { shards: self.shards, min_passed: self.min_passed, ..Gate::default() }
    }

    /// The same gate with only its tags.
    #[must_use]
    pub fn only_tags(&self) -> Self {
        Gate { shards: None, suite: Vec::new(), min_passed: 0, ..self.clone() }
    }

    /// Why the run does not pass this gate. Nothing, if it does.
    pub fn check(&self, run: &Run) -> Vec<Reason> {
        let counts = run.all_scenarios().filter(|scenario| self.selection.matches(scenario.tags())).collect();
        let mut reasons = reasons::find(run, self, counts);
        reasons.retain(|reason| reason.kind != ReasonKind::QuarantinedFailure);
        reasons
    }

    /// Whether a scenario that never started counts against the run.
    pub fn misses(&self, scenario: Scenario<'_>) -> bool {
        let is_expected = !self.allows_partial && self.expects(scenario.tags());
        !scenario.entry.has_started && (scenario.entry.case.is_some() || is_expected)
    }

    /// Whether it [looks at](Self::tags) a scenario with these tags.
    pub fn selects<'a>(&self, tags: impl IntoIterator<Item = &'a str>) -> bool {
        self.selection.matches(tags)
    }

    /// Whether a scenario with these tags was meant to run.
    pub fn expects<'a>(&self, tags: impl IntoIterator<Item = &'a str> + Clone) -> bool {
        self.selection.matches(tags.clone()) && self.filter.matches(tags)
    }
}
