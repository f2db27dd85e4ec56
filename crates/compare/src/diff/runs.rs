use std::io::{self, Write};

use cukeproof_rollup::{Fingerprint, Likeness, Scenario, Status, pair_across_runs};
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind};
use super::claim::ClaimChanges;
use super::edits::Edits;
use super::regression::{self, RunRegression};
use super::side::{Side, SideSummary};
use crate::cross_report_keys::CrossReportKeys;
use crate::identity::Identity;
use crate::json;

/// What changed from one run to the next. It serialises as `cukeproof diff --format json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub setbacks: Vec<RunRegression>,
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
    /// See [`ChangeKind::Edited`]. One whose result changed too is also in the list for that.
    #[serde(default)]
    pub edited: Vec<Change>,
    /// See [`ChangeKind::Moved`]. The same holds.
    #[serde(default)]
    pub moved: Vec<Change>,
    /// How many others passed in both runs, or were skipped in both.
    pub unchanged: usize,
    /// What changed in the envelope, if both runs have one.
    pub claim: Option<ClaimChanges>,
    /// What the reader should know of the comparison itself. They quote the inputs, so escape them.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Diff {
    /// The version of the JSON format that this release writes.
    pub const SCHEMA_VERSION: u32 = 1;

    /// Compares two runs, [matching scenarios](pair_across_runs) within their environments. Between two
    /// reports the folders above a canonical feature are ignored, since emitters disagree on them.
    pub fn between(old: &Side, new: &Side) -> Diff {
        let envelopes = old.envelope().zip(new.envelope());
        let mut diff = Diff {
            schema_version: Diff::SCHEMA_VERSION,
            worse: false,
            old: old.summary(),
            new: new.summary(),
            setbacks: regression::between(old, new),
            regressed: Vec::new(),
            newly_skipped: Vec::new(),
            removed: Vec::new(),
            added: Vec::new(),
            fixed: Vec::new(),
            newly_passed: Vec::new(),
            newly_flaky: Vec::new(),
            still_failing: Vec::new(),
            edited: Vec::new(),
            moved: Vec::new(),
            unchanged: 0,
            claim: envelopes.map(|(old, new)| ClaimChanges::between(old, new)),
            warnings: Vec::from_iter(different_providers(old, new)),
        };
        let [before, after] = [old, new].map(|side| fingerprints(side, envelopes.is_some()));
        let pairs = pair_across_runs(&before.iter().collect::<Vec<_>>(), &after.iter().collect::<Vec<_>>());
        let mut earlier: Vec<_> = old.run().all_scenarios().map(Some).collect();
        let mut partners = vec![None; after.len()];
        for (old, new, likeness) in pairs {
            partners[new] = earlier[old].take().map(|scenario| (scenario, likeness));
        }
        for (scenario, partner) in new.run().all_scenarios().zip(partners) {
            let is_moved = partner.is_some_and(|(_, likeness)| likeness == Likeness::Moved);
            diff.add(scenario, partner.map(|(previous, _)| previous), Some(scenario), is_moved);
        }
        for scenario in earlier.into_iter().flatten() {
            diff.add(scenario, Some(scenario), None, false);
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
            (ChangeKind::Edited, &self.edited),
            (ChangeKind::Moved, &self.moved),
            (ChangeKind::Fixed, &self.fixed),
            (ChangeKind::NewlyPassed, &self.newly_passed),
            (ChangeKind::NewlyFlaky, &self.newly_flaky),
            (ChangeKind::StillFailing, &self.still_failing),
        ];
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(kind, list)| (kind, list.as_slice()))
    }

    /// Whether the two sides differ in a result, a claim, a version, a verdict or a signature, or there is a setback.
    pub fn has_differences(&self) -> bool {
        let (old, new) = (&self.old, &self.new);
        self.worse
            || self.changes().any(|(kind, _)| kind != ChangeKind::StillFailing)
            || self.claim.as_ref().is_some_and(|claim| !claim.sentences().is_empty())
            || (&old.provider, old.standing()) != (&new.provider, new.standing())
    }

    /// Its counts in a phrase: `1 regressed, 2 fixed, 40 unchanged`.
    pub fn synopsis(&self) -> String {
        let changes = self.changes().map(|(kind, list)| match list.iter().filter(|it| it.quarantined).count() {
            0 => format!("{} {kind}", list.len()),
            quarantined => format!("{} {kind} ({quarantined} quarantined)", list.len()),
        });
        let parts = regression::count(&self.setbacks)
            .into_iter()
            .chain(changes)
            .chain([format!("{} unchanged", self.unchanged)]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Writes it as `cukeproof diff --format json` does.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write_json(&self, output: impl Write) -> io::Result<()> {
        json::write(self, output)
    }

    fn add(&mut self, latest: Scenario<'_>, old: Option<Scenario<'_>>, new: Option<Scenario<'_>>, is_moved: bool) {
        let edits = old.zip(new).and_then(|(old, new)| Edits::between(old, new));
        let kinds = [
            ChangeKind::between(old, new),
            edits.as_ref().map(|_| ChangeKind::Edited),
            is_moved.then_some(ChangeKind::Moved),
        ];
        self.unchanged += usize::from(kinds == [None; 3] && new.is_some_and(|it| it.status() != Status::NotRun));
        for kind in kinds.into_iter().flatten() {
            self.push(kind, Change::new(kind, latest, old, new, edits.clone()));
        }
    }

    fn push(&mut self, kind: ChangeKind, change: Change) {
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
            ChangeKind::Edited => self.edited.push(change),
            ChangeKind::Moved => self.moved.push(change),
        }
    }
}

fn fingerprints(side: &Side, as_report: bool) -> Vec<Fingerprint> {
    let mut fingerprints = side.run().fingerprints();
    if as_report {
        let keys = CrossReportKeys::new(side.run());
        fingerprints
            .iter_mut()
            .zip(side.run().all_scenarios())
            .for_each(|(it, scenario)| it.key = keys.key(scenario).into());
    }
    fingerprints
}

fn different_providers(old: &Side, new: &Side) -> Option<String> {
    let (old, new) = (Identity::from(&old.envelope()?.provider), Identity::from(&new.envelope()?.provider));
    (old != new).then(|| format!("these are reports of different providers: {old} and {new}"))
}
