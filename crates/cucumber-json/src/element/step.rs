use std::sync::Arc;
use std::time::Duration;

use cukeproof_messages::{Attachment, HookType, StepStatus, TestStepResult};

use super::{Heading, attachment};
use crate::dialect::text_after_keyword;
use crate::read::{TextOr, raw};
use crate::{Dialect, markers, status};

pub(crate) struct Step {
    pub role: Role,
    pub result: Option<TestStepResult>,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Gherkin(GherkinStep),
    Hook(HookSite),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GherkinStep {
    pub line: u32,
    pub keyword: String,
    pub text: String,
    pub doc_string: Option<DocString>,
    /// Each row's line and cells.
    pub rows: Vec<(u32, Vec<String>)>,
    pub background: Option<Arc<Heading>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DocString {
    pub line: u32,
    pub content: String,
    pub media_type: Option<String>,
}

/// All that tells one hook from another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HookSite {
    pub hook_type: Option<HookType>,
    pub name: Option<String>,
    pub location: String,
}

impl Role {
    pub fn gherkin(&self) -> Option<&GherkinStep> {
        match self {
            Role::Gherkin(step) => Some(step),
            Role::Hook(_) => None,
        }
    }
}

/// Lists steps, or hooks of `hook_type`, each between the hooks that hang on it.
pub(super) fn flatten(steps: Vec<raw::Step>, hook_type: Option<HookType>, dialect: Dialect) -> Vec<Step> {
    let mut flat = Vec::with_capacity(steps.len());
    for mut step in steps {
        flat.extend(flatten(std::mem::take(&mut step.before.0), Some(HookType::BeforeTestStep), dialect));
        let after = flatten(std::mem::take(&mut step.after.0), Some(HookType::AfterTestStep), dialect);
        let mut attachments =
            attachment::all(std::mem::take(&mut step.embeddings.0), std::mem::take(&mut step.output.0));
        // Karate writes a step's log as its doc string.
        if let Some(log) = step.doc_string.take_if(|_| dialect == Dialect::Karate) {
            attachments.push(attachment::log(log.0.value.0));
        }
        if dialect == Dialect::Radish
            && let Some(text) = text_after_keyword(&step)
        {
            step.name.0 = text.to_owned();
        }
        let result = step.result.take().and_then(|result| step_result(result, dialect));
        flat.push(Step { result, attachments, role: role(step, hook_type) });
        flat.extend(after);
    }
    flat
}

fn step_result(raw: raw::StepResult, dialect: Dialect) -> Option<TestStepResult> {
    let nanoseconds = raw.duration.0 * dialect.nanoseconds_in_its_unit();
    let duration = Duration::from_nanos(nanoseconds.round() as u64);
    let (status, message) = match (status::parse(raw.status.as_str()), raw.error_message.as_str()) {
        (StepStatus::Failed, markers::NO_RESULT) => return None,
        (StepStatus::Failed, markers::UNKNOWN_RESULT) => (StepStatus::Unknown, None),
        (StepStatus::Skipped, message)
            if dialect == Dialect::Pherkin && message.contains("No matching step definition") =>
        {
            (StepStatus::Undefined, None)
        }
        (status, _) => (status, raw.error_message.non_empty()),
    };
    let mut result = TestStepResult::new(status, duration.into());
    result.message = message;
    Some(result)
}

fn role(step: raw::Step, hook_type: Option<HookType>) -> Role {
    let line = raw::line_of(step.line, &step.location);
    // JavaScript's reporters list hooks among the steps.
    let hook_type = hook_type.or(match step.keyword.as_str().trim() {
        _ if line > 0 && !step.hidden => None,
        "Before" => Some(HookType::BeforeTestCase),
        "After" => Some(HookType::AfterTestCase),
        "BeforeStep" => Some(HookType::BeforeTestStep),
        "AfterStep" => Some(HookType::AfterTestStep),
        _ => None,
    });
    if hook_type.is_some() || step.hidden {
        return Role::Hook(HookSite { hook_type, name: step.name.non_empty(), location: step.definition.0.location.0 });
    }

    let mut doc_string = step.doc_string.map(|written| written.0).map(|written| DocString {
        line: written.line.as_line(),
        content: written.value.0,
        media_type: written.content_type.non_empty(),
    });
    let plain = |line, content| DocString { line, content, media_type: None };
    doc_string = doc_string.or(step.text.map(|text| plain(0, text.0)));
    let mut rows = step.rows.0;
    for TextOr(argument) in step.arguments.into_iter().flatten() {
        doc_string = doc_string.or(argument.content.map(|content| plain(argument.line.as_line(), content.0)));
        rows.extend(argument.rows.0);
    }
    let behave_rows = step.table.into_iter().flat_map(|table| [table.headings.0].into_iter().chain(table.rows.0));
    let rows = rows.into_iter().map(|row| (row.line.as_line(), row.cells.0)).chain(behave_rows.map(|cells| (0, cells)));
    let rows = rows.filter(|(_, cells)| !cells.is_empty());
    let rows = rows.map(|(line, cells)| (line, cells.into_iter().map(|cell| cell.0).collect())).collect();
    let keyword = with_space(step.keyword.0);
    Role::Gherkin(GherkinStep { line, keyword, text: step.name.0, doc_string, rows, background: None })
}

/// Several dialects trim a keyword. Chinese and Japanese ones, and elided ones such as `Lorsqu'`, take no space.
fn with_space(mut keyword: String) -> String {
    if keyword.ends_with(|last| !matches!(last, ' ' | '\'' | '\u{3000}'..='\u{9fff}')) {
        keyword.push(' ');
    }
    keyword
}
