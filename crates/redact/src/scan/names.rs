//! Which names are secret.

/// A name is secret if it contains one of these, once case and punctuation are gone.
const SECRET_PARTS: &str = "authorization authentication cookie token password passwd passphrase passcode secret \
    credential signature sessionid sessid clientassertion codeverifier apikey accesskey accountkey encryptionkey \
    privatekey sessionkey signingkey subscriptionkey masterkey licensekey securitycode samlresponse";
/// These are too short to look for within other words.
const SECRET_WORDS: &str = "auth jwt otp totp pwd pw sig pin cvv cvc csrf xsrf ssn";
/// These are secret only as a name's last word.
const SECRET_ENDINGS: &str = "pass session sid";
/// A name that ends in one of these describes a secret, or what went wrong with it.
const DESCRIBING_ENDINGS: &str = "type policy scheme method endpoint error errors exception status reason required";
/// `X-…-Key` headers that identify a request, and not its sender.
const HARMLESS_KEYS: [&str; 6] = ["idempotency", "cache", "partition", "routing", "dedup", "surrogate"];
const HARMLESS_WORDS: [&str; 3] = ["secretar", "tokeniz", "tokenis"];
/// A number under a name with one of these words counts something.
const COUNT_WORDS: [&str; 13] =
    ["count", "total", "max", "min", "num", "length", "size", "limit", "used", "remaining", "ttl", "expires", "tokens"];
const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Names {
    pub has_standard: bool,
    /// Without case or punctuation.
    added: Vec<String>,
}

impl Names {
    pub fn new(has_standard: bool) -> Names {
        Names { has_standard, added: Vec::new() }
    }

    pub fn add(&mut self, name: &str) {
        self.added.extend(Some(words(name).concat()).filter(|name| !name.is_empty()));
    }

    pub fn is_empty(&self) -> bool {
        !self.has_standard && self.added.is_empty()
    }

    pub fn has_added(&self) -> bool {
        !self.added.is_empty()
    }

    /// In the environment, `STRIPE_KEY` and `GITHUB_PAT` are secrets too.
    pub fn is_secret_variable(&self, name: &str) -> bool {
        let words = words(name);
        let is_key = words.len() > 1 && words.last().is_some_and(|last| ["key", "pat", "dsn"].contains(&last.as_str()));
        self.is_secret(name)
            || (self.has_standard && is_key && !words.iter().any(|it| HARMLESS_KEYS.contains(&it.as_str())))
    }

    /// Whether a name says that it is a secret, and does not only mention one, as `password_reset_requested` does.
    pub fn ends_in_secret(&self, name: &str) -> bool {
        let mut words = words(name);
        let qualifies = |word: &String| {
            word.parse::<u8>().is_ok() || ["confirm", "confirmation", "hash", "again"].contains(&word.as_str())
        };
        while words.pop_if(|word| qualifies(word)).is_some() {}
        let is_in_last = |count: usize| is_standard(&words[words.len().saturating_sub(count)..]);
        let is_food = name.contains(' ') && words.last().is_some_and(|word| word.starts_with("cookie"));
        let ends_in_one = is_in_last(1)
            || (is_standard(&words)
                && words.last().is_some_and(|it| ["key", "id", "code", "verifier"].contains(&it.as_str())));
        self.is_added(&words) || (self.has_standard && ends_in_one && !is_food)
    }

    /// Whether a selector or label is that of a form's field for a secret.
    pub fn is_secret_field(&self, selector: &str) -> bool {
        let is_gap = |it: char| !it.is_alphanumeric() && !"_- ".contains(it);
        selector.split(is_gap).any(|part| self.is_secret(part) && !part.to_ascii_lowercase().contains("cookie"))
    }

    pub fn is_secret(&self, name: &str) -> bool {
        let words = words(name);
        self.is_added(&words) || (self.has_standard && is_standard(&words))
    }

    /// Whether a value is a secret under this name, as a plain count, a flag or null is not.
    pub fn hides(&self, name: &str, value: &str) -> bool {
        let words = words(name);
        let is_number = (1..10).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit());
        let is_count = || is_number && words.iter().any(|word| COUNT_WORDS.contains(&word.as_str()));
        // A test runner counts what did `pass`.
        let is_tally = || is_number && value.len() < 4 && words == ["pass"];
        let says_nothing =
            || matches!(value, "true" | "false" | "null" | "undefined" | "None") || is_count() || is_tally();
        self.is_added(&words) || (self.has_standard && is_standard(&words) && !says_nothing())
    }

    /// Whether a field names the secret that a [neighbour](holds_labelled_value) holds, as `"name": "Cookie"` does.
    pub fn is_secret_label(&self, field: &str, value: &str) -> bool {
        value.len() <= LONGEST_NAME
            && if field == "selector" {
                self.is_secret_field(value)
            } else {
                is_label(field) && self.ends_in_secret(value)
            }
    }

    fn is_added(&self, words: &[String]) -> bool {
        let starts_at = |name: &str, first: usize| {
            let mut rest = name;
            let mut used_up = words[first..].iter().map_while(|word| {
                rest = rest.strip_prefix(word.as_str())?;
                Some(rest.is_empty())
            });
            used_up.any(|is_used_up| is_used_up)
        };
        self.added.iter().any(|name| (0..words.len()).any(|first| starts_at(name, first)))
    }
}

/// Whether a field of this name holds the value of a name and value pair.
pub(super) fn holds_labelled_value(field: &str) -> bool {
    let words = words(field);
    words.iter().any(|word| word == "value" || word == "values")
        || matches!(&words[..], [word] if ["v", "val", "content", "text", "data", "default"].contains(&word.as_str()))
}

fn is_label(field: &str) -> bool {
    let labels = ["name", "key", "field", "header", "type", "id", "label", "param", "parameter", "path", "k", "n"];
    words(field).last().is_some_and(|word| labels.contains(&word.as_str()))
}

/// Whether two neighbours in a list are more likely goods than a header and its value.
pub(super) fn is_shopping_list(name: &str, value: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with('s') && !name.ends_with("pass")
        || (name == "cookie" && !value.contains(['=', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9']))
}

/// A text that has none of these has no standard name.
pub(super) fn clues() -> impl Iterator<Item = &'static str> {
    // Punctuation may split a name that is made of two words.
    let of_parts =
        ["key", "assertion", "verifier", "sess", "security", "saml", "cookie", "token", "secret", "credential"];
    of_parts.into_iter().chain(SECRET_WORDS.split(' ')).chain(SECRET_ENDINGS.split(' '))
}

fn is_standard(words: &[String]) -> bool {
    let is_harmless = |word: &&String| HARMLESS_WORDS.iter().any(|start| word.starts_with(start));
    let joined: String = words.iter().filter(|word| !is_harmless(word)).map(String::as_str).collect();
    let ends_in = |list: &str| words.last().is_some_and(|last| list.split(' ').any(|word| word == last));
    let is_key_header =
        words.len() > 2 && words[0] == "x" && ends_in("key") && !HARMLESS_KEYS.iter().any(|it| joined.contains(it));
    let is_secret = SECRET_PARTS.split(' ').any(|part| joined.contains(part))
        || words.iter().any(|word| SECRET_WORDS.split(' ').any(|secret| secret == word))
        || ends_in(SECRET_ENDINGS)
        || is_key_header
        || matches!(&*joined, "dbpass" | "userpass");
    is_secret && !ends_in(DESCRIBING_ENDINGS)
}

/// In lower case, split at punctuation, around digits and as in `camelCase` and `JWTValue`.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    let mut characters = name.chars().peekable();
    while let Some(character) = characters.next() {
        let opens_lower_case = characters.peek().is_some_and(|next| next.is_lowercase());
        let goes_on = before.is_alphanumeric()
            && before.is_numeric() == character.is_numeric()
            && !(character.is_uppercase() && (before.is_lowercase() || opens_lower_case));
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        before = character;
    }
    words
}
