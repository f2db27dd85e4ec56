//! The rules, one module for each family. Each adds findings and decides no verdict.

mod claim;
mod coverage;
mod definitions;
mod document;
mod expected_failures;
pub(crate) mod files;
mod hooks;
mod passed_results;
mod pickle;
mod producer;
mod run;
pub(crate) mod signature;
mod source;
mod stream;
mod subject;
mod suite;
mod text;
mod times;
mod translation;

use cukeproof_rollup::{Completeness, Scenario};

pub(crate) use self::subject::Subject;
use crate::failure::Failure;
use crate::finding::Findings;
use crate::results::Results;
use crate::verdict::SuiteCheck;

pub(crate) fn apply(subject: &Subject<'_>, findings: &mut Findings) -> Results {
    // Each of the three takes about as long, and has a list of its own so that the order is always the same.
    let (mut audit, mut of_steps) = (Findings::default(), Findings::default());
    let (mut results, (per_scenario_only, sources_checked)) = subject.threads.join(
        || check_results(subject, findings),
        || subject.threads.join(|| check_steps(subject, &mut of_steps), || source::check(subject, &mut audit)),
    );
    results.per_scenario_only = per_scenario_only;
    findings.extend(of_steps.into_sorted().into_iter().chain(audit.into_sorted()));
    let comparison = suite::check(subject, findings);

    let counts = results.counts;
    let proven = comparison.holds_every_feature && sources_checked && counts.not_run == 0 && counts.total > 0;
    results.suite = SuiteCheck {
        release: comparison.release.map(|release| release.name()),
        completeness: if proven { Completeness::Proven } else { Completeness::Unproven },
    };
    results
}

fn check_results(subject: &Subject<'_>, findings: &mut Findings) -> Results {
    let mut results = Results {
        reasons: Some(subject.run.reasons().to_vec()),
        counts: subject.judged().collect(),
        extension_counts: subject.run.all_scenarios().filter(|scenario| subject.is_extension(*scenario)).collect(),
        ..Results::default()
    };
    stream::check(subject, findings);
    run::check(subject, findings);
    coverage::check(subject, findings);
    expected_failures::check(subject, findings);
    results.deviates = expected_failures::check_bare_stream(subject, findings);

    let claim = subject.report.map(|(_, claim)| claim);
    let counts_as_failed = |scenario: Scenario<'_>| claim.is_some() || scenario.status().is_failure();
    let failures = subject.judged().filter(|scenario| counts_as_failed(*scenario));
    results.failures = failures.filter_map(|it| Some(Failure::new(it, it.failed_attempt()?, claim))).collect();
    if let Some((envelope, claim)) = subject.report {
        let capabilities = claim.capabilities(subject.run);
        results.deviates = claim::check(subject, envelope, claim, &capabilities, findings);
        results.capabilities = Some(capabilities);
    }
    results
}

/// Returns whether the producer gave results for scenarios only.
fn check_steps(subject: &Subject<'_>, findings: &mut Findings) -> bool {
    if subject.is_cucumber_json() {
        return false;
    }
    hooks::check(subject, findings);
    definitions::check(subject, findings);
    passed_results::check(subject, findings);
    times::check(subject, findings);
    producer::check(subject, findings)
}
