//! A pickle that is kept as its differences from an earlier one, as the rows of an outline in Cucumber JSON can be.

use std::sync::OnceLock;

use cukeproof_gherkin_join::{Documents, NodePlace};
use cukeproof_messages::{Location, Pickle, PickleStep};

use crate::identity::wording::{by_lines, digest_of, texts, texts_mut};
use crate::short_id::{ShortId, ShortIds};

#[derive(Debug)]
pub(crate) struct PickleVariant {
    /// The place of the whole pickle that it differs from.
    pub template: usize,
    pub id: ShortId,
    pub name: Box<str>,
    pub location: Option<Location>,
    /// That of its scenario, whose id it has.
    pub place: NodePlace,
    pub step_ids: ShortIds,
    /// The [`texts`] that are not the template's, end to end.
    own_texts: Box<str>,
    /// For each of those, its place among the texts and where it ends.
    own_places: Box<[(u32, u32)]>,
    /// Taken while the texts are at hand, since its key will need it.
    digest_as_read: Option<u64>,
    whole: OnceLock<Box<Pickle>>,
}

impl PickleVariant {
    /// Whether the two differ only in their ids, names, lines and [`texts`].
    pub fn fits(pickle: &Pickle, template: &Pickle) -> bool {
        fn shape(step: &PickleStep) -> impl PartialEq {
            let argument = step.argument.as_deref();
            let doc_string =
                argument.and_then(|it| it.doc_string.as_ref()).map(|it| (it.argument_index, &it.media_type));
            let table = argument.and_then(|it| it.data_table.as_ref());
            let table = table.map(|it| (it.argument_index, Vec::from_iter(it.rows.iter().map(|row| row.cells.len()))));
            (&step.ast_node_ids, step.step_type, argument.is_some(), doc_string, table)
        }
        (&pickle.uri, &pickle.language, pickle.ast_node_ids.len()) == (&template.uri, &template.language, 1)
            && pickle.tags == template.tags
            && pickle.steps.iter().map(shape).eq(template.steps.iter().map(shape))
    }

    /// `pickle` must [fit](Self::fits) the template, which is given with its place.
    pub fn new(pickle: Pickle, place: NodePlace, (template_place, template): (usize, &Pickle)) -> Self {
        let all_texts = texts(&pickle);
        let differing = (0..).zip(all_texts.iter().zip(texts(template))).filter(|(_, (own, other))| *own != other);
        let (own_texts, own_places) = joined(differing.map(|(place, ((own, _), _))| (place, *own)));
        let digest_as_read = Some(digest_of(by_lines(all_texts)));
        PickleVariant {
            template: template_place,
            id: (&pickle.id).into(),
            location: pickle.location,
            place,
            step_ids: ShortIds::of(pickle.steps.iter().map(|step| &step.id)),
            name: pickle.name.into(),
            own_texts,
            own_places,
            digest_as_read,
            whole: OnceLock::new(),
        }
    }

    pub fn whole(&self, template: &Pickle, documents: &Documents) -> &Pickle {
        self.whole.get_or_init(|| Box::new(self.to_pickle(template, documents)))
    }

    pub fn to_pickle(&self, template: &Pickle, documents: &Documents) -> Pickle {
        let mut pickle = template.clone();
        (pickle.id, pickle.name, pickle.location) = ((&self.id).into(), self.name.to_string(), self.location);
        pickle.ast_node_ids = Vec::from_iter(documents.expected_at(self.place).map(|it| it.ast_node_id().clone()));
        pickle.steps.iter_mut().zip(self.step_ids.iter()).for_each(|(step, id)| step.id = (&id).into());
        texts_mut(&mut pickle).zip(self.texts(template)).for_each(|(text, (own, _))| own.clone_into(text));
        pickle
    }

    pub fn steps_digest(&self, template: &Pickle) -> u64 {
        self.digest_as_read.unwrap_or_else(|| digest_of(by_lines(self.texts(template))))
    }

    /// Lets `change` edit its name and its own texts.
    pub fn change_texts(&mut self, mut change: impl FnMut(&str) -> Option<String>) {
        // Its template may have changed too.
        (self.whole, self.digest_as_read) = Default::default();
        if let Some(name) = change(&self.name) {
            self.name = name.into();
        }
        let changed: Vec<_> = self.own().map(|(_, text)| change(text)).collect();
        if changed.iter().any(Option::is_some) {
            let texts = self.own().zip(&changed).map(|((place, old), new)| (place, new.as_deref().unwrap_or(old)));
            (self.own_texts, self.own_places) = joined(texts);
        }
    }

    fn own(&self) -> impl Iterator<Item = (u32, &str)> {
        let text = |start: &mut u32, &(place, end): &(u32, u32)| {
            Some((place, self.own_texts.get(std::mem::replace(start, end) as usize..end as usize)?))
        };
        self.own_places.iter().scan(0, text)
    }

    fn texts<'a>(&'a self, template: &'a Pickle) -> Vec<(&'a str, bool)> {
        let mut texts = texts(template);
        self.own().for_each(|(place, text)| texts[place as usize].0 = text);
        texts
    }
}

/// No message is as long as 4 GiB.
fn joined<'a>(texts: impl Iterator<Item = (u32, &'a str)>) -> (Box<str>, Box<[(u32, u32)]>) {
    let mut all = String::with_capacity(256);
    let ends = texts.map(|(place, text)| {
        all.push_str(text);
        (place, all.len() as u32)
    });
    let ends = ends.collect();
    (all.as_str().into(), ends)
}
