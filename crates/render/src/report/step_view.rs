//! A step as a page shows it, whether it ran, was logged or was only written.

use std::borrow::Cow;
use std::time::Duration;

use cukeproof_captures::{Assertion, LoggedStep};
use cukeproof_gherkin_join::{ExampleRow, Lineage, WrittenStep};
use cukeproof_messages::{self as messages, PickleStep};
use cukeproof_rollup::{Status, StepKind};

use super::attachments::Content;

pub(super) enum Text<'a> {
    Plain(Cow<'a, str>),
    /// Parts, each with whether it is an outline's value or placeholder.
    Marked(Vec<(&'a str, bool)>),
}

pub(super) enum Argument<'a> {
    Table(Vec<Vec<Text<'a>>>),
    DocString(Text<'a>, Option<&'a str>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role<'a> {
    #[default]
    Step,
    /// With the background's keyword.
    Background(&'a str),
    Hook,
}

/// What went wrong, or why a step was skipped.
#[derive(Clone, Copy, Default)]
pub(super) struct ErrorText<'a> {
    pub message: &'a str,
    pub stack: &'a str,
}

pub(super) struct Attached<'a> {
    pub name: Option<&'a str>,
    pub media_type: &'a str,
    pub content: &'a Content,
}

#[derive(Default)]
pub(super) struct StepView<'a> {
    pub role: Role<'a>,
    pub keyword: Cow<'a, str>,
    pub text: Text<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub level: usize,
    pub status: Option<Status>,
    /// A word that says more than the status, such as `bypassed`.
    pub ending: Option<&'a str>,
    pub duration: Option<Duration>,
    pub error: ErrorText<'a>,
    pub assertions: Vec<&'a Assertion>,
    pub attachments: Vec<Attached<'a>>,
}

impl<'a> Text<'a> {
    pub fn plain(text: impl Into<Cow<'a, str>>) -> Self {
        Text::Plain(text.into())
    }

    /// `text` as it ran, with the row's values marked if they explain how it came from `template`.
    fn filled(text: &'a str, template: Option<&'a str>, row: Option<ExampleRow<'a>>) -> Self {
        let Some((template, row)) = template.filter(|it| it.contains('<')).zip(row) else { return Text::plain(text) };
        let parts: Vec<_> = row.segments(template).iter().map(|it| (it.text, it.column.is_some())).collect();
        let rest = parts.iter().try_fold(text, |rest, (part, _)| rest.strip_prefix(part));
        if rest == Some("") { Text::Marked(parts) } else { Text::plain(text) }
    }

    /// An outline's own text, with the placeholders of these columns marked.
    fn template(text: &'a str, columns: &[&str]) -> Self {
        let mut parts = Vec::new();
        for part in text.split_inclusive('>') {
            let is_placeholder = |at: &usize| part[at + 1..].strip_suffix('>').is_some_and(|it| columns.contains(&it));
            let (before, placeholder) = part.split_at(part.rfind('<').filter(is_placeholder).unwrap_or(part.len()));
            parts.push((before, false));
            parts.extend((!placeholder.is_empty()).then_some((placeholder, true)));
        }
        Text::Marked(parts)
    }

    pub fn joined(&self) -> Cow<'_, str> {
        match self {
            Text::Plain(text) => Cow::Borrowed(text),
            Text::Marked(parts) if parts.len() == 1 => parts[0].0.into(),
            Text::Marked(parts) => parts.iter().map(|(part, _)| *part).collect(),
        }
    }
}

impl Default for Text<'_> {
    fn default() -> Self {
        Text::plain("")
    }
}

impl<'a> ErrorText<'a> {
    /// Many runners write the stack into the message, and the message into the stack.
    pub fn new(message: Option<&'a str>, stack: Option<&'a str>) -> Self {
        let (message, stack) = (message.unwrap_or_default().trim(), stack.unwrap_or_default().trim_end());
        if message.is_empty() && stack.is_empty() {
            return ErrorText::default();
        }
        let frames = ["\n    at ", "\n\tat ", "\n   at "].iter().filter_map(|frame| message.find(frame)).min();
        match frames {
            Some(at) if stack.is_empty() || stack.contains(message[at..].trim()) => ErrorText {
                message: message[..at].trim_end(),
                stack: if stack.is_empty() { &message[at + 1..] } else { stack },
            },
            _ if message.is_empty() && !stack.trim().is_empty() => ErrorText::new(Some(stack), None),
            _ => ErrorText { message, stack: if stack == message { "" } else { stack } },
        }
    }

    pub fn of_result(result: &'a messages::TestStepResult) -> Self {
        let written = |text: &'a Option<String>| text.as_deref().filter(|text| !text.trim().is_empty());
        let Some(thrown) = &result.exception else { return ErrorText::new(written(&result.message), None) };
        let message = written(&thrown.message).or(written(&result.message)).or(Some(&thrown.exception_type));
        ErrorText::new(message, written(&thrown.stack_trace).or(written(&result.message)))
    }

    pub fn is_empty(self) -> bool {
        self.message.is_empty()
    }
}

impl<'a> StepView<'a> {
    pub fn label(&self) -> String {
        format!("{}{}", self.keyword, self.text.joined())
    }

    /// Its label and arguments, to be searched.
    pub fn words(&self) -> String {
        let mut words = self.label();
        for argument in &self.arguments {
            match argument {
                Argument::Table(rows) => rows.iter().flatten().for_each(|cell| words.extend([" ", &cell.joined()])),
                Argument::DocString(text, _) => words.extend([" ", &text.joined()]),
            }
        }
        words
    }

    /// A step of a background or outline, with no result.
    pub fn written(step: &'a messages::Step, columns: &[&str]) -> Self {
        let row = |row: &'a messages::TableRow| row.cells.iter().map(|it| Text::template(&it.value, columns)).collect();
        let table =
            step.data_table.iter().map(|it| (it.location.line, Argument::Table(it.rows.iter().map(row).collect())));
        let doc_string = step.doc_string.iter().map(|it| {
            (it.location.line, Argument::DocString(Text::template(&it.content, columns), it.media_type.as_deref()))
        });
        StepView {
            keyword: step.keyword.as_str().into(),
            text: Text::template(&step.text, columns),
            arguments: in_order(table.chain(doc_string)),
            ..StepView::default()
        }
    }

    /// A step with its row's values filled in, with no result.
    pub fn planned(step: &'a PickleStep, lineage: Option<Lineage<'a>>) -> Self {
        StepView::filled(step, lineage.and_then(|it| it.step(step)), lineage.and_then(|it| it.example))
    }

    fn filled(step: &'a PickleStep, written: Option<WrittenStep<'a>>, row: Option<ExampleRow<'a>>) -> Self {
        let background = written.and_then(|written| written.background);
        let (written, row) = (written.map(|written| written.step), row.filter(|_| background.is_none()));
        let table = step.argument.iter().filter_map(|argument| argument.data_table.as_ref()).map(|table| {
            let template = |y: usize, x: usize| Some(&*written?.data_table.as_ref()?.rows.get(y)?.cells.get(x)?.value);
            let cells = |(y, it): (usize, &'a messages::PickleTableRow)| {
                it.cells.iter().enumerate().map(|(x, cell)| Text::filled(&cell.value, template(y, x), row)).collect()
            };
            (table.argument_index.unwrap_or(1), Argument::Table(table.rows.iter().enumerate().map(cells).collect()))
        });
        let doc_string = step.argument.iter().filter_map(|argument| argument.doc_string.as_ref()).map(|doc| {
            let template = written.and_then(|step| Some(&*step.doc_string.as_ref()?.content));
            let text = Text::filled(&doc.content, template, row);
            (doc.argument_index.unwrap_or(1), Argument::DocString(text, doc.media_type.as_deref()))
        });
        StepView {
            role: background.map_or(Role::Step, |background| Role::Background(&background.keyword)),
            keyword: written.map_or("", |step| &step.keyword).into(),
            text: Text::filled(&step.text, written.map(|step| &*step.text), row),
            arguments: in_order(table.chain(doc_string)),
            ..StepView::default()
        }
    }

    pub fn ran(step: cukeproof_rollup::Step<'a>, lineage: Option<Lineage<'a>>) -> Self {
        let line = match step.kind() {
            StepKind::Gherkin(planned) => StepView::filled(planned, step.written(), lineage.and_then(|it| it.example)),
            StepKind::Hook(_) => StepView { role: Role::Hook, text: Text::plain(step.label()), ..StepView::default() },
            _ => StepView { text: Text::plain(step.label()), ..StepView::default() },
        };
        let result = step.result();
        StepView {
            status: Some(step.status()),
            duration: result.map(|result| result.duration.into()).filter(|_| step.status() != Status::Skipped),
            error: result.map(ErrorText::of_result).unwrap_or_default(),
            ..line
        }
    }

    pub fn logged(step: &'a LoggedStep) -> Self {
        let rows: Vec<_> = step.table.iter().map(|row| row.iter().map(Text::plain).collect()).collect();
        let table = (!rows.is_empty()).then_some(Argument::Table(rows));
        let media_type = step.doc_string_media_type.as_deref();
        let doc_string = step.doc_string.iter().map(|text| Argument::DocString(Text::plain(text), media_type));
        StepView {
            role: if step.is_background { Role::Background("Background") } else { Role::Step },
            keyword: step.keyword.as_ref().map_or("".into(), |keyword| format!("{keyword} ").into()),
            text: Text::plain(&step.text),
            arguments: table.into_iter().chain(doc_string).collect(),
            level: step.level,
            status: step.status,
            ending: step.ending.as_deref(),
            duration: step.duration,
            error: ErrorText::new(step.message.as_deref(), step.stack_trace.as_deref()),
            ..StepView::default()
        }
    }
}

fn in_order<'a>(arguments: impl Iterator<Item = (u32, Argument<'a>)>) -> Vec<Argument<'a>> {
    let mut arguments: Vec<_> = arguments.collect();
    arguments.sort_by_key(|(place, _)| *place);
    arguments.into_iter().map(|(_, argument)| argument).collect()
}
