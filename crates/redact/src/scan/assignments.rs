//! `name=value` and `name: value` in any text: queries, forms, headers, YAML, GraphQL, SQL and connection strings.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::extent::{bracketed, quoted, trimmed};
use super::mask::{MASK, pattern};
use super::names::{Names, holds_labelled_value};
use super::prose::{is_scheme, looks_generated, start_of_explanation};

/// A name, which may be in quotes or be two words such as `API key`, and the sign that gives it a value.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"((?:[A-Za-z]+ (?:[Kk]eys?|KEY|I[Dd]|id))|NAME)(\\*["'`]\]?)?[ \t]*(=>|:=|[!=]?==?|<>|:)[ \t]*"#)
});
/// What parts one name and value pair from the next: a bracket, a tag, a YAML item or a blank line.
static NEW_PAIR: LazyLock<Regex> = LazyLock::new(|| pattern(r"[{}()<]|\n[ \t]*(?:- |\r?\n)"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\\*["']?/?(NAME)"#));
/// The end of a value that may hold spaces and separators: the next assignment, clause or tag, or its line's end.
static NEXT_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)(?:&|, ?|; ?(?:[A-Za-z]+ )*| )NAME ?=(?:[^=\r\n]|$)| (?i:where|and|or|limit) |</|[;)}\]]?\r?$")
});
/// What stands for a value that is sent apart from the statement.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\?|\$[0-9]{1,2}|@p[0-9]+|%s)(?:[ ,;)\r\n]|$)"));
static VARIABLE_USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9A-Za-z_]+) *: *\$([A-Za-z_][0-9A-Za-z_]*)"));
/// The type of a GraphQL variable, up to its default.
static VARIABLE_TYPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[*[A-Z][0-9A-Za-z_]*[!\]]* *(= *)?"));
const SOURCE_EXTENSIONS: &str = "feature js mjs cjs ts tsx java kt py rb go rs cs php";
const MOST_VARIABLES: usize = 100;

struct Assignment<'t> {
    text: &'t str,
    name: Cow<'t, str>,
    /// All that comes before the name.
    before: &'t str,
    /// Whether a quote closes after the name.
    is_name_quoted: bool,
    has_colon: bool,
    /// Where the value starts.
    value: usize,
}

pub(super) fn find(text: &str, names: &Names, is_feature: bool) -> Vec<Range<usize>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    // The fields read since the last pair ended.
    let (mut values, mut has_secret_label) = (Vec::new(), false);
    while let Some(found) = ASSIGNMENT.captures_at(text, at) {
        let whole = found.get_match();
        let assignment = Assignment {
            text,
            name: percent_decode_str(found.get(1).map_or("", |name| name.as_str())).decode_utf8_lossy(),
            before: &text[..whole.start()],
            is_name_quoted: found.get(2).is_some(),
            has_colon: &found[3] == ":",
            value: whole.end(),
        };
        if NEW_PAIR.is_match(&text[at..whole.start()]) {
            (values, has_secret_label) = (Vec::new(), false);
        }
        at = whole.end();
        if names.is_secret(&assignment.name) {
            if is_feature && assignment.is_heading() {
                continue;
            }
            let value = assignment.secret().filter(|value| names.hides(&assignment.name, &text[value.clone()]));
            at = value.as_ref().map_or(at, |value| value.end);
            secrets.extend(value);
        } else if holds_labelled_value(&assignment.name) {
            values.push(assignment);
        } else if let Some(label) = LABEL.captures(&text[at..]) {
            has_secret_label |= names.is_secret_label(&assignment.name, &label[1]);
        }
        if has_secret_label {
            secrets.extend(values.drain(..).filter_map(|it| it.secret()).inspect(|value| at = at.max(value.end)));
        }
    }
    secrets
}

/// `names`, with the GraphQL variables that a request passes to a secret argument, as in `password: $p`.
pub(super) fn with_secret_variables<'n>(text: &str, names: &'n Names) -> Cow<'n, Names> {
    let mut all = Cow::Borrowed(names);
    let uses = VARIABLE_USE.captures_iter(if text.contains("\"variables") { text } else { "" });
    uses.filter(|it| names.is_secret(&it[1])).take(MOST_VARIABLES).for_each(|it| all.to_mut().add(&it[2]));
    all
}

impl Assignment<'_> {
    /// Its value. None if it only looks like an assignment, or has nothing to hide.
    fn secret(&self) -> Option<Range<usize>> {
        let (text, mut start) = (self.text, self.value);
        if self.has_colon && self.is_part_of_an_address() {
            return None;
        }
        if let Some(declared) = VARIABLE_TYPE.captures(&text[start..]).filter(|_| self.declares_a_variable()) {
            start += declared.get(1)?.end();
        }
        let rest = &text[start..];
        // As in `N'…'`, `b"…"` and `E'…'`.
        let prefix = usize::from(rest.starts_with(['N', 'E', 'b', 'u', 'r']));
        let value = match quoted(text, start + prefix) {
            Some((within, _)) => within,
            None if rest.starts_with(MASK) || PLACEHOLDER.is_match(rest) || self.passes_a_variable() => return None,
            None => {
                if let Some(end) = start_of_explanation(rest).filter(|_| self.has_colon && !self.is_in_brackets()) {
                    return Some(trimmed(text, start..start + end)).filter(|value| !value.is_empty());
                }
                // What follows a closing bracket is part of a password that merely starts with one.
                let inner_end = if rest.starts_with(['[', '{', '(']) { bracketed(text, start).1 } else { start };
                trimmed(text, start..inner_end + self.unquoted_length(&text[inner_end..], inner_end > start))
            }
        };
        Some(value).filter(|value| text[value.clone()] != *MASK)
    }

    /// As in `Password: at least eight letters`, where a feature's colon opens a sentence.
    fn is_heading(&self) -> bool {
        let rest = &self.text[self.value..];
        let first = rest[..rest.floor_char_boundary(200)].split_whitespace().next().unwrap_or_default();
        self.has_colon
            && !self.is_name_quoted
            && !(looks_generated(first) || is_scheme(first) || first.contains('=') || first.starts_with(['"', '\'']))
    }

    /// As in `http://auth:8080`, `/tokens:revoke`, `secret://a`, `<auth:User>`, `Token::new` and `token.js:12`.
    fn is_part_of_an_address(&self) -> bool {
        let is_unspaced = self.text[..self.value].ends_with(':');
        let rest = &self.text[self.value..];
        let is_source_file = || {
            let extension = self.name.rsplit_once('.').map_or("", |(_, extension)| extension);
            SOURCE_EXTENSIONS.split(' ').any(|known| known == extension)
                && rest.starts_with(|it: char| it.is_ascii_digit())
        };
        is_unspaced
            && (self.before.ends_with(['/', '@', '<'])
                || rest.starts_with("//")
                || rest.starts_with(':')
                || is_source_file())
    }

    fn declares_a_variable(&self) -> bool {
        self.has_colon && self.name.starts_with('$')
    }

    fn passes_a_variable(&self) -> bool {
        let name = self.text[self.value..].strip_prefix('$').filter(|_| self.has_colon && self.is_in_brackets());
        name.is_some_and(|it| it.trim_start_matches(|it: char| it.is_ascii_alphabetic()).starts_with([',', ')', '}']))
    }

    fn is_in_brackets(&self) -> bool {
        let before = if self.is_name_quoted { self.before.trim_end_matches(['"', '\'', '\\']) } else { self.before };
        before.trim_end_matches(' ').ends_with(['{', '(', ','])
    }

    /// The column of a name that opens its line, or a YAML item.
    fn indent(&self) -> Option<usize> {
        let line_start = self.before.trim_end_matches([' ', '\t', '-', '"', '\'']);
        let indent = self.before[line_start.len()..].trim_end_matches(['"', '\'']).len();
        (line_start.is_empty() || line_start.ends_with('\n')).then_some(indent)
    }

    /// How much of `rest` belongs to a value that has no quotes to end it. When in doubt, more.
    fn unquoted_length(&self, rest: &str, follows_brackets: bool) -> usize {
        let until = |ends: &[char]| rest.find(|it| ends.contains(&it) || "\r\n".contains(it)).unwrap_or(rest.len());
        let opening_quote = self.before.chars().next_back().filter(|it| "\"'".contains(*it) && !self.is_name_quoted);
        let is_unspaced = self.text[..self.value].ends_with([':', '=']);
        if self.before.ends_with(';') && !self.has_colon && self.name.eq_ignore_ascii_case("jsessionid") {
            until(&['?', ';', '/', '#', ' ', '"', '<'])
        } else if self.before.ends_with(['?', '&', '#']) && !self.has_colon {
            until(&['&', ' ', '"', '<'])
        } else if follows_brackets {
            until(&[' ', ',', ';', '&', ')', ']', '}', '"', '\'', '<'])
        } else if let Some(quote) = opening_quote.filter(|_| self.has_colon) {
            until(&[quote])
        } else if let Some(indent) = self.indent().filter(|_| self.has_colon) {
            block_length(rest, indent)
        } else if self.has_colon && self.is_in_brackets() {
            until(&[',', '}', ')'])
        } else if self.has_colon {
            until(&[])
        } else if is_unspaced
            && self.is_among_words()
            && !rest.get(..rest.len().min(7)).and_then(|it| it.split_once(' ')).is_some_and(|(word, _)| is_scheme(word))
        {
            until(&[' '])
        } else {
            NEXT_FIELD.find(rest).map_or(rest.len(), |next| next.start())
        }
    }

    /// As in a log line or a shell command, where a space ends a value.
    fn is_among_words(&self) -> bool {
        let before = self.before.trim_end_matches(' ');
        before.len() < self.before.len() && !before.is_empty() && !before.ends_with([';', ',', '\n'])
    }
}

/// The rest of a line, and the lines under it: those indented further, and in YAML a list's items.
fn block_length(rest: &str, indent: usize) -> usize {
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let is_under = |line: &&str| {
        let content = line.trim_start();
        let own_indent = line.len() - content.len();
        let is_item = first.trim().is_empty() && own_indent == indent && content.starts_with("- ");
        content.is_empty() || own_indent > indent || is_item
    };
    // In HTTP a blank line ends the headers, and an indented body is no part of the last.
    let opens_a_block = first.trim().is_empty() || first.starts_with(['|', '>', '&', '!']);
    let under = lines.take_while(is_under).take_while(|line| opens_a_block || !line.trim().is_empty());
    first.len() + under.map(str::len).sum::<usize>()
}
