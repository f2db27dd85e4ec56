use cukeproof_rollup::Scenario;
use cukeproof_rollup::messages::{Pickle, PickleStep};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// How a scenario's text changed. A step is given with its doc string or table, and without its keyword.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Edits {
    /// The steps that only the old scenario has, or has in another order.
    pub steps_removed: Vec<String>,
    /// The steps that only the new one has, or has in another order.
    pub steps_added: Vec<String>,
    /// The tags that only the old one has.
    pub tags_removed: Vec<String>,
    /// The tags that only the new one has.
    pub tags_added: Vec<String>,
}

impl Edits {
    /// None if the two say the same.
    pub(super) fn between(old: Scenario<'_>, new: Scenario<'_>) -> Option<Edits> {
        let tags = |it: Scenario<'_>| it.tags().map(str::to_owned).collect::<Vec<_>>();
        let [old_steps, new_steps] = old.with_pickle(|old| new.with_pickle(|new| texts_if_different([old, new])));
        let mut edits = Edits {
            steps_removed: only_in(&old_steps, &new_steps),
            steps_added: only_in(&new_steps, &old_steps),
            tags_removed: only_in(&tags(old), &tags(new)),
            tags_added: only_in(&tags(new), &tags(old)),
        };
        if edits.steps_removed.is_empty() && edits.steps_added.is_empty() {
            (edits.steps_removed, edits.steps_added) =
                old_steps.into_iter().zip(new_steps).filter(|(a, b)| a != b).unzip();
        }
        Some(edits).filter(|edits| *edits != Edits::default())
    }

    /// A line for each: `- the total is 8`, `+ @slow`.
    pub fn lines(&self) -> Vec<String> {
        let lists =
            [('-', &self.tags_removed), ('+', &self.tags_added), ('-', &self.steps_removed), ('+', &self.steps_added)];
        lists.into_iter().flat_map(|(sign, list)| list.iter().map(move |text| format!("{sign} {text}"))).collect()
    }
}

/// Both lists are empty if the steps are the same, as most are.
fn texts_if_different(pickles: [Option<&Pickle>; 2]) -> [Vec<String>; 2] {
    let steps = pickles.map(|pickle| pickle.map_or(&[][..], |it| &it.steps));
    let [old, new] = steps.map(|steps| steps.iter().map(|step| (&step.text, &step.argument)));
    if old.eq(new) { Default::default() } else { steps.map(|steps| steps.iter().map(text_of).collect()) }
}

fn text_of(step: &PickleStep) -> String {
    let mut lines = vec![step.text.clone()];
    let doc_string = step.argument.iter().flat_map(|it| &it.doc_string);
    lines.extend(doc_string.flat_map(|it| it.content.trim_end().lines()).map(str::to_owned));
    for row in step.argument.iter().flat_map(|it| &it.data_table).flat_map(|table| &table.rows) {
        lines.push(format!("| {} |", row.cells.iter().map(|cell| &*cell.value).collect::<Vec<_>>().join(" | ")));
    }
    lines.join("\n")
}

fn only_in(list: &[String], other: &[String]) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::default();
    other.iter().for_each(|text| *counts.entry(text.as_str()).or_default() += 1);
    let is_unmatched =
        |text: &&String| counts.get_mut(text.as_str()).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    list.iter().filter(is_unmatched).cloned().collect()
}
