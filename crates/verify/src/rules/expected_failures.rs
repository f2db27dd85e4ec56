//! The list of expected failures against the results.

use cukeproof_rollup::{Outcome, ReasonKind, Scenario, Status};
use foldhash::{HashMap, HashSet};

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let Some(keys) = subject.expected_failures else { return };
    let scenarios: HashMap<_, _> = subject.run.all_scenarios().map(|scenario| (scenario.key(), scenario)).collect();
    for key in keys {
        match scenarios.get(key.as_str()) {
            Some(scenario) if scenario.failed_attempt().is_some() => {}
            Some(scenario) => {
                let predicate = format_args!("is expected to fail, but its status is {}", scenario.status());
                findings.push(Finding::on(Code::StaleDeviation, *scenario, None, predicate));
            }
            None => {
                let message = format!("{} is expected to fail, but no scenario has that key", quoted(key));
                findings.push(Finding::new(Code::StaleDeviation, subject.path, None, message));
            }
        }
    }
}

/// A bare stream has no deviations, so the list stands for them. Returns whether it would have passed but for the
/// failures that are listed.
pub(super) fn check_bare_stream(subject: &Subject<'_>, findings: &mut Findings) -> bool {
    if subject.is_report()
        || (subject.expected_failures.is_none() && !subject.run.scenarios().any(Scenario::is_quarantined))
    {
        return false;
    }
    let keys: HashSet<_> = subject.expected_failures.into_iter().flatten().map(String::as_str).collect();
    let is_expected = |scenario: Scenario<'_>| {
        scenario.is_quarantined() || (scenario.status().is_failure() && keys.contains(scenario.key()))
    };
    for scenario in subject.run.scenarios().filter(|it| it.status().is_failure() && !is_expected(*it)) {
        findings.push(Finding::on(
            Code::UnacknowledgedFailure,
            scenario,
            None,
            "failed, and is not listed as expected",
        ));
    }
    let is_of_scenarios = |kind| matches!(kind, ReasonKind::ScenarioFailed | ReasonKind::QuarantinedFailure);
    subject.run.outcome() == Outcome::Failed
        && subject.run.reasons().iter().all(|reason| is_of_scenarios(reason.kind))
        && subject.run.scenarios().any(|scenario| scenario.status() == Status::Passed)
        && subject.run.scenarios().filter(|scenario| scenario.status().is_failure()).all(is_expected)
}
