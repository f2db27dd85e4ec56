//! Steps that check what has happened.

use open_feature::{EvaluationErrorCode, FlagMetadataValue, Value};

use super::{Definition, StepArgs, StepResult};
use crate::evaluation::Evaluation;
use crate::value::{same, show};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        check("the resolved details value should be {string}", |evaluation, args| {
            let expected = evaluation.request.flag_type.parse(args.text(0)?)?;
            require(same(evaluation.value(), &expected), &show(&expected), evaluation)
        }),
        check("the variant should be {string}", |evaluation, args| {
            require_text("variant", evaluation.variant(), args, evaluation)
        }),
        check("the reason should be {string}", |evaluation, args| {
            require_text("reason", &evaluation.reason(), args, evaluation)
        }),
        check("the error-code should be {string}", |evaluation, args| {
            require_text("error code", &evaluation.error_code(), args, evaluation)
        }),
        check("the error message should be empty", |evaluation, _| {
            require(evaluation.error_message().is_empty(), "no error message", evaluation)
        }),
        check("the evaluation should have failed", |evaluation, _| {
            require(evaluation.result.is_err(), "an error", evaluation)
        }),
        check("the evaluation should give {string} or report the outage", last_known_or_outage),
        check("the resolved object value should contain", |evaluation, args| {
            let object =
                evaluation.value().as_struct().ok_or_else(|| format!("expected an object, but {evaluation}"))?;
            require_members("the object", args, |key| object.fields.get(key).cloned())
                .map_err(|error| format!("{error}; {evaluation}").into())
        }),
        check("the flag metadata should contain", |evaluation, args| {
            let details = evaluation.result.as_ref().map_err(|_| format!("expected metadata, but {evaluation}"))?;
            require_members("the metadata", args, |key| details.flag_metadata.values.get(key).map(metadata_value))
        }),
        Definition::new("the resolved details value should have changed", async |world, _| {
            let (before, evaluation) = (world.remembered()?, world.evaluation()?);
            let changed = evaluation.served().is_some_and(|served| served != before);
            require(changed, &format!("a value other than {}", show(before)), evaluation)
        }),
        Definition::new("the provider metadata name should not be empty", async |world, _| {
            let name = &world.any_provider()?.metadata().name;
            if name.trim().is_empty() { Err(format!("the provider's name is {name:?}").into()) } else { Ok(()) }
        }),
        // A panic fails the step in which it happens, so a scenario that has come this far has had none.
        Definition::new("no exception should have been thrown", async |world, _| world.client().map(drop)),
    ]
}

/// A step about the latest evaluation.
fn check(expression: &str, check: fn(&Evaluation, &StepArgs) -> StepResult) -> Definition {
    Definition::new(expression, async move |world, args| check(world.evaluation()?, args))
}

fn require(holds: bool, expected: &str, evaluation: &Evaluation) -> StepResult {
    if holds { Ok(()) } else { Err(format!("expected {expected}, but {evaluation}").into()) }
}

fn require_text(what: &str, actual: &str, args: &StepArgs, evaluation: &Evaluation) -> StepResult {
    match args.text(0)? {
        "" => require(actual.is_empty(), &format!("no {what}"), evaluation),
        expected => require(actual == expected, &format!("the {what} {expected}"), evaluation),
    }
}

fn require_members(whole: &str, args: &StepArgs, member: impl Fn(&str) -> Option<Value>) -> StepResult {
    for (key, expected) in args.members()? {
        let actual = member(key);
        if !actual.as_ref().is_some_and(|actual| same(actual, &expected)) {
            let actual = actual.as_ref().map_or("absent".to_owned(), show);
            return Err(format!("expected {key} in {whole} to be {}, but it is {actual}", show(&expected)).into());
        }
    }
    Ok(())
}

fn last_known_or_outage(evaluation: &Evaluation, args: &StepArgs) -> StepResult {
    let expected = evaluation.request.flag_type.parse(args.text(0)?)?;
    let honest = match &evaluation.result {
        Ok(_) => evaluation.served() == Some(&expected),
        // Every other code blames the flag or the request.
        Err(error) => matches!(
            error.code,
            EvaluationErrorCode::General(_) | EvaluationErrorCode::ProviderNotReady | EvaluationErrorCode::ParseError
        ),
    };
    require(honest, &format!("{}, GENERAL, PROVIDER_NOT_READY or PARSE_ERROR", show(&expected)), evaluation)
}

fn metadata_value(value: &FlagMetadataValue) -> Value {
    match value {
        FlagMetadataValue::Bool(value) => Value::Bool(*value),
        FlagMetadataValue::Int(value) => Value::Int(*value),
        FlagMetadataValue::Float(value) => Value::Float(*value),
        FlagMetadataValue::String(value) => value.as_str().into(),
    }
}
