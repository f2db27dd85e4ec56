//! An element with its dialect's ways ironed out.

mod attachment;
mod retries;
mod step;

use cukeproof_messages::{Attachment, HookType, StepStatus, TestStepResult, Timestamp};

pub(crate) use self::step::{GherkinStep, HookSite, Role, Step};
use crate::limits::Size;
use crate::read::raw;
use crate::{Dialect, status};

/// The first lines of a feature, background or scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Heading {
    pub line: u32,
    pub keyword: String,
    pub name: String,
    pub description: String,
    /// Each name with its `@`, and its line.
    pub tags: Vec<(String, u32)>,
}

impl Heading {
    pub fn add_size_to(&self, size: &mut Size) {
        size.add([&self.keyword, &self.name, &self.description]);
        self.tags.iter().for_each(|(tag, _)| size.add([tag]));
    }

    pub fn of_feature(feature: &raw::Feature) -> Self {
        Heading {
            line: raw::line_of(feature.line, &feature.location),
            keyword: feature.keyword.0.clone(),
            name: feature.name.0.clone(),
            description: feature.description.0.clone(),
            tags: feature.tags.iter().map(tag).collect(),
        }
    }
}

fn tag(tag: &raw::Tag) -> (String, u32) {
    let (name, line) = match tag {
        raw::Tag::Bare(name) => (name, 0),
        raw::Tag::Object { name, line, location } => (name, line.as_line().max(location.line.as_line())),
    };
    (format!("@{}", name.strip_prefix('@').unwrap_or(name)), line)
}

pub(crate) enum Kind {
    Scenario,
    Background,
    /// An outline as it was written, without results.
    OutlineTemplate {
        row_lines: Vec<u32>,
    },
}

pub(crate) struct Element {
    pub kind: Kind,
    pub dialect: Dialect,
    pub file_line: u64,
    pub id: String,
    pub heading: Heading,
    pub started: Option<Timestamp>,
    pub before: Vec<Step>,
    /// With the hooks around each step.
    pub steps: Vec<Step>,
    pub after: Vec<Step>,
    pub attachments: Vec<Attachment>,
    /// The status that the file gives the element as a whole, or nothing.
    pub stated_status: String,
    /// Whether it is listed only because its feature was read. behave writes such a scenario as skipped.
    pub is_unselected: bool,
}

impl Element {
    pub fn new(file_line: u64, raw: raw::Element) -> Self {
        let dialect = Dialect::of(&raw);
        let mut element = Element {
            kind: Kind::Scenario,
            dialect,
            is_unselected: false,
            file_line,
            id: raw.id.0,
            heading: Heading {
                line: raw::line_of(raw.line, &raw.location),
                keyword: raw.keyword.0,
                name: raw.name.0,
                description: raw.description.0,
                tags: raw.tags.iter().map(tag).collect(),
            },
            started: parse_time(raw.start_timestamp.as_str()),
            before: step::flatten(raw.before.0, Some(HookType::BeforeTestCase), dialect),
            steps: step::flatten(raw.steps.0, None, dialect),
            after: step::flatten(raw.after.0, Some(HookType::AfterTestCase), dialect),
            attachments: attachment::all(raw.embeddings.0, raw.output.0),
            stated_status: [raw.status.as_str(), raw.result.as_str()]
                .into_iter()
                .find(|word| !word.is_empty())
                .unwrap_or_default()
                .to_owned(),
        };
        let kind = if raw.kind.is_empty() { &element.heading.keyword } else { &raw.kind.0 };
        if kind.eq_ignore_ascii_case("background") {
            element.kind = Kind::Background;
        } else if !element.stated_status.is_empty() {
            element.apply_stated_status(&element.stated_status.clone(), raw.error_message.non_empty());
        } else if kind == "scenario_outline" && !element.has_results() {
            let rows = raw.examples.iter().flat_map(|examples| examples.rows.iter().skip(1));
            element.kind = Kind::OutlineTemplate { row_lines: rows.map(|row| row.line.as_line()).collect() };
        }
        if dialect == Dialect::Karate {
            element.accept_expected_failure();
        }
        element
    }

    /// Karate ends a scenario that is tagged `@fail` with a step that passes if another one failed.
    fn accept_expected_failure(&mut self) {
        let has_status = |step: &Step, status| step.result.as_ref().is_some_and(|result| result.status == status);
        let is_verdict = |step: &Step| step.role.gherkin().is_some_and(|it| it.text.ends_with("because of @fail tag"));
        if self.steps.last().is_some_and(|last| is_verdict(last) && has_status(last, StepStatus::Passed)) {
            self.steps.retain(|step| !has_status(step, StepStatus::Skipped));
            for result in self.steps.iter_mut().filter_map(|step| step.result.as_mut()) {
                if result.status == StepStatus::Failed {
                    (result.status, result.message) = (StepStatus::Passed, None);
                }
            }
        }
    }

    /// Whether it is a row of an outline. Each sign is one that the row has by itself, whatever else ran.
    pub fn is_row(&self) -> bool {
        let Heading { line, keyword, name, .. } = &self.heading;
        let last_step_line = self.steps.iter().filter_map(|step| Some(step.role.gherkin()?.line)).max();
        let has_row_id = self
            .id
            .rsplit_once(';')
            .is_some_and(|(outline, number)| outline.matches(';').count() >= 2 && number.parse::<u32>().is_ok());
        last_step_line.is_some_and(|step_line| 0 < step_line && step_line < *line)
            || ["Outline", "Template"].iter().any(|word| keyword.ends_with(word))
            || has_row_id
            || (self.dialect == Dialect::PytestBdd && self.id.ends_with(']'))
            || (self.dialect == Dialect::Behave && name.contains(" -- @"))
    }

    pub fn add_size_to(&self, size: &mut Size) {
        self.heading.add_size_to(size);
        for step in self.all_steps() {
            size.add(step.result.iter().filter_map(|result| result.message.as_ref()));
            size.items += step.attachments.len();
            if let Some(step) = step.role.gherkin() {
                size.text_bytes +=
                    step.keyword.len() + step.text.len() + step.doc_string.as_ref().map_or(0, |it| it.content.len());
                step.rows.iter().flat_map(|(_, cells)| cells).for_each(|cell| size.add([cell]));
            }
        }
    }

    /// behave gives a scenario a status, no result to the steps that it did not reach, and no place to its hooks.
    pub fn apply_stated_status(&mut self, word: &str, message: Option<String>) {
        let stated = status::parse(word);
        self.is_unselected = self.dialect == Dialect::Behave && stated == StepStatus::Skipped && !self.has_results();
        if stated == StepStatus::Passed || self.is_unselected {
            return;
        }
        let steps_explain_it = self.statuses().any(|status| status == stated || status::is_failure(status));
        let fills_a_gap = stated == StepStatus::Skipped && self.steps.iter().any(|step| step.result.is_none());
        if stated != StepStatus::Unknown {
            for step in &mut self.steps {
                step.result.get_or_insert_with(|| TestStepResult::new(StepStatus::Skipped, Default::default()));
            }
        }
        if status::names_a_hook(word) || !(steps_explain_it || fills_a_gap) {
            let mut result = TestStepResult::new(stated, Default::default());
            result.message = message.or_else(|| Some(format!("the runner gives this scenario the status {word:.100}")));
            self.after.push(Step { role: Role::Hook(HookSite::default()), result: Some(result), attachments: vec![] });
        }
    }

    fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.before.iter().chain(&self.steps).chain(&self.after)
    }

    pub fn statuses(&self) -> impl Iterator<Item = StepStatus> {
        self.all_steps().filter_map(|step| Some(step.result.as_ref()?.status))
    }

    pub fn has_results(&self) -> bool {
        self.statuses().next().is_some()
    }

    pub fn has_unknown_status(&self) -> bool {
        self.statuses().any(|status| status == StepStatus::Unknown)
    }

    pub fn body_bytes(&self) -> usize {
        let attachments = self.all_steps().flat_map(|step| &step.attachments).chain(&self.attachments);
        attachments.map(|attachment| attachment.body.len()).sum()
    }
}

fn parse_time(text: &str) -> Option<Timestamp> {
    let time = text.parse::<jiff::Timestamp>().ok()?;
    Some(Timestamp::from_epoch(time.as_duration().try_into().ok()?))
}
