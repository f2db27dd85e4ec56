//! Tests that only the log or the traffic knows of.

use std::time::Duration;

use cukeproof_rollup::Status;

use crate::lines::Time;
use crate::log::{self, LogEvent, LogLine};
use crate::record::Record;
use crate::timing::{self, Slot};
use crate::{Bar, Evidence, JoinOptions, Phase, Tested};

/// A test that is in no feature of the run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// The id that its records carry.
    pub id: String,
    /// Its name, or else its id.
    pub name: String,
    /// Its prose.
    pub description: Option<String>,
    /// The name of its feature.
    pub feature: String,
    /// Its feature's prose.
    pub feature_description: Option<String>,
    /// The name of its rule.
    pub rule: Option<String>,
    /// Its tags, each with its `@`.
    pub tags: Vec<String>,
    /// The outline that it is a row of.
    pub outline: Option<String>,
    /// That row's values by column.
    pub example: Vec<(String, String)>,
    /// The name of the row's `Examples` block.
    pub examples_name: Option<String>,
    /// That block's prose.
    pub examples_description: Option<String>,
    /// That block's place in the outline, from 0.
    pub examples_index: Option<usize>,
    /// The file that holds it.
    pub source_file: Option<String>,
    /// Its line there.
    pub source_line: Option<usize>,
    /// Its attempts in order. There is at least one.
    pub attempts: Vec<TestAttempt>,
}

/// One attempt at a [`Test`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestAttempt {
    /// When it started, as the time since 1970-01-01 UTC.
    pub started: Option<Duration>,
    /// How long it took.
    pub duration: Option<Duration>,
    /// Its steps in order, each followed by its children.
    pub steps: Vec<LoggedStep>,
    /// Its status, traffic, assertions and files.
    pub evidence: Evidence,
}

/// A step of a [`TestAttempt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoggedStep {
    /// Its keyword, trimmed.
    pub keyword: Option<String>,
    /// Its text.
    pub text: String,
    /// Its status, if the log gives one.
    pub status: Option<Status>,
    /// The log's word for that, if it says more, as `bypassed` does.
    pub ending: Option<String>,
    /// The phase that its keyword begins.
    pub phase: Option<Phase>,
    /// When it started, as the time since 1970-01-01 UTC.
    pub started: Option<Duration>,
    /// How long it took.
    pub duration: Option<Duration>,
    /// Its error, or why it was bypassed.
    pub message: Option<String>,
    /// Where it failed.
    pub stack_trace: Option<String>,
    /// How deep it lies under a top-level step.
    pub level: usize,
    /// Whether it belongs to a background.
    pub is_background: bool,
    /// Its doc string.
    pub doc_string: Option<String>,
    /// That doc string's media type.
    pub doc_string_media_type: Option<String>,
    /// Its table's rows.
    pub table: Vec<Vec<String>>,
}

impl LoggedStep {
    /// Its keyword and text.
    pub fn label(&self) -> String {
        self.keyword.as_ref().map_or_else(|| self.text.clone(), |keyword| format!("{keyword} {}", self.text))
    }

    pub(crate) fn is_bypassed(&self) -> bool {
        self.ending.as_ref().is_some_and(|word| word.eq_ignore_ascii_case("bypassed"))
    }
}

impl Test {
    /// How it went.
    pub fn tested(&self) -> Tested {
        Tested::after(self.attempts.iter().map(|attempt| attempt.evidence.status))
    }

    pub(crate) fn assemble(id: String, lines: Vec<LogLine>, records: Vec<Record>, options: &JoinOptions) -> Test {
        let mut logs = log::attempts(lines);
        logs.resize_with(logs.len().max(1), Vec::new);
        let latest_first = || logs.iter().flatten().rev();
        let declared = latest_first().find_map(|line| match &line.event {
            LogEvent::Start(test) => Some((**test).clone()),
            _ => None,
        });
        let name = latest_first().find_map(|line| line.test_name.clone());
        let name = name.or_else(|| records.iter().find_map(|record| record.test_name.clone()));
        let feature = latest_first().find_map(|line| line.feature.clone());

        let starts: Vec<_> = logs.iter().map(|lines| lines.iter().find_map(|line| line.at)).collect();
        let traffic = timing::share_out(records, &starts, |record| record.at);
        let attempts = logs.into_iter().zip(traffic).map(|(lines, records)| attempt(&id, lines, records, options));
        Test {
            attempts: attempts.collect(),
            name: name.unwrap_or_else(|| id.clone()),
            feature: feature.unwrap_or_else(|| options.feature.clone()),
            id,
            ..declared.unwrap_or_default()
        }
    }
}

fn attempt(id: &str, mut lines: Vec<LogLine>, records: Vec<Record>, options: &JoinOptions) -> TestAttempt {
    let (mut steps, mut slots, mut phase) = (Vec::new(), Vec::new(), None);
    let (mut opened, mut ended, mut duration) = (None, None, None);
    let mut status = Status::Incomplete;
    for line in &mut lines {
        match &mut line.event {
            LogEvent::Step(step) => {
                if step.level == 0 {
                    phase = step.phase.or(phase);
                    let bar = Bar { label: step.label(), status: step.status, phase, is_hook: false };
                    let bar = Some(bar).filter(|_| !step.is_background);
                    slots.push(Slot { step: steps.len(), started: step.started, bar, text: None, is_hook: false });
                }
                steps.push(step.clone());
            }
            LogEvent::Assertion(assertion) => assertion.step = slots.last().map(|slot| slot.step),
            LogEvent::End(end) => (status, ended, duration) = (Status::Passed, line.at, end.duration),
            LogEvent::Start(_) => opened = line.at,
            _ => {}
        }
    }
    for step in steps.iter().filter(|step| step.level == 0) {
        match step.status {
            Some(Status::Failed) => status = Status::Failed,
            Some(Status::Skipped) if status == Status::Passed => status = Status::Skipped,
            _ => {}
        }
    }

    let times = || records.iter().filter_map(|record| record.at);
    let started = lines.iter().find_map(|line| line.at);
    let between = |from: Option<Time>, to: Option<Time>| to?.checked_sub(from?);
    TestAttempt {
        duration: duration.or(between(opened, ended)).or(between(times().min(), times().max())),
        started: started.or(times().min()),
        evidence: crate::join::gather(id, status, &slots, lines, records, options),
        steps,
    }
}
