//! Bytes to JSON that every reader would understand in the same way.

use std::cell::Cell;
use std::fmt;

use cukeproof_text::TextError;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::ReadError;
use crate::excerpt::excerpt;

/// A real envelope has under a hundred. Without a limit, a file of `[0,0,0,…` within the size
/// limit would take gigabytes to describe as violations.
const MAX_VALUES: usize = 100_000;

pub(crate) fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    cukeproof_text::read_to_string(bytes, u64::MAX).map_err(|error| match error {
        TextError::NotUtf8 { line, column } => {
            let message = "the text is not valid UTF-8; save the file in that encoding".to_owned();
            ReadError::NotJson { line, column, message }
        }
        error => ReadError::NotJson { line: 1, column: 1, message: error.to_string() },
    })
}

pub(crate) fn parse(text: &str) -> Result<Value, ReadError> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let values = &Cell::new(0);
    let parsed = Unambiguous { values }.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    parsed.map_err(|error| match values.get() {
        ..=MAX_VALUES => {
            ReadError::NotJson { line: error.line(), column: error.column(), message: without_position(&error) }
        }
        _ => ReadError::TooManyValues { limit: MAX_VALUES },
    })
}

pub(crate) fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&position).unwrap_or(&message).to_owned()
}

/// The JSON pointer of a member of `parent`.
pub(crate) fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", excerpt(key).replace('~', "~0").replace('/', "~1"))
}

/// Go writes an empty list or map as `null`.
pub(crate) fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Builds a [`Value`] but refuses a repeated key, of which some readers keep the first and
/// others the last.
#[derive(Clone, Copy)]
struct Unambiguous<'a> {
    values: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Unambiguous<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.values.set(self.values.get() + 1);
        if self.values.get() > MAX_VALUES {
            return Err(de::Error::custom("too many values"));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Unambiguous<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            array.push(item);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = members.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(de::Error::custom(format_args!("the key \"{}\" is repeated", excerpt(&key))));
            }
            object.insert(key, members.next_value_seed(self)?);
        }
        Ok(Value::Object(object))
    }
}
