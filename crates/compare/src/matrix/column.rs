use std::collections::BTreeMap;

use cukeproof_envelope::{KnownDeviation, Provider, Sdk, Tck};
use cukeproof_rollup::CapabilityState;
use cukeproof_verify::{Completeness, Signature, Verdict};
use serde::{Deserialize, Serialize};

use super::cell::Tally;
use super::finding_summary::FindingSummary;
use super::stored_fields;

/// A report that can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Column {
    /// See [`Entry::id`](crate::Entry::id).
    #[serde(deserialize_with = "stored_fields::id")]
    pub id: String,
    /// See [`Entry::address`](crate::Entry::address).
    #[serde(default, deserialize_with = "stored_fields::id")]
    pub address: String,
    /// See [`Entry::path`](crate::Entry::path).
    pub path: String,
    /// The provider, as its envelope names it.
    pub provider: Provider,
    /// The [id](crate::ProviderListing::id) of its provider, which all that provider's versions share.
    #[serde(default)]
    pub provider_id: String,
    /// The path of its provider's badge on the site. That shows the leading report.
    #[serde(default)]
    pub badge: String,
    /// The path of its provider's page there.
    #[serde(default)]
    pub page: String,
    /// The path of its own run report there.
    #[serde(default)]
    pub run: String,
    /// Whether another report of its provider leads.
    #[serde(default)]
    pub superseded: bool,
    /// Whether it is older than the manifest allows, or has no believable date to tell by.
    #[serde(default)]
    pub stale: bool,
    /// Who signed it, as far as that was checked.
    #[serde(default)]
    pub signature: Signature,
    /// Whether its stream has one result for each scenario, and none for the steps.
    #[serde(default)]
    pub results_per_scenario_only: bool,
    /// The SDK that it ran in.
    pub sdk: Sdk,
    /// The test kit, with the revision that the report says it ran.
    pub tck: Tck,
    /// The [id](Revision::id) of the scenarios that it really ran.
    pub revision: String,
    /// The official release that its features are, if they are one.
    pub release: Option<String>,
    /// Whether it is shown to hold every scenario of its suite.
    pub completeness: Completeness,
    /// When its stream says that the run started, as in RFC 3339, in UTC and whole seconds.
    pub started: Option<String>,
    /// Its verdict, which is never `invalid`.
    #[serde(deserialize_with = "stored_fields::counted_verdict")]
    pub verdict: Verdict,
    /// Its canonical scenarios.
    pub scenarios: Tally,
    /// Its extension scenarios.
    pub extensions: Tally,
    /// Its untagged scenarios.
    pub mandatory: CapabilityCell,
    /// Each tag that it declares, calls not applicable, or has on a canonical scenario.
    pub capabilities: BTreeMap<String, CapabilityCell>,
    /// Every deviation in its envelope.
    #[serde(default)]
    pub deviations: Vec<KnownDeviation>,
    /// What verifying it found, gravest first.
    pub findings: Vec<FindingSummary>,
}

impl Column {
    /// What it shows of the capability with this tag, or with `None` of the mandatory scenarios.
    pub fn capability(&self, tag: Option<&str>) -> Option<&CapabilityCell> {
        tag.map_or(Some(&self.mandatory), |tag| self.capabilities.get(tag))
    }
}

/// What one report shows of one capability, or of the mandatory scenarios.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CapabilityCell {
    /// Its state, as `verify` gives it.
    pub state: CapabilityState,
    /// The scenarios that carry its tag in the report's revision.
    pub scenarios: Tally,
    /// The deviations behind its failures, or behind its being withheld.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deviations: Vec<KnownDeviation>,
    /// Why it does not apply, in the provider's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A set of canonical scenarios with one wording. It is read from the streams, whatever the envelopes say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Revision {
    /// Twelve digits of a checksum of its scenarios' names, rows, tags and steps.
    pub id: String,
    /// The official release that has these scenarios, if a report shows that.
    pub release: Option<String>,
    /// How many scenarios it has.
    pub scenarios: usize,
    /// How many counted reports ran it.
    pub reports: usize,
}
