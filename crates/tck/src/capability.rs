//! The tags that gate scenarios.

use cukeproof_envelope::RESERVED_CAPABILITIES;

/// The capabilities of the official suite that a Rust provider can declare.
pub const OFFICIAL_CAPABILITIES: &[&str] = &[
    "@disabled-flags",
    "@fully-typed-values",
    "@large-integers",
    "@numeric-coercion",
    "@object",
    "@standard-reasons",
    "@string-typing",
    "@targeting",
    "@variants",
];

/// The capabilities that gate this crate's extra scenarios. A report on another suite never names them.
pub const EXTRA_CAPABILITIES: &[&str] = &[
    "@context-attributes",
    "@flag-changes",
    "@flag-metadata",
    "@nested-objects",
    "@outage",
    "@repeated-reads",
    "@provider-status",
];

/// The official capabilities that only a provider behind an adapter can declare, since Rust's SDK cannot express them.
const EVENTS_AND_LIFECYCLE: &[&str] =
    &["@configuration-change", "@events", "@lifecycle", "@reinitialization", "@stale", "@unavailable"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagKind {
    Declarable,

    Reserved,
    Unknown,
}

impl TagKind {
    pub(crate) fn of(tag: &str) -> Self {
        if declarable().any(|known| known == tag) {
            Self::Declarable
        } else if RESERVED_CAPABILITIES.contains(&tag) {
            Self::Reserved
        } else {
            Self::Unknown
        }
    }
}

pub(crate) fn declarable() -> impl Iterator<Item = &'static str> {
    OFFICIAL_CAPABILITIES.iter().chain(EVENTS_AND_LIFECYCLE).chain(EXTRA_CAPABILITIES).copied()
}
