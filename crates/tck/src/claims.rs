//! What an adopter has said of each capability.

use cukeproof_envelope::Declaration;
use indexmap::{IndexMap, IndexSet};

use crate::ConfigError;
use crate::capability::{TagKind, declarable};
use crate::sdk::SdkFacts;

/// What the adopter claims.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub(crate) named: IndexSet<String>,
    /// Whether to claim every declarable tag that is not marked not applicable.
    pub(crate) all: bool,
    pub(crate) not_applicable: IndexMap<String, String>,
}

/// The claims, with the SDK that decides which can be made.
pub(crate) struct Gate<'a> {
    pub(crate) claims: &'a Claims,
    pub(crate) sdk: &'a SdkFacts,
}

impl Gate<'_> {
    pub(crate) fn require_declarable(&self, tag: &str) -> Result<(), ConfigError> {
        let tag = tag.to_owned();
        match (TagKind::of(&tag), self.sdk.inexpressible.get(&tag)) {
            (TagKind::Reserved, _) => Err(ConfigError::Reserved { tag }),
            (TagKind::Unknown, _) => Err(ConfigError::UnknownCapability { tag }),
            (_, Some(lack)) => Err(ConfigError::Inexpressible { tag, sdk: self.sdk.title(), lack: lack.clone() }),
            (TagKind::Declarable, None) => Ok(()),
        }
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        self.claims
            .named
            .iter()
            .chain(self.claims.not_applicable.keys())
            .try_for_each(|tag| self.require_declarable(tag))?;
        for (tag, reason) in &self.claims.not_applicable {
            if self.claims.named.contains(tag) {
                return Err(ConfigError::DeclaredAndNotApplicable { tag: tag.clone() });
            }
            if reason.trim().is_empty() {
                return Err(ConfigError::NoReason { tag: tag.clone() });
            }
        }
        Ok(())
    }

    pub(crate) fn declares(&self, tag: &str) -> bool {
        let implied =
            self.claims.all && self.require_declarable(tag).is_ok() && !self.claims.not_applicable.contains_key(tag);
        implied || self.claims.named.contains(tag)
    }

    /// Why a scenario with these tags must be skipped, if it must. A tag that is no capability gates nothing.
    pub(crate) fn skip_reason<'a>(&self, tags: impl Iterator<Item = &'a str>) -> Option<String> {
        let reason = |tag: &str| match (TagKind::of(tag), self.claims.not_applicable.get(tag)) {
            (TagKind::Declarable, _) if let Some(lack) = self.sdk.inexpressible.get(tag) => {
                Some(format!("{} cannot express {tag}: {lack}", self.sdk.title()))
            }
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
        declaration.not_applicable = self.claims.not_applicable.clone();
        declaration.not_applicable.retain(|tag, _| keep(tag));
        declaration
    }
}
