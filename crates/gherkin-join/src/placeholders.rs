//! Filling an outline's `<placeholders>` from a row.

use crate::ExampleRow;

/// Memory and time that compiling may still use, so that a small feature cannot ask for a huge result.
pub(crate) struct Budget(pub usize);

pub(crate) struct Exhausted;

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(bytes).ok_or(Exhausted)?;
        Ok(())
    }
}

/// A piece of an outline's text once a row's values are filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment<'a> {
    /// The text.
    pub text: &'a str,
    /// The column that it came from, unless it stands in the outline itself.
    pub column: Option<&'a str>,
}

impl<'a> ExampleRow<'a> {
    /// Splits `template` into its own text and this row's values, for highlighting the values.
    ///
    /// Together the segments are the pickle's text, unless a value holds a placeholder itself.
    pub fn segments(&self, template: &'a str) -> Vec<Segment<'a>> {
        let mut segments = Vec::new();
        let mut literal_start = 0;
        for (open, _) in template.match_indices('<') {
            let inside = &template[open + 1..];
            let names = |column: &str| inside.strip_prefix(column).is_some_and(|rest| rest.starts_with('>'));
            if open >= literal_start
                && let Some((column, value)) = self.cells().find(|(column, _)| names(column))
            {
                segments.push(Segment { text: &template[literal_start..open], column: None });
                segments.push(Segment { text: value, column: Some(column) });
                literal_start = open + column.len() + "<>".len();
            }
        }
        segments.push(Segment { text: &template[literal_start..], column: None });
        segments.retain(|segment| segment.column.is_some() || !segment.text.is_empty());
        segments
    }
}

/// Fills one column after another, as Cucumber does, so a value may hold a later column's placeholder.
pub(crate) fn fill(template: &str, row: Option<ExampleRow<'_>>, budget: &mut Budget) -> Result<String, Exhausted> {
    budget.spend(template.len() + size_of::<String>())?;
    let mut text = template.to_owned();
    let mut spare = String::new();
    for (column, value) in row.iter().flat_map(ExampleRow::cells) {
        if !text.contains('<') {
            break;
        }
        budget.spend(1 + text.len() / 8)?;
        let mut copied = 0;
        for (open, _) in text.match_indices('<') {
            if open >= copied && text[open + 1..].strip_prefix(column).is_some_and(|rest| rest.starts_with('>')) {
                budget.spend(value.len())?;
                spare.push_str(&text[copied..open]);
                spare.push_str(value);
                copied = open + column.len() + "<>".len();
            }
        }
        if copied > 0 {
            spare.push_str(&text[copied..]);
            std::mem::swap(&mut text, &mut spare);
            spare.clear();
        }
    }
    Ok(text)
}
