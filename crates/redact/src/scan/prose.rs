//! Secrets in sentences and in a browser's actions, and sentences that only explain a failure.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::extent::quoted;
use super::mask::pattern;
use super::names::Names;

/// A text with one of these words says what is wrong with a value, and is not one.
const EXPLAINING_WORDS: &str = "is was are has does must should cannot can't not too expired invalid missing required \
                                incorrect wrong revoked malformed unknown undefined failed denied mismatch";
/// So much of a text is looked at to tell whether it explains.
const EXPLANATION_BYTES: usize = 200;

/// `Your password is x`, and `with password "x"`.
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"((?:(?i:api|secret|access) )?[A-Za-z_-]+)(?: (?:is|was):? ["']?| ["'])([^\s"'<]*[^\s"'<.,;)])"#)
});
const VERB: &str = r"(?i:fill|type|enter|set_?value|send_?keys|press_?sequentially)";
/// The next two patterns take milliseconds and a megabyte to build, which a run with no such call is spared.
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{VERB}[ (]")));
/// `Fill "Password" with "x"`, `fill('#password', 'x')` and `getByLabel('Password').fill('x')`: the field, and the
/// quote that opens its value.
static FIELD_THEN_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"(?-u:\b){VERB}[ (]([^\r\n]{{1,120}}?)(?:, ?| with )(["'`])|\(([^()\r\n]{{1,120}})\)+\.{VERB}\((["'`])"#
    ))
});
/// `Fill "x" getByLabel('Password')` and `type "x" into the password field`: the value, and the field.
static VALUE_THEN_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u:\b)(?i:fill|type|enter) "([^"\r\n]{1,200})" ((?:into |in |getBy|locator)[^\r\n]{1,80})"#)
});

/// `I sign in with password "x"`, up to the end of its line.
static SIGN_IN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?i:(?:sign|log)(?:s|ed|ged)?[ -]?(?:in|on)|authenticate[sd]?) [^\r\n]*"));

/// The credentials that a step signs in with. A word of a language stays, and so does one that the step calls wrong.
pub(super) fn find_sign_ins(text: &str, names: &Names) -> Vec<Range<usize>> {
    let steps = SIGN_IN.find_iter(text).filter(|step| !step.as_str().split(' ').any(is_explaining));
    let within = |step: regex::Match<'_>| {
        find(step.as_str(), names)
            .into_iter()
            .map(move |it| it.start + step.start()..it.end + step.start())
            .collect::<Vec<_>>()
    };
    steps.flat_map(within).filter(|value| looks_generated(&text[value.clone()])).collect()
}

pub(super) fn find(text: &str, names: &Names) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for found in SENTENCE.captures_iter(text).filter(|it| names.ends_in_secret(&it[1])) {
        let is_pin = |value: &str| value.len() >= 3 && value.bytes().all(|byte| byte.is_ascii_digit());
        let value = found.get(2).filter(|value| looks_generated(value.as_str()) || is_pin(value.as_str()));
        secrets.extend(value.map(|value| value.range()));
    }
    if !CALL.is_match(text) {
        return secrets;
    }
    let mut at = 0;
    while let Some(found) = FIELD_THEN_VALUE.captures_at(text, at) {
        at = found.get_match().end();
        if found.get(1).or(found.get(3)).is_some_and(|field| names.is_secret_field(field.as_str())) {
            secrets.extend(quoted(text, at - 1).map(|(within, _)| within).inspect(|within| at = within.end));
        }
    }
    let filled = VALUE_THEN_FIELD.captures_iter(text).filter(|it| names.is_secret_field(&it[2]));
    secrets.extend(filled.filter_map(|it| Some(it.get(1)?.range())));
    secrets
}

/// Whether a word has both letters and digits or signs, as no word of a language has.
pub(super) fn looks_generated(word: &str) -> bool {
    word.len() >= 6
        && word.contains(char::is_alphabetic)
        && word.contains(|it: char| it.is_ascii_digit() || "!#$%&*+@^".contains(it))
}

pub(super) fn is_scheme(word: &str) -> bool {
    ["Bearer", "Basic", "Token"].contains(&word)
}

fn is_plain_word(word: &str) -> bool {
    let word = word.trim_matches(['(', ')', '.', ',', ';', '!', '"']);
    word.chars().skip(1).all(|it| it.is_lowercase() || it == '\'')
        && word.starts_with(char::is_alphabetic)
        && !is_scheme(word)
}

fn is_explaining(word: &str) -> bool {
    let word = word.trim_matches(|it: char| !it.is_alphabetic());
    EXPLAINING_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a text is a sentence such as `is too short`, or `This password is too common`.
pub(super) fn explains(text: &str) -> bool {
    text.len() <= EXPLANATION_BYTES && text.split([' ', '_']).any(is_explaining)
}

/// Whether it starts as only an explanation does.
pub(super) fn opens_as_explanation(text: &str) -> bool {
    text.contains(' ') && text.split(' ').next().is_some_and(is_explaining) && explains(text)
}

/// Where the explanation starts in what follows a colon, as in `token: 4f9c expired at noon`.
pub(super) fn start_of_explanation(rest: &str) -> Option<usize> {
    let line = rest[..rest.floor_char_boundary(EXPLANATION_BYTES)].lines().next()?;
    let mut words = line.split(' ').scan(0, |at, word| Some((std::mem::replace(at, *at + word.len() + 1), word)));
    let mut before = words.clone().take_while(|(_, word)| !(is_plain_word(word) && is_explaining(word)));
    let (explaining, _) = words.find(|(_, word)| is_plain_word(word) && is_explaining(word))?;
    // One word before it may be the value, however plain. More are the start of the sentence.
    let is_sentence = before.clone().count() > 1 && before.all(|(_, word)| is_plain_word(word));
    Some(if is_sentence { 0 } else { explaining })
}
