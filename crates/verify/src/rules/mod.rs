//! The rules, one module for each family. Each adds findings and decides no verdict.

mod claim;
mod coverage;
mod document;
pub(crate) mod files;
mod pickle;
mod run;
mod source;
mod stream;
mod suite;
mod text;
mod translation;

use cukeproof_envelope::Envelope;
use cukeproof_rollup::{Claim, Run, Scenario, feature_path, is_extension};

use crate::finding::Findings;
use crate::threads::Threads;
use crate::verification::Results;
use crate::{Completeness, Failure, Suite, SuiteCheck};

/// What the rules are applied to.
pub(crate) struct Subject<'a> {
    pub path: &'a str,
    /// None for a bare stream.
    pub report: Option<(&'a Envelope, &'a Claim<'a>)>,
    pub run: &'a Run,
    pub suite: Option<&'a Suite>,
    pub expected_failures: Option<&'a [String]>,
    pub threads: Threads,
}

impl<'a> Subject<'a> {
    fn is_report(&self) -> bool {
        self.report.is_some()
    }

    /// Only a report sets extensions apart: a bare stream is judged whole.
    fn sets_apart(&self, scenario: Scenario<'_>) -> bool {
        self.is_report() && scenario.is_extension()
    }

    fn sets_uri_apart(&self, uri: &str) -> bool {
        self.is_report() && is_extension(&feature_path(uri))
    }

    /// The scenarios that the verdict rests on, whether they started or not.
    fn judged(&self) -> impl Iterator<Item = Scenario<'a>> {
        self.run.all_scenarios().filter(|scenario| !self.sets_apart(*scenario))
    }
}

pub(crate) fn apply(subject: &Subject<'_>, findings: &mut Findings) -> Results {
    // The audit of the sources takes as long as all the rest.
    let mut audit = Findings::default();
    let (sources_checked, mut results) =
        subject.threads.join(|| source::check(subject, &mut audit), || check_results(subject, findings));
    findings.extend(audit.into_sorted());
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
        outcome: Some(subject.run.outcome()),
        counts: subject.judged().collect(),
        extension_counts: subject.run.all_scenarios().filter(|scenario| subject.sets_apart(*scenario)).collect(),
        ..Results::default()
    };
    stream::check(subject, findings);
    run::check(subject, findings);
    coverage::check(subject, findings);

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
