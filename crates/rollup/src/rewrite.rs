//! Lets a redactor see, and replace, every text of a run that came from its inputs.

use cukeproof_gherkin_join::{Documents, Expected};
use cukeproof_messages::{self as messages, Exception, Group, Pickle, TestStepResult};
use foldhash::HashMap;

use crate::identity::key::{self, SEPARATOR};
use crate::identity::wording::texts_mut;
use crate::{Attachment, Attempt, Run, Scenario, Shard, cause_digest, redacted_key};

/// Where a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextKind {
    /// A feature's own words: a name, description, step, cell or doc string.
    Feature,
    /// What a test or its runner wrote: a message, stack, log or address.
    Output,
    /// Our own sentence, which may quote keys. Their cells look like assignments, and are not.
    Keys,
}

/// Looks at the texts of a run, and may replace them.
pub trait TextRewriter {
    /// What to put in place of `text`, if anything.
    fn rewrite(&mut self, kind: TextKind, text: &str) -> Option<String>;

    /// Whether an outline's step could need rewriting once a row's values are filled in, even if neither does alone.
    fn may_rewrite_when_filled(&mut self, template: &str) -> bool;

    /// Whether it never replaces a text. It is then spared the keys, whose parts it sees elsewhere.
    fn only_reads(&self) -> bool {
        false
    }
}

impl Run {
    /// Passes every text to `rewriter`. No count, status or outcome changes, and a key that changes still
    /// [names its scenario](redacted_key). Returns each such key, by the one that it replaces.
    pub fn rewrite_text(&mut self, rewriter: &mut dyn TextRewriter) -> std::collections::HashMap<String, String> {
        let mut new_keys = std::collections::HashMap::new();
        let mut editor = Editor { rewriter, has_changed: false };
        let needs_keys = !editor.rewriter.only_reads();
        let keys: Vec<_> =
            self.all_scenarios().take_while(|_| needs_keys).map(|scenario| editor.key(scenario)).collect();
        let mut keys = keys.into_iter();
        for entry in &mut self.roster {
            if let Some(key) = keys.next().flatten() {
                new_keys.insert(entry.key.to_string(), key.clone());
                entry.key = key.into();
                entry.rare.iter_mut().for_each(|rare| rare.shared_key = None);
            }
            if let Some(comment) = entry.rare.as_mut().and_then(|rare| rare.quarantine_comment.as_mut()) {
                *comment =
                    editor.rewriter.rewrite(TextKind::Feature, comment).map_or_else(|| comment.clone(), Into::into);
            }
        }
        editor.edit_all(TextKind::Output, self.build.build_url.iter_mut().chain(&mut self.build.repository));
        self.shards.iter_mut().for_each(|shard| editor.shard(shard));
        for warning in &mut self.warnings {
            let kind = if warning.message.contains(SEPARATOR) { TextKind::Keys } else { TextKind::Output };
            editor.edit(kind, &mut warning.message);
        }
        editor.edit_all(
            TextKind::Output,
            self.reasons.iter_mut().chain(&mut self.outside_reasons).map(|it| &mut it.message),
        );
        new_keys
    }
}

struct Editor<'r> {
    rewriter: &'r mut dyn TextRewriter,
    has_changed: bool,
}

impl Editor<'_> {
    fn edit(&mut self, kind: TextKind, text: &mut String) {
        if let Some(new) = self.rewriter.rewrite(kind, text) {
            (*text, self.has_changed) = (new, true);
        }
    }

    fn edit_all<'t>(&mut self, kind: TextKind, texts: impl IntoIterator<Item = &'t mut String>) {
        texts.into_iter().for_each(|text| self.edit(kind, text));
    }

    fn key(&mut self, scenario: Scenario<'_>) -> Option<String> {
        let written = scenario.written().filter(|_| !scenario.entry.is_converted);
        let (rule, example) = (written.and_then(|it| it.rule), written.and_then(|it| it.example));
        let names =
            [written.map_or(scenario.name(), |it| &it.scenario.name)].into_iter().chain(rule.map(|it| &*it.name));
        let parts = names.chain(example.into_iter().flat_map(|it| it.cells()).flat_map(<[&str; 2]>::from));
        let changes: HashMap<_, _> =
            parts.clone().filter_map(|it| Some((it, self.rewriter.rewrite(TextKind::Feature, it)?))).collect();
        if changes.is_empty() {
            return None;
        }
        let shown = |part| changes.get(part).map_or(part, String::as_str);
        let cells = example.map(|it| it.cells().map(|(column, value)| (shown(column), shown(value))));
        let place = scenario.key().split(SEPARATOR).next().unwrap_or_default();
        let key = key::compose(place, rule.map(|it| shown(&it.name)), shown(parts.clone().next()?), cells);
        Some(redacted_key(scenario.key(), &key))
    }

    fn shard(&mut self, shard: &mut Shard) {
        let mut outlines = HashMap::default();
        let documents: &Documents = &shard.documents;
        let is_at_risk = |it: Expected<'_>| {
            let mut texts = it.scenario.steps.iter().flat_map(texts_of_step);
            let is_risky = || texts.any(|text| text.contains('<') && self.rewriter.may_rewrite_when_filled(text));
            it.example.is_some() && *outlines.entry(std::ptr::from_ref(it.scenario)).or_insert_with(is_risky)
        };
        let pickles = shard.pickles.whole_mut(documents, is_at_risk);
        pickles.into_iter().for_each(|pickle| self.pickle(pickle));
        shard.pickles.change_own_texts(|text| self.rewriter.rewrite(TextKind::Feature, text));
        for feature in shard.documents.as_mut_slice().iter_mut().filter_map(|document| document.feature.as_mut()) {
            self.feature(feature);
        }
        self.attempts(shard);
        self.run_level(shard);
    }

    fn pickle(&mut self, pickle: &mut Pickle) {
        self.edit(TextKind::Feature, &mut pickle.name);
        self.edit_all(TextKind::Feature, texts_mut(pickle));
    }

    fn feature(&mut self, feature: &mut messages::Feature) {
        self.edit_all(TextKind::Feature, [&mut feature.name, &mut feature.description]);
        for child in &mut feature.children {
            self.child(child.background.as_deref_mut(), child.scenario.as_mut());
            if let Some(rule) = &mut child.rule {
                self.edit_all(TextKind::Feature, [&mut rule.name, &mut rule.description]);
                rule.children.iter_mut().for_each(|it| self.child(it.background.as_deref_mut(), it.scenario.as_mut()));
            }
        }
    }

    fn child(&mut self, background: Option<&mut messages::Background>, scenario: Option<&mut messages::Scenario>) {
        if let Some(it) = background {
            self.edit_all(TextKind::Feature, [&mut it.name, &mut it.description]);
            self.steps(&mut it.steps);
        }
        let Some(scenario) = scenario else { return };
        self.edit_all(TextKind::Feature, [&mut scenario.name, &mut scenario.description]);
        self.steps(&mut scenario.steps);
        for examples in &mut scenario.examples {
            self.edit_all(TextKind::Feature, [&mut examples.name, &mut examples.description]);
            self.rows(examples.table_header.iter_mut().chain(&mut examples.table_body));
        }
    }

    fn steps(&mut self, steps: &mut [messages::Step]) {
        for step in steps {
            let doc_string = step.doc_string.iter_mut().map(|it| &mut it.content);
            self.edit_all(TextKind::Feature, doc_string.chain([&mut step.text]));
            self.rows(step.data_table.iter_mut().flat_map(|table| &mut table.rows));
        }
    }

    fn rows<'t>(&mut self, rows: impl Iterator<Item = &'t mut messages::TableRow>) {
        self.edit_all(TextKind::Feature, rows.flat_map(|row| &mut row.cells).map(|cell| &mut cell.value));
    }

    fn attempts(&mut self, shard: &mut Shard) {
        for place in 0..shard.attempts.len() {
            let record = &shard.attempts[place];
            let message = Attempt { shard, case: &shard.cases[record.case], record }.message();
            let (cause, record) = (record.cause_digest.or(message.map(cause_digest)), &mut shard.attempts[place]);
            self.has_changed = false;
            record.steps.results_with_text_mut().for_each(|result| self.result(result));
            record.cause_digest = if self.has_changed { cause } else { record.cause_digest };
            record.attached.iter_mut().for_each(|attached| self.attachments(&mut attached.attachments));
        }
        let lists = shard.cases.iter_mut().flat_map(|case| &mut case.match_arguments).flatten();
        lists.flat_map(|list| &mut list.step_match_arguments).for_each(|argument| self.group(&mut argument.group));
    }

    fn group(&mut self, group: &mut Group) {
        self.edit_all(TextKind::Feature, &mut group.value);
        group.children.iter_mut().flatten().for_each(|child| self.group(child));
    }

    fn run_level(&mut self, shard: &mut Shard) {
        // The text of a feature, with its comments, is read only to audit a report, which is done by now.
        shard.sources.clear();
        if let Some(ci) = shard.meta.as_mut().and_then(|(_, meta)| meta.ci.as_mut()) {
            self.edit_all(TextKind::Output, ci.url.iter_mut().chain(ci.git.iter_mut().map(|git| &mut git.remote)));
        }
        self.edit_all(TextKind::Output, shard.parse_errors.iter_mut().map(|(_, error)| &mut error.message));
        self.edit_all(TextKind::Output, shard.flaws.as_mut_slice().iter_mut().map(|flaw| &mut flaw.message));
        let snippets = shard.suggestions.iter_mut().flat_map(|(_, suggestion)| &mut suggestion.snippets);
        let patterns = shard.step_definitions.iter_mut().flatten().map(|definition| &mut definition.pattern.source);
        self.edit_all(TextKind::Keys, snippets.map(|snippet| &mut snippet.code).chain(patterns));
        for (_, finish) in &mut shard.finishes {
            self.edit_all(TextKind::Output, &mut finish.message);
            finish.exception.iter_mut().for_each(|exception| self.exception(exception));
        }
        for hook in &mut shard.run_hooks {
            hook.result.iter_mut().for_each(|result| self.result(result));
            self.attachments(&mut hook.attachments);
        }
        shard.stray_failures.iter_mut().for_each(|(_, result)| self.result(result));
        self.attachments(&mut shard.attachments);
    }

    fn result(&mut self, result: &mut TestStepResult) {
        self.edit_all(TextKind::Output, &mut result.message);
        result.exception.iter_mut().for_each(|exception| self.exception(exception));
    }

    fn exception(&mut self, exception: &mut Exception) {
        self.edit_all(TextKind::Output, exception.message.iter_mut().chain(&mut exception.stack_trace));
    }

    fn attachments(&mut self, attachments: &mut [Attachment]) {
        for attachment in attachments {
            // A path must stay as it is, so that its file can be found.
            let address = attachment.url.iter_mut().filter(|url| url.starts_with("http"));
            self.edit_all(TextKind::Output, attachment.file_name.iter_mut().chain(address));
        }
    }
}

fn texts_of_step(step: &messages::Step) -> impl Iterator<Item = &str> {
    let cells =
        step.data_table.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells).map(|cell| &*cell.value);
    [&*step.text].into_iter().chain(step.doc_string.iter().map(|it| &*it.content)).chain(cells)
}
