//! What a scenario says: its steps and their arguments. Ids, lines, keywords and line ends play no part.
//!
//! Keys and histories hold these digests, so what goes into them is part of those formats.

use cukeproof_messages::Pickle;
use sha2::{Digest, Sha256};

pub(crate) fn digest_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut bytes = Vec::with_capacity(512);
    parts.into_iter().for_each(|part| {
        bytes.extend_from_slice(part.as_bytes());
        bytes.push(0);
    });
    Sha256::digest(bytes).iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// Each step's text, then its doc string and the cells of its table. A doc string comes with `true`.
pub(crate) fn texts(pickle: &Pickle) -> Vec<(&str, bool)> {
    let mut texts = Vec::with_capacity(2 * pickle.steps.len());
    for step in &pickle.steps {
        texts.push((step.text.as_str(), false));
        let Some(argument) = &step.argument else { continue };
        texts.extend(argument.doc_string.iter().map(|it| (it.content.as_str(), true)));
        for row in argument.data_table.iter().flat_map(|table| &table.rows) {
            texts.extend(row.cells.iter().map(|cell| (cell.value.as_str(), false)));
        }
    }
    texts
}

/// The same texts in the same order, to be changed.
pub(crate) fn texts_mut(pickle: &mut Pickle) -> impl Iterator<Item = &mut String> {
    pickle.steps.iter_mut().flat_map(|step| {
        let (doc_string, table) =
            step.argument.as_deref_mut().map(|it| (&mut it.doc_string, &mut it.data_table)).unzip();
        let rows = table.into_iter().flatten().flat_map(|table| &mut table.rows);
        let cells = rows.flat_map(|row| &mut row.cells).map(|cell| &mut cell.value);
        [&mut step.text].into_iter().chain(doc_string.into_iter().flatten().map(|it| &mut it.content)).chain(cells)
    })
}

/// Some [`texts`], with each doc string taken line by line.
pub(crate) fn by_lines(texts: Vec<(&str, bool)>) -> impl Iterator<Item = &str> {
    texts.into_iter().flat_map(|(text, is_doc_string)| {
        let lines = is_doc_string.then(|| text.trim_end().lines());
        lines.into_iter().flatten().chain((!is_doc_string).then_some(text))
    })
}

pub(crate) fn steps_digest(pickle: &Pickle) -> u64 {
    digest_of(by_lines(texts(pickle)))
}
