//! Builds a [`Shard`] from messages in any order.
//!
//! A message is resolved when it arrives. One that refers to something not yet seen waits until
//! the end, and only what is still unresolved then is a flaw.

mod attachments;
mod places;
mod plan;
mod registry;
mod results;
mod retries;
mod run_level;
mod settle;

use cukeproof_messages::{Hook, Id, Message, StepDefinition};
use foldhash::{HashMap, HashSet};

use self::places::Places;
use self::registry::Registry;
use crate::flaw::Flaws;
use crate::pickles::Pickles;
use crate::short_id::{ShortId, ShortIds};
use crate::{Attachment, AttachmentId, Shard};

#[derive(Debug, Default)]
pub(crate) struct Assembler {
    /// The attempts and steps that an attachment calls bypassed.
    bypassed: foldhash::HashSet<(Id, Id)>,
    shard: Shard,
    flaws: Flaws,
    is_compact: bool,
    document_uris: HashSet<String>,
    pickle_ids: Places,
    case_ids: Places,
    attempt_ids: Places,
    /// The ids of each test case's steps.
    plan_ids: Vec<ShortIds>,
    /// The attempt last looked up. Its messages come together, so this saves most lookups.
    current_attempt: Option<(Id, usize)>,
    /// Steps by id, made only for pickles and plans whose steps are named out of order.
    pickle_step_ids: HashMap<usize, HashMap<ShortId, u32>>,
    planned_step_ids: HashMap<usize, HashMap<ShortId, u32>>,
    hooks: Registry<Hook>,
    step_definitions: Registry<StepDefinition>,
    runs: Registry<()>,
    placements: Vec<Placement>,
    waiting: Vec<(u64, Message)>,
    /// Set at the end, when nothing can wait any longer.
    settling: bool,
    last_was_run_start: bool,
}

/// An attachment, and the ids of what it belongs to.
#[derive(Debug)]
struct Placement {
    attachment: Attachment,
    attempt_id: Option<Id>,
    /// Resolved on arrival if it can be, since the id may be declared again later.
    attempt: Option<usize>,
    step_id: Option<Id>,
    run_hook_id: Option<Id>,
}

impl Assembler {
    /// `origin` is a shard of the same input.
    pub fn new(origin: &Shard, is_compact: bool) -> Self {
        let pickles = if is_compact { Pickles::compact() } else { Pickles::default() };
        let Shard { input, is_of_report, is_from_search, is_rerun, .. } = *origin;
        let (name, file, environment) = (origin.name.clone(), origin.file.clone(), origin.environment.clone());
        let shard = Shard {
            name,
            file,
            environment,
            input,
            is_of_report,
            is_from_search,
            is_rerun,
            pickles,
            ..Shard::default()
        };
        Assembler { shard, is_compact, ..Assembler::default() }
    }

    /// Starts the next shard if `message` is a second `meta`, and returns the one that it ends.
    pub fn split_before(&mut self, message: &Message) -> Option<Shard> {
        if !matches!(message, Message::Meta(_)) || self.shard.meta.is_none() {
            return None;
        }
        let next = Assembler::new(&self.shard, self.is_compact);
        let mut ended = std::mem::replace(self, next);
        // Reqnroll starts its run before it says who it is.
        if ended.last_was_run_start {
            self.shard.starts.extend(ended.shard.starts.pop());
        }
        Some(ended.finish())
    }

    /// `attachment_id` is for the message if it is an attachment.
    #[inline(always)]
    pub fn push(&mut self, line: u64, message: Message, attachment_id: AttachmentId) {
        self.last_was_run_start = matches!(message, Message::TestRunStarted(_));
        match message {
            Message::Meta(meta) => self.shard.meta = Some((line, meta)),
            Message::Source(source) => self.shard.sources.push((line, source)),
            Message::GherkinDocument(document) => {
                if !self.document_uris.insert(document.uri.clone().unwrap_or_default()) {
                    self.shard.pickles.keep_whole(&self.shard.documents);
                }
                self.shard.document_lines.push(line);
                for id in self.shard.documents.add(document) {
                    self.flaws.reused("Gherkin node", &id, line);
                }
            }
            Message::ParseError(error) => self.shard.parse_errors.push((line, *error)),
            Message::Pickle(pickle) => self.pickle(line, pickle),
            Message::Hook(hook) => self.hooks.declare("hook", hook.id.clone(), *hook, line, &mut self.flaws),
            Message::StepDefinition(definition) => {
                let id = definition.id.clone();
                self.step_definitions.declare("step definition", id, *definition, line, &mut self.flaws);
            }
            Message::Suggestion(suggestion) => self.shard.suggestions.push((line, suggestion)),
            Message::TestRunStarted(started) => self.shard.starts.push((line, started)),
            Message::TestRunFinished(finished) => {
                self.refer_to_run(&finished.test_run_started_id, line);
                self.shard.finishes.push((line, finished));
            }
            Message::Attachment(attachment) => self.attachment(line, attachment_id, *attachment),
            Message::ExternalAttachment(attachment) => self.external_attachment(line, attachment_id, *attachment),
            Message::TestRunHookStarted(_) | Message::TestRunHookFinished(_) => self.waiting.push((line, message)),
            message => self.resolve(line, message),
        }
    }

    /// Inlined, like its callers, since each call would copy the message.
    #[inline(always)]
    fn resolve(&mut self, line: u64, message: Message) {
        match message {
            Message::TestCase(case) => self.test_case(line, case),
            Message::TestCaseStarted(started) => self.attempt_started(line, started),
            Message::TestStepStarted(started) => self.step_started(line, started),
            Message::TestStepFinished(finished) => self.step_finished(line, finished),
            Message::TestCaseFinished(finished) => self.attempt_finished(line, finished),
            _ => {}
        }
    }

    fn refer_to_run(&mut self, id: &Option<Id>, line: u64) {
        if let Some(id) = present(id) {
            self.runs.refer(id, line);
        }
    }
}

/// An empty optional id is absent.
fn present(id: &Option<Id>) -> Option<&Id> {
    id.as_ref().filter(|id| !id.is_empty())
}
