//! Reads any JSON with `serde_json`, for the lines at which the [shortcut](super::scan) gives up.
//!
//! Types meet the parser only through trait objects. Compiling it once for each of them would double this crate's build.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::decode::{Check, Context, Decode};
use super::fault::{FaultKind, OLDEST_SCHEMA};

/// The line is not JSON, or is past a limit.
pub(crate) struct Stopped;

/// What is left of an object.
pub(crate) trait Fields<'de> {
    fn next_key(&mut self) -> Result<Option<Cow<'de, str>>, Stopped>;
    /// Says whether the value was usable.
    fn value(&mut self, seed: Seed<'_>) -> Result<bool, Stopped>;
    fn skip_value(&mut self) -> Result<(), Stopped>;
    fn skip_all(&mut self) -> Result<(), Stopped>;
}

/// What is left of a list.
pub(crate) trait Items {
    /// Says whether the next item was usable.
    fn next(&mut self, seed: Seed<'_>) -> Result<Option<bool>, Stopped>;
    fn skip_all(&mut self) -> Result<(), Stopped>;
}

/// One of the parser's objects or lists, and the error that it stopped at.
pub(super) struct Members<A, E> {
    access: A,
    error: Option<E>,
}

impl<A, E: de::Error> Members<A, E> {
    pub fn read<T>(access: A, read: impl FnOnce(&mut Self) -> Result<T, Stopped>) -> Result<T, E> {
        let mut members = Members { access, error: None };
        read(&mut members).map_err(|Stopped| members.error.unwrap_or_else(|| E::custom("too many values")))
    }

    #[inline]
    fn parse<T>(&mut self, parse: impl FnOnce(&mut A) -> Result<T, E>) -> Result<T, Stopped> {
        parse(&mut self.access).map_err(|error| {
            self.error = Some(error);
            Stopped
        })
    }
}

impl<'de, A: MapAccess<'de>> Fields<'de> for Members<A, A::Error> {
    fn next_key(&mut self) -> Result<Option<Cow<'de, str>>, Stopped> {
        Ok(self.parse(A::next_key)?.map(|Key(key)| key))
    }

    fn value(&mut self, seed: Seed<'_>) -> Result<bool, Stopped> {
        self.parse(|map| map.next_value_seed(seed))
    }

    fn skip_value(&mut self) -> Result<(), Stopped> {
        self.parse(A::next_value).map(|IgnoredAny| ())
    }

    fn skip_all(&mut self) -> Result<(), Stopped> {
        self.parse(|map| IgnoredAny.visit_map(map)).map(|IgnoredAny| ())
    }
}

impl<'de, A: SeqAccess<'de>> Items for Members<A, A::Error> {
    fn next(&mut self, seed: Seed<'_>) -> Result<Option<bool>, Stopped> {
        self.parse(|list| list.next_element_seed(seed))
    }

    fn skip_all(&mut self) -> Result<(), Stopped> {
        self.parse(|list| IgnoredAny.visit_seq(list)).map(|IgnoredAny| ())
    }
}

/// Hands whatever JSON value comes next to a [`Decode`].
pub(crate) struct Seed<'a> {
    pub place: &'a mut dyn Decode,
    pub check: Check,
    pub cx: &'a mut Context,
}

impl Seed<'_> {
    /// cucumber-ruby has written an attachment's body as an object. Its JSON is the best text for it.
    fn keeps_any_json(&self) -> bool {
        matches!(self.check, Check::AttachmentBody) && !self.cx.discarding
    }

    fn keep_as_text<'de, D: Deserializer<'de>>(self, json: D) -> Result<bool, D::Error> {
        self.place.text(&serde_json::Value::deserialize(json)?.to_string(), Check::None, self.cx);
        Ok(self.cx.reject(self.place.expected()))
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = bool;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.place.expected())
    }

    #[inline]
    fn visit_str<E>(self, value: &str) -> Result<bool, E> {
        Ok(self.place.text(value, self.check, self.cx))
    }

    #[inline]
    fn visit_i64<E>(self, value: i64) -> Result<bool, E> {
        Ok(self.place.integer(value, self.check, self.cx))
    }

    #[inline]
    fn visit_u64<E>(self, value: u64) -> Result<bool, E> {
        Ok(self.place.integer(value.try_into().unwrap_or(i64::MAX), self.check, self.cx))
    }

    fn visit_f64<E>(self, value: f64) -> Result<bool, E> {
        // JSON Schema counts 1.0 as an integer.
        Ok(if value.fract() == 0.0 {
            self.place.integer(value as i64, self.check, self.cx)
        } else {
            self.place.fraction(value, self.cx)
        })
    }

    fn visit_bool<E>(self, value: bool) -> Result<bool, E> {
        Ok(self.place.boolean(value, self.cx))
    }

    fn visit_unit<E>(self) -> Result<bool, E> {
        self.cx.note(FaultKind::Null, OLDEST_SCHEMA);
        Ok(false)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<bool, A::Error> {
        if self.keeps_any_json() {
            return self.keep_as_text(SeqAccessDeserializer::new(list));
        }
        Members::read(list, |items| self.place.list(items, self.check, self.cx))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<bool, A::Error> {
        if self.keeps_any_json() {
            return self.keep_as_text(MapAccessDeserializer::new(map));
        }
        Members::read(map, |fields| self.place.object(fields, self.check, self.cx))
    }
}

/// An object's key, borrowed from the line unless it has escapes.
struct Key<'de>(Cow<'de, str>);

impl<'de> Deserialize<'de> for Key<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct KeyVisitor;

        impl<'de> Visitor<'de> for KeyVisitor {
            type Value = Key<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a key")
            }

            #[inline]
            fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Key<'de>, E> {
                Ok(Key(key.into()))
            }

            fn visit_str<E>(self, key: &str) -> Result<Key<'de>, E> {
                Ok(Key(key.to_owned().into()))
            }
        }

        deserializer.deserialize_str(KeyVisitor)
    }
}
