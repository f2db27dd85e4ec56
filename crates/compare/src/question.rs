//! What a scenario asks, apart from who ran it and how.

use std::fmt::Write;

use cukeproof_envelope::Digest;
use cukeproof_rollup::{Attempt, Run, Scenario, Step};
use foldhash::HashMap;
use indexmap::IndexMap;

/// A message is cut to this many bytes. The run has the rest.
const LONGEST_MESSAGE: usize = 500;

/// Names a report's scenarios so that they line up with those of another emitter.
///
/// Emitters disagree on the folders above a feature (`gherkin/`, `features/`, an absolute path), so those go.
pub(crate) struct LineUp<'a> {
    /// Whether canonical features in different folders have this file name.
    ambiguous: HashMap<&'a str, (&'a str, bool)>,
}

impl<'a> LineUp<'a> {
    pub fn new(run: &'a Run) -> Self {
        let mut ambiguous = HashMap::default();
        for path in run.all_scenarios().filter(|scenario| !scenario.is_extension()).map(Scenario::path) {
            let (first, repeated) = ambiguous.entry(file_name(path)).or_insert((path, false));
            *repeated |= *first != path;
        }
        LineUp { ambiguous }
    }

    /// The scenario's key without the folders that say nothing. It is unique in its run.
    pub fn key(&self, scenario: Scenario<'a>) -> &'a str {
        let path = scenario.path();
        let folders = if scenario.is_extension() || self.ambiguous[file_name(path)].1 {
            ""
        } else {
            &path[..path.len() - file_name(path).len()]
        };
        scenario.key().strip_prefix(folders).unwrap_or(scenario.key())
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A checksum of its tags, steps and their arguments. Ids, lines, keywords and line ends play no part.
pub(crate) fn wording(scenario: Scenario<'_>) -> Digest {
    let mut tags: Vec<_> = scenario.tags().collect();
    tags.sort_unstable();
    let mut text = String::new();
    let mut push = |kind: char, part: &str| {
        let part = part.replace("\r\n", "\n");
        let _ = write!(text, "{kind}{}:{part}", part.len());
    };
    tags.into_iter().for_each(|tag| push('@', tag));
    for step in scenario.pickle().iter().flat_map(|pickle| &pickle.steps) {
        push('s', &step.text);
        let Some(argument) = &step.argument else { continue };
        argument.doc_string.iter().for_each(|doc_string| push('d', &doc_string.content));
        for row in argument.data_table.iter().flat_map(|table| &table.rows) {
            push('r', "");
            row.cells.iter().for_each(|cell| push('c', &cell.value));
        }
    }
    Digest::of(text.as_bytes())
}

pub(crate) fn example(scenario: Scenario<'_>) -> Option<IndexMap<String, String>> {
    Some(scenario.cells()?.into_iter().map(|(column, value)| (column.to_owned(), value.to_owned())).collect())
}

/// Why an attempt failed or was skipped, in the runner's words.
pub(crate) fn message(attempt: Attempt<'_>) -> Option<String> {
    let message = attempt.skip_reason().or_else(|| attempt.deciding_step().and_then(Step::message))?;
    let kept = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
    Some(format!("{kept}{}", if kept.len() < message.len() { "…" } else { "" }))
}
