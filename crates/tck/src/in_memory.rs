//! A provider that does everything right, since the SDK has no in-memory one.

use open_feature::provider::{FeatureProvider, ProviderMetadata, ResolutionDetails};
use open_feature::{
    EvaluationContext, EvaluationContextFieldValue as Field, EvaluationError, EvaluationErrorCode as Code,
    EvaluationReason as Reason, EvaluationResult, FlagMetadata, FlagMetadataValue, StructValue, Value, async_trait,
};
use serde_json::Value as Json;

use crate::LiveFlags;
use crate::flags::State;
use crate::value::{from_json, same, whole};

/// The reference provider: it serves a [`MemoryBackend`](crate::MemoryBackend)'s flags and passes every scenario that
/// can run on one.
///
/// Of flagd's rule language it knows `if`, `and`, `var`, `==` and `===`, and it compares strictly. Any other operator
/// gives `PARSE_ERROR`.
#[derive(Clone, Debug)]
pub struct InMemoryProvider {
    flags: LiveFlags,
    metadata: ProviderMetadata,
}

impl InMemoryProvider {
    /// A provider that serves `flags` as they are at each evaluation.
    pub fn new(flags: LiveFlags) -> Self {
        Self { flags, metadata: ProviderMetadata::new("in-memory") }
    }

    fn resolve<T: Default>(
        &self,
        key: &str,
        context: &EvaluationContext,
        convert: fn(Value) -> Option<T>,
    ) -> EvaluationResult<ResolutionDetails<T>> {
        let flags = self.flags.lock();
        let flag = flags.get(key).ok_or_else(|| error(Code::FlagNotFound, format!("there is no flag {key}")))?;
        if flag.state == State::Disabled {
            return Ok(ResolutionDetails { reason: Some(Reason::Disabled), ..Default::default() });
        }
        let (variant, reason) = match flag.targeting.as_ref().map(|rule| apply(rule, context)).transpose()? {
            None => (flag.default_variant.clone(), Reason::Static),
            Some(Some(Value::String(variant))) => (variant, Reason::TargetingMatch),
            Some(_) => (flag.default_variant.clone(), Reason::Default),
        };
        let value = flag.variants.get(&variant).and_then(from_json);
        let value = value.ok_or_else(|| error(Code::ParseError, format!("{key} has no usable variant {variant}")))?;
        let mismatch = error(Code::TypeMismatch, format!("{key} is of type {}", value.get_type()));
        Ok(ResolutionDetails {
            value: convert(value).ok_or(mismatch)?,
            variant: Some(variant),
            reason: Some(reason),
            flag_metadata: Some(scalars(flags.metadata(flag))),
        })
    }
}

#[async_trait]
impl FeatureProvider for InMemoryProvider {
    fn metadata(&self) -> &ProviderMetadata {
        &self.metadata
    }

    async fn resolve_bool_value(
        &self,
        key: &str,
        context: &EvaluationContext,
    ) -> EvaluationResult<ResolutionDetails<bool>> {
        self.resolve(key, context, |value| value.as_bool())
    }

    async fn resolve_int_value(
        &self,
        key: &str,
        context: &EvaluationContext,
    ) -> EvaluationResult<ResolutionDetails<i64>> {
        self.resolve(key, context, |value| value.as_i64().or_else(|| whole(value.as_f64()?)))
    }

    async fn resolve_float_value(
        &self,
        key: &str,
        context: &EvaluationContext,
    ) -> EvaluationResult<ResolutionDetails<f64>> {
        self.resolve(key, context, |value| match value {
            Value::Int(int) => Some(int as f64).filter(|float| whole(*float) == Some(int)),
            other => other.as_f64(),
        })
    }

    async fn resolve_string_value(
        &self,
        key: &str,
        context: &EvaluationContext,
    ) -> EvaluationResult<ResolutionDetails<String>> {
        self.resolve(key, context, |value| value.as_str().map(str::to_owned))
    }

    async fn resolve_struct_value(
        &self,
        key: &str,
        context: &EvaluationContext,
    ) -> EvaluationResult<ResolutionDetails<StructValue>> {
        self.resolve(key, context, |value| value.as_struct().cloned())
    }
}

fn error(code: Code, message: String) -> EvaluationError {
    EvaluationError { code, message: Some(message) }
}

fn scalars<'a>(metadata: impl Iterator<Item = (&'a String, &'a Json)>) -> FlagMetadata {
    let scalar = |json| match from_json(json)? {
        Value::Bool(value) => Some(FlagMetadataValue::Bool(value)),
        Value::Int(value) => Some(value.into()),
        Value::Float(value) => Some(value.into()),
        Value::String(value) => Some(value.into()),
        Value::Array(_) | Value::Struct(_) => None,
    };
    FlagMetadata { values: metadata.filter_map(|(key, json)| Some((key.clone(), scalar(json)?))).collect() }
}

/// The value of a rule. `None` stands for null.
fn apply(rule: &Json, context: &EvaluationContext) -> EvaluationResult<Option<Value>> {
    let Some((operator, operands)) = rule.as_object().and_then(|rule| rule.iter().next()) else {
        return Ok(from_json(rule));
    };
    let operands = operands.as_array().map_or(std::slice::from_ref(operands), Vec::as_slice);
    let values = operands.iter().map(|operand| apply(operand, context)).collect::<Result<Vec<_>, _>>()?;
    let holds = |value: &Option<Value>| *value == Some(Value::Bool(true));
    Ok(match (operator.as_str(), values.as_slice()) {
        ("var", [Some(Value::String(name))]) => attribute(name, context),
        ("==" | "===", [Some(left), Some(right)]) => Some(same(left, right).into()),
        ("==" | "===", [left, right]) => Some((left == right).into()),
        ("and", conditions) => Some(conditions.iter().all(holds).into()),
        // Pairs of condition and result, then perhaps a result for when none holds.
        ("if", branches) => branches
            .chunks(2)
            .find(|branch| branch.len() == 1 || holds(&branch[0]))
            .and_then(|branch| branch.last()?.clone()),
        _ => return Err(error(Code::ParseError, format!("cannot apply the operator {operator}"))),
    })
}

fn attribute(name: &str, context: &EvaluationContext) -> Option<Value> {
    if name == "targetingKey" {
        return context.targeting_key.clone().map(Value::String);
    }
    match context.custom_fields.get(name)? {
        Field::Bool(value) => Some((*value).into()),
        Field::Int(value) => Some((*value).into()),
        Field::Float(value) => Some((*value).into()),
        Field::String(value) => Some(value.as_str().into()),
        Field::DateTime(_) | Field::Struct(_) => None,
    }
}
