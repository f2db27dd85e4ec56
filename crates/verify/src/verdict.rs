use std::fmt;

use cukeproof_rollup::Completeness;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::release::Release;

/// Whether a report can be trusted, and whether its results match its claim. It is not a grade:
/// a provider that declares nothing and passes the mandatory scenarios has `passed`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The provider did all that it claims.
    Passed,
    /// It did, apart from defects that it acknowledges and the results show.
    KnownDeviations,
    /// It did not do what it claims.
    Failed,
    /// The report cannot be trusted.
    Invalid,
}

impl Verdict {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it is `passed` or `known-deviations`.
    pub fn is_success(self) -> bool {
        matches!(self, Verdict::Passed | Verdict::KnownDeviations)
    }
}

/// What a report's features were compared with. It displays as a phrase to put beside a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuiteCheck {
    /// The [name](crate::Release::name) of the official release, if it was one.
    pub release: Option<&'static str>,
    /// Whether the report is shown to be complete.
    pub completeness: Completeness,
}

impl<'de> Deserialize<'de> for SuiteCheck {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Written {
            release: Option<String>,
            completeness: Completeness,
        }
        let Written { release, completeness } = Written::deserialize(deserializer)?;
        let known = |name: String| {
            Release::named(&name)
                .map(Release::name)
                .ok_or_else(|| de::Error::custom(format!("unknown release {name:?}")))
        };
        Ok(SuiteCheck { release: release.map(known).transpose()?, completeness })
    }
}

impl fmt::Display for SuiteCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "completeness {}", self.completeness)?;
        match (self.release, self.completeness) {
            (Some(release), _) => write!(f, " against official suite {release}"),
            (None, Completeness::Proven) => f.write_str(" against the given suite"),
            (None, _) => Ok(()),
        }
    }
}
