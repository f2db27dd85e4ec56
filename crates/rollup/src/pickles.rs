//! A shard's pickles. One that is exactly what its document gives may be kept as little more than its ids, and
//! compiled again when it is asked for.

use std::sync::{Arc, OnceLock};

use cukeproof_gherkin_join::{Documents, Expected, NodePlace};
use cukeproof_messages::{Id, Location, Pickle, PickleStep, PickleTag, Step};

use crate::identity::wording::steps_digest;
use crate::pickle_variant::PickleVariant;
use crate::short_id::{ShortId, ShortIds};

/// A pickle as a [compact](crate::RunBuilder::compact) run keeps it.
#[derive(Clone, Copy, Debug)]
pub enum KeptPickle<'a> {
    /// It is kept as it was read.
    Whole(&'a Pickle),
    /// But for its ids, line and step types, it was found to be exactly what its document gives.
    AsCompiled {
        /// The document's place in [`Documents::as_slice`].
        document_index: usize,
        /// The id of its scenario or row.
        ast_node_id: &'a Id,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Pickles {
    storage: Storage,
    /// A scratch buffer, reused to avoid allocation.
    compiled: Pickle,
}

#[derive(Debug)]
enum Storage {
    Whole(Vec<(u64, Pickle)>),
    Compact(Vec<(u64, Stored)>),
}

impl Default for Storage {
    fn default() -> Self {
        Storage::Whole(Vec::new())
    }
}

/// All are boxed, since a list that doubles leaves its old room behind.
#[derive(Debug)]
enum Stored {
    Whole(Box<Pickle>),
    Compact(Box<CompactPickle>),
    Variant(Box<PickleVariant>),
}

#[derive(Debug)]
pub(crate) struct CompactPickle {
    id: ShortId,
    name: Box<str>,
    location: Option<Location>,
    place: NodePlace,
    /// Shared with the pickle before it, if that has the same.
    tags: Arc<[PickleTag]>,
    step_ids: ShortIds,
    has_step_types: bool,
    whole: OnceLock<Box<Pickle>>,
}

impl Pickles {
    pub fn compact() -> Self {
        Pickles { storage: Storage::Compact(Vec::new()), ..Pickles::default() }
    }

    pub fn len(&self) -> usize {
        match &self.storage {
            Storage::Whole(pickles) => pickles.len(),
            Storage::Compact(pickles) => pickles.len(),
        }
    }

    pub fn push(&mut self, line: u64, pickle: Pickle, documents: &Documents) {
        match &mut self.storage {
            Storage::Whole(pickles) => pickles.push((line, pickle)),
            Storage::Compact(pickles) => {
                let previous = pickles.last().map(|(_, previous)| previous);
                let place =
                    if let Some(Stored::Variant(it)) = previous { it.template } else { pickles.len().wrapping_sub(1) };
                if let Some(template) = whole_at(pickles, place).filter(|it| PickleVariant::fits(&pickle, it))
                    && let Some(scenario) = documents.place_of(&pickle.uri, &pickle.ast_node_ids[0])
                {
                    let variant = PickleVariant::new(pickle, scenario, (place, template));
                    return pickles.push((line, Stored::Variant(variant.into())));
                }
                let stored = match place_that_gives(&pickle, documents, &mut self.compiled) {
                    Some(place) => Stored::Compact(CompactPickle::new(pickle, place, previous).into()),
                    None => Stored::Whole(Box::new(pickle)),
                };
                pickles.push((line, stored));
            }
        }
    }

    /// Keeps every pickle whole from now on. Call it before a uri gets a second document, which may take its ids.
    pub fn keep_whole(&mut self, documents: &Documents) {
        if let Storage::Compact(_) = &self.storage {
            let whole =
                (0..self.len()).map(|index| self.get(index, documents)).map(|(line, it)| (line, it.to_pickle()));
            self.storage = Storage::Whole(whole.collect());
        }
    }

    pub fn get<'a>(&'a self, index: usize, documents: &'a Documents) -> (u64, PickleView<'a>) {
        match &self.storage {
            Storage::Whole(pickles) => (pickles[index].0, PickleView::Whole(&pickles[index].1)),
            Storage::Compact(pickles) => match &pickles[index] {
                (line, Stored::Whole(pickle)) => (*line, PickleView::Whole(pickle)),
                (line, Stored::Compact(pickle)) => (*line, PickleView::Compact(pickle, documents)),
                (line, Stored::Variant(variant)) => {
                    let template = whole_at(pickles, variant.template).expect("a whole pickle stays whole");
                    (*line, PickleView::Variant(variant, template, documents))
                }
            },
        }
    }

    /// Makes whole the pickles of the rows that `is_wanted` picks, and returns all that are whole.
    pub fn whole_mut(
        &mut self,
        documents: &Documents,
        mut is_wanted: impl FnMut(Expected<'_>) -> bool,
    ) -> Vec<&mut Pickle> {
        let pickles = match &mut self.storage {
            Storage::Whole(pickles) => return pickles.iter_mut().map(|(_, pickle)| pickle).collect(),
            Storage::Compact(pickles) => pickles,
        };
        for (_, stored) in pickles.iter_mut() {
            if let Stored::Compact(pickle) = stored {
                // The document may be about to change.
                pickle.whole.take();
                if documents.expected_at(pickle.place).is_some_and(&mut is_wanted) {
                    *stored = Stored::Whole(Box::new(pickle.compile(documents)));
                }
            }
        }
        pickles
            .iter_mut()
            .filter_map(|(_, it)| if let Stored::Whole(pickle) = it { Some(&mut **pickle) } else { None })
            .collect()
    }

    /// Lets `change` edit the texts that are in no document or whole pickle.
    pub fn change_own_texts(&mut self, mut change: impl FnMut(&str) -> Option<String>) {
        let Storage::Compact(pickles) = &mut self.storage else { return };
        for (_, stored) in pickles {
            match stored {
                Stored::Compact(pickle) => {
                    pickle.name = change(&pickle.name).map_or(std::mem::take(&mut pickle.name), Into::into)
                }
                Stored::Variant(variant) => variant.change_texts(&mut change),
                Stored::Whole(_) => {}
            }
        }
    }
}

fn whole_at(pickles: &[(u64, Stored)], place: usize) -> Option<&Pickle> {
    if let (_, Stored::Whole(pickle)) = pickles.get(place)? { Some(pickle) } else { None }
}

/// The scenario or row that compiles to this very pickle.
fn place_that_gives(pickle: &Pickle, documents: &Documents, compiled: &mut Pickle) -> Option<NodePlace> {
    let place = documents.place_of(&pickle.uri, pickle.ast_node_ids.last()?)?;
    let (expected, document) = (documents.expected_at(place)?, &documents.as_slice()[place.document_index()]);
    let is_outline_without_row = expected.example.is_none() && !expected.scenario.examples.is_empty();
    if is_outline_without_row || document.uri.is_none() {
        return None;
    }
    // Comparing must not cost much more than reading did.
    expected.compile_into(compiled, document, (8 << 10) + pickle.steps.iter().map(allowance).sum::<usize>()).ok()?;
    let step_ids = pickle.steps.iter().map(|step| step.id.clone());
    set_own_values(compiled, pickle.id.clone(), pickle.location, step_ids, has_step_types(pickle));
    (compiled == pickle).then_some(place)
}

fn allowance(step: &PickleStep) -> usize {
    (2 << 10) + 8 * step.text.len() + step.argument.as_ref().map_or(0, |_| 8 << 10)
}

fn has_step_types(pickle: &Pickle) -> bool {
    pickle.steps.first().is_some_and(|step| step.step_type.is_some())
}

/// Gives a compiled pickle what its document does not decide.
fn set_own_values(
    pickle: &mut Pickle,
    id: Id,
    location: Option<Location>,
    step_ids: impl Iterator<Item = Id>,
    has_step_types: bool,
) {
    (pickle.id, pickle.location) = (id, location);
    for (step, id) in pickle.steps.iter_mut().zip(step_ids) {
        (step.id, step.step_type) = (id, step.step_type.filter(|_| has_step_types));
    }
}

impl CompactPickle {
    fn new(pickle: Pickle, place: NodePlace, previous: Option<&Stored>) -> Self {
        CompactPickle {
            id: (&pickle.id).into(),
            location: pickle.location,
            place,
            step_ids: ShortIds::of(pickle.steps.iter().map(|step| &step.id)),
            has_step_types: has_step_types(&pickle),
            tags: match previous {
                Some(Stored::Compact(previous)) if *previous.tags == *pickle.tags => previous.tags.clone(),
                _ => pickle.tags.into(),
            },
            name: pickle.name.into(),
            whole: OnceLock::new(),
        }
    }

    fn compile(&self, documents: &Documents) -> Pickle {
        let mut pickle = Pickle::default();
        let document = &documents.as_slice()[self.place.document_index()];
        let compiled = documents.expected_at(self.place).map(|it| it.compile_into(&mut pickle, document, usize::MAX));
        debug_assert!(matches!(compiled, Some(Ok(()))), "it compiled when it was read");
        let step_ids = self.step_ids.iter().map(|id| Id::from(&id));
        set_own_values(&mut pickle, (&self.id).into(), self.location, step_ids, self.has_step_types);
        pickle.name = self.name.to_string();
        pickle
    }
}

/// What can be said of a pickle without making it [whole](Self::whole).
#[derive(Clone, Copy)]
pub(crate) enum PickleView<'a> {
    Whole(&'a Pickle),
    Compact(&'a CompactPickle, &'a Documents),
    /// With its template.
    Variant(&'a PickleVariant, &'a Pickle, &'a Documents),
}

impl<'a> PickleView<'a> {
    pub fn whole(self) -> &'a Pickle {
        match self {
            Self::Whole(pickle) => pickle,
            Self::Compact(pickle, documents) => pickle.whole.get_or_init(|| Box::new(pickle.compile(documents))),
            Self::Variant(variant, template, documents) => variant.whole(template, documents),
        }
    }

    fn to_pickle(self) -> Pickle {
        match self {
            Self::Whole(pickle) => pickle.clone(),
            Self::Compact(pickle, documents) => pickle.compile(documents),
            Self::Variant(variant, template, documents) => variant.to_pickle(template, documents),
        }
    }

    pub fn steps_digest(self) -> u64 {
        if let Self::Variant(variant, template, _) = self {
            variant.steps_digest(template)
        } else {
            self.inspect(steps_digest)
        }
    }

    /// Looks at the whole pickle, without keeping it so.
    pub fn inspect<T>(self, look: impl FnOnce(&Pickle) -> T) -> T {
        match self {
            Self::Whole(pickle) => look(pickle),
            _ => look(&self.to_pickle()),
        }
    }

    pub fn kept(self) -> KeptPickle<'a> {
        if let Self::Compact(pickle, documents) = self
            && let Some(written) = documents.expected_at(pickle.place)
        {
            let document_index = pickle.place.document_index();
            return KeptPickle::AsCompiled { document_index, ast_node_id: written.ast_node_id() };
        }
        KeptPickle::Whole(self.whole())
    }

    pub fn id(self) -> ShortId {
        match self {
            Self::Whole(pickle) => (&pickle.id).into(),
            Self::Compact(pickle, _) => pickle.id.clone(),
            Self::Variant(variant, ..) => variant.id.clone(),
        }
    }

    pub fn uri(self) -> &'a str {
        match self {
            Self::Whole(pickle) | Self::Variant(_, pickle, _) => &pickle.uri,
            Self::Compact(pickle, documents) => {
                documents.as_slice()[pickle.place.document_index()].uri.as_deref().unwrap_or_default()
            }
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Whole(pickle) => &pickle.name,
            Self::Compact(pickle, _) => &pickle.name,
            Self::Variant(variant, ..) => &variant.name,
        }
    }

    pub fn tags(self) -> &'a [PickleTag] {
        match self {
            Self::Whole(pickle) | Self::Variant(_, pickle, _) => &pickle.tags,
            Self::Compact(pickle, _) => &pickle.tags,
        }
    }

    pub fn location(self) -> Option<Location> {
        match self {
            Self::Whole(pickle) => pickle.location,
            Self::Compact(pickle, _) => pickle.location,
            Self::Variant(variant, ..) => variant.location,
        }
    }

    /// Its scenario or row, and the place of that one's document.
    pub fn written(self, documents: &'a Documents) -> Option<(usize, Expected<'a>)> {
        let place = match self {
            Self::Whole(pickle) => documents.place_of(&pickle.uri, pickle.ast_node_ids.last()?)?,
            Self::Compact(pickle, _) => pickle.place,
            Self::Variant(variant, ..) => variant.place,
        };
        Some((place.document_index(), documents.expected_at(place)?))
    }

    /// How a step of a compact pickle is written, and its text. That is much less work than making the pickle whole.
    pub fn compact_step(self, index: u32) -> Option<(&'a Step, String)> {
        let Self::Compact(pickle, documents) = self else { return None };
        let feature = documents.as_slice()[pickle.place.document_index()].feature.as_ref()?;
        documents.expected_at(pickle.place)?.step(feature, index as usize)
    }

    pub fn step_count(self) -> usize {
        match self {
            Self::Whole(pickle) | Self::Variant(_, pickle, _) => pickle.steps.len(),
            Self::Compact(pickle, _) => pickle.step_ids.len(),
        }
    }

    pub fn has_step_at(self, index: usize, id: &Id) -> bool {
        match self {
            Self::Whole(pickle) => pickle.steps.get(index).is_some_and(|step| step.id == *id),
            Self::Compact(pickle, _) => pickle.step_ids.get(index) == Some(id.into()),
            Self::Variant(variant, ..) => variant.step_ids.get(index) == Some(id.into()),
        }
    }

    pub fn step_ids(self) -> impl Iterator<Item = ShortId> {
        (0..self.step_count()).filter_map(move |index| match self {
            Self::Whole(pickle) => Some((&pickle.steps[index].id).into()),
            Self::Compact(pickle, _) => pickle.step_ids.get(index),
            Self::Variant(variant, ..) => variant.step_ids.get(index),
        })
    }
}
