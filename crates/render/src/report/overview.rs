//! What all of a report's pages say of the whole run, worked out once.

use std::collections::BTreeSet;

use cukeproof_rollup::Counts;
use indexmap::IndexSet;

use super::case::Case;
use super::data::ReportData;
use super::feature_tree::FeatureTree;
use super::paging::Paging;
use super::tags::TagMeaning;
use crate::html::Look;

pub(super) struct Overview<'a> {
    pub tree: FeatureTree<'a>,
    pub paging: Paging,
    pub counts: Counts,
    /// A report's verdict, or else the run's outcome.
    pub look: Look,
    pub has_traffic: bool,
    /// What the filters offer. Every part offers all, so that a filter can be carried from one to the next.
    pub tags: BTreeSet<&'a str>,
    pub categories: BTreeSet<&'a str>,
    pub services: BTreeSet<&'a str>,
    pub environments: IndexSet<&'a str>,
    pub owners: BTreeSet<&'a str>,
    pub trends: BTreeSet<&'static str>,
}

impl<'a> Overview<'a> {
    pub fn new(data: &ReportData<'a>, may_split: bool) -> Self {
        let mut tree = FeatureTree::new(data);
        let (mut tags, mut categories) = (BTreeSet::new(), BTreeSet::new());
        for tag in tree.cases.iter().flat_map(|case| &case.tags) {
            match TagMeaning::of(tag) {
                TagMeaning::Category(name) => categories.insert(name),
                _ => tags.insert(*tag),
            };
        }
        let services: BTreeSet<_> = tree.cases.iter().flat_map(|case| case.services(data.joined)).collect();
        Overview {
            paging: Paging::new(&mut tree, data, may_split),
            counts: tree.counts(0..tree.cases.len()),
            look: match data.not_counted {
                Some(_) => Look::NOT_COUNTED,
                None => data.verdict.map_or_else(|| data.run.outcome().into(), Look::from),
            },
            has_traffic: !services.is_empty(),
            environments: data.run.environments().into_iter().collect(),
            owners: tree.cases.iter().flat_map(|case| case.owners(data)).collect(),
            trends: tree.cases.iter().flat_map(Case::trend_names).collect(),
            tags,
            categories,
            services,
            tree,
        }
    }
}
