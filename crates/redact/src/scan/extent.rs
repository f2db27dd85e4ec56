//! Where a value in quotes or brackets ends. One that is never closed takes the rest of the text.

use std::ops::Range;

const QUOTES: [&str; 6] = ["\"\"\"", "'''", "\\\"", "\"", "'", "`"];

/// What lies within the quotes that open at `start`, and where the closing ones end.
pub(super) fn quoted(text: &str, start: usize) -> Option<(Range<usize>, usize)> {
    let quote = QUOTES.iter().find(|quote| text[start..].starts_with(**quote))?.as_bytes();
    let (bytes, first) = (text.as_bytes(), start + quote.len());
    let mut at = first;
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        // SQL and YAML escape a quote by doubling it.
        let is_doubled = quote == b"'" && rest.starts_with(b"''");
        if rest.starts_with(quote) && !is_doubled {
            return Some((first..at, at + quote.len()));
        }
        at += if is_doubled || rest[0] == b'\\' { 2 } else { 1 };
    }
    Some((first..text.len(), text.len()))
}

/// The items, between commas, in the brackets that open at `start`, and where the closing one ends.
pub(super) fn bracketed(text: &str, start: usize) -> (Vec<Range<usize>>, usize) {
    let (mut items, mut item_start, mut depth, mut at) = (Vec::new(), start + 1, 0, start);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => break,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 1 => items.push(std::mem::replace(&mut item_start, at + 1)..at),
            b'"' | b'\'' | b'\\' => at = quoted(text, at).map_or(at, |(_, end)| end - 1),
            _ => {}
        }
        at += 1;
    }
    items.push(item_start..at);
    (items, text.len().min(at + 1))
}

/// A range without the white space at its ends.
pub(super) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}
