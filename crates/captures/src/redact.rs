//! Finds secrets by their names. Bodies are scanned, not parsed, so that one that was cut short is safe too.

use percent_encoding::percent_decode_str;
use serde::de::IgnoredAny;

const MASK: &str = "[REDACTED]";

/// A name is secret if it ends in one of these, once case and punctuation are gone.
const SECRET_ENDINGS: [&str; 18] = [
    "authorization",
    "cookie",
    "apikey",
    "token",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "secretkey",
    "accesskey",
    "accountkey",
    "privatekey",
    "subscriptionkey",
    "credential",
    "credentials",
    "clientassertion",
    "signature",
    "sessionid",
];
const SECRET_NAMES: [&str; 6] = ["auth", "pwd", "sig", "jwt", "passwordconfirmation", "codeverifier"];

/// JSON in a string in JSON is followed this deep, and masked whole below that.
const DEEPEST: usize = 8;

/// Which headers, query parameters and body fields have their values replaced by `[REDACTED]`.
///
/// ```
/// use cukeproof_captures::Redaction;
///
/// let redaction = Redaction::standard().with("pin");
/// assert_eq!(redaction.text("/login?user=ada&PIN=1234"), "/login?user=ada&PIN=[REDACTED]");
/// assert_eq!(redaction.text(r#"{"access_token": "abc"}"#), r#"{"access_token": "[REDACTED]"}"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redaction {
    standard: bool,
    names: Vec<String>,
}

impl Redaction {
    /// The usual names of credentials: `Authorization`, `Cookie`, `password`, `access_token` and their like.
    pub fn standard() -> Self {
        Redaction { standard: true, names: Vec::new() }
    }

    /// No names.
    pub fn none() -> Self {
        Redaction { standard: false, names: Vec::new() }
    }

    /// Adds a name. Case and punctuation are ignored.
    #[must_use]
    pub fn with(mut self, name: impl AsRef<str>) -> Self {
        self.names.extend(Some(bare(name.as_ref())).filter(|name| !name.is_empty()));
        self
    }

    /// A uri or body without its secrets, and otherwise exactly as it was.
    pub fn text(&self, text: &str) -> String {
        if self.standard || !self.names.is_empty() { self.scan(text, 0) } else { text.to_owned() }
    }

    /// The value of a header without its secrets.
    pub(crate) fn value(&self, name: &str, value: &str) -> String {
        if self.is_secret(name) { MASK.to_owned() } else { self.text(value) }
    }

    fn is_secret(&self, name: &str) -> bool {
        let last_part = name.rsplit(['.', '[']).find(|part| !bare(part).is_empty()).unwrap_or_default();
        let is_standard =
            |name: &str| SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending)) || SECRET_NAMES.contains(&name);
        [bare(name), bare(last_part)].iter().any(|name| self.names.contains(name) || self.standard && is_standard(name))
    }

    fn scan(&self, text: &str, depth: usize) -> String {
        if depth > DEEPEST {
            return MASK.to_owned();
        }
        let text = self.in_json(&self.in_multipart(text), depth);
        if is_json(&text) {
            return text;
        }
        self.in_pairs(&if self.standard { without_url_passwords(&text) } else { text }, depth)
    }

    /// `"name": value`, `name: "value"` as in GraphQL, and whatever other strings hold.
    fn in_json(&self, mut rest: &str, depth: usize) -> String {
        let mut out = String::with_capacity(rest.len());
        let mut follows_secret_name = false;
        while let Some(start) = rest.find('"') {
            let (before, from_quote) = rest.split_at(start);
            let (quoted, after) = from_quote.split_at(string_length(from_quote));
            let bare_name = before.trim_end().strip_suffix(':').and_then(|it| it.rsplit([' ', ',', '(', '{']).next());
            let string = unquoted(quoted);
            out.push_str(before);
            out.push_str(&match &string {
                _ if bare_name.is_some_and(|name| self.is_secret(name)) => format!("\"{MASK}\""),
                Some(string) => self.in_string(string, depth).unwrap_or_else(|| quoted.to_owned()),
                None => self.in_pairs(quoted, depth),
            });
            rest = after;

            // Headers are often listed as `{"name": "Cookie", "value": "…"}`.
            let string = string.unwrap_or_default();
            let is_secret = self.is_secret(&string);
            let is_its_value = follows_secret_name && string.eq_ignore_ascii_case("value");
            let value = after.trim_start().strip_prefix(':').map(str::trim_start);
            follows_secret_name = is_secret && value.is_none();
            if let Some(value) = value.filter(|_| is_secret || is_its_value) {
                out.extend([&after[..after.len() - value.len()], "\"", MASK, "\""]);
                rest = &value[value_length(value)..];
            }
        }
        out + rest
    }

    /// A JSON string without the secrets that it holds, if it holds any.
    fn in_string(&self, string: &str, depth: usize) -> Option<String> {
        let clean = string.contains(['=', '"', '@']).then(|| self.scan(string, depth + 1))?;
        (clean != string).then(|| serde_json::Value::from(clean).to_string())
    }

    /// `name=value`, as in a query, a form or a connection string.
    fn in_pairs(&self, mut rest: &str, depth: usize) -> String {
        let mut out = String::with_capacity(rest.len());
        while let Some((before, after)) = rest.split_once('=') {
            out.extend([before, "="]);
            let name = before.rsplit(['?', '&', '#', ';', '/', ' ', '\n']).next().unwrap_or_default();
            let value = if self.is_secret(&percent_decode_str(name).decode_utf8_lossy()) {
                out.push_str(MASK);
                after.split(['&', '\r', '\n']).next()
            } else {
                // A value may be a whole uri or document, encoded.
                let value = after.split(['&', '=', '\r', '\n']).next().filter(|value| value.contains('%'));
                let decoded = percent_decode_str(value.unwrap_or_default()).decode_utf8_lossy();
                let hides_secret = decoded.contains(['=', '"', '@']) && self.scan(&decoded, depth + 1) != decoded;
                value.filter(|_| hides_secret).inspect(|_| out.push_str(MASK))
            };
            rest = &after[value.map_or(0, str::len)..];
        }
        out + rest
    }

    /// The parts of a `multipart/form-data` body.
    fn in_multipart(&self, text: &str) -> String {
        let Some(boundary) = text.lines().next().filter(|line| line.len() > 2 && line.starts_with("--")) else {
            return text.to_owned();
        };
        let masked = |part: &str| {
            let line_end = if part.starts_with('\r') { "\r\n" } else { "\n" };
            let (head, _) = part.split_once(&line_end.repeat(2))?;
            let name = head.split_once(" name=")?.1.split([';', '\r', '\n']).next()?;
            self.is_secret(name).then(|| [head, line_end, line_end, MASK, line_end].concat())
        };
        text.split(boundary)
            .map(|part| masked(part).unwrap_or_else(|| part.to_owned()))
            .collect::<Vec<_>>()
            .join(boundary)
    }
}

impl Default for Redaction {
    /// The [standard](Self::standard) names.
    fn default() -> Self {
        Self::standard()
    }
}

fn bare(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `scheme://user:password@host`.
fn without_url_passwords(text: &str) -> String {
    let masked = |part: &str| {
        let authority = part.split(['/', '?', '#', ' ', '\n']).next()?;
        let at = authority.rfind('@')?;
        let user = authority[..at].split_once(':').map_or(String::new(), |(user, _)| format!("{user}:"));
        Some(format!("{user}{MASK}{}", &part[at..]))
    };
    let mut parts = text.split("://");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |out, part| out + "://" + masked(part).as_deref().unwrap_or(part))
}

/// Whether it is JSON values and nothing else. The last may be cut short.
fn is_json(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.find_map(Result::err).is_none_or(|error| error.is_eof())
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
    if !json.starts_with(['"', '{', '[']) {
        return json.find([',', '}', ']', '\r', '\n']).unwrap_or(json.len());
    }
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<IgnoredAny>();
    if matches!(values.next(), Some(Ok(_))) { values.byte_offset() } else { json.len() }
}
