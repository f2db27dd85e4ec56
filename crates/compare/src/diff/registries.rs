//! The diff of two folders of reports.

use std::collections::BTreeMap;

use cukeproof_envelope::Provider;
use cukeproof_rollup::Quarantine;
use cukeproof_verify::{Verdict, Verifier};
use serde::{Deserialize, Serialize};

use super::regression::{self, RunRegression, RunRegressionKind};
use super::runs::Diff;
use super::side::{Side, SideSummary, unmatched_keys};
use crate::identity::Identity;
use crate::matrix::Uncounted;
use crate::registry::{Checked, Registry, leaders};

/// What changed from one folder of reports to the next. Each provider is known by its leading report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RegistryDiff {
    /// The version of the JSON format.
    pub schema_version: u32,
    /// Whether there is a setback, a provider was removed, one was added that is `failed`, or a pair is worse.
    pub worse: bool,
    /// The earlier folder.
    pub old_path: String,
    /// The later folder.
    pub new_path: String,
    /// The files that could not be compared, and the reports that are newly not counted.
    pub setbacks: Vec<RunRegression>,
    /// The providers that only the earlier folder has.
    pub removed: Vec<SideSummary>,
    /// The providers that only the later folder has.
    pub added: Vec<SideSummary>,
    /// The providers that both have, in name order.
    pub paired: Vec<Diff>,
    /// What the reader should know of the comparison itself.
    pub warnings: Vec<String>,
}

/// What reports are paired by: their provider, and their environment.
type PairKey = (Identity, Option<String>);

/// One of the two folders, verified.
struct Folder {
    leading: BTreeMap<PairKey, Side>,
    /// The inputs that are not counted, each with its pair's key if it leads that.
    uncounted: Vec<(Uncounted, Option<PairKey>)>,
    /// The provider and path of each `failed` report, and whether it leads.
    failed: Vec<(Option<Provider>, String, bool)>,
}

impl RegistryDiff {
    /// Verifies both registries, each under its own manifest, and pairs their leading reports by identity.
    /// Each comes with what to call it. The later one's failures that `quarantine` lists are not worse.
    pub fn between(
        verifier: &Verifier,
        old: (&str, &Registry),
        new: (&str, &Registry),
        quarantine: Option<&Quarantine>,
    ) -> RegistryDiff {
        let (mut before, after) = (Folder::verify(old.1, verifier), Folder::verify(new.1, verifier));
        let setbacks = setbacks(&before, &after);
        let warnings = quarantine.map_or_else(Vec::new, |it| unmatched_keys(it, after.leading.values()));
        let (mut added, mut paired) = (Vec::new(), Vec::new());
        for (key, mut side) in after.leading {
            quarantine.into_iter().for_each(|quarantine| side.mark_quarantined(quarantine));
            match before.leading.remove(&key) {
                Some(earlier) => paired.push(Diff::between(&earlier, &side)),
                None => added.push(side.summary()),
            }
        }
        let removed: Vec<_> = before.leading.values().map(Side::summary).collect();
        RegistryDiff {
            schema_version: Diff::SCHEMA_VERSION,
            worse: !setbacks.is_empty()
                || !removed.is_empty()
                || added.iter().any(RegistryDiff::is_added_for_the_worse)
                || paired.iter().any(|pair| pair.worse),
            old_path: old.0.to_owned(),
            new_path: new.0.to_owned(),
            setbacks,
            removed,
            added,
            paired,
            warnings,
        }
    }

    /// Whether one of the [added](Self::added) reports makes the whole worse: it is `failed` or `invalid`.
    pub fn is_added_for_the_worse(report: &SideSummary) -> bool {
        !report.verdict.is_some_and(Verdict::is_success)
    }

    /// Its counts of providers in a phrase: `1 worse, 1 removed, 2 added, 1 changed, 36 unchanged`.
    pub fn synopsis(&self) -> String {
        let worse = self.paired.iter().filter(|pair| pair.worse).count();
        let differing = self.paired.iter().filter(|pair| pair.has_differences()).count();
        let counts = [
            (worse, "worse"),
            (self.removed.len(), "removed"),
            (self.added.len(), "added"),
            (differing - worse, "changed"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
        let unchanged = format!("{} unchanged", self.paired.len() - differing);
        regression::count(&self.setbacks).into_iter().chain(counts).chain([unchanged]).collect::<Vec<_>>().join(", ")
    }
}

impl Folder {
    fn verify(registry: &Registry, verifier: &Verifier) -> Folder {
        let all = registry.check(verifier, |verification| (verification, ()));
        let has_run = |input: &Checked<()>| input.verification.as_ref().is_ok_and(|it| it.run().is_some());
        let key = |input: &Checked<()>| Some((input.identity().filter(|_| has_run(input))?, input.environment.clone()));
        let mut keys: BTreeMap<_, _> = leaders(&all, key).into_iter().map(|(key, index)| (index, key)).collect();
        let mut folder = Folder { leading: BTreeMap::new(), uncounted: Vec::new(), failed: Vec::new() };
        for (index, input) in all.into_iter().enumerate() {
            let key = keys.remove(&index);
            if !input.is_counted() {
                folder.uncounted.push((Uncounted::new(&input), key.clone()));
            }
            let verification = input.verification.ok();
            if verification.as_ref().is_some_and(|it| it.is_report() && it.verdict() == Verdict::Failed) {
                folder.failed.push((input.provider, input.path, key.is_some()));
            }
            let side = verification.and_then(|it| Side::from_verification(it.path().to_owned(), it).ok());
            folder.leading.extend(key.zip(side));
        }
        folder
    }
}

fn setbacks(before: &Folder, after: &Folder) -> Vec<RunRegression> {
    let describe = |kind, label: &str, input: &Uncounted| {
        RunRegression::new(
            kind,
            format!("{} of the {label} folder is not counted: {}", input.path, input.explanation()),
        )
    };
    // Nothing says whose results these hold, so the pairs may not be the whole story.
    let is_unread = |input: &Uncounted| input.provider.is_none() || input.error.is_some();
    let mut setbacks = Vec::new();
    for (label, folder) in [("old", before), ("new", after)] {
        let unread = folder.uncounted.iter().filter(|(input, _)| is_unread(input));
        setbacks.extend(unread.map(|(input, _)| describe(RunRegressionKind::Unread, label, input)));
    }
    let was_uncounted = |provider: &Option<Provider>| before.uncounted.iter().any(|(it, _)| it.provider == *provider);
    for (input, key) in &after.uncounted {
        let is_in_a_pair = key.as_ref().is_some_and(|key| before.leading.contains_key(key));
        if !is_unread(input) && !is_in_a_pair && !was_uncounted(&input.provider) {
            setbacks.push(describe(RunRegressionKind::Invalid, "new", input));
        }
    }
    for (provider, path, _) in after.failed.iter().filter(|(.., leads)| !leads) {
        if !before.failed.iter().any(|(earlier, ..)| earlier == provider) {
            let message = format!("{path} of the new folder has failed, though another report of its provider leads");
            setbacks.push(RunRegression::new(RunRegressionKind::SupersededFailure, message));
        }
    }
    setbacks
}
