use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::column::{Column, Revision};
use super::provider::ProviderListing;
use super::row::Row;
use super::stored_fields;
use super::uncounted::Uncounted;
use crate::identity::Identity;

/// Many reports side by side, each verified. It has no score, and its order is no ranking.
///
/// It serialises as `matrix.json`, and [`Matrix::read_json`] opens that again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Matrix {
    /// The version of the JSON format.
    pub schema_version: u32,
    /// The sets of canonical scenarios that the reports ran. The first is the one that others are compared with.
    pub revisions: Vec<Revision>,
    /// Every capability of a counted report, in name order.
    pub capabilities: Vec<String>,
    /// Every provider that a report or the manifest names, by name, language and configuration.
    #[serde(default)]
    pub providers: Vec<ProviderListing>,
    /// The reports that are counted, in the order of their providers and then from the highest version down.
    pub reports: Vec<Column>,
    /// The inputs that are not.
    pub uncounted: Vec<Uncounted>,
    /// The canonical scenarios of every revision, by feature and then in authored order.
    pub scenarios: Vec<Row>,
    /// The adopters' own scenarios, which bear on nothing else.
    pub extensions: Vec<Row>,
    /// The age past which the manifest calls a report [stale](Column::stale).
    #[serde(default)]
    pub stale_after_days: Option<u32>,
    /// The provider of each [id](crate::Entry::id).
    #[serde(default, deserialize_with = "stored_fields::id_owners")]
    pub id_owners: BTreeMap<String, Identity>,
}

impl Matrix {
    /// The version of the JSON format that this release writes. Later releases read it too.
    pub const SCHEMA_VERSION: u32 = 1;

    /// The provider with this identity.
    pub fn provider(&self, identity: &Identity) -> Option<&ProviderListing> {
        self.providers.iter().find(|provider| provider.identity == *identity)
    }

    /// A provider's counted reports, newest first.
    pub fn reports_of<'a>(&'a self, provider: &'a ProviderListing) -> impl Iterator<Item = &'a Column> {
        provider.reports.iter().filter_map(|id| self.report(id))
    }

    /// Its inputs that are not counted, newest first.
    pub fn uncounted_of<'a>(&'a self, provider: &'a ProviderListing) -> impl Iterator<Item = &'a Uncounted> {
        provider.uncounted.iter().filter_map(|id| self.uncounted.iter().find(|input| input.id == *id))
    }

    /// The counted report with this [id](Column::id).
    pub fn report(&self, id: &str) -> Option<&Column> {
        self.reports.iter().find(|report| report.id == id)
    }
}
