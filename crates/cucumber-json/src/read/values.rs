//! Values that the dialects write in more than one JSON type. Null always means absent.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// A string, or a list of lines. Half a surrogate pair, as JavaScript leaves when it cuts a message, is replaced.
#[derive(Default)]
pub(crate) struct Text(pub String);

impl Text {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn non_empty(self) -> Option<String> {
        Some(self.0).filter(|text| !text.is_empty())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_option(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_none<E: Error>(self) -> Result<Text, E> {
        Ok(Text::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, json: D) -> Result<Text, D::Error> {
        json.deserialize_bytes(self)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Text, E> {
        // Checking is much faster than the lossy conversion.
        Ok(Text(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Text, A::Error> {
        let mut lines = Vec::new();
        while let Some(Text(line)) = list.next_element()? {
            lines.push(line);
        }
        Ok(Text(lines.join("\n")))
    }
}

/// An object, or only its text, as some reporters write a doc string.
pub(crate) struct TextOr<T>(pub T);

impl<'de, T: Deserialize<'de> + From<Text>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(TextOrVisitor(PhantomData)).map(TextOr)
    }
}

struct TextOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + From<Text>> Visitor<'de> for TextOrVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or an object")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(Text(text.to_owned()).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}

/// Any value as text: a string as it is, and anything else as JSON. Ids and cells may be numbers.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct Scalar(pub String);

impl Scalar {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Value> for Scalar {
    fn from(value: Value) -> Self {
        Scalar(match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        })
    }
}

/// A number that may be in quotes. Anything else, such as WebdriverIO's `""`, is 0.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct Number(pub f64);

impl Number {
    pub fn as_line(self) -> u32 {
        self.0 as u32
    }
}

impl From<Value> for Number {
    fn from(value: Value) -> Self {
        Number(value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or_default())
    }
}

/// A status by itself, or in a result.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct StatusWord(String);

impl StatusWord {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Value> for StatusWord {
    fn from(mut value: Value) -> Self {
        let status = value.get_mut("status").map(Value::take);
        StatusWord(Scalar::from(status.unwrap_or(value)).0)
    }
}

/// A value that has its default when it is null.
#[derive(Default)]
pub(crate) struct OrDefault<T>(pub T);

impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for OrDefault<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(OrDefault(Option::deserialize(json)?.unwrap_or_default()))
    }
}

impl<T> Deref for OrDefault<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
