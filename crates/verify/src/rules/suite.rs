//! The report's features against the suite's.

use std::borrow::Cow;

use cukeproof_rollup::{Shard, feature_path, is_extension};
use foldhash::HashMap;

use super::Subject;
use crate::finding::Findings;
use crate::suite::SuiteFeature;
use crate::{Code, Finding, Release, Suite};

#[derive(Default)]
pub(super) struct Comparison {
    pub release: Option<&'static Release>,
    pub holds_every_feature: bool,
}

struct Present<'a> {
    feature: SuiteFeature,
    shard: &'a Shard,
    line: u64,
}

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) -> Comparison {
    let mut present = Vec::new();
    for shard in subject.run.shards() {
        for (line, source) in shard.sources().iter().filter(|(_, source)| !is_extension(&feature_path(&source.uri))) {
            present.push(Present { feature: SuiteFeature::new(&source.uri, &source.data), shard, line: *line });
        }
    }
    let named = subject.report.and_then(|(envelope, _)| Release::named(&envelope.tck.spec_revision));
    let (suite, release) = match (subject.suite, named.or_else(|| recognise(&present))) {
        (Some(suite), _) => (Cow::Borrowed(suite), suite.release()),
        (None, Some(release)) => (Cow::Owned(release.into()), Some(release)),
        (None, None) => {
            if subject.is_report() {
                findings.push(Finding::new(Code::UnrecognizedSuite, subject.path, None, unrecognised(&present)));
            }
            return Comparison::default();
        }
    };
    let differences = compare(subject, &suite, &present);
    let holds_every_feature = differences.is_empty();
    // A bare stream does not claim to be a whole suite unless it is given one.
    if subject.is_report() || subject.suite.is_some() {
        findings.extend(differences);
    }
    Comparison { release, holds_every_feature }
}

fn is_in(release: &Release, present: &Present<'_>) -> bool {
    release.features.iter().any(|(_, checksum)| *checksum == present.feature.checksum)
}

/// Of the releases that have every feature present, the one that has the fewest others.
fn recognise(present: &[Present<'_>]) -> Option<&'static Release> {
    let matching = Release::all().iter().rev().filter(|release| present.iter().all(|it| is_in(release, it)));
    matching.min_by_key(|release| release.features.len()).filter(|_| !present.is_empty())
}

/// Editing one feature of an official release makes the suite unknown, so a near match deserves a mention.
fn unrecognised(present: &[Present<'_>]) -> String {
    let mut message = "the features are not those of a known official release, so completeness is unproven".to_owned();
    let matches = |release: &&Release| present.iter().filter(|it| is_in(release, it)).count();
    if let Some(nearest) = Release::all().iter().max_by_key(matches).filter(|it| matches(it) * 2 > it.features.len())
        && let Some(other) = present.iter().find(|it| !is_in(nearest, it))
    {
        message += &format!("; {} match release {}, but not {}", matches(&nearest), nearest.name(), other.feature.path);
    }
    message
}

fn compare(subject: &Subject<'_>, suite: &Suite, present: &[Present<'_>]) -> Vec<Finding> {
    let mut by_name = HashMap::<_, Vec<_>>::default();
    for (index, feature) in suite.features.iter().enumerate() {
        by_name.entry(feature.file_name()).or_default().push(index);
    }
    let mut found: Vec<Option<&str>> = vec![None; suite.features.len()];
    let mut differences = Vec::new();
    for Present { feature, shard, line } in present {
        let mut differs = |code, predicate: &str| {
            differences.push(Finding::new(code, shard.name(), *line, format!("{} {predicate}", feature.path)));
        };
        // Emitters disagree on the folders above a feature, so the longest common ending decides.
        let common_ending = |index: &&usize| {
            suite.features[**index].path.rsplit('/').zip(feature.path.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let Some(&index) =
            by_name.get(feature.file_name()).and_then(|indexes| indexes.iter().max_by_key(common_ending))
        else {
            differs(Code::SuiteMismatch, "is not in the suite");
            continue;
        };
        if suite.features[index].checksum != feature.checksum {
            differs(Code::SuiteMismatch, "differs from the suite's feature of that name");
        } else if let Some(other) = found[index].filter(|other| *other != feature.path && subject.is_report()) {
            differs(Code::DuplicateScenario, &format!("is the same feature of the suite as {other}"));
        }
        found[index] = Some(&feature.path);
    }
    for (feature, _) in suite.features.iter().zip(found).filter(|(_, found)| found.is_none()) {
        let message = format!("the suite's feature {} is absent", feature.path);
        differences.push(Finding::new(Code::MissingScenario, subject.path, None, message));
    }
    differences
}
