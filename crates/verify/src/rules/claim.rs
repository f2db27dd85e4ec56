//! The results against the envelope's declaration and deviations.

use cukeproof_envelope::Envelope;
use cukeproof_rollup::{Capabilities, CapabilityState, Claim, Scenario, Standing, Status};
use foldhash::{HashMap, HashSet};

use super::Subject;
use super::run::how_it_failed;
use crate::finding::{Findings, quoted};
use crate::{Code, Finding};

/// Returns whether the results show a defect that a deviation acknowledges.
pub(super) fn check<'a>(
    subject: &Subject<'a>,
    envelope: &'a Envelope,
    claim: &Claim<'a>,
    capabilities: &'a Capabilities,
    findings: &mut Findings,
) -> bool {
    let in_envelope = |code, message| Finding::new(code, subject.path, None, message);
    let conflicts = envelope.declaration.conflicts();
    findings.extend(conflicts.iter().map(|conflict| in_envelope(Code::DeclarationConflict, conflict.to_string())));

    // The capabilities whose deviations the results bear out, and `None` for the untagged scenarios.
    let mut borne_out = HashSet::default();
    for scenario in subject.judged() {
        findings.extend(check_scenario(scenario, claim));
        if scenario.status() == Status::Skipped && scenario.last_attempt().and_then(|last| last.skip_reason()).is_none()
        {
            findings.push(Finding::on(Code::SkipWithoutReason, scenario, None, "was skipped with no reason given"));
        }
        if scenario.failed_attempt().is_some() && claim.deviations_covering(scenario).next().is_some() {
            borne_out.extend(scenario.tags().map(Some).chain(scenario.tags().next().is_none().then_some(None)));
        }
    }
    for (tag, capability) in &capabilities.tags {
        match capability.state {
            CapabilityState::KnownDeviation if !claim.declares(tag) => drop(borne_out.insert(Some(tag))),
            CapabilityState::Unexamined => {
                findings.push(in_envelope(
                    Code::UnexaminedCapability,
                    format!("{tag} is declared, but no scenario with it ran"),
                ));
            }
            _ => {}
        }
    }

    for (index, deviation) in envelope.known_deviations.iter().enumerate() {
        if !borne_out.contains(&deviation.capability.as_deref()) {
            let scope = deviation.capability.as_deref().unwrap_or("the untagged scenarios");
            let summary =
                deviation.summary.as_deref().map(|summary| format!(": {}", quoted(summary))).unwrap_or_default();
            let message = format!("/knownDeviations/{index}, on {scope}, covers no failure{summary}");
            findings.push(in_envelope(Code::StaleDeviation, message));
        }
    }
    check_expected_failures(subject, findings);
    !borne_out.is_empty()
}

fn check_scenario<'a>(scenario: Scenario<'a>, claim: &Claim<'a>) -> Option<Finding> {
    match claim.standing(scenario) {
        Standing::Failed => {
            let attempt = scenario.failed_attempt()?;
            let line = attempt.deciding_step().and_then(|step| step.stream_line());
            let predicate = format!("{}, and no deviation covers it", how_it_failed(attempt.status(), Some(attempt)));
            Some(Finding::on(Code::UnacknowledgedFailure, scenario, line, predicate))
        }
        Standing::UnexplainedSkip => {
            Some(Finding::on(Code::UnexplainedSkip, scenario, None, "was skipped, but needs no undeclared capability"))
        }
        Standing::UndeclaredRan => {
            let withheld = scenario.tags().find(|tag| !claim.declares(tag))?;
            Some(Finding::on(Code::UndeclaredRan, scenario, None, format_args!("ran, but {withheld} is not declared")))
        }
        _ => None,
    }
}

fn check_expected_failures(subject: &Subject<'_>, findings: &mut Findings) {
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
