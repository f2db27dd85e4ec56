//! The report's features against the suite's.

use cukeproof_rollup::{Scenario, Shard, feature_path, is_extension, path_endings};
use foldhash::HashMap;
use indexmap::IndexMap;

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};
use crate::release::Release;
use crate::suite::{Suite, SuiteFeature, checksum};

#[derive(Default)]
pub(super) struct Comparison {
    pub release: Option<&'static Release>,
    pub holds_every_feature: bool,
}

/// A canonical feature of the results.
struct StreamFeature<'a> {
    path: String,
    content: Content,
    shard: &'a Shard,
    line: u64,
}

/// What there is to compare a feature by.
enum Content {
    Checksum(String),
    /// Cucumber JSON has no text.
    ScenarioCount(usize),
}

fn features_of<'a>(subject: &Subject<'a>) -> Vec<StreamFeature<'a>> {
    let mut present = Vec::new();
    for shard in subject.run.shards() {
        for (line, source) in shard.sources() {
            let content = Content::Checksum(checksum(&source.data));
            present.push(StreamFeature { path: feature_path(&source.uri), content, shard, line: *line });
        }
    }
    if subject.is_cucumber_json() {
        let mut counts = IndexMap::<_, (Scenario<'_>, usize)>::new();
        subject.run.scenarios().for_each(|scenario| counts.entry(scenario.path()).or_insert((scenario, 0)).1 += 1);
        present = Vec::from_iter(counts.into_iter().map(|(path, (first, count))| StreamFeature {
            path: path.to_owned(),
            content: Content::ScenarioCount(count),
            shard: first.shard(),
            line: first.stream_line(),
        }));
    }
    present.retain(|feature| !is_extension(&feature.path));
    present
}

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) -> Comparison {
    let present = features_of(subject);
    let names = subject.report.iter().flat_map(|(envelope, _)| {
        [Some(&envelope.tck.spec_revision), envelope.tck.spec_release.as_ref()].into_iter().flatten()
    });
    let named = names.clone().find_map(|name| Release::named(name));
    let (differences, release) =
        match (compare_with_given(subject, named, &present), named.or_else(|| recognise(&present))) {
            (Some(compared), _) => compared,
            (None, Some(release)) => (compare(subject, &release.into(), &present), Some(release)),
            (None, None) => {
                if subject.is_report() {
                    findings.push(Finding::new(Code::UnrecognizedSuite, subject.path, None, unrecognised(&present)));
                }
                let by_name = names.into_iter().find_map(|name| check_unconfirmed_name(subject, name, &present));
                findings.extend(by_name.or_else(|| check_shortened_release(subject, &present)));
                return Comparison::default();
            }
        };
    let holds_every_feature = differences.is_empty();
    if !subject.may_be_filtered() {
        findings.extend(differences);
    }
    Comparison { release, holds_every_feature }
}

/// The differences from the given suite that fits best, and the release that it is.
fn compare_with_given(
    subject: &Subject<'_>,
    named: Option<&Release>,
    present: &[StreamFeature<'_>],
) -> Option<(Vec<Finding>, Option<&'static Release>)> {
    let compared = subject.suites.iter().map(|suite| (compare(subject, suite, present), suite.release()));
    // A report that names a release must not pass as a smaller one.
    compared.min_by_key(|(differences, release)| (named.is_some() && *release != named, differences.len()))
}

fn check_unconfirmed_name(subject: &Subject<'_>, name: &str, present: &[StreamFeature<'_>]) -> Option<Finding> {
    let release = Release::seemingly_named(name)?;
    let differences = compare(subject, &release.into(), present);
    let first = differences.first()?;
    let message =
        format!("the envelope names {}, taken for release {}, but {}", quoted(name), release.name(), first.message);
    Some(Finding::new(Code::ReleaseMismatch, &first.path, first.line, message).times(differences.len() as u64))
}

/// Deleting a row changes one checksum, and the envelope can call the suite anything.
fn check_shortened_release(subject: &Subject<'_>, present: &[StreamFeature<'_>]) -> Option<Finding> {
    subject.is_report().then_some(())?;
    let mut counts = HashMap::<_, usize>::default();
    let canonical = subject.run.all_scenarios().filter(|scenario| !scenario.is_extension());
    canonical.for_each(|scenario| *counts.entry(file_name(scenario.path())).or_default() += 1);
    Release::all().iter().rev().find_map(|release| {
        let named =
            release.features.iter().filter_map(|(path, _, count)| Some((*counts.get(file_name(path))?, *count)));
        // An earlier suite shares a few of a release's files.
        let looks_alike = present.iter().filter(|it| is_in(release, it)).count() * 2 >= release.features.len()
            || named.clone().count() + 1 >= release.features.len();
        let whole: usize = release.features.iter().map(|(.., count)| count).sum();
        let in_named_features: usize = named.map(|(held, count)| count.saturating_sub(held)).sum();
        let missing = whole.saturating_sub(counts.values().sum()).max(in_named_features);
        (looks_alike && missing > 0).then(|| {
            let message = format!(
                "the features look like those of release {}, but lack {missing} of its {whole} scenarios",
                release.name()
            );
            Finding::new(Code::ReleaseMismatch, subject.path, None, message)
        })
    })
}

fn is_in(release: &Release, present: &StreamFeature<'_>) -> bool {
    release.features.iter().any(|(_, known, _)| matches!(&present.content, Content::Checksum(own) if own == known))
}

/// Of the releases that have every feature present, the one that has the fewest others.
fn recognise(present: &[StreamFeature<'_>]) -> Option<&'static Release> {
    let matching = Release::all().iter().rev().filter(|release| present.iter().all(|it| is_in(release, it)));
    matching.min_by_key(|release| release.features.len()).filter(|_| !present.is_empty())
}

/// Editing one feature of an official release makes the suite unknown, so a near match deserves a mention.
fn unrecognised(present: &[StreamFeature<'_>]) -> String {
    let mut message = "the features are not those of a known official release, so completeness is unproven".to_owned();
    let matches = |release: &&Release| present.iter().filter(|it| is_in(release, it)).count();
    if let Some(nearest) = Release::all().iter().max_by_key(matches).filter(|it| matches(it) * 2 > it.features.len())
        && let Some(other) = present.iter().find(|it| !is_in(nearest, it))
    {
        message += &format!("; {} match release {}, but not {}", matches(&nearest), nearest.name(), other.path);
    }
    message
}

fn compare(subject: &Subject<'_>, suite: &Suite, present: &[StreamFeature<'_>]) -> Vec<Finding> {
    let endings =
        suite.features.iter().enumerate().flat_map(|(index, it)| path_endings(&it.path).map(move |it| (it, index)));
    let by_ending: HashMap<_, _> = endings.collect();
    let mut found: Vec<Option<&str>> = vec![None; suite.features.len()];
    let mut differences = Vec::new();
    for feature in present {
        let mut differs = |code, predicate: &str| {
            differences.push(Finding::new(
                code,
                feature.shard.name(),
                feature.line,
                format!("{} {predicate}", feature.path),
            ));
        };
        // Emitters disagree on the folders above a feature, so the longest common ending decides.
        let Some(&index) = path_endings(&feature.path).find_map(|ending| by_ending.get(ending)) else {
            differs(Code::SuiteMismatch, "is not in the suite");
            continue;
        };
        if let Some((code, predicate)) = compare_content(&suite.features[index], &feature.content) {
            differs(code, &predicate);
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

fn compare_content(expected: &SuiteFeature, content: &Content) -> Option<(Code, String)> {
    match content {
        Content::Checksum(checksum) => (*checksum != expected.checksum)
            .then(|| (Code::SuiteMismatch, "differs from the suite's feature of that name".to_owned())),
        Content::ScenarioCount(count) => {
            let expected = expected.scenario_count().filter(|expected| count < expected)?;
            Some((Code::MissingScenario, format!("has {count} of the suite's {expected} scenarios")))
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
