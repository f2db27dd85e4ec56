//! Which files a matrix's site has, besides its first page, its model and its run reports.

use std::collections::{BTreeMap, HashSet};

use cukeproof_compare::{Matrix, ProviderListing, layout};

use super::badge::NamedBadge;

pub(super) enum SiteFile<'a> {
    Badge(NamedBadge),
    ProviderPage(&'a ProviderListing, NamedBadge),
    /// A page that leads to this path.
    Redirect(String),
}

/// By their paths.
pub(super) fn files_of(matrix: &Matrix) -> BTreeMap<String, SiteFile<'_>> {
    let mut files = BTreeMap::new();
    let counted = matrix.reports.iter().map(|report| (&report.address, NamedBadge::from(report)));
    for (address, badge) in counted.chain(matrix.uncounted.iter().map(|input| (&input.address, input.into()))) {
        files.insert(layout::report_badge(address), SiteFile::Badge(badge));
    }
    for provider in &matrix.providers {
        let Some(badge) = badge_of(matrix, provider) else { continue };
        // The address that it had before a manifest gave it an id goes on working.
        let (address, page) = (provider.identity.address(), layout::provider_page(&provider.id));
        files.insert(layout::provider_page(&address), SiteFile::Redirect(page.clone()));
        files.extend([&address, &provider.id].map(|id| (layout::provider_badge(id), SiteFile::Badge(badge.clone()))));
        files.insert(page, SiteFile::ProviderPage(provider, badge));
    }
    files
}

pub(super) fn input_addresses(matrix: &Matrix) -> impl Iterator<Item = &str> {
    let counted = matrix.reports.iter().map(|report| report.address.as_str());
    counted.chain(matrix.uncounted.iter().map(|input| input.address.as_str()))
}

pub(super) fn addresses_with_run_reports(matrix: &Matrix) -> HashSet<&str> {
    let uncounted = matrix.uncounted.iter().filter(|input| input.reason.has_run_report()).map(|input| &input.address);
    matrix.reports.iter().map(|report| &report.address).chain(uncounted).map(String::as_str).collect()
}

/// That of its leading report or, if none is counted, of its newest.
fn badge_of(matrix: &Matrix, provider: &ProviderListing) -> Option<NamedBadge> {
    let leading = matrix.reports_of(provider).next().map(NamedBadge::from);
    leading.or_else(|| matrix.uncounted_of(provider).next().map(NamedBadge::from))
}
