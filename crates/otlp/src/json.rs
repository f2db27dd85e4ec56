//! How OTLP's JSON spells ids, 64-bit numbers, enumerations and bytes.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use ::base64::Engine;
use ::base64::engine::general_purpose::STANDARD;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Takes a number, or a text that `parse` makes one of.
struct NumberOrText<T, F>(F, PhantomData<T>);

impl<T, F: Fn(&str) -> Option<T>> Visitor<'_> for NumberOrText<T, F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (self.0)(text).ok_or_else(|| E::custom("a number is out of range"))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

pub(crate) mod number {
    use super::*;

    pub fn serialize<S: Serializer>(number: &impl Display, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(number)
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
        input.deserialize_any(NumberOrText(|text: &str| text.parse().ok(), PhantomData))
    }
}

pub(crate) mod optional_number {
    use super::*;

    pub fn serialize<S: Serializer>(number: &Option<impl Display>, output: S) -> Result<S::Ok, S::Error> {
        match number {
            Some(number) => output.collect_str(number),
            None => output.serialize_none(),
        }
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(input: D) -> Result<Option<T>, D::Error> {
        input.deserialize_any(NumberOrText(|text: &str| Some(text.parse().ok()), PhantomData))
    }
}

/// A number, or the name that protobuf's own JSON gives it.
pub(crate) mod enumeration {
    use super::*;

    const NAMES: [(&str, i32); 7] =
        [("INTERNAL", 1), ("SERVER", 2), ("CLIENT", 3), ("PRODUCER", 4), ("CONSUMER", 5), ("OK", 1), ("ERROR", 2)];

    pub fn serialize<S: Serializer>(number: &i32, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_i32(*number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<i32, D::Error> {
        let named = |text: &str| NAMES.iter().find(|(name, _)| text.ends_with(name)).map_or(0, |(_, number)| *number);
        input
            .deserialize_any(NumberOrText(|text: &str| Some(text.parse().unwrap_or_else(|_| named(text))), PhantomData))
    }
}

/// Hexadecimal, or the Base64 of protobuf's own JSON.
pub(crate) mod id {
    use super::*;

    pub fn serialize<S: Serializer>(id: &[u8], output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&hex::encode(id))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
        let Some(Text(text)) = Option::deserialize(input)? else { return Ok(Vec::new()) };
        hex::decode(&*text)
            .or_else(|_| STANDARD.decode(&*text))
            .map_err(|_| D::Error::custom("an id is not hexadecimal"))
    }
}

pub(crate) mod base64 {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &Option<Vec<u8>>, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&STANDARD.encode(bytes.as_deref().unwrap_or_default()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<u8>>, D::Error> {
        Ok(STANDARD.decode(&*Text::deserialize(input)?.0).ok())
    }
}
