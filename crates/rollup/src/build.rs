use cukeproof_messages::Ci;
use serde::{Deserialize, Serialize};

use crate::Run;

/// What a run tested, and in which CI build.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Build {
    /// The commit.
    pub commit: Option<String>,
    /// The branch.
    pub branch: Option<String>,
    /// The page of the build. It is the user's text, and may not be a URL.
    pub build_url: Option<String>,
    /// The Git remote.
    pub repository: Option<String>,
}

impl Build {
    /// Its values, and those of `other` where it has none. An empty value is none, as an unset variable gives in CI.
    #[must_use]
    pub fn or(self, other: Build) -> Build {
        let first = |own: Option<String>, other: Option<String>| own.into_iter().chain(other).find(|it| !it.is_empty());
        Build {
            commit: first(self.commit, other.commit),
            branch: first(self.branch, other.branch),
            build_url: first(self.build_url, other.build_url),
            repository: first(self.repository, other.repository),
        }
    }
}

impl Run {
    /// What was [given](Self::set_build), and otherwise what its streams say.
    pub fn build(&self) -> Build {
        let of = |ci: &Ci| Build {
            commit: ci.git.as_ref().map(|git| git.revision.clone()),
            branch: ci.git.as_ref().and_then(|git| git.branch.clone()),
            build_url: ci.url.clone(),
            repository: ci.git.as_ref().map(|git| git.remote.clone()),
        };
        self.shards.iter().filter_map(|shard| shard.meta()?.1.ci.as_ref()).map(of).fold(self.build.clone(), Build::or)
    }

    /// Says what it tested, in place of what its streams say.
    pub fn set_build(&mut self, build: Build) {
        self.build = build.or(Build::default());
    }
}
