//! Which values are so unmistakably secret that they are hidden wherever they occur.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::scan::MASK;

const SHORTEST: usize = 7;
/// Without a digit or sign, a value must be this long and of mixed case.
const SHORTEST_OF_LETTERS: usize = 20;
const LONGEST: usize = 16 << 10;
/// What browsers and most libraries encode in a query.
const QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const COOKIE_ATTRIBUTES: [&str; 5] = ["domain", "path", "expires", "max-age", "samesite"];

/// Each spelling of each unmistakable secret in a text that was hidden.
pub(crate) fn spellings(hidden: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    for value in parts(hidden).into_iter().filter(|value| is_unmistakable(value)) {
        let in_json = serde_json::Value::from(&*value).to_string();
        let decoded = percent_decode_str(&value).decode_utf8().ok().filter(|decoded| is_unmistakable(decoded));
        spellings.extend(decoded.map(String::from));
        spellings.extend([utf8_percent_encode(&value, QUERY).to_string(), in_json[1..in_json.len() - 1].to_owned()]);
        spellings.push(value);
    }
    spellings
}

/// The value itself, and what it holds if it is a header's credentials or cookies, or a key of several lines.
fn parts(hidden: &str) -> Vec<String> {
    let hidden = hidden.trim().trim_matches(['"', '\'']);
    let mut parts = vec![hidden.to_owned()];
    if let Some((scheme, credentials)) =
        hidden.split_once(' ').filter(|(it, _)| it.bytes().all(|it| it.is_ascii_alphabetic()))
    {
        parts.push(credentials.to_owned());
        let decoded = STANDARD.decode(credentials).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"));
        parts.extend(decoded.and_then(|it| Some(str::from_utf8(&it).ok()?.split_once(':')?.1.to_owned())));
    }
    let pairs = hidden.split(';').filter_map(|pair| pair.trim().split_once('='));
    let cookies = pairs.filter(|(name, _)| !COOKIE_ATTRIBUTES.contains(&name.to_ascii_lowercase().as_str()));
    parts.extend(cookies.map(|(_, value)| value.trim_matches('"').to_owned()));
    parts.extend(hidden.lines().map(str::trim).filter(|line| line.len() >= 40 && *line != hidden).map(str::to_owned));
    // A message may go on after a value, with punctuation of its own.
    parts.extend(
        Some(hidden.trim_end_matches([',', '.', ';', ')', '"', '\''])).filter(|it| *it != hidden).map(str::to_owned),
    );
    parts
}

/// Whether it cannot be a word, number, path, address or placeholder.
fn is_unmistakable(value: &str) -> bool {
    let has = |test: fn(char) -> bool| value.contains(test);
    let is_path = value.starts_with(['/', '~', '\\'])
        || value.starts_with("./")
        || value.starts_with("../")
        || matches!(value.get(1..3), Some(":\\" | ":/"))
        || (value.contains('/') && value.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 5));
    let is_address = value.contains("://") || value.split_once('@').is_some_and(|(_, host)| host.contains('.'));
    let is_code = value.starts_with(['<', '{', '$', '%']) && value.ends_with(['>', '}', '%']) || value.contains("()");
    let is_date = value.get(..4).is_some_and(|year| year.parse::<u16>().is_ok())
        && value.matches('-').count() == 2
        && value.contains(':');
    let has_digit_or_sign = has(|it| it.is_ascii_digit() || "!#$%&*+?@^".contains(it));
    let is_scrambled = value.len() >= SHORTEST_OF_LETTERS
        && has(char::is_uppercase)
        && has(char::is_lowercase)
        && !has(|it| "_.".contains(it));
    (SHORTEST..=LONGEST).contains(&value.len())
        && has(char::is_alphabetic)
        && (has_digit_or_sign || is_scrambled)
        && !(has(char::is_whitespace) || is_path || is_address || is_code || is_date || value.contains(MASK))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unmistakable_value_is_hidden_elsewhere() {
        for value in ["hunter2", "Passw0rd!", "p@ss-word", "wJalrXUtnFEMI/K7MDENG/bPxRfiCY", "aBcDeFgHiJkLmNoPqRsTuV"] {
            assert!(is_unmistakable(value), "{value}");
        }
        let ordinary = "password correct-horse 12345678 /home/ci2/shop C:\\agent1\\job keys/id2.pem ada1@shop.test \
                        https://a1.test <password1> ${TOKEN_1} 2026-03-01T02:00:00Z abc123 getToken2()";
        assert_eq!(ordinary.split(' ').filter(|value| is_unmistakable(value)).collect::<Vec<_>>(), [""; 0]);
    }
}
