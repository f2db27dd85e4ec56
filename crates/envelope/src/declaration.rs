use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::json::null_as_default;

/// Tags that the suite keeps for later use, and that no report may claim.
pub const RESERVED_CAPABILITIES: &[&str] = &["@caching"];

/// The capabilities that a provider claims.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
#[non_exhaustive]
pub struct Declaration {
    /// Tags, each with its `@`. A scenario runs only if all its tags are here.
    #[serde(deserialize_with = "null_as_default")]
    pub declared: Vec<String>,
    /// Tags that cannot apply to this provider, each with the reason. An empty map is not written.
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "IndexMap::is_empty")]
    pub not_applicable: IndexMap<String, String>,
}

impl Declaration {
    /// Declares these tags, each with its `@`.
    pub fn new(declared: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { declared: declared.into_iter().map(Into::into).collect(), not_applicable: IndexMap::new() }
    }

    /// What makes this declaration unusable: one conflict for each tag at fault.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let declared: IndexSet<&String> = self.declared.iter().collect();
        let withheld = self.not_applicable.keys().filter(|tag| !declared.contains(tag));
        let conflict = |tag: &String| {
            if RESERVED_CAPABILITIES.contains(&tag.as_str()) {
                Some(Conflict::Reserved { tag: tag.clone() })
            } else if declared.contains(tag) && self.not_applicable.contains_key(tag) {
                Some(Conflict::DeclaredAndNotApplicable { tag: tag.clone() })
            } else {
                None
            }
        };
        declared.iter().copied().chain(withheld).filter_map(conflict).collect()
    }
}

/// A tag that a report may not use as it does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Conflict {
    /// The report both claims the tag and says that it cannot apply.
    #[error("{tag} is both declared and not applicable")]
    DeclaredAndNotApplicable {
        /// The tag, with its `@`.
        tag: String,
    },
    /// The tag is one of [`RESERVED_CAPABILITIES`].
    #[error("{tag} is reserved, so a report may not name it")]
    Reserved {
        /// The tag, with its `@`.
        tag: String,
    },
}

/// A defect that the author acknowledges. It never changes a result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "an object")]
#[non_exhaustive]
pub struct KnownDeviation {
    /// The tag whose scenarios it covers; without one it covers untagged scenarios.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// The URL where the defect is tracked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issue: Option<String>,
    /// What the provider does wrong. Older reports may lack it; writing a report needs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

impl KnownDeviation {
    /// A deviation that covers untagged scenarios until `capability` is set.
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: Some(summary.into()), ..Self::default() }
    }
}
