//! The text of a key: `[environment]:path :: rule :: name [column=value …]`.

use cukeproof_gherkin_join::ExampleRow;
use cukeproof_text::escape_controls;

use super::path::within_checkout;
use super::wording::digest_of;

/// A name or cell is cut to this many bytes in a key, since an outline repeats it for every row.
const LONGEST_PART: usize = 1000;
pub(crate) const SEPARATOR: &str = " :: ";
/// What stands in place of cells in the key of a Cucumber JSON row, before a digest of its steps.
const STEPS_MARK: &str = " [steps=";
/// What ends a key in which a secret was hidden, before a digest of the whole key.
const REDACTED_MARK: &str = " ~";
const DIGEST_DIGITS: usize = 10;

/// The [key](crate::Scenario::key) of a scenario in a feature, before any counter.
pub fn scenario_key(path: &str, rule: Option<&str>, name: &str, example: Option<ExampleRow<'_>>) -> String {
    compose(&within_checkout(path, 0), rule, name, example.map(|example| example.cells()))
}

pub(crate) fn compose<'a>(
    path: &str,
    rule: Option<&str>,
    name: &str,
    cells: Option<impl Iterator<Item = (&'a str, &'a str)>>,
) -> String {
    let mut key = String::with_capacity(128);
    push_part(&mut key, path);
    for part in rule.into_iter().chain([name]) {
        key.push_str(SEPARATOR);
        push_part(&mut key, part);
    }
    if let Some(cells) = cells {
        key.push_str(" [");
        for (index, (column, value)) in cells.enumerate() {
            if index > 0 {
                key.push(' ');
            }
            push_part(&mut key, column);
            key.push('=');
            push_part(&mut key, value);
        }
        key.push(']');
    }
    key.truncate(key.trim_end().len());
    key
}

pub(crate) fn plain(path: &str, name: &str) -> String {
    compose(path, None, name, None::<std::iter::Empty<_>>)
}

/// Escapes control characters, so that a key is always one line.
fn push_part(key: &mut String, part: &str) {
    let kept = &part[..part.floor_char_boundary(LONGEST_PART)];
    key.push_str(&escape_controls(kept));
    if kept.len() < part.len() {
        key.push('…');
    }
}

/// A row's name without the number that behave (` -- @1.2 Examples`) or radish (` - row 0`) adds to it.
pub(crate) fn without_row_number(name: &str) -> &str {
    let numbered = |mark| {
        let (outline, rest) = name.rsplit_once(mark)?;
        rest.starts_with(|first: char| first.is_ascii_digit()).then_some(outline)
    };
    // Searching from the end is slow, and few names need it.
    let may_have_mark = name.contains(" -");
    [" -- @", " - row "].into_iter().filter(|_| may_have_mark).find_map(numbered).unwrap_or(name)
}

pub(crate) fn with_steps(key: &str, steps: u64) -> String {
    format!("{key}{STEPS_MARK}{}]", digits(steps))
}

/// The key that a Cucumber JSON row shares with the others of its outline. None for any other key.
pub(crate) fn without_steps(key: &str) -> Option<&str> {
    let (outline, rest) = key.rsplit_once(STEPS_MARK)?;
    rest.strip_suffix(']').is_some_and(is_digest).then_some(outline)
}

/// A key to print in place of `key`, where `shown` is `key` with its secrets hidden. It ends in a digest, by which it
/// still names its scenario in a list of keys or a history.
pub fn redacted_key(key: &str, shown: &str) -> String {
    format!("{shown}{REDACTED_MARK}{}", key_digest(key))
}

/// What is equal for a key and its [redacted form](redacted_key), in any environment.
pub(crate) fn key_digest(key: &str) -> String {
    embedded_digest(key).map_or_else(|| digits(digest_of([split_environment(key).1])), str::to_owned)
}

pub(crate) fn embedded_digest(key: &str) -> Option<&str> {
    key.rsplit_once(REDACTED_MARK).map(|(_, digest)| digest).filter(|digest| is_digest(digest))
}

fn digits(digest: u64) -> String {
    format!("{:0DIGEST_DIGITS$x}", digest >> (64 - 4 * DIGEST_DIGITS))
}

fn is_digest(text: &str) -> bool {
    text.len() == DIGEST_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// How an environment's name is written in front of a path or key. Playwright writes its projects so.
pub(crate) fn environment_prefix(environment: &str) -> String {
    format!("[{}]:", escape_controls(environment))
}

/// The Playwright project that a [feature's path](crate::feature_path) starts with, and the rest.
pub fn split_project(path: &str) -> (Option<&str>, &str) {
    match path.strip_prefix('[').and_then(|rest| rest.split_once("]:")) {
        Some((project, rest)) => (Some(project), rest),
        None => (None, path),
    }
}

/// The environments that a key starts with, and the rest.
pub fn split_environment(key: &str) -> (&str, &str) {
    let mut rest = key;
    while let (Some(_), after) = split_project(rest) {
        rest = after;
    }
    key.split_at(key.len() - rest.len())
}

/// What a key says after its path.
pub(crate) fn after_path(key: &str) -> &str {
    key.split_once(SEPARATOR).map_or("", |(_, rest)| rest)
}

/// A key without a final ` #2`.
pub(crate) fn without_counter(key: &str) -> &str {
    key.rsplit_once(" #").filter(|(_, counter)| counter.parse::<usize>().is_ok()).map_or(key, |(key, _)| key)
}
