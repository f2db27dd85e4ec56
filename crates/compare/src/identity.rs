use std::fmt;

use cukeproof_envelope::{Digest, Provider};
use serde::{Deserialize, Serialize};

/// Each part of an address is cut to this many bytes, so that the whole fits a file name.
const LONGEST_PART: usize = 48;

/// Whose report it is. Reports with one identity are versions of one provider.
///
/// ```
/// use cukeproof_compare::Identity;
///
/// let flagd = Identity::new("flagd", "go", Some("in-process"));
/// assert_eq!(flagd.to_string(), "flagd (go, in-process)");
/// assert_eq!(flagd.address(), "flagd--go--in-process");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// The provider's name.
    pub name: String,
    /// Its language.
    pub language: String,
    /// The mode that was tested.
    pub configuration: Option<String>,
}

impl Identity {
    /// An empty configuration is none.
    pub fn new(name: &str, language: &str, configuration: Option<&str>) -> Self {
        let configuration = configuration.filter(|it| !it.is_empty()).map(str::to_owned);
        Identity { name: name.to_owned(), language: language.to_owned(), configuration }
    }

    /// A name that is safe for a file or a URL, and depends on nothing but the identity.
    ///
    /// It is the parts in lower case, joined by `--`. If that changed any of them, a checksum of the exact
    /// parts follows a dot, so that `My Flags` and `my-flags` do not share an address.
    pub fn address(&self) -> String {
        let parts = self.parts();
        let slugs: Vec<String> = parts.iter().map(|part| slug(part)).collect();
        if slugs == parts {
            return slugs.join("--");
        }
        let exact: String = parts.iter().map(|part| format!("{}:{part}", part.len())).collect();
        format!("{}.{}", slugs.join("--"), short_checksum(&exact, 16))
    }

    pub(crate) fn parts(&self) -> Vec<&str> {
        [&*self.name, &self.language].into_iter().chain(self.configuration.as_deref()).collect()
    }

    /// Name order, whatever the case.
    pub(crate) fn sort_key(&self) -> impl Ord + use<> {
        (self.name.to_lowercase(), self.language.clone(), self.configuration.clone(), self.name.clone())
    }
}

impl From<&Provider> for Identity {
    fn from(provider: &Provider) -> Self {
        Identity::new(&provider.name, &provider.language, provider.configuration.as_deref())
    }
}

/// `flagd (go, rpc)`. It quotes the report, so escape it for wherever it goes.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.configuration {
            Some(configuration) => write!(f, "{} ({}, {configuration})", self.name, self.language),
            None => write!(f, "{} ({})", self.name, self.language),
        }
    }
}

/// Its ASCII letters and digits in lower case, with one hyphen between words. It is never empty.
pub(crate) fn slug(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if slug.is_empty() { "x".to_owned() } else { slug[..slug.len().min(LONGEST_PART)].trim_end_matches('-').to_owned() }
}

/// The first hex digits of the text's SHA-256.
pub(crate) fn short_checksum(text: &str, digits: usize) -> String {
    Digest::of(text.as_bytes()).to_string().trim_start_matches("sha256:")[..digits].to_owned()
}
