//! Passes every text of the captures to a redactor.

use cukeproof_redact::{Pass, Redactor, TextKind};

use crate::log::{LogEvent, LogLine};
use crate::record::Content;
use crate::{Assertion, Call, Captures, Event};

impl Captures {
    /// Lets `redactor` learn from what has been read, so that it hides the same values in the run.
    pub fn teach(&mut self, redactor: &mut Redactor) {
        self.pass(&mut Pass::Learn(redactor));
    }

    /// Hides what `redactor` knows to be secret, in place of the captures' own redaction.
    pub fn redact(&mut self, redactor: &Redactor) {
        self.pass(&mut Pass::Redact(redactor));
        self.is_redacted = true;
    }

    pub(crate) fn redact_by_itself(&mut self) {
        if !self.is_redacted {
            let mut redactor = Redactor::new(self.redaction.clone());
            self.teach(&mut redactor);
            self.redact(&redactor);
        }
    }

    fn pass(&mut self, pass: &mut Pass<'_>) {
        for record in &mut self.records {
            edit_all(pass, TextKind::Feature, &mut record.test_name);
            match &mut record.content {
                Content::Half(_, call) => edit_call(pass, call),
                Content::Marker(Event::Assertion(assertion)) => edit_assertion(pass, assertion),
                Content::Marker(Event::Step(bar)) => pass.edit(TextKind::Feature, &mut bar.label),
                Content::Marker(Event::Note(text) | Event::Row(text)) => pass.edit(TextKind::Output, text),
                Content::Marker(_) | Content::Opening(..) | Content::Closing(_) => {}
            }
        }
        self.recorded.edit_texts(pass);
        self.lines.iter_mut().for_each(|line| edit_log_line(pass, line));
    }
}

fn edit_all<'t>(pass: &mut Pass<'_>, kind: TextKind, texts: impl IntoIterator<Item = &'t mut String>) {
    texts.into_iter().for_each(|text| pass.edit(kind, text));
}

pub(crate) fn edit_call(pass: &mut Pass<'_>, call: &mut Call) {
    edit_all(pass, TextKind::Output, [&mut call.uri, &mut call.method].into_iter().chain(&mut call.status));
    edit_all(pass, TextKind::Keys, [&mut call.caller.name, &mut call.service.name]);
    for payload in call.request.iter_mut().chain(&mut call.response) {
        payload.headers.iter_mut().for_each(|(name, value)| pass.edit_field(name, value));
        edit_all(pass, TextKind::Output, &mut payload.body);
    }
}

fn edit_assertion(pass: &mut Pass<'_>, it: &mut Assertion) {
    edit_all(pass, TextKind::Output, [&mut it.text].into_iter().chain(&mut it.message).chain(&mut it.stack_trace));
}

fn edit_log_line(pass: &mut Pass<'_>, line: &mut LogLine) {
    edit_all(pass, TextKind::Feature, line.test_name.iter_mut().chain(&mut line.feature));
    match &mut line.event {
        LogEvent::Start(test) => {
            let prose = [&mut test.description, &mut test.feature_description, &mut test.examples_description];
            let names = [&mut test.rule, &mut test.outline, &mut test.examples_name];
            let cells = test.example.iter_mut().map(|(_, value)| value);
            edit_all(pass, TextKind::Feature, prose.into_iter().chain(names).flatten().chain(cells));
        }
        LogEvent::Step(step) => {
            // A step with no keyword is one of the tool's own, such as a browser's action.
            let kind = if step.keyword.is_some() { TextKind::Feature } else { TextKind::Output };
            let cells = step.table.iter_mut().flatten();
            edit_all(pass, kind, [&mut step.text].into_iter().chain(&mut step.doc_string).chain(cells));
            edit_all(pass, TextKind::Output, step.message.iter_mut().chain(&mut step.stack_trace));
        }
        LogEvent::Assertion(assertion) => edit_assertion(pass, assertion),
        LogEvent::File(file) => {
            let address = Some(&mut file.location).filter(|location| location.starts_with("http"));
            edit_all(pass, TextKind::Output, address.into_iter().chain([&mut file.name]));
        }
        LogEvent::End(end) => edit_all(pass, TextKind::Output, end.error.iter_mut().chain(&mut end.stack_trace)),
        LogEvent::Run(_) => {}
    }
}
