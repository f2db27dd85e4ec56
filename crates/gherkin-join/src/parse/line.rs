//! What one line holds that no language changes: tags, cells, doc string delimiters and comments.

use cukeproof_messages::{Location, TableCell};

use crate::{CompileError, CompileErrorKind};

const CELL_PADDING: [char; 7] = [' ', '\t', '\x0b', '\x0c', '\r', '\u{85}', '\u{a0}'];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u32,
    pub whole: &'a str,
    /// The line less its indent.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(number: u32, whole: &'a str) -> Self {
        Self { number, whole, text: whole.trim_start() }
    }

    pub fn indent(&self) -> usize {
        self.whole[..self.whole.len() - self.text.len()].chars().count()
    }

    pub fn location(&self) -> Location {
        self.at(self.indent())
    }

    /// The place that `offset` characters of the whole line precede.
    pub fn at(&self, offset: usize) -> Location {
        let mut location = Location::new(self.number);
        location.column = u32::try_from(offset + 1).ok();
        location
    }

    /// The code in a `# language: fr` line.
    pub fn language(&self) -> Option<&'a str> {
        let rest = self.text.strip_prefix('#')?.trim_start().strip_prefix("language")?;
        let code = rest.trim_start().strip_prefix(':')?.trim();
        (!code.is_empty() && code.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))).then_some(code)
    }

    pub fn delimiter(&self) -> Option<&'static str> {
        ["\"\"\"", "```"].into_iter().find(|delimiter| self.text.starts_with(delimiter))
    }

    /// The line as part of a doc string, whose opening delimiter had this indent.
    pub fn doc_string_text(&self, delimiter: &str, indent: usize) -> String {
        let removed: usize = self.whole.chars().take(indent.min(self.indent())).map(char::len_utf8).sum();
        let escaped = if delimiter == "```" { r"\`\`\`" } else { r#"\"\"\""# };
        self.whole[removed..].replace(escaped, delimiter)
    }

    pub fn tags(&self) -> Result<Vec<(Location, String)>, CompileError> {
        let comment = self.text.match_indices('#').find(|(at, _)| self.text[..*at].ends_with(char::is_whitespace));
        let uncommented = comment.map_or(self.text, |(at, _)| &self.text[..at]);
        let mut offset = self.indent();
        let mut tags = Vec::new();
        for piece in uncommented.split('@').skip(1) {
            let name = piece.trim_end();
            if name.contains(char::is_whitespace) {
                return Err(CompileError::new(self.at(offset), CompileErrorKind::SpaceInTag));
            }
            if !name.is_empty() {
                tags.push((self.at(offset), format!("@{name}")));
            }
            offset += 1 + piece.chars().count();
        }
        Ok(tags)
    }

    /// The cells between bars. Text after the last bar belongs to none.
    pub fn cells(&self) -> Vec<TableCell> {
        let mut cells = Vec::new();
        let mut value = String::new();
        let mut start = self.indent() + 1;
        let mut chars = self.text.chars().skip(1).zip(start..);
        while let Some((c, offset)) = chars.next() {
            match c {
                '|' => {
                    let padding = value.chars().take_while(|c| CELL_PADDING.contains(c)).count();
                    cells.push(TableCell::new(self.at(start + padding), value.trim_matches(CELL_PADDING).to_owned()));
                    value.clear();
                    start = offset + 1;
                }
                '\\' => match chars.next() {
                    Some(('n', _)) => value.push('\n'),
                    Some((escaped @ ('|' | '\\'), _)) => value.push(escaped),
                    Some((other, _)) => value.extend(['\\', other]),
                    None => {}
                },
                _ => value.push(c),
            }
        }
        cells
    }
}
