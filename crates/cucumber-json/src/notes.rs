//! What cukeproof knows of a feature that the protocol has no field for. It travels as comments of the feature's
//! document, so that it survives a merge.

use std::collections::BTreeSet;

use cukeproof_messages::{Comment, GherkinDocument, Location};

const PREFIX: &str = "# cukeproof: ";
const CONVERTED: &str = "converted from Cucumber JSON";
const ENVIRONMENT: &str = "ran in ";
const ROWS: &str = "outline rows are the scenarios at ";
const HIDES_ROWS: &str = "any scenario may be an outline row";
const LOSSY_PRODUCER: &str = "results may have been dropped by ";

/// What is known of a feature besides its text and results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FeatureNotes {
    /// Whether the document was rebuilt from Cucumber JSON, and so holds only what that listed.
    pub is_converted: bool,
    /// The browser or other environment that it ran in.
    pub environment: Option<String>,
    /// The places, among its scenarios, of those that are rows of an outline.
    pub rows: BTreeSet<usize>,
    /// Whether its producer writes a row just as it writes a scenario.
    pub hides_rows: bool,
    /// Its producer, if that is known to leave out steps or failures.
    pub lossy_producer: Option<String>,
}

impl FeatureNotes {
    /// The notes that a document carries.
    pub fn of(document: &GherkinDocument) -> Self {
        let mut notes = FeatureNotes::default();
        for note in document.comments.iter().filter_map(note_in) {
            notes.is_converted |= note == CONVERTED;
            notes.hides_rows |= note == HIDES_ROWS;
            notes.environment = note.strip_prefix(ENVIRONMENT).map(str::to_owned).or(notes.environment);
            notes.lossy_producer = note.strip_prefix(LOSSY_PRODUCER).map(str::to_owned).or(notes.lossy_producer);
            let places = note.strip_prefix(ROWS).into_iter().flat_map(|places| places.split(' '));
            notes.rows.extend(places.filter_map(|place| place.parse::<usize>().ok()));
        }
        notes
    }

    /// Makes a document carry these notes, and no others.
    pub fn write_to(&self, document: &mut GherkinDocument) {
        let rows: Vec<_> = self.rows.iter().map(usize::to_string).collect();
        let notes = [
            self.is_converted.then(|| CONVERTED.to_owned()),
            self.environment.as_ref().map(|name| format!("{ENVIRONMENT}{name}")),
            (!rows.is_empty()).then(|| format!("{ROWS}{}", rows.join(" "))),
            self.hides_rows.then(|| HIDES_ROWS.to_owned()),
            self.lossy_producer.as_ref().map(|name| format!("{LOSSY_PRODUCER}{name}")),
        ];
        document.comments.retain(|comment| note_in(comment).is_none());
        let comment = |note| Comment::new(Location::new(1), format!("{PREFIX}{note}"));
        document.comments.extend(notes.into_iter().flatten().map(comment));
    }
}

/// A parser gives each comment of a feature file a column, so none of those is taken for a note.
fn note_in(comment: &Comment) -> Option<&str> {
    comment.text.strip_prefix(PREFIX).filter(|_| comment.location.column.is_none())
}
