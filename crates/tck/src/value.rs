//! Values as steps write them, and how they compare with the SDK's.

use std::str::FromStr;

use open_feature::{StructValue, Value};
use serde_json::Value as Json;

use crate::BoxError;

/// The type that a flag is requested as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlagType {
    Boolean,
    String,
    Integer,
    Float,
    Object,
}

impl FromStr for FlagType {
    type Err = BoxError;

    fn from_str(name: &str) -> Result<Self, BoxError> {
        Ok(match name {
            "Boolean" => Self::Boolean,
            "String" => Self::String,
            "Integer" | "Long" => Self::Integer,
            "Float" => Self::Float,
            "Object" => Self::Object,
            _ => return Err(format!("{name:?} is not Boolean, String, Integer, Float or Object").into()),
        })
    }
}

impl FlagType {
    /// Reads `text` as this type, never by its looks: "10" may be a string, an integer or a float.
    pub(crate) fn parse(self, text: &str) -> Result<Value, BoxError> {
        let value = match self {
            Self::Boolean => text.parse().ok().map(Value::Bool),
            Self::String => Some(text.into()),
            Self::Integer => text.parse().ok().map(Value::Int),
            Self::Float => text.parse().ok().map(Value::Float),
            Self::Object => parse_json(text).filter(Value::is_struct),
        };
        value.ok_or_else(|| format!("{text:?} is not of type {self:?}").into())
    }
}

/// Reads a table's `type` and `value` cells. A member may be a list, which no flag can be.
pub(crate) fn parse_member(type_name: &str, text: &str) -> Result<Value, BoxError> {
    match type_name {
        "List" => parse_json(text).filter(Value::is_array).ok_or_else(|| format!("{text:?} is not a JSON list").into()),
        "StringList" => Ok(text.split_terminator(',').map(str::trim).collect::<Vec<_>>().into()),
        _ => type_name.parse::<FlagType>()?.parse(text),
    }
}

fn parse_json(text: &str) -> Option<Value> {
    from_json(&serde_json::from_str(text).ok()?)
}

/// `None` if there is a null anywhere, since the SDK has none.
pub(crate) fn from_json(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Float))?,
        Json::String(text) => Value::String(text.clone()),
        Json::Array(items) => Value::Array(items.iter().map(from_json).collect::<Option<_>>()?),
        Json::Object(members) => {
            let fields = members.iter().map(|(key, member)| Some((key.clone(), from_json(member)?)));
            Value::Struct(StructValue { fields: fields.collect::<Option<_>>()? })
        }
    })
}

/// The integer that `float` is exactly, if any.
pub(crate) fn whole(float: f64) -> Option<i64> {
    (float.fract() == 0.0).then(|| i64::try_from(float as i128).ok())?
}

/// Equality, except that numbers compare by value: many backends cannot tell 100 from 100.0 inside an object.
pub(crate) fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Int(int), Value::Float(float)) | (Value::Float(float), Value::Int(int)) => whole(*float) == Some(*int),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Struct(left), Value::Struct(right)) => {
            let agrees = |(key, left)| right.fields.get(key).is_some_and(|right| same(left, right));
            left.fields.len() == right.fields.len() && left.fields.iter().all(agrees)
        }
        _ => left == right,
    }
}

/// The value as JSON would show it, with members in order so that a message is the same in every run.
pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", ")),
        Value::Struct(object) => {
            let mut members: Vec<_> =
                object.fields.iter().map(|(key, member)| format!("{key:?}: {}", show(member))).collect();
            members.sort();
            format!("{{{}}}", members.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_type_decides() {
        assert_eq!(FlagType::Float.parse("10").unwrap(), Value::Float(10.0));
        assert_eq!(FlagType::String.parse("10").unwrap(), Value::from("10"));
        assert_eq!(FlagType::Integer.parse("9007199254740993").unwrap(), Value::Int(9_007_199_254_740_993));
        for (kind, text) in [(FlagType::Integer, "0.5"), (FlagType::Boolean, "1"), (FlagType::Object, "[]")] {
            assert!(kind.parse(text).is_err(), "{text} as {kind:?}");
        }
        assert_eq!(parse_member("StringList", "").unwrap(), Value::Array(vec![]));
        assert_eq!(parse_member("StringList", "a, b").unwrap(), Value::from(vec!["a", "b"]));
    }

    #[test]
    fn numbers_compare_by_exact_value() {
        let same = |left, right| same(&parse_json(left).unwrap(), &parse_json(right).unwrap());
        assert!(same(r#"{"a": [100]}"#, r#"{"a": [100.0]}"#));
        assert!(!same("9007199254740993", "9007199254740992.0"));
        assert!(!same("9223372036854775807", "9223372036854775808.0"));
        assert!(!same("1", "true"));
        assert!(!same("[1]", "[1, 2]"));
        assert!(!same(r#"{"a": 1}"#, r#"{"a": 1, "b": 2}"#));
    }
}
