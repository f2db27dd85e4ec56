//! Lines the examined reports up.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem;

use cukeproof_verify::Release;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::examine::{Answer, Counted, Examined};
use crate::{Cell, Column, Matrix, Revision, Row, Tally};

pub(super) fn assemble(examined: Vec<Examined>) -> Matrix {
    let (mut counted, mut uncounted) = (Vec::new(), Vec::new());
    for input in examined {
        match input {
            Examined::Counted(report) => counted.push(*report),
            Examined::Uncounted(input) => uncounted.push(*input),
        }
    }
    counted.sort_by_cached_key(|Counted { column: Column { provider, .. }, .. }| {
        (provider.name.to_lowercase(), provider.language.clone(), provider.configuration.clone())
    });
    let revisions = revisions(&counted);

    // The first report that has a scenario words its row, so those of the first revision go first.
    let mut order: Vec<usize> = (0..counted.len()).collect();
    order.sort_by_key(|index| revisions.get_index_of(&counted[*index].column.revision));
    let (mut canonical, mut extensions) = (Vec::new(), Vec::new());
    for index in order {
        canonical.push((index, mem::take(&mut counted[index].canonical)));
        extensions.push((index, mem::take(&mut counted[index].extensions)));
    }
    let reports: Vec<Column> = counted.into_iter().map(|report| report.column).collect();
    let capabilities: BTreeSet<_> = reports.iter().flat_map(|report| report.capabilities.keys()).collect();
    Matrix {
        schema_version: Matrix::SCHEMA_VERSION,
        revisions: revisions.into_values().collect(),
        capabilities: capabilities.into_iter().cloned().collect(),
        scenarios: rows(&reports, canonical),
        extensions: rows(&reports, extensions),
        reports,
        uncounted,
    }
}

/// Official releases from the newest down, then the others by how many reports ran them.
fn revisions(counted: &[Counted]) -> IndexMap<String, Revision> {
    let mut revisions = IndexMap::new();
    for Counted { column, .. } in counted {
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

/// `answers` has each report's place in `reports`, and its scenarios.
fn rows(reports: &[Column], answers: Vec<(usize, Vec<Answer>)>) -> Vec<Row> {
    let mut rows = IndexMap::new();
    for (index, answers) in answers {
        for Answer { identity, wording, row, cell } in answers {
            let key = row.key.clone();
            let (row, first_wording, cells) = rows.entry(identity).or_insert_with(|| (row, wording, Vec::new()));
            let key = Some(key).filter(|key| *key != row.key);
            cells.push((index, Cell { reworded: wording != *first_wording, key, ..cell }));
        }
    }

    // Runners take features in any order. A row that only a later revision has joins its outline.
    let mut outlines = HashMap::default();
    let mut placed = Vec::with_capacity(rows.len());
    for (identity, (mut row, _, mut cells)) in rows {
        cells.sort_by_key(|(index, _)| *index);
        row.cells = cells.into_iter().map(|(index, cell)| (reports[index].id.clone(), cell)).collect();
        row.agreement = row.comparable().map(|(_, state)| state).collect::<Tally>().into();
        let feature = identity.split(" :: ").next().unwrap_or_default().to_owned();
        let place = *outlines.entry((feature.clone(), row.rule.clone(), row.name.clone())).or_insert(placed.len());
        placed.push(((feature, place), row));
    }
    placed.sort_by(|(a, _), (b, _)| a.cmp(b));
    placed.into_iter().map(|(_, row)| row).collect()
}
