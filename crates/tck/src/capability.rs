//! The tags that gate scenarios, and what an adopter has said of each.

use cukeproof_envelope::{Declaration, RESERVED_CAPABILITIES};
use indexmap::{IndexMap, IndexSet};

use crate::ConfigError;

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
pub const EXTRA_CAPABILITIES: &[&str] =
    &["@context-attributes", "@flag-changes", "@flag-metadata", "@nested-objects", "@outage", "@repeated-reads"];

/// Official capabilities that `open-feature` gives no way to examine, each with what it lacks.
const INEXPRESSIBLE: &[(&str, &str)] = &[
    ("@events", "it has no provider events"),
    ("@stale", "it has no event by which a provider could say that it is stale"),
    ("@configuration-change", "it has no event by which a provider could announce a change"),
    ("@lifecycle", "initialising has no result, and providers have no shutdown"),
    ("@unavailable", "a provider cannot report that it failed to initialise"),
    ("@reinitialization", "providers have no shutdown to come back from"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagKind {
    Declarable,
    Inexpressible(&'static str),
    Reserved,
    Unknown,
}

impl TagKind {
    pub(crate) fn of(tag: &str) -> Self {
        if declarable().any(|known| known == tag) {
            Self::Declarable
        } else if let Some((_, lack)) = INEXPRESSIBLE.iter().find(|(known, _)| *known == tag) {
            Self::Inexpressible(lack)
        } else if RESERVED_CAPABILITIES.contains(&tag) {
            Self::Reserved
        } else {
            Self::Unknown
        }
    }
}

pub(crate) fn declarable() -> impl Iterator<Item = &'static str> {
    OFFICIAL_CAPABILITIES.iter().chain(EXTRA_CAPABILITIES).copied()
}

pub(crate) fn require_declarable(tag: &str) -> Result<(), ConfigError> {
    let tag = tag.to_owned();
    match TagKind::of(&tag) {
        TagKind::Declarable => Ok(()),
        TagKind::Inexpressible(lack) => Err(ConfigError::Inexpressible { tag, lack }),
        TagKind::Reserved => Err(ConfigError::Reserved { tag }),
        TagKind::Unknown => Err(ConfigError::UnknownCapability { tag }),
    }
}

/// What the adopter claims.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub(crate) named: IndexSet<String>,
    /// Whether to claim every declarable tag that is not marked not applicable.
    pub(crate) all: bool,
    pub(crate) not_applicable: IndexMap<String, String>,
}

impl Claims {
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        self.named.iter().chain(self.not_applicable.keys()).try_for_each(|tag| require_declarable(tag))?;
        for (tag, reason) in &self.not_applicable {
            if self.named.contains(tag) {
                return Err(ConfigError::DeclaredAndNotApplicable { tag: tag.clone() });
            }
            if reason.trim().is_empty() {
                return Err(ConfigError::NoReason { tag: tag.clone() });
            }
        }
        Ok(())
    }

    pub(crate) fn declares(&self, tag: &str) -> bool {
        let implied = self.all && TagKind::of(tag) == TagKind::Declarable && !self.not_applicable.contains_key(tag);
        implied || self.named.contains(tag)
    }

    /// Why a scenario with these tags must be skipped, if it must. A tag that is no capability gates nothing.
    pub(crate) fn skip_reason<'a>(&self, tags: impl Iterator<Item = &'a str>) -> Option<String> {
        let reason = |tag: &str| match (TagKind::of(tag), self.not_applicable.get(tag)) {
            (TagKind::Inexpressible(lack), _) => Some(format!("the Rust SDK cannot express {tag}: {lack}")),
            (TagKind::Declarable, Some(why)) => Some(format!("{tag} does not apply to this provider: {why}")),
            (TagKind::Declarable, None) if !self.declares(tag) => Some(format!("the provider does not declare {tag}")),
            _ => None,
        };
        let reasons: IndexSet<String> = tags.filter_map(reason).collect();
        (!reasons.is_empty()).then(|| Vec::from_iter(reasons).join("; "))
    }

    /// The claims as a report makes them: only on the tags that `keep` accepts.
    pub(crate) fn declaration(&self, keep: impl Fn(&str) -> bool) -> Declaration {
        let mut declaration = Declaration::new(declarable().filter(|tag| self.declares(tag) && keep(tag)));
        declaration.not_applicable = self.not_applicable.clone();
        declaration.not_applicable.retain(|tag, _| keep(tag));
        declaration
    }
}
