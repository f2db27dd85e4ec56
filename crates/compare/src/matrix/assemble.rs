//! Makes one matrix of the checked reports.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem;

use cukeproof_verify::Release;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::cell::{Cell, Tally};
use super::column::{Column, Revision};
use super::extract::{self, ReportResults, ScenarioResult};
use super::model::Matrix;
use super::provider::ProviderListing;
use super::row::Row;
use super::uncounted::Uncounted;
use crate::identity::Identity;
use crate::registry::{Checked, Manifest};
use crate::version::VersionOrder;

pub(super) fn assemble(mut checked: Vec<Checked<ReportResults>>, manifest: Option<&Manifest>) -> Matrix {
    let id_owners = checked.iter().filter_map(|it| Some((it.id.clone(), it.identity()?))).collect();
    checked.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    let providers = ProviderListing::list(&checked, manifest);
    let (mut counted, mut uncounted) = (Vec::new(), Vec::new());
    for input in checked {
        match input.identity().and_then(|identity| extract::column(&input, &providers[&identity])) {
            Some(column) => counted.push((column, input.extract.unwrap_or_default())),
            None => uncounted.push(Uncounted::new(&input)),
        }
    }
    counted.sort_by_cached_key(|(Column { provider, .. }, _)| {
        (Identity::from(provider).sort_key(), Reverse(VersionOrder::new(provider.version.as_deref())))
    });
    let (reports, mut results): (Vec<Column>, Vec<ReportResults>) = counted.into_iter().unzip();
    let revisions = revisions(&reports);

    // The first report that has a scenario words its row, so those of the first revision go first.
    let mut order: Vec<usize> = (0..reports.len()).collect();
    order.sort_by_key(|index| revisions.get_index_of(&reports[*index].revision));
    let (mut canonical, mut extensions) = (Vec::new(), Vec::new());
    for index in order {
        canonical.push((index, mem::take(&mut results[index].canonical)));
        extensions.push((index, mem::take(&mut results[index].extensions)));
    }
    let capabilities: BTreeSet<_> = reports.iter().flat_map(|report| report.capabilities.keys()).collect();
    let mut providers: Vec<_> = providers.into_values().collect();
    providers.sort_by_cached_key(|provider| provider.identity.sort_key());
    Matrix {
        schema_version: Matrix::SCHEMA_VERSION,
        revisions: revisions.into_values().collect(),
        capabilities: capabilities.into_iter().cloned().collect(),
        scenarios: rows(&reports, canonical),
        extensions: rows(&reports, extensions),
        providers,
        reports,
        uncounted,
        stale_after_days: manifest.and_then(Manifest::stale_after_days),
        id_owners,
    }
}

/// Official releases from the newest down, then the others by how many reports ran them.
fn revisions(reports: &[Column]) -> IndexMap<String, Revision> {
    let mut revisions = IndexMap::new();
    for column in reports {
        let revision = revisions.entry(column.revision.clone()).or_insert_with(|| Revision {
            id: column.revision.clone(),
            release: None,
            scenarios: column.scenarios.total,
            reports: 0,
        });
        revision.reports += 1;
        revision.release = revision.release.take().or_else(|| column.release.clone());
    }
    revisions.sort_by_cached_key(|id, revision| {
        let age = Release::all().iter().position(|release| Some(release.name()) == revision.release.as_deref());
        (Reverse((age, revision.reports, revision.scenarios)), id.clone())
    });
    revisions
}

/// `results` has each report's place in `reports`, and its scenarios.
fn rows(reports: &[Column], results: Vec<(usize, Vec<ScenarioResult>)>) -> Vec<Row> {
    let mut rows = IndexMap::new();
    for (index, results) in results {
        for ScenarioResult { cross_report_key, cross_report_feature, wording, row, cell } in results {
            let key = row.key.clone();
            let (row, _, first_wording, cells) =
                rows.entry(cross_report_key).or_insert_with(|| (row, cross_report_feature, wording, Vec::new()));
            let key = Some(key).filter(|key| *key != row.key);
            cells.push((index, Cell { reworded: wording != *first_wording, key, ..cell }));
        }
    }

    // Runners take features in any order. A row that only a later revision has joins its outline.
    let mut outlines = HashMap::default();
    let mut placed = Vec::with_capacity(rows.len());
    for (mut row, feature, _, mut cells) in rows.into_values() {
        cells.sort_by_key(|(index, _)| *index);
        row.cells = cells.into_iter().map(|(index, cell)| (reports[index].id.clone(), cell)).collect();
        row.agreement = row.comparable().map(|(_, state)| state).collect::<Tally>().into();
        let place = *outlines.entry((feature.clone(), row.rule.clone(), row.name.clone())).or_insert(placed.len());
        placed.push(((feature, place), row));
    }
    placed.sort_by(|(a, _), (b, _)| a.cmp(b));
    placed.into_iter().map(|(_, row)| row).collect()
}
