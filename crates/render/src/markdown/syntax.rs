//! Users' text as Markdown that shows it as it is, and tables.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use cukeproof_rollup::{Counts, Status};

use crate::html::{Look, count, is_web_url};
use crate::words;

/// GitHub refuses a comment of over 65,536 characters. The rest is room for what a workflow puts around ours.
pub(super) const MOST_BYTES: usize = 60_000;
const MOST_BYTES_IN_A_VALUE: usize = 2000;
/// GitHub finds mentions, references and emoji after unescaping, so only a character that does not show stops them.
const WORD_JOINER: char = '\u{2060}';
const COMMIT_HASH_DIGITS: RangeInclusive<usize> = 7..=40;

/// Writes a whole document, cut at the end of a line if it would not fit a pull request comment. It says if it is cut.
pub(crate) fn capped(mut output: impl Write, fill: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let mut page = Vec::new();
    fill(&mut page)?;
    if page.len() <= MOST_BYTES {
        return output.write_all(&page);
    }
    let end = page[..MOST_BYTES].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    let lines = page[end..].split(|byte| *byte == b'\n').filter(|line| !line.is_empty()).count();
    output.write_all(&page[..end])?;
    writeln!(output, "\n…cut to fit a comment, leaving out {}; `--format json` has it all.", count(lines, "more line"))
}

fn short_line(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MOST_BYTES_IN_A_VALUE)];
    words::one_line(kept) + if kept.len() < text.len() { "…" } else { "" }
}

/// Text on one line that makes no markup, link, mention, emoji or table cell.
pub(crate) fn text(text: &str) -> String {
    let line = short_line(text);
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
            '@' | '#' => escaped.extend([character, WORD_JOINER]),
            ':' if after.starts_with("//") || starts_with_emoji_name(after) => escaped.extend([':', WORD_JOINER]),
            '.' if ends_with_ignoring_case(before, "www") => escaped.extend([WORD_JOINER, '.']),
            '-' if ends_with_ignoring_case(before, "gh") && after.starts_with(|next: char| next.is_ascii_digit()) => {
                escaped.extend([WORD_JOINER, '-']);
            }
            _ => escaped.push(character),
        }
    }
    commit_hashes_as_code(&escaped)
}

/// In code they are not linked, and can still be copied.
fn commit_hashes_as_code(line: &str) -> String {
    let is_boundary = |it: char| !it.is_ascii_alphanumeric();
    let mark = |piece: &str| {
        let word = piece.trim_end_matches(is_boundary);
        let is_hash = COMMIT_HASH_DIGITS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hash { format!("`{word}`{}", &piece[word.len()..]) } else { piece.to_owned() }
    };
    line.split_inclusive(is_boundary).map(mark).collect()
}

/// Whether `smile:` or the like comes next. Few numbers are emoji, so `path:line:` stays as it is.
fn starts_with_emoji_name(text: &str) -> bool {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "_+-".contains(it));
    let name = &text[..text.len() - rest.len()];
    rest.starts_with(':') && (["100", "1234"].contains(&name) || !name.bytes().all(|byte| byte.is_ascii_digit()))
}

fn ends_with_ignoring_case(text: &str, end: &str) -> bool {
    text.len() >= end.len() && text.as_bytes()[text.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}

/// `##[`, `##vso[` and `##teamcity[` start a command anywhere in a line of a CI log.
pub(crate) fn without_log_commands(text: &str) -> String {
    text.replace("##", "#\u{2060}#\u{2060}")
}

/// Text on one line in a code span.
pub(crate) fn code(text: &str) -> String {
    let line = without_log_commands(&short_line(text));
    let fence = "`".repeat(1 + line.split(|it| it != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || line.is_empty() { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

/// [`code`] for a table, where a bar ends the cell even inside a span.
pub(crate) fn code_cell(value: &str) -> String {
    if value.contains('|') || value.is_empty() { text(value) } else { code(value) }
}

/// A link if `url` is http(s), and otherwise the URL as code.
pub(crate) fn link(label: &str, url: &str) -> String {
    if can_be_linked(url) { format!("[{}](<{url}>)", text(label)) } else { code(url) }
}

/// Code, which is a link if there is an http(s) `url`.
pub(crate) fn code_link(label: &str, url: Option<String>) -> String {
    url.filter(|url| can_be_linked(url)).map_or_else(|| code(label), |url| format!("[{}](<{url}>)", code(label)))
}

fn can_be_linked(url: &str) -> bool {
    let breaks_out = |it: char| it.is_whitespace() || it.is_control() || "<>\\|`".contains(it);
    is_web_url(url) && url.len() <= MOST_BYTES_IN_A_VALUE && !url.contains(breaks_out) && !url.contains("##")
}

/// A sign and a word.
pub(crate) fn state(state: impl Into<Look>) -> String {
    let look = state.into();
    format!("{} {}", look.sign, look.word)
}

/// One row of cells that are Markdown already.
pub(crate) fn row(output: &mut impl Write, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    cells.into_iter().try_for_each(|cell| write!(output, "| {} ", cell.as_ref()))?;
    writeln!(output, "|")
}

/// A blank line and a table's header. The `numbers` columns come last, and align right.
pub(crate) fn header(output: &mut impl Write, titles: &[&str], numbers: &[Status]) -> io::Result<()> {
    writeln!(output)?;
    row(output, titles.iter().copied().chain(numbers.iter().map(|status| words::status(*status))))?;
    row(output, titles.iter().map(|_| "---").chain(numbers.iter().map(|_| "---:")))
}

/// A table whose rows end in their counts by status.
pub(crate) fn counts_table(output: &mut impl Write, titles: &[&str], rows: &[(Vec<String>, Counts)]) -> io::Result<()> {
    let columns = words::status_columns(rows.iter().map(|(_, counts)| *counts));
    header(output, titles, &columns)?;
    rows.iter().try_for_each(|(cells, counts)| {
        row(output, cells.iter().cloned().chain(columns.iter().map(|status| counts.of(*status).to_string())))
    })
}

/// Says how many of a list were left out, if any were.
pub(crate) fn left_out(output: &mut impl Write, total: usize, shown: usize) -> io::Result<()> {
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
    fn text_makes_no_reference_or_emoji() {
        let shown = |value| text(value).replace(WORD_JOINER, "·");
        assert_eq!(
            shown("GH-12 gh-3 (7b242a7c) :smile: :+1: WWW.a.b"),
            "GH·-12 gh·-3 (`7b242a7c`) :·smile: :·+1: WWW·.a.b"
        );
        assert_eq!(shown("a high-rise decade: facade-1 at 12:30:59"), "a high-rise decade: facade-1 at 12:30:59");
    }

    #[test]
    fn a_long_document_is_cut_between_lines_and_says_so() {
        let mut page = Vec::new();
        capped(&mut page, |page| (0..100).try_for_each(|_| writeln!(page, "{}", text(&"&é".repeat(9000))))).unwrap();
        let page = String::from_utf8(page).unwrap();
        assert!(page.len() < 65_536);
        assert!(page.ends_with("…\n\n…cut to fit a comment, leaving out 88 more lines; `--format json` has it all.\n"));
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
