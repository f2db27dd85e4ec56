use cukeproof_envelope::KnownDeviation;
use cukeproof_rollup::{Standing, Status};
use serde::{Deserialize, Serialize};

/// What one report shows of one scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// The result, set beside what the report claims.
    pub state: CellState,
    /// Whether the report has other steps or tags under this name than the row has. Its state then answers
    /// another question, and plays no part in the row's [agreement](crate::Row::agreement).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reworded: bool,
    /// The scenario's key in this report, if that is not the row's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The start of what the failing step said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The first 50 deviations that cover the failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deviations: Vec<KnownDeviation>,
}

/// The state of a [`Cell`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CellState {
    /// It passed, and no attempt failed.
    Passed,
    /// An attempt failed, and no deviation covers that.
    Failed,
    /// An attempt failed, and a deviation covers that.
    KnownDeviation,
    /// It was skipped, and needs a capability that is not declared.
    NotDeclared,
    /// It was skipped, and needs a capability that cannot apply.
    NotApplicable,
    /// It was skipped although all its capabilities are declared.
    UnexplainedSkip,
    /// It is an extension and was skipped, which needs no excuse.
    Skipped,
    /// It gave no answer.
    Missing,
}

impl CellState {
    /// Every state.
    pub const ALL: &[CellState] = &[
        CellState::Passed,
        CellState::Failed,
        CellState::KnownDeviation,
        CellState::UnexplainedSkip,
        CellState::Missing,
        CellState::NotDeclared,
        CellState::NotApplicable,
        CellState::Skipped,
    ];

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub(super) fn of_canonical(standing: Standing) -> Self {
        match standing {
            Standing::Passed => CellState::Passed,
            Standing::Failed => CellState::Failed,
            Standing::KnownDeviation => CellState::KnownDeviation,
            Standing::NotDeclared => CellState::NotDeclared,
            Standing::NotApplicable => CellState::NotApplicable,
            Standing::UnexplainedSkip => CellState::UnexplainedSkip,
            _ => CellState::Missing,
        }
    }

    pub(super) fn of_extension(status: Status, any_attempt_failed: bool) -> Self {
        match status {
            _ if any_attempt_failed => CellState::Failed,
            Status::Passed => CellState::Passed,
            Status::Skipped => CellState::Skipped,
            _ => CellState::Missing,
        }
    }
}

/// Scenarios by [`CellState`]. The other fields add up to `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Tally {
    /// All of them.
    pub total: usize,
    /// See [`CellState::Passed`].
    pub passed: usize,
    /// See [`CellState::Failed`].
    pub failed: usize,
    /// See [`CellState::KnownDeviation`].
    pub known_deviation: usize,
    /// See [`CellState::NotDeclared`].
    pub not_declared: usize,
    /// See [`CellState::NotApplicable`].
    pub not_applicable: usize,
    /// See [`CellState::UnexplainedSkip`].
    pub unexplained_skip: usize,
    /// See [`CellState::Skipped`].
    pub skipped: usize,
    /// See [`CellState::Missing`].
    pub missing: usize,
}

impl Tally {
    /// How many have this state.
    pub fn of(mut self, state: CellState) -> usize {
        *self.of_mut(state)
    }

    /// How many failed, acknowledged or not.
    pub fn failing(self) -> usize {
        self.failed + self.known_deviation
    }

    pub(super) fn add(&mut self, state: CellState) {
        self.total += 1;
        *self.of_mut(state) += 1;
    }

    fn of_mut(&mut self, state: CellState) -> &mut usize {
        match state {
            CellState::Passed => &mut self.passed,
            CellState::Failed => &mut self.failed,
            CellState::KnownDeviation => &mut self.known_deviation,
            CellState::NotDeclared => &mut self.not_declared,
            CellState::NotApplicable => &mut self.not_applicable,
            CellState::UnexplainedSkip => &mut self.unexplained_skip,
            CellState::Skipped => &mut self.skipped,
            CellState::Missing => &mut self.missing,
        }
    }
}

impl FromIterator<CellState> for Tally {
    fn from_iter<I: IntoIterator<Item = CellState>>(states: I) -> Self {
        let mut tally = Tally::default();
        states.into_iter().for_each(|state| tally.add(state));
        tally
    }
}
