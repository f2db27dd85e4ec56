use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use cukeproof_messages::PickleStep;
use open_feature::Value;

use crate::BoxError;
use crate::limits::LONGEST;
use crate::value::parse_member;

/// What a step says: the parameters of its expression, and its table or doc string.
#[derive(Clone, Debug)]
pub struct StepArgs {
    values: Vec<String>,
    step: PickleStep,
}

impl StepArgs {
    /// The parameter at `index`, counting from 0. A `{string}` comes without its quotes.
    pub fn text(&self, index: usize) -> Result<&str, BoxError> {
        Ok(self.values.get(index).ok_or_else(|| format!("the step's expression has no parameter {index}"))?)
    }

    /// The parameter at `index`, parsed.
    pub fn parse<T: FromStr<Err: Display>>(&self, index: usize) -> Result<T, BoxError> {
        let text = self.text(index)?;
        text.parse().map_err(|error| format!("cannot read {text:?}: {error}").into())
    }

    /// The rows of the step's table, header included. An error if it has none.
    pub fn table(&self) -> Result<Vec<Vec<&str>>, BoxError> {
        let table = self.step.argument.as_ref().and_then(|argument| argument.data_table.as_ref());
        let rows = &table.ok_or("the step needs a table")?.rows;
        Ok(rows.iter().map(|row| row.cells.iter().map(|cell| cell.value.as_str()).collect()).collect())
    }

    /// The step's doc string. An error if it has none.
    pub fn doc_string(&self) -> Result<&str, BoxError> {
        let doc_string = self.step.argument.as_ref().and_then(|argument| argument.doc_string.as_ref());
        Ok(&doc_string.ok_or("the step needs a doc string")?.content)
    }

    pub(super) fn new(values: Vec<String>, step: PickleStep) -> Self {
        Self { values, step }
    }

    /// The time in a step that ends with `within Nms`.
    pub(super) fn within(&self) -> Option<Duration> {
        let (_, millis) = self.step.text.strip_suffix("ms")?.rsplit_once(" within ")?;
        Some(Duration::from_millis(millis.parse().ok()?).min(LONGEST))
    }

    /// The rows of a table with the columns `key`, `type` and `value`.
    pub(super) fn members(&self) -> Result<Vec<(&str, Value)>, BoxError> {
        let table = self.table()?;
        let Some((header, rows @ [_, ..])) = table.split_first() else {
            return Err("the table needs a header and at least one row".into());
        };
        let column =
            |name| header.iter().position(|cell| *cell == name).ok_or(format!("the table has no column {name}"));
        let (key, type_name, value) = (column("key")?, column("type")?, column("value")?);
        rows.iter().map(|row| Ok((row[key], parse_member(row[type_name], row[value])?))).collect()
    }
}
