mod change;
mod claim;
mod setback;
mod side;

use std::io::{self, Write};
use std::path::Path;

use cukeproof_rollup::{Scenario, Status};
use cukeproof_verify::Verifier;
use indexmap::IndexMap;
use serde::Serialize;

pub use change::{Change, ChangeKind};
pub use claim::ClaimChanges;
pub use setback::{Setback, SetbackKind};
pub use side::{DiffError, Side, SideSummary};

use crate::json;
use crate::question::LineUp;

/// What changed from one run to the next. It serialises as `cukeproof diff --format json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// The version of the JSON format.
    pub schema_version: u32,
    /// Whether there is a setback, or a change that is [worse](Change::worse).
    pub worse: bool,
    /// The earlier run.
    pub old: SideSummary,
    /// The later run.
    pub new: SideSummary,
    /// What got worse in the run as a whole.
    pub setbacks: Vec<Setback>,
    /// See [`ChangeKind::Regressed`].
    pub regressed: Vec<Change>,
    /// See [`ChangeKind::NewlySkipped`].
    pub newly_skipped: Vec<Change>,
    /// See [`ChangeKind::Removed`].
    pub removed: Vec<Change>,
    /// See [`ChangeKind::Added`].
    pub added: Vec<Change>,
    /// See [`ChangeKind::Fixed`].
    pub fixed: Vec<Change>,
    /// See [`ChangeKind::NewlyPassed`].
    pub newly_passed: Vec<Change>,
    /// See [`ChangeKind::NewlyFlaky`].
    pub newly_flaky: Vec<Change>,
    /// See [`ChangeKind::StillFailing`].
    pub still_failing: Vec<Change>,
    /// How many others passed in both runs, or were skipped in both.
    pub unchanged: usize,
    /// What changed in the envelope, if both runs have one.
    pub claim: Option<ClaimChanges>,
}

impl Diff {
    /// The version of the JSON format that this release writes.
    pub const SCHEMA_VERSION: u32 = 1;

    /// [Opens](Side::open) both paths and compares them.
    ///
    /// # Errors
    /// When either cannot be read.
    pub fn open(verifier: &Verifier, old: impl AsRef<Path>, new: impl AsRef<Path>) -> Result<Diff, DiffError> {
        let paths = [old.as_ref(), new.as_ref()];
        if paths == [Path::new("-"); 2] {
            return Err(DiffError::StdinTwice);
        }
        let sides = verifier.map(&paths, |verifier, path| Side::open(verifier, path));
        let sides = sides.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(Diff::between(&sides[0], &sides[1]))
    }

    /// Compares two runs, matching scenarios by [key](Scenario::key). Between two reports the folders above a
    /// canonical feature are ignored, since emitters disagree on them.
    pub fn between(old: &Side, new: &Side) -> Diff {
        let envelopes = old.envelope().zip(new.envelope());
        let mut diff = Diff {
            schema_version: Diff::SCHEMA_VERSION,
            worse: false,
            old: old.summary(),
            new: new.summary(),
            setbacks: setback::between(old, new),
            regressed: Vec::new(),
            newly_skipped: Vec::new(),
            removed: Vec::new(),
            added: Vec::new(),
            fixed: Vec::new(),
            newly_passed: Vec::new(),
            newly_flaky: Vec::new(),
            still_failing: Vec::new(),
            unchanged: 0,
            claim: envelopes.map(|(old, new)| ClaimChanges::between(old, new)),
        };
        let mut earlier: IndexMap<_, _> = keyed(old, envelopes.is_some()).map(|(key, it)| (key, Some(it))).collect();
        for (key, scenario) in keyed(new, envelopes.is_some()) {
            diff.add(scenario, earlier.get_mut(&key).and_then(Option::take), Some(scenario));
        }
        for scenario in earlier.into_values().flatten() {
            diff.add(scenario, Some(scenario), None);
        }
        diff.worse |= !diff.setbacks.is_empty();
        diff
    }

    /// Each list of changes that is not empty, gravest first.
    pub fn changes(&self) -> impl Iterator<Item = (ChangeKind, &[Change])> {
        let lists = [
            (ChangeKind::Regressed, &self.regressed),
            (ChangeKind::NewlySkipped, &self.newly_skipped),
            (ChangeKind::Removed, &self.removed),
            (ChangeKind::Added, &self.added),
            (ChangeKind::Fixed, &self.fixed),
            (ChangeKind::NewlyPassed, &self.newly_passed),
            (ChangeKind::NewlyFlaky, &self.newly_flaky),
            (ChangeKind::StillFailing, &self.still_failing),
        ];
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(kind, list)| (kind, list.as_slice()))
    }

    /// Its counts in a phrase: `1 regressed, 2 fixed, 40 unchanged`.
    pub fn synopsis(&self) -> String {
        let setbacks = match self.setbacks.len() {
            0 => None,
            1 => Some("1 setback".to_owned()),
            count => Some(format!("{count} setbacks")),
        };
        let changes = self.changes().map(|(kind, list)| format!("{} {kind}", list.len()));
        let parts = setbacks.into_iter().chain(changes).chain([format!("{} unchanged", self.unchanged)]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Writes it as `cukeproof diff --format json` does.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write_json(&self, output: impl Write) -> io::Result<()> {
        json::write(self, output)
    }

    fn add(&mut self, latest: Scenario<'_>, old: Option<Scenario<'_>>, new: Option<Scenario<'_>>) {
        let Some(kind) = ChangeKind::between(old, new) else {
            self.unchanged += usize::from(new.is_some_and(|it| it.status() != Status::NotRun));
            return;
        };
        let change = Change::new(kind, latest, old, new);
        self.worse |= change.worse;
        match kind {
            ChangeKind::Regressed => self.regressed.push(change),
            ChangeKind::NewlySkipped => self.newly_skipped.push(change),
            ChangeKind::Removed => self.removed.push(change),
            ChangeKind::Added => self.added.push(change),
            ChangeKind::Fixed => self.fixed.push(change),
            ChangeKind::NewlyPassed => self.newly_passed.push(change),
            ChangeKind::NewlyFlaky => self.newly_flaky.push(change),
            ChangeKind::StillFailing => self.still_failing.push(change),
        }
    }
}

fn keyed(side: &Side, as_report: bool) -> impl Iterator<Item = (&str, Scenario<'_>)> {
    let line_up = as_report.then(|| LineUp::new(side.run()));
    let scenarios = side.run().all_scenarios();
    scenarios.map(move |scenario| (line_up.as_ref().map_or(scenario.key(), |it| it.key(scenario)), scenario))
}
