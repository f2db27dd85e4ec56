//! The scenarios and flags that come with this crate.

use crate::FlagSet;

macro_rules! features {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../suite/gherkin/", $name)))),*]
    };
}

/// The file name and text of each feature that asks what the official suite asks.
const BASICS: &[(&str, &str)] = features![
    "identity.feature",
    "values.feature",
    "refusals.feature",
    "targeting.feature",
    "reasons.feature",
    "announcements.feature",
    "start-and-stop.feature"
];

/// Those that ask what it does not.
pub(super) const EXTRAS: &[(&str, &str)] = features![
    "repeated-reads.feature",
    "nested-objects.feature",
    "context-attributes.feature",
    "flag-metadata.feature",
    "flag-changes.feature",
    "outage.feature",
    "provider-status.feature",
];

pub(super) fn features() -> impl Iterator<Item = (&'static str, &'static str)> {
    BASICS.iter().chain(EXTRAS).copied()
}

pub(super) fn flags() -> FlagSet {
    FlagSet::parse(include_str!("../../suite/flags/canonical-flags.json")).expect("every test of this crate parses it")
}
