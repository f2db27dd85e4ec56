//! Features and glue code, each written once however many inputs hold it.

use std::collections::{HashMap, HashSet};

use super::cases::Cases;
use super::ids::{Counter, Renames, Scope, ids_in};
use super::survey::Segment;
use crate::{Id, Message, Pickle, Source, SourceReference};

#[derive(Default)]
pub(super) struct Declarations {
    pub messages: Vec<Message>,
    /// Some producers write 0 for a line or column that they do not have, which protocol 32 forbids.
    pub has_location_zero: bool,
    /// The new ids of each message, by its text without ids and how many such came before it in its segment.
    known: HashMap<(String, usize), Vec<Id>>,
    /// The place in `messages` of each pickle.
    pickles: HashMap<Id, usize>,
    /// The places of the messages that a rerun was the first to hold.
    of_reruns: HashSet<usize>,
}

impl Declarations {
    pub fn take_from(&mut self, segment: &mut Segment, counter: &mut Counter) {
        let mut declared = std::mem::take(&mut segment.declared);
        // A pickle needs its document's new ids, wherever that stands.
        declared.sort_by_key(|message| matches!(message, Message::Pickle(_)));
        let mut twins = HashMap::new();
        for mut message in declared {
            match &mut message {
                Message::Source(source) if source.media_type.is_empty() => {
                    source.media_type = Source::GHERKIN.to_owned()
                }
                Message::Pickle(pickle) => rename_nodes(pickle, &mut segment.renames, counter),
                Message::Hook(hook) => drop_stub_location(&mut hook.source_reference),
                Message::StepDefinition(definition) => drop_stub_location(&mut definition.source_reference),
                Message::ParseError(error) => drop_stub_location(&mut error.source),
                _ => {}
            }
            let old_ids: Vec<_> = own_ids(&mut message).into_iter().map(|(to, id)| (to, std::mem::take(id))).collect();
            let text = text_of(&message);
            self.has_location_zero |= text.contains(r#""line":0"#) || text.contains(r#""column":0"#);
            // Two hooks with no name or place look alike, but only their ids say whether they are one.
            let twin = match (&message, old_ids.first()) {
                (Message::Hook(_) | Message::StepDefinition(_) | Message::Pickle(_), Some((_, id))) => {
                    let seen: &mut HashMap<Id, usize> = twins.entry(text.clone()).or_default();
                    let next = seen.len();
                    *seen.entry(id.clone()).or_insert(next)
                }
                _ => 0,
            };
            let mut is_new = false;
            let new_ids = self.known.entry((text, twin)).or_insert_with(|| {
                is_new = true;
                old_ids.iter().map(|_| counter.next()).collect()
            });
            for ((scopes, old), new) in old_ids.into_iter().zip(new_ids.iter()) {
                scopes.into_iter().for_each(|scope| segment.renames.alias(scope, &old, new));
            }
            if is_new {
                own_ids(&mut message).into_iter().zip(new_ids).for_each(|((_, id), new)| *id = new.clone());
                if let Message::Pickle(pickle) = &message {
                    self.pickles.insert(pickle.id.clone(), self.messages.len());
                }
                self.of_reruns.extend(segment.is_rerun.then_some(self.messages.len()));
                self.messages.push(message);
            }
        }
    }

    /// For each step of one pickle, the step in the same place of another.
    pub fn pair_steps(&self, one: &Id, other: &Id) -> HashMap<&Id, &Id> {
        let step_ids = |id| self.pickle(id).into_iter().flat_map(|pickle| &pickle.steps).map(|step| &step.id);
        step_ids(one).zip(step_ids(other)).collect()
    }

    /// Drops the pickles that no test case needs after the joins, and a rerun's features that are left without any.
    pub fn drop_what_reruns_repeat(&mut self, cases: &Cases<'_>) {
        let needed: HashSet<_> = cases.merged.iter().map(|merged| &merged.case.pickle_id).collect();
        let is_repeated =
            |id, place| !needed.contains(id) && (self.of_reruns.contains(place) || cases.replaced_pickles.contains(id));
        let (repeated, kept): (Vec<_>, Vec<_>) = self.pickles.iter().partition(|(id, place)| is_repeated(*id, *place));
        let mut dropped: HashSet<usize> = repeated.into_iter().map(|(_, place)| *place).collect();
        let kept = kept.into_iter().filter(|(_, place)| self.of_reruns.contains(place));
        let needed_uris: HashSet<_> = kept.filter_map(|(id, _)| Some(self.pickle(id)?.uri.as_str())).collect();
        dropped.extend(self.of_reruns.iter().filter(|place| match &self.messages[**place] {
            Message::Source(source) => !needed_uris.contains(&*source.uri),
            Message::GherkinDocument(document) => !needed_uris.contains(document.uri.as_deref().unwrap_or_default()),
            _ => false,
        }));
        let mut places = 0..;
        self.messages.retain(|_| places.next().is_some_and(|place| !dropped.contains(&place)));
    }

    fn pickle(&self, id: &Id) -> Option<&Pickle> {
        if let Message::Pickle(pickle) = &self.messages[*self.pickles.get(id)?] { Some(pickle) } else { None }
    }
}

fn text_of(message: &Message) -> String {
    match message {
        Message::Source(source) => format!("{:?} {:?}", source.uri, source.data.replace("\r\n", "\n")),
        _ => {
            let mut line = Vec::new();
            message.write_line(&mut line).ok().and_then(|()| String::from_utf8(line).ok()).unwrap_or_default()
        }
    }
}

/// The ids that a message declares, each with the scopes that it may be looked up in.
fn own_ids(message: &mut Message) -> Vec<(Vec<Scope>, &mut Id)> {
    match message {
        Message::GherkinDocument(document) => {
            let scopes = vec![Scope::NodesOf(document.uri.clone().unwrap_or_default()), Scope::Nodes];
            ids_in(document).into_iter().map(|id| (scopes.clone(), id)).collect()
        }
        Message::Pickle(pickle) => {
            let steps = pickle.steps.iter_mut().map(|step| (vec![Scope::PickleSteps], &mut step.id));
            [(vec![Scope::Pickles], &mut pickle.id)].into_iter().chain(steps).collect()
        }
        Message::Hook(hook) => vec![(vec![Scope::Hooks], &mut hook.id)],
        Message::StepDefinition(definition) => vec![(vec![Scope::StepDefinitions], &mut definition.id)],
        Message::ParameterType(parameter_type) => vec![(Vec::new(), &mut parameter_type.id)],
        _ => Vec::new(),
    }
}

fn rename_nodes(pickle: &mut Pickle, renames: &mut Renames, counter: &mut Counter) {
    let in_steps = pickle.steps.iter_mut().flat_map(|step| &mut step.ast_node_ids);
    let in_tags = pickle.tags.iter_mut().map(|tag| &mut tag.ast_node_id).filter(|id| !id.is_empty());
    for id in pickle.ast_node_ids.iter_mut().chain(in_steps).chain(in_tags) {
        match renames.get(Scope::NodesOf(pickle.uri.clone()), id) {
            Some(new) => *id = new.clone(),
            None => renames.rename(Scope::Nodes, id, counter),
        }
    }
}

fn drop_stub_location(reference: &mut SourceReference) {
    reference.location.take_if(|location| location.line == 0);
    if let Some(location) = &mut reference.location {
        location.column.take_if(|column| *column == 0);
    }
}
