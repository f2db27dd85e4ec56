//! Values as they travel: each with its type, and numbers as text, since JSON libraries round or retype them.

use std::collections::BTreeMap;

use open_feature::{EvaluationContextFieldValue as Field, StructValue, Value};
use serde::{Deserialize, Serialize};

use crate::BoxError;

/// `None` is a null.
pub(super) type Members = BTreeMap<String, Option<Typed>>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Typed {
    Boolean(bool),
    String(String),
    Integer(String),
    Float(String),
    List(Vec<Option<Typed>>),
    Object(Members),
}

impl From<&Value> for Typed {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Boolean(*value),
            Value::String(text) => Self::String(text.clone()),
            Value::Int(number) => Self::Integer(number.to_string()),
            Value::Float(number) => Self::Float(format!("{number:?}")),
            Value::Array(items) => Self::List(items.iter().map(|item| Some(item.into())).collect()),
            Value::Struct(object) => {
                Self::Object(object.fields.iter().map(|(key, value)| (key.clone(), Some(value.into()))).collect())
            }
        }
    }
}

impl Typed {
    /// `None` for a date or an opaque value, which only an adopter's own step can set.
    pub(super) fn of_field(field: &Field) -> Option<Self> {
        let value = match field {
            Field::Bool(value) => Value::Bool(*value),
            Field::Int(number) => Value::Int(*number),
            Field::Float(number) => Value::Float(*number),
            Field::String(text) => Value::String(text.clone()),
            Field::Struct(any) => (any.downcast_ref().cloned().map(Value::Struct))
                .or_else(|| any.downcast_ref().cloned().map(Value::Array))?,
            Field::DateTime(_) => return None,
        };
        Some(Self::from(&value))
    }

    pub(super) fn into_value(self) -> Result<Value, BoxError> {
        Ok(match self {
            Self::Boolean(value) => Value::Bool(value),
            Self::String(text) => Value::String(text),
            Self::Integer(text) => Value::Int(text.parse().map_err(|_| format!("{text:?} is no 64-bit integer"))?),
            Self::Float(text) => Value::Float(text.parse().map_err(|_| format!("{text:?} is no float"))?),
            Self::List(items) => {
                let item = |item: Option<Self>| item.ok_or("a list holds a null")?.into_value();
                Value::Array(items.into_iter().map(item).collect::<Result<_, _>>()?)
            }
            Self::Object(members) => Value::Struct(into_struct(members)?),
        })
    }
}

/// No step tells a null member from an absent one.
pub(super) fn into_struct(members: Members) -> Result<StructValue, BoxError> {
    let present = members.into_iter().filter_map(|(key, member)| Some((key, member?)));
    let fields = present.map(|(key, member)| Ok((key, member.into_value()?)));
    Ok(StructValue { fields: fields.collect::<Result<_, BoxError>>()? })
}
