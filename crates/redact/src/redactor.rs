use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use cukeproof_rollup::{Run, TextKind, TextRewriter, redacted_key};

use crate::Redaction;
use crate::scan::{self, MASK};
use crate::survey::Survey;
use crate::values::spellings;

/// Hides secrets by their names and forms, and wherever else a value that it has learnt occurs.
///
/// Let it [learn](Self::learn) from all of a run before it redacts any of it.
#[derive(Clone)]
pub struct Redactor {
    redaction: Redaction,
    values: BTreeSet<String>,
    matcher: OnceLock<Option<AhoCorasick>>,
}

/// One of the two passes that a [`Redactor`] makes over a run's texts.
#[derive(Debug)]
pub enum Pass<'r> {
    /// It only learns.
    Learn(&'r mut Redactor),
    /// It hides.
    Redact(&'r Redactor),
}

impl Redactor {
    /// A redactor that knows the secrets in this process's environment variables.
    pub fn new(redaction: Redaction) -> Self {
        let mut redactor = Redactor { redaction, values: BTreeSet::new(), matcher: OnceLock::new() };
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if redactor.redaction.names.is_secret_variable(&name) {
                redactor.remember([value.into_owned()]);
            } else if value.contains("://") && value.contains('@') {
                redactor.learn(TextKind::Keys, &value);
            }
        }
        redactor
    }

    /// Whether it hides nothing at all.
    pub fn is_off(&self) -> bool {
        self.redaction.names.is_empty()
    }

    /// Notes the secrets that a text shows by itself.
    pub fn learn(&mut self, kind: TextKind, text: &str) {
        self.remember(scan::scan(&self.redaction.names, kind, text).into_iter().flat_map(|scanned| scanned.secrets));
    }

    /// The text without its secrets. None if it has none.
    pub fn redact(&self, kind: TextKind, text: &str) -> Option<String> {
        let scanned = scan::scan(&self.redaction.names, kind, text).map(|scanned| scanned.text);
        let text = scanned.as_deref().unwrap_or(text);
        match self.matcher() {
            Some(matcher) if matcher.is_match(text) => {
                let mut hidden = String::with_capacity(text.len());
                matcher.replace_all_with(text, &mut hidden, |_, _, hidden| {
                    hidden.push_str(MASK);
                    true
                });
                Some(hidden)
            }
            _ => scanned,
        }
    }

    /// Redacts a text in place.
    pub fn edit(&self, kind: TextKind, text: &mut String) {
        if let Some(hidden) = self.redact(kind, text) {
            *text = hidden;
        }
    }

    /// A key that was stored with its secrets, in a form that hides them and still names its scenario.
    pub fn key(&self, key: &str) -> Option<String> {
        self.redact(TextKind::Keys, key).map(|shown| redacted_key(key, &shown))
    }

    /// Learns from a run, and then redacts it. Its attachments are [held](crate::HeldAttachments) apart. Returns the
    /// keys that changed, each by the one that it replaces.
    pub fn redact_run(&mut self, run: &mut Run) -> HashMap<String, String> {
        if self.is_off() {
            return HashMap::new();
        }
        let mut survey = Survey::new(self);
        run.rewrite_text(&mut survey);
        if survey.has_found_any { run.rewrite_text(&mut Pass::Redact(self)) } else { HashMap::new() }
    }

    /// Learns from a text, and says whether it has anything to hide so far.
    pub(crate) fn learn_and_check(&mut self, kind: TextKind, text: &str) -> bool {
        let Some(scanned) = scan::scan(&self.redaction.names, kind, text) else {
            return self.matcher.get().is_some_and(|it| it.as_ref().is_some_and(|it| it.is_match(text)));
        };
        self.remember(scanned.secrets);
        true
    }

    /// Finds the values that it has learnt.
    pub(crate) fn matcher(&self) -> Option<&AhoCorasick> {
        // The search is limited only by the memory that the values already take.
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&self.values).ok();
        self.matcher.get_or_init(|| build().filter(|_| !self.values.is_empty())).as_ref()
    }

    fn remember(&mut self, hidden: impl IntoIterator<Item = String>) {
        for spelling in hidden.into_iter().flat_map(|text| spellings(&text)) {
            if self.values.insert(spelling) {
                self.matcher.take();
            }
        }
    }
}

impl Default for Redactor {
    fn default() -> Self {
        Redactor::new(Redaction::standard())
    }
}

/// It does not show the secrets that it knows.
impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Redactor").field("redaction", &self.redaction).finish_non_exhaustive()
    }
}

impl Pass<'_> {
    /// Passes over a text in place.
    pub fn edit(&mut self, kind: TextKind, text: &mut String) {
        if let Some(hidden) = self.rewrite(kind, text) {
            *text = hidden;
        }
    }

    /// The same for the value of a header, or of any field with a name.
    pub fn edit_field(&mut self, name: &str, value: &mut String) {
        match self {
            _ if !self.redactor().redaction.names.hides(name, value) => self.edit(TextKind::Output, value),
            Pass::Learn(redactor) => redactor.remember([value.clone()]),
            Pass::Redact(_) => *value = MASK.to_owned(),
        }
    }

    pub(crate) fn redactor(&self) -> &Redactor {
        match self {
            Pass::Learn(redactor) => redactor,
            Pass::Redact(redactor) => redactor,
        }
    }
}

impl TextRewriter for Pass<'_> {
    fn rewrite(&mut self, kind: TextKind, text: &str) -> Option<String> {
        match self {
            Pass::Learn(redactor) => {
                redactor.learn(kind, text);
                None
            }
            Pass::Redact(redactor) => redactor.redact(kind, text),
        }
    }

    fn may_rewrite_when_filled(&mut self, template: &str) -> bool {
        let filled = template.replace('<', "x1x1x1x1").replace('>', "");
        scan::scan(&self.redactor().redaction.names, TextKind::Feature, &filled).is_some()
    }
}
