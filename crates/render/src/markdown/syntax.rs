//! Users' text as Markdown that shows it as it is, and tables.

use std::io::{self, Write};

use cukeproof_rollup::{Counts, Status};

use crate::html::{Look, is_web_url};
use crate::words;

/// Text on one line that makes no markup, link, mention or table cell.
pub(super) fn text(text: &str) -> String {
    let line = words::one_line(text);
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + character.len_utf8()..]);
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => escaped.extend(['\\', character]),
            '-' | '+' | '=' | '.' | ')' if before.trim().bytes().all(|byte| byte.is_ascii_digit()) => {
                escaped.extend(['\\', character]);
            }
            // GitHub finds mentions, issue numbers and addresses after unescaping, so they need a character between.
            '@' | '#' => escaped.extend([character, '\u{2060}']),
            ':' if after.starts_with("//") => escaped.push_str(":\u{2060}"),
            '.' if before.ends_with("www") => escaped.push_str("\u{2060}."),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Text on one line in a code span.
pub(super) fn code(text: &str) -> String {
    let line = words::one_line(text);
    let fence = "`".repeat(1 + line.split(|it| it != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || line.is_empty() { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

/// [`code`] for a table, where a bar ends the cell even inside a span.
pub(super) fn code_cell(value: &str) -> String {
    if value.contains('|') || value.is_empty() { text(value) } else { code(value) }
}

/// A link if `url` is http(s), and otherwise the URL as code.
pub(super) fn link(label: &str, url: &str) -> String {
    if is_web_url(url) && !url.contains(|it: char| it.is_whitespace() || it.is_control() || "<>\\|`".contains(it)) {
        format!("[{}](<{url}>)", text(label))
    } else {
        code(url)
    }
}

/// A sign and a word.
pub(super) fn state(state: impl Into<Look>) -> String {
    let look = state.into();
    format!("{} {}", look.sign, look.word)
}

/// One row of cells that are Markdown already.
pub(super) fn row(output: &mut impl Write, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    cells.into_iter().try_for_each(|cell| write!(output, "| {} ", cell.as_ref()))?;
    writeln!(output, "|")
}

/// A blank line and a table's header. The `numbers` columns come last, and align right.
pub(super) fn header(output: &mut impl Write, titles: &[&str], numbers: &[Status]) -> io::Result<()> {
    writeln!(output)?;
    row(output, titles.iter().copied().chain(numbers.iter().map(|status| words::status(*status))))?;
    row(output, titles.iter().map(|_| "---").chain(numbers.iter().map(|_| "---:")))
}

/// A table whose rows end in their counts by status.
pub(super) fn counts_table(output: &mut impl Write, titles: &[&str], rows: &[(Vec<String>, Counts)]) -> io::Result<()> {
    let columns = words::status_columns(rows.iter().map(|(_, counts)| *counts));
    header(output, titles, &columns)?;
    rows.iter().try_for_each(|(cells, counts)| {
        row(output, cells.iter().cloned().chain(columns.iter().map(|status| counts.of(*status).to_string())))
    })
}

/// Says how many of a list were left out, if any were.
pub(super) fn left_out(output: &mut impl Write, total: usize, shown: usize) -> io::Result<()> {
    match total.saturating_sub(shown) {
        0 => Ok(()),
        rest => writeln!(output, "\n…and {rest} more; `--format json` lists them all."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_makes_no_markup() {
        assert_eq!(text("<img> ![a](b) | *c*\n`d`"), r"&lt;img&gt; \!\[a\](b) \| \*c\*\\n\`d\`");
        assert_eq!(text("1. @team #7 http://a").replace('\u{2060}', "·"), r"1\. @·team #·7 http:·//a");
    }

    #[test]
    fn code_cannot_close_its_span_or_cell() {
        assert_eq!(code("a``b`"), "``` a``b` ```");
        assert_eq!(code_cell("a|b"), r"a\|b");
    }

    #[test]
    fn only_plain_web_urls_are_links() {
        assert_eq!(link("issue", "https://example.test/1"), "[issue](<https://example.test/1>)");
        assert_eq!(link("issue", "javascript:alert(1)"), "`javascript:alert(1)`");
        assert_eq!(link("issue", "https://a>)<b>"), "`https://a>)<b>`");
    }
}
