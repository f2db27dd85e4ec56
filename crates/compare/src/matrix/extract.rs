//! Takes from a report's run what the matrix needs, so that the run can be freed, and makes its column.

use cukeproof_envelope::Digest;
use cukeproof_rollup::{Capability, Claim, Scenario};
use cukeproof_verify::{Verdict, Verification};
use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::cell::{Cell, CellState, Tally};
use super::column::{CapabilityCell, Column};
use super::finding_summary::{FindingSummary, published_signature};
use super::provider::ProviderListing;
use super::row::{Agreement, Row};
use crate::cross_report_keys::CrossReportKeys;
use crate::identity::short_checksum;
use crate::registry::Checked;
use crate::{layout, scenario_text};

/// Every cell could repeat every deviation. The column has them all.
const DEVIATIONS_LISTED: usize = 50;

/// The scenarios of one report.
#[derive(Default)]
pub(super) struct ReportResults {
    pub canonical: Vec<ScenarioResult>,
    pub extensions: Vec<ScenarioResult>,
}

/// One scenario of one report.
pub(super) struct ScenarioResult {
    pub cross_report_key: String,
    pub cross_report_feature: String,
    pub wording: Digest,
    /// The row that it starts if no earlier report has it.
    pub row: Row,
    pub cell: Cell,
}

pub(super) fn results_without_run(verification: Verification) -> (Verification, ReportResults) {
    let results = results(&verification);
    (verification.without_run(), results)
}

/// There are none of an input that is not counted.
fn results(verification: &Verification) -> ReportResults {
    let run = verification.run().filter(|_| verification.verdict() != Verdict::Invalid);
    let Some((run, claim)) = run.zip(verification.claim()) else { return ReportResults::default() };
    let keys = CrossReportKeys::new(run);
    let select = |extensions: bool| {
        let scenarios = run.all_scenarios().filter(|scenario| scenario.is_extension() == extensions);
        scenarios.map(|scenario| scenario_result(scenario, &keys, &claim)).collect()
    };
    ReportResults { canonical: select(false), extensions: select(true) }
}

/// None if the report is not counted.
pub(super) fn column(report: &Checked<ReportResults>, provider: &ProviderListing) -> Option<Column> {
    let verification = report.verification.as_ref().ok().filter(|_| report.is_counted())?;
    let (envelope, capabilities) = (verification.envelope()?, verification.capabilities()?);
    let ReportResults { canonical, extensions } = report.extract.as_ref()?;
    let claim = verification.claim()?;

    // For each tag, its scenarios and the capabilities of the deviations that cover their failures.
    let mut by_tag = HashMap::<Option<&str>, (Tally, IndexSet<Option<&str>>)>::default();
    for ScenarioResult { row, cell, .. } in canonical {
        let tags = row.tags.iter().map(|tag| Some(tag.as_str())).chain(row.tags.is_empty().then_some(None));
        for tag in tags {
            let (tally, deviations_on) = by_tag.entry(tag).or_default();
            tally.add(cell.state);
            deviations_on.extend(cell.deviations.iter().map(|it| it.capability.as_deref()));
        }
    }
    let capability_cell = |tag: Option<&str>, capability: &Capability| {
        let (scenarios, of_failures) = by_tag.get(&tag).cloned().unwrap_or_default();
        // `capability` lists only its first few deviations.
        let named = capability.deviations.iter().map(|it| it.capability.as_deref());
        let deviations_on: IndexSet<_> = named.chain(of_failures).collect();
        let claim: &Claim<'_> = &claim;
        let deviations = deviations_on.into_iter().flat_map(|on| claim.deviations_on(on));
        CapabilityCell {
            state: capability.state,
            scenarios,
            deviations: deviations.take(DEVIATIONS_LISTED).cloned().collect(),
            reason: capability.reason.clone(),
        }
    };
    Some(Column {
        id: report.id.clone(),
        address: report.address.clone(),
        path: report.path.clone(),
        provider: envelope.provider.clone(),
        provider_id: provider.id.clone(),
        badge: provider.badge.clone(),
        page: provider.page.clone(),
        run: layout::run_page(&report.address),
        superseded: report.superseded,
        stale: report.stale,
        signature: published_signature(verification),
        results_per_scenario_only: verification.has_results_per_scenario_only(),
        sdk: envelope.sdk.clone(),
        tck: envelope.tck.clone(),
        revision: revision_id(canonical),
        release: verification.suite().release.map(str::to_owned),
        completeness: verification.suite().completeness,
        started: report.started.map(|started| started.to_string()),
        verdict: verification.verdict(),
        scenarios: canonical.iter().map(|result| result.cell.state).collect(),
        extensions: extensions.iter().map(|result| result.cell.state).collect(),
        mandatory: capability_cell(None, &capabilities.mandatory),
        capabilities: capabilities.tags.iter().map(|(tag, it)| (tag.clone(), capability_cell(Some(tag), it))).collect(),
        deviations: envelope.known_deviations.clone(),
        findings: verification.findings().iter().map(FindingSummary::from).collect(),
    })
}

fn scenario_result<'a>(scenario: Scenario<'a>, keys: &CrossReportKeys<'a>, claim: &Claim<'a>) -> ScenarioResult {
    let failed = scenario.failed_attempt();
    let state = if scenario.is_extension() {
        CellState::of_extension(scenario.status(), failed.is_some())
    } else {
        CellState::of_canonical(claim.standing(scenario))
    };
    let deviations = claim.deviations_covering(scenario).filter(|_| state == CellState::KnownDeviation);
    let lineage = scenario.lineage();
    ScenarioResult {
        cross_report_key: keys.key(scenario),
        cross_report_feature: keys.feature(scenario).to_owned(),
        wording: scenario_text::wording_digest(scenario),
        row: Row {
            key: scenario.key().to_owned(),
            path: scenario.path().to_owned(),
            feature: lineage.map_or("", |lineage| &lineage.feature.name).to_owned(),
            rule: lineage.and_then(|lineage| lineage.rule).map(|rule| rule.name.clone()),
            name: scenario.name().to_owned(),
            example: scenario_text::example(scenario),
            tags: scenario.tags().map(str::to_owned).collect(),
            agreement: Agreement::TooFewAnswers,
            cells: IndexMap::new(),
        },
        cell: Cell {
            state,
            reworded: false,
            key: None,
            message: failed.and_then(scenario_text::message),
            deviations: deviations.take(DEVIATIONS_LISTED).cloned().collect(),
        },
    }
}

fn revision_id(canonical: &[ScenarioResult]) -> String {
    let mut lines: Vec<_> =
        canonical.iter().map(|result| format!("{} {}\n", result.wording, result.cross_report_key)).collect();
    lines.sort_unstable();
    short_checksum(&lines.concat(), 12)
}
