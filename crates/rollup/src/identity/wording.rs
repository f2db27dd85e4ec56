//! What a scenario says: its steps and their arguments. Ids, lines, keywords and line ends play no part.
//!
//! Keys and histories hold these digests, so what goes into them is part of those formats.

use cukeproof_messages::Pickle;
use sha2::{Digest, Sha256};

pub(crate) fn digest_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut digest = Sha256::new();
    for part in parts {
        digest.update(part);
        digest.update([0]);
    }
    digest.finalize().iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// Each step's text, then the lines of its doc string and the cells of its table.
pub(crate) fn texts(pickle: &Pickle) -> impl Iterator<Item = &str> {
    pickle.steps.iter().flat_map(|step| {
        let doc_string =
            step.argument.iter().flat_map(|it| &it.doc_string).flat_map(|it| it.content.trim_end().lines());
        let rows = step.argument.iter().flat_map(|it| &it.data_table).flat_map(|table| &table.rows);
        let cells = rows.flat_map(|row| row.cells.iter().map(|cell| cell.value.as_str()));
        [step.text.as_str()].into_iter().chain(doc_string).chain(cells)
    })
}

pub(crate) fn steps_digest(pickle: &Pickle) -> u64 {
    digest_of(texts(pickle))
}
