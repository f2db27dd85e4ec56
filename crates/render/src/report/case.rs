//! A scenario, outline row or logged test: anything that has a status and a link.

use std::collections::BTreeSet;
use std::time::Duration;

use cukeproof_captures::{Joined, Sequence, Test, Tested};
use cukeproof_history::ScenarioTrend;
use cukeproof_rollup::{Scenario, Status};
use sha2::{Digest, Sha256};

use super::data::ReportData;
use crate::html::Look;

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Scenario(Scenario<'a>),
    Test(&'a Test),
    /// It is in a feature, and the stream has no pickle for it.
    Absent,
}

pub(super) struct Case<'a> {
    pub subject: Subject<'a>,
    pub anchor: String,
    pub name: &'a str,
    /// Its own and inherited tags.
    pub tags: Vec<&'a str>,
    /// The values of its row, by column.
    pub cells: Vec<(&'a str, &'a str)>,
    /// Whether its steps are exactly its outline's, with those values filled in.
    pub has_steps_of_outline: bool,
    pub tested: Option<Tested>,
    pub trend: Option<&'a ScenarioTrend>,
}

/// The address of a scenario, relative to its report's folder.
pub(crate) fn scenario_link(key: &str) -> String {
    format!("index.html#{}", anchor('s', key))
}

/// An id that owes nothing to a run's ids or order, so that links outlive the run.
pub(super) fn anchor(kind: char, key: &str) -> String {
    let digits = Sha256::digest(key).iter().take(6).fold(0, |digits, byte| digits << 8 | u64::from(*byte));
    format!("{kind}-{digits:012x}")
}

impl<'a> Case<'a> {
    pub fn of_scenario(scenario: Scenario<'a>, data: &ReportData<'a>) -> Self {
        Case {
            subject: Subject::Scenario(scenario),
            anchor: anchor('s', scenario.key()),
            name: scenario.name(),
            tags: scenario.tags().collect(),
            cells: scenario.example().iter().flat_map(|row| row.cells()).collect(),
            has_steps_of_outline: scenario.example().is_some() && scenario.is_as_written(),
            tested: Some(data.joined.tested(scenario)),
            // One that did not run has only earlier results, which say nothing of it now.
            trend: data.trends.filter(|_| scenario.status() != Status::NotRun).and_then(|it| it.get(scenario.key())),
        }
    }

    pub fn of_test(test: &'a Test) -> Self {
        Case {
            subject: Subject::Test(test),
            anchor: anchor('t', &format!("{} :: {} {:?}", test.feature, test.name, test.example)),
            name: &test.name,
            tags: test.tags.iter().map(String::as_str).collect(),
            cells: test.example.iter().map(|(column, value)| (column.as_str(), value.as_str())).collect(),
            has_steps_of_outline: false,
            tested: Some(test.tested()),
            trend: None,
        }
    }

    pub fn status(&self) -> Option<Status> {
        self.tested.map(|tested| tested.status)
    }

    /// The word that filters know its status by.
    pub fn status_name(&self) -> &'static str {
        self.status().map_or("absent", Status::as_str)
    }

    pub fn look(&self) -> Look {
        self.status().map_or(Look::ABSENT, Look::from)
    }

    pub fn is_flaky(&self) -> bool {
        self.tested.is_some_and(|tested| tested.is_flaky)
    }

    pub fn is_quarantined(&self) -> bool {
        self.tested.is_some_and(|tested| tested.is_quarantined)
    }

    pub fn passed_at_once(&self) -> bool {
        self.status() == Some(Status::Passed) && !self.is_flaky()
    }

    /// Whether a feature has its steps, and not only the run.
    pub fn is_written(&self) -> bool {
        match self.subject {
            Subject::Scenario(scenario) => scenario.written().is_some_and(|it| !it.scenario.steps.is_empty()),
            Subject::Test(_) => false,
            Subject::Absent => true,
        }
    }

    /// Whether its outline and its status say all that there is to say of it.
    pub fn is_row_without_details(&self, joined: &Joined) -> bool {
        let Subject::Scenario(scenario) = self.subject else { return false };
        self.has_steps_of_outline && scenario.has_no_details() && joined.evidence(scenario, 0).is_none()
    }

    pub fn environment(&self) -> Option<&'a str> {
        if let Subject::Scenario(scenario) = self.subject { scenario.environment() } else { None }
    }

    pub fn line(&self) -> Option<u32> {
        if let Subject::Scenario(scenario) = self.subject { scenario.line() } else { None }
    }

    pub fn differs_only_in_environment(&self, other: &Self) -> bool {
        let (Subject::Scenario(one), Subject::Scenario(two)) = (self.subject, other.subject) else { return false };
        one.environment() != two.environment() && one.key_without_environment() == two.key_without_environment()
    }

    pub fn owners(&self, data: &ReportData<'a>) -> Vec<&'a str> {
        if let Subject::Scenario(scenario) = self.subject { data.context.owners(scenario) } else { Vec::new() }
    }

    /// The words that filters know its trend by.
    pub fn trend_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let slower = self.trend.filter(|trend| trend.slower).map(|_| "slower");
        self.trend.map(|it| it.trend.as_str()).into_iter().chain(slower)
    }

    pub fn went_wrong(&self) -> bool {
        self.status().is_some_and(|status| status.is_failure() || status.is_inconclusive())
    }

    pub fn duration(&self) -> Option<Duration> {
        match self.subject {
            Subject::Scenario(scenario) => scenario.duration(),
            Subject::Test(test) => test.attempts.last()?.duration,
            Subject::Absent => None,
        }
    }

    /// The traffic of each attempt that has an id.
    pub fn sequences(&self, joined: &'a Joined) -> Vec<&'a Sequence> {
        match self.subject {
            Subject::Scenario(scenario) => {
                (0..scenario.attempts().len()).filter_map(|at| Some(&joined.evidence(scenario, at)?.sequence)).collect()
            }
            Subject::Test(test) => test.attempts.iter().map(|attempt| &attempt.evidence.sequence).collect(),
            Subject::Absent => Vec::new(),
        }
    }

    /// Whom it calls.
    pub fn services(&self, joined: &'a Joined) -> BTreeSet<&'a str> {
        self.sequences(joined).into_iter().flat_map(|it| &it.calls).map(|call| call.service.name.as_str()).collect()
    }

    /// Its row as `column=value` pairs, which tells it from the others of its outline.
    pub fn row_text(&self) -> String {
        self.cells.iter().map(|(column, value)| format!("{column}={value:.60}")).collect::<Vec<_>>().join(" ")
    }
}
