//! The first pass over a run. It learns, and notes whether there is anything to hide. Most runs have nothing, and so
//! need no second pass.

use std::hash::BuildHasher;

use cukeproof_rollup::{TextKind, TextRewriter};
use foldhash::fast::FixedState;

use crate::{Pass, Redactor};

const RECENT_TEXTS: usize = 1024;
const LONGEST_RECENT_TEXT: usize = 4096;

pub(crate) struct Survey<'r> {
    redactor: &'r mut Redactor,
    pub has_found_any: bool,
    /// Texts that it has seen, each at a place that its hash gives. Most of a run's steps and messages repeat.
    recent: Vec<(TextKind, String)>,
}

impl<'r> Survey<'r> {
    pub fn new(redactor: &'r mut Redactor) -> Self {
        // What it knows already must be looked for too. A value that it learns here is a find by itself.
        redactor.matcher();
        Survey { redactor, has_found_any: false, recent: vec![(TextKind::Feature, String::new()); RECENT_TEXTS] }
    }
}

impl TextRewriter for Survey<'_> {
    fn rewrite(&mut self, kind: TextKind, text: &str) -> Option<String> {
        if text.is_empty() {
            return None;
        }
        let (recent_kind, recent) = &mut self.recent[FixedState::default().hash_one(text) as usize % RECENT_TEXTS];
        if (*recent_kind, recent.as_str()) != (kind, text) {
            self.has_found_any |= self.redactor.learn_and_check(kind, text);
            if text.len() <= LONGEST_RECENT_TEXT {
                *recent_kind = kind;
                text.clone_into(recent);
            }
        }
        None
    }

    fn may_rewrite_when_filled(&mut self, template: &str) -> bool {
        Pass::Redact(self.redactor).may_rewrite_when_filled(template)
    }

    fn only_reads(&self) -> bool {
        true
    }
}
