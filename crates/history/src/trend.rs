use std::str::FromStr;

use cukeproof_rollup::Status;
use serde::{Deserialize, Serialize};

use crate::{ParseError, Strip};

/// After so many bad runs in a row a scenario is failing, however flaky it was before.
const RUNS_TO_BE_FAILING: usize = 3;

/// How a scenario has fared. "Bad" is [neither passed nor skipped](Status::is_bad).
///
/// Trends are ordered by how much attention they need, the most first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Trend {
    /// It is bad now, and was not in its run before.
    NewlyFailing,
    /// It was bad in each of its last three runs; or it is bad now, and neither flaky nor newly failing.
    Failing,
    /// It passed on a retry in any run, or began to fail twice or more.
    Flaky,
    /// It passes now, and was bad in its run before.
    Fixed,
    /// None of the others. That says nothing of passing: a scenario that is always skipped is stable.
    Stable,
}

impl Trend {
    /// Every trend, in order.
    pub const ALL: &[Trend] = <Self as strum::VariantArray>::VARIANTS;

    /// The trend of a scenario with these marks. Runs that lack it or skipped it are passed over.
    ///
    /// A first result that is bad is newly failing, except in the strip's first run, before which nothing is known.
    pub fn of(strip: &Strip) -> Trend {
        Trend::without_outages(strip, &[])
    }

    /// The same, where the runs that were outages say nothing of flakiness or of what is new.
    pub(crate) fn without_outages(strip: &Strip, outages: &[bool]) -> Trend {
        let Some((last_run, now)) = strip.present().next_back() else { return Trend::Stable };
        let ran = || strip.present().filter(|(_, mark)| mark.status != Status::Skipped);
        let telling = || ran().filter(|(place, _)| *place == last_run || outages.get(*place) != Some(&true));
        let bad: Vec<bool> = telling().map(|(_, mark)| mark.status.is_bad()).collect();
        let bad_spells = bad.chunk_by(|a, b| a == b).filter(|spell| spell[0]).count();
        let is_bad = now.status.is_bad();
        if is_bad && bad.ends_with(&[true; RUNS_TO_BE_FAILING]) {
            Trend::Failing
        } else if bad_spells >= 2 || telling().any(|(_, mark)| mark.flaky) {
            Trend::Flaky
        } else if is_bad && !bad.ends_with(&[true; 2]) && last_run > 0 {
            Trend::NewlyFailing
        } else if is_bad {
            Trend::Failing
        } else if now.status == Status::Passed && ran().nth_back(1).is_some_and(|(_, mark)| mark.status.is_bad()) {
            Trend::Fixed
        } else {
            Trend::Stable
        }
    }

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Trend {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Trend::ALL.iter().copied().find(|trend| trend.as_str().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = Trend::ALL.iter().map(|trend| trend.as_str()).collect();
            ParseError { expected: format!("one of {}", names.join(", ")) }
        })
    }
}
