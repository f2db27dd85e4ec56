//! JSON, whole, cut short or within other text. What was JSON stays JSON.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::IgnoredAny;

use super::Scanner;
use super::mask::{MASK, replaced};
use super::names::{holds_labelled_value, is_shopping_list};
use super::prose::{explains, opens_as_explanation};

/// Within a secret object, these fields describe the secret, as those of a cookie do.
const DESCRIBING_FIELDS: [&str; 9] =
    ["name", "domain", "path", "expires", "sameSite", "type", "scheme", "url", "origin"];
/// What a validator puts its messages under.
const ERROR_FIELDS: [&str; 5] = ["error", "violation", "validation", "detail", "message"];
const LONGEST_EXPLANATIONS: usize = 2048;

/// An object or list that is not closed yet.
#[derive(Default)]
struct Open {
    is_list: bool,
    is_within_errors: bool,
    /// The place of the item being read, from 0.
    item: usize,
    has_secret_label: bool,
    /// Where the values start that are secret if it has such a label.
    labelled_values: Vec<usize>,
}

/// `scan` redacts the text that a string holds.
pub(super) fn redacted(text: &str, scanner: &Scanner<'_>, scan: &dyn Fn(&str) -> String) -> String {
    let names = scanner.names;
    let (mut edits, mut secrets, mut open) = (Vec::new(), Vec::new(), vec![Open::default()]);
    let (mut at, mut field) = (0, String::new());
    while let Some(offset) = text[at..].find(['"', '{', '[', '}', ']', ',']) {
        let start = at + offset;
        at = start + 1;
        let (key, innermost) = (std::mem::take(&mut field), open.len() - 1);
        match text.as_bytes()[start] {
            b',' => open[innermost].item += 1,
            bracket @ (b'{' | b'[') => {
                let holds_errors = || ERROR_FIELDS.iter().any(|field| key.to_ascii_lowercase().contains(field));
                let is_within_errors = open[innermost].is_within_errors || holds_errors();
                open.push(Open { is_list: bracket == b'[', is_within_errors, ..Open::default() });
            }
            b'"' => {
                at = start + string_length(&text[start..]);
                let Some(string) = unquoted(&text[start..at]) else { continue };
                let value_after =
                    |mark| Some(text.len() - text[at..].trim_start().strip_prefix(mark)?.trim_start().len());
                let within = &mut open[innermost];
                if let Some(value) = value_after(':') {
                    let (rest, number) = (&text[value..], scalar(&text[value..]));
                    let is_card =
                        || string.to_ascii_lowercase().contains("card") && super::cards::find(number).next().is_some();
                    if names.hides(&string, number) && !only_explains(rest, within.is_within_errors) {
                        secrets.push(value);
                    } else if names.has_standard && is_card() {
                        edits.push((value..value + number.len(), format!("\"{MASK}{}\"", &number[number.len() - 4..])));
                    }
                    within.labelled_values.extend(holds_labelled_value(&string).then_some(value));
                    field.clone_from(&string);
                } else if within.is_list && within.item.is_multiple_of(2) && names.is_secret_label("name", &string) {
                    // Headers as `["Cookie", "…"]`.
                    let is_header = |value: &usize| {
                        let next = text[*value..].split([',', ']']).next().unwrap_or_default();
                        !string.contains([':', '=', ' ']) && !is_shopping_list(&string, next)
                    };
                    secrets.extend(value_after(',').filter(is_header));
                } else {
                    within.has_secret_label |= names.is_secret_label(&key, &string);
                }
                let clean =
                    Some(scan(&string)).filter(|clean| *clean != string).or_else(|| within_base64(&string, scan));
                edits.extend(clean.map(|clean| (start..at, serde_json::Value::from(clean).to_string())));
            }
            _ if innermost > 0 => secrets.extend(open.pop().into_iter().flat_map(Open::secrets)),
            _ => {}
        }
    }
    secrets.extend(open.into_iter().flat_map(Open::secrets));
    // Masks come first, so that each wins over an edit within the same string.
    let leaves = values(text, secrets).into_iter().flat_map(|value| leaves(text, value));
    let masks = leaves.filter_map(|leaf| {
        let value = unquoted(&text[leaf.clone()]).unwrap_or_else(|| text[leaf.clone()].to_owned());
        if value.is_empty() || value == MASK || scanner.is_placeholder(&value) {
            return None;
        }
        scanner.note(&value);
        Some((leaf, format!("\"{MASK}\"")))
    });
    replaced(text, masks.chain(edits).collect())
}

impl Open {
    fn secrets(self) -> Vec<usize> {
        if self.has_secret_label { self.labelled_values } else { Vec::new() }
    }
}

/// Whether it is JSON values and nothing else. The last may be cut short.
pub(super) fn is_json(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    // A bare number may be a card's.
    text.trim_start().starts_with(['{', '[', '"']) && values.find_map(Result::err).is_none_or(|error| error.is_eof())
}

/// Whether the value that `json` starts with is a validator's message, or a list of them.
fn only_explains(json: &str, is_within_errors: bool) -> bool {
    let head = &json[..json.floor_char_boundary(LONGEST_EXPLANATIONS)];
    let is_message = |text: &str| explains(text) || (is_within_errors && text.split(' ').count() > 2);
    match serde_json::Deserializer::from_str(head).into_iter().next() {
        Some(Ok(serde_json::Value::String(text))) => {
            opens_as_explanation(&text) || (is_within_errors && is_message(&text))
        }
        Some(Ok(serde_json::Value::Array(items))) => items.iter().all(|item| item.as_str().is_some_and(is_message)),
        _ => false,
    }
}

/// Browsers' traces hold a request's JSON body as Base64.
fn within_base64(string: &str, scan: &dyn Fn(&str) -> String) -> Option<String> {
    let decoded = String::from_utf8(STANDARD.decode(Some(string).filter(|it| it.starts_with("eyJ"))?).ok()?).ok()?;
    Some(scan(&decoded)).filter(|clean| *clean != decoded).map(|clean| STANDARD.encode(clean))
}

/// The strings and numbers of a value, so that a list stays a list for whatever reads it.
fn leaves(text: &str, value: Range<usize>) -> Vec<Range<usize>> {
    if !text[value.clone()].starts_with(['{', '[']) {
        return vec![value];
    }
    let (mut leaves, mut at, mut field) = (Vec::new(), value.start, "");
    while let Some(offset) = text[at..value.end].find(|it: char| !it.is_whitespace() && !"{}[],:".contains(it)) {
        let (start, rest) = (at + offset, &text[at + offset..value.end]);
        let unquoted_length = || rest.find([',', '}', ']', ':', '\n']).unwrap_or(rest.len());
        at = start + if rest.starts_with(['"', '\'']) { value_length(rest) } else { unquoted_length() };
        let leaf = text[start..at].trim_end();
        if text[at..value.end].trim_start().starts_with(':') {
            field = leaf.trim_matches(['"', '\'']);
        } else if !DESCRIBING_FIELDS.contains(&std::mem::take(&mut field)) && !["true", "false", "null"].contains(&leaf)
        {
            leaves.push(start..start + leaf.len());
        }
    }
    leaves
}

/// The values that start at these places, without those that lie within another.
fn values(text: &str, mut starts: Vec<usize>) -> Vec<Range<usize>> {
    starts.sort_unstable();
    let mut values: Vec<Range<usize>> = Vec::new();
    for start in starts {
        if values.last().is_none_or(|last| last.end <= start) {
            values.extend(Some(start..start + value_length(&text[start..])).filter(|value| !value.is_empty()));
        }
    }
    values
}

/// The number or word that `json` starts with. Empty for a string, object or list.
fn scalar(json: &str) -> &str {
    json.split(|it: char| !it.is_ascii_alphanumeric() && !".-+".contains(it)).next().unwrap_or_default()
}

/// What a JSON string says, even if it was cut short within an escape.
fn unquoted(quoted: &str) -> Option<String> {
    let closed = |start: &str| serde_json::from_str(&format!("{start}\"")).ok();
    serde_json::from_str(quoted).ok().or_else(|| closed(quoted)).or_else(|| closed(quoted.rsplit_once('\\')?.0))
}

/// The length of the string that `json` starts with, or of all of it if the string never ends.
fn string_length(json: &str) -> usize {
    let mut escaped = false;
    let ends = |byte| {
        let is_end = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        is_end
    };
    json.bytes().skip(1).position(ends).map_or(json.len(), |end| end + 2)
}

/// The same for any value.
fn value_length(json: &str) -> usize {
    match json.as_bytes().first() {
        Some(b'"') => string_length(json),
        Some(b'\'') => super::extent::quoted(json, 0).map_or(0, |(_, end)| end),
        Some(b'{' | b'[') => super::extent::bracketed(json, 0).1,
        _ => json.find([',', '}', ']', '\r', '\n']).unwrap_or(json.len()),
    }
}
