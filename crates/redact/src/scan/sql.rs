//! SQL that gives a value with no equals sign: `INSERT`, `PASSWORD '…'`, `IDENTIFIED BY '…'`, `LIKE` and `IN`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::extent::{bracketed, quoted, trimmed};
use super::mask::pattern;
use super::names::Names;

static COLUMNS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\(([^()]*)\)[ \t\r\n]*(?i:values?)[ \t\r\n]*\("));
static WORD_THEN_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(NAME)["`]?(?: +(?i:like|by|to|is) +(?:N?['"])| +(?i:in) *\(| +N?'|\(')"#));

pub(super) fn find(text: &str, names: &Names) -> Vec<Range<usize>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(found) = WORD_THEN_VALUE.captures_at(text, at) {
        at = found.get_match().end();
        if names.is_secret(&found[1]) || (names.has_standard && found[1].eq_ignore_ascii_case("identified")) {
            let listed = || at..bracketed(text, at - 1).0.last().map_or(at, |item| item.end);
            let value = quoted(text, at - 1).map_or_else(listed, |(within, _)| within);
            at = value.end;
            secrets.push(value);
        }
    }
    secrets
}

/// In each row of an `INSERT`, the values of its secret columns.
pub(super) fn find_inserted(text: &str, names: &Names) -> Vec<Range<usize>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(found) = COLUMNS.captures_at(text, at) {
        let columns: Vec<_> = found[1].split(',').collect();
        let mut row = Some(found.get_match().end() - 1);
        while let Some(start) = row {
            let (values, end) = bracketed(text, start);
            for (column, value) in columns.iter().zip(values).map(|(column, value)| (column, trimmed(text, value))) {
                let is_placeholder = text[value.clone()].starts_with(['?', '$', '@', ':', '%']);
                if !is_placeholder && names.hides(column, &text[value.clone()]) {
                    secrets.push(quoted(text, value.start).map_or(value, |(within, _)| within));
                }
            }
            let next = text[end..].trim_start().strip_prefix(',').map(str::trim_start);
            (at, row) = (end, next.filter(|it| it.starts_with('(')).map(|it| text.len() - it.len()));
        }
    }
    secrets
}
