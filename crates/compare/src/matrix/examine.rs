//! Takes from one verification what the matrix needs, so that its run can be freed.

use std::path::Path;

use cukeproof_envelope::Digest;
use cukeproof_rollup::messages::Timestamp;
use cukeproof_rollup::{Capability, Claim, Scenario};
use cukeproof_verify::{Finding, OpenError, Verdict, Verification};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::question::{self, LineUp};
use crate::{Agreement, CapabilityCell, Cell, CellState, Column, Entry, FindingSummary, Reason, Row, Tally, Uncounted};

const DEVIATIONS_LISTED: usize = 5;

pub(super) enum Examined {
    Counted(Box<Counted>),
    Uncounted(Box<Uncounted>),
}

pub(super) struct Counted {
    pub column: Column,
    pub canonical: Vec<Answer>,
    pub extensions: Vec<Answer>,
}

/// One scenario of one report.
pub(super) struct Answer {
    /// What it lines up by.
    pub identity: String,
    pub wording: Digest,
    /// The row that it starts if no earlier report has it.
    pub row: Row,
    pub cell: Cell,
}

pub(super) fn examine(entry: &Entry, verification: Result<Verification, OpenError>) -> Examined {
    let counted = verification.as_ref().ok().and_then(|verification| count(entry, verification));
    if let Some(counted) = counted {
        return Examined::Counted(counted.into());
    }
    let reason = match &verification {
        Ok(verification) if verification.is_report() => Reason::Invalid,
        Ok(_) => Reason::NoEnvelope,
        Err(_) => Reason::Unreadable,
    };
    Examined::Uncounted(Box::new(Uncounted {
        id: entry.id.clone(),
        path: entry.path.clone(),
        provider: verification.as_ref().ok().and_then(Verification::envelope).map(|envelope| envelope.provider.clone()),
        reason,
        error: verification.as_ref().err().map(cause),
        findings: verification.iter().flat_map(Verification::findings).map(summary).collect(),
    }))
}

fn count(entry: &Entry, verification: &Verification) -> Option<Counted> {
    if verification.verdict() == Verdict::Invalid {
        return None;
    }
    let (envelope, run) = (verification.envelope()?, verification.run()?);
    let (claim, capabilities) = (verification.claim()?, verification.capabilities()?);
    let line_up = LineUp::new(run);
    let answers = |extensions: bool| -> Vec<Answer> {
        let scenarios = run.all_scenarios().filter(|scenario| scenario.is_extension() == extensions);
        scenarios.map(|scenario| answer(scenario, line_up.key(scenario), &claim)).collect()
    };
    let (canonical, extensions) = (answers(false), answers(true));

    let mut tallies = HashMap::<Option<&str>, Tally>::default();
    for Answer { row, cell, .. } in &canonical {
        let tags = row.tags.iter().map(|tag| Some(tag.as_str())).chain(row.tags.is_empty().then_some(None));
        tags.for_each(|tag| tallies.entry(tag).or_default().add(cell.state));
    }
    let capability_cell = |tag: Option<&str>, capability: &Capability| CapabilityCell {
        state: capability.state,
        scenarios: tallies.get(&tag).copied().unwrap_or_default(),
        deviations: capability.deviations.clone(),
        reason: capability.reason.clone(),
    };
    let column = Column {
        id: entry.id.clone(),
        path: entry.path.clone(),
        provider: envelope.provider.clone(),
        sdk: envelope.sdk.clone(),
        tck: envelope.tck.clone(),
        revision: revision_id(&canonical),
        release: verification.suite().release.map(str::to_owned),
        completeness: verification.suite().completeness,
        started: run.started().and_then(date),
        verdict: verification.verdict(),
        scenarios: canonical.iter().map(|answer| answer.cell.state).collect(),
        extensions: extensions.iter().map(|answer| answer.cell.state).collect(),
        mandatory: capability_cell(None, &capabilities.mandatory),
        capabilities: capabilities.tags.iter().map(|(tag, it)| (tag.clone(), capability_cell(Some(tag), it))).collect(),
        findings: verification.findings().iter().map(summary).collect(),
    };
    Some(Counted { column, canonical, extensions })
}

fn answer<'a>(scenario: Scenario<'a>, identity: &str, claim: &Claim<'a>) -> Answer {
    let failed = scenario.failed_attempt();
    let state = if scenario.is_extension() {
        CellState::of_extension(scenario.status(), failed.is_some())
    } else {
        CellState::of_canonical(claim.standing(scenario))
    };
    let deviations = claim.deviations_covering(scenario).filter(|_| state == CellState::KnownDeviation);
    let lineage = scenario.lineage();
    Answer {
        identity: identity.to_owned(),
        wording: question::wording(scenario),
        row: Row {
            key: scenario.key().to_owned(),
            path: scenario.path().to_owned(),
            feature: lineage.map_or("", |lineage| &lineage.feature.name).to_owned(),
            rule: lineage.and_then(|lineage| lineage.rule).map(|rule| rule.name.clone()),
            name: scenario.name().to_owned(),
            example: question::example(scenario),
            tags: scenario.tags().map(str::to_owned).collect(),
            agreement: Agreement::TooFewAnswers,
            cells: IndexMap::new(),
        },
        cell: Cell {
            state,
            reworded: false,
            key: None,
            message: failed.and_then(question::message),
            deviations: deviations.take(DEVIATIONS_LISTED).cloned().collect(),
        },
    }
}

fn revision_id(canonical: &[Answer]) -> String {
    let mut lines: Vec<_> =
        canonical.iter().map(|answer| format!("{} {}\n", answer.wording, answer.identity)).collect();
    lines.sort_unstable();
    Digest::of(lines.concat().as_bytes()).to_string().trim_start_matches("sha256:")[..12].to_owned()
}

fn date(time: Timestamp) -> Option<String> {
    Some(jiff::Timestamp::from_second(time.since_epoch().as_secs().try_into().ok()?).ok()?.to_string())
}

fn summary(finding: &Finding) -> FindingSummary {
    FindingSummary {
        code: finding.code.as_str().to_owned(),
        severity: finding.severity,
        message: finding.message.clone(),
        file: file_name(&finding.path),
        line: finding.line,
        count: finding.count,
    }
}

fn cause(error: &OpenError) -> String {
    match error {
        OpenError::Io { path, source } => format!("cannot open {}: {source}", file_name(path)),
        OpenError::Stream { name, source } => format!("cannot read {}: {source}", file_name(name)),
        OpenError::Envelope { path, source } => format!("{}: {source}", file_name(path)),
        OpenError::Results { path, source } => format!("{}: {source}", file_name(path)),
        other => other.to_string(),
    }
}

/// A matrix is published, and is the same wherever it was made, so it names no folder of this machine.
fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
