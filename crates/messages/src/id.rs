use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Room for a UUID. Ids are most of the strings in a stream, so they avoid the heap.
const INLINE: usize = 38;

pub(crate) const UUID_LENGTH: usize = 36;

/// The id of a message or a Gherkin node. It means something only among ids of its kind, in one stream.
#[derive(Clone, PartialEq, Eq)]
pub struct Id(Repr);

/// Unused inline bytes are zero and only longer ids are boxed, so the derived equality is exact.
#[derive(Clone, PartialEq, Eq)]
enum Repr {
    Inline { len: u8, bytes: [u8; INLINE] },
    Boxed(Box<str>),
}

impl Id {
    /// The id as it was written.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// Whether the id is the empty string, which some producers write for one that is absent.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// The bytes of [`as_str`](Self::as_str), which are quicker to get.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Inline { len, bytes } => &bytes[..usize::from(*len)],
            Repr::Boxed(text) => text.as_bytes(),
        }
    }
}

impl Default for Id {
    #[inline]
    fn default() -> Self {
        Id(Repr::Inline { len: 0, bytes: [0; INLINE] })
    }
}

impl From<&str> for Id {
    #[inline]
    fn from(text: &str) -> Self {
        if text.len() > INLINE {
            return Id(Repr::Boxed(text.into()));
        }
        let mut bytes = [0; INLINE];
        match text.len() {
            // A copy of known length needs no call.
            UUID_LENGTH => bytes[..UUID_LENGTH].copy_from_slice(text.as_bytes()),
            length => bytes[..length].copy_from_slice(text.as_bytes()),
        }
        Id(Repr::Inline { len: text.len() as u8, bytes })
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Id> for Id {
    fn from(id: &Id) -> Self {
        id.clone()
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<str> for Id {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl PartialEq<&str> for Id {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Id {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl serde::Serialize for Id {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
