use cukeproof_rollup::TextKind;

use crate::scan::{self, Names};

/// Which names are secret, so that the values under them are replaced by `[REDACTED]`.
///
/// ```
/// use cukeproof_redact::Redaction;
///
/// let redaction = Redaction::standard().with("iban");
/// assert_eq!(redaction.text("/pay?user=ada&IBAN=1234"), "/pay?user=ada&IBAN=[REDACTED]");
/// assert_eq!(redaction.text(r#"{"access_token": "abc"}"#), r#"{"access_token": "[REDACTED]"}"#);
/// assert_eq!(redaction.text("SET password2 = 'abc' WHERE id = 1"), "SET password2 = '[REDACTED]' WHERE id = 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redaction {
    pub(crate) names: Names,
}

impl Redaction {
    /// The usual names of credentials, such as `Authorization` and `password`, and the known forms of tokens and
    /// card numbers.
    pub fn standard() -> Self {
        Redaction { names: Names::new(true) }
    }

    /// No names and no forms.
    pub fn none() -> Self {
        Redaction { names: Names::new(false) }
    }

    /// Adds a name, and so every name that has it as a word. Case and punctuation are ignored.
    #[must_use]
    pub fn with(mut self, name: impl AsRef<str>) -> Self {
        self.names.add(name.as_ref());
        self
    }

    /// One text without the secrets that it shows by itself, and otherwise exactly as it was.
    pub fn text(&self, text: &str) -> String {
        scan::scan(&self.names, TextKind::Output, text).map_or_else(|| text.to_owned(), |scanned| scanned.text)
    }
}

impl Default for Redaction {
    /// The [standard](Self::standard) names.
    fn default() -> Self {
        Self::standard()
    }
}
