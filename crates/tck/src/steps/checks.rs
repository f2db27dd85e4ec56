//! Steps that check what has happened.

use open_feature::Value;

use super::args::StepArgs;
use super::definition::{Definition, StepResult};
use crate::failure::Cause;
use crate::value::{same, show};
use crate::{BoxError, World};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        check("the resolved details value should be {string}", |world, args| {
            let evaluation = world.evaluation()?;
            let flag_type = evaluation.request.flag_type;
            let expected = flag_type.parse(args.text(0)?)?;
            let cause = format!("A flag read as {flag_type:?} gives the wrong value");
            require(same(&evaluation.details.value, &expected), &show(&expected), cause, world)
        }),
        check("the variant should be {string}", |world, args| {
            let variant = &world.evaluation()?.details.variant;
            let cause = if variant.is_empty() { "The variant is missing" } else { "The variant is wrong" };
            require(variant == args.text(0)?, &expected_text("variant", args)?, cause, world)
        }),
        check("the reason should be {string}", |world, args| {
            let reason = &world.evaluation()?.details.reason;
            let cause = match reason.as_str() {
                "" => "The reason is missing".to_owned(),
                reason => format!("The reason is {reason} where it should be another"),
            };
            require(reason == args.text(0)?, &expected_text("reason", args)?, cause, world)
        }),
        check("the error-code should be {string}", error_code_is),
        check("the error message should be empty", |world, _| {
            require(
                world.evaluation()?.details.error_message.is_empty(),
                "no error message",
                "There is an error",
                world,
            )
        }),
        check("the evaluation should have failed", |world, _| {
            require(world.evaluation()?.details.is_error(), "an error", "A value is served in place of an error", world)
        }),
        check("the evaluation should give {string} or report the outage", last_known_or_outage),
        check("the resolved object value should contain", |world, args| {
            let (evaluation, cause) = (world.evaluation()?, "An object's members are missing or wrong");
            let Some(object) = evaluation.details.value.as_struct() else {
                return require(false, "an object", cause, world);
            };
            let Some(wrong) = wrong_member("the object", args, |key| object.fields.get(key).cloned())? else {
                return Ok(());
            };
            Err(cause_of_result(cause, world)?.error(format!("{wrong}; {evaluation}")))
        }),
        check("the flag metadata should contain", |world, args| {
            let cause = "Flag metadata is missing or wrong";
            let details = &world.evaluation()?.details;
            require(!details.is_error(), "metadata", cause, world)?;
            let wrong = wrong_member("the metadata", args, |key| details.metadata.get(key).cloned())?;
            wrong.map_or(Ok(()), |wrong| Err(Cause::Provider(cause.to_owned()).error(wrong)))
        }),
        check("the resolved details value should have changed", |world, _| {
            let before = world.remembered()?;
            let changed = world.evaluation()?.details.served().is_some_and(|served| !same(served, before));
            require(changed, &format!("a value other than {}", show(before)), CHANGE_NOT_SERVED, world)
        }),
        check("the provider metadata name should not be empty", |world, _| {
            let name = &world.registered()?.name;
            if !name.trim().is_empty() {
                return Ok(());
            }
            Err(Cause::Provider("The provider has no name".to_owned())
                .error(format!("the provider's name is {name:?}")))
        }),
        // A panic or an exception fails the step in which it happens, so a scenario that has come this far has had none.
        check("no exception should have been thrown", |world, _| world.registered().map(drop)),
    ]
}

pub(super) const CHANGE_NOT_SERVED: &str = "A changed flag keeps its old value";

fn check(expression: &str, check: fn(&World, &StepArgs) -> StepResult) -> Definition {
    Definition::new(expression, async move |world, args| check(world, args))
}

/// Requires something of the latest evaluation. `cause` is what is wrong if that gave a value.
fn require(holds: bool, expected: &str, cause: impl Into<String>, world: &World) -> StepResult {
    if holds { Ok(()) } else { Err(mismatch(expected, cause_of_result(cause, world)?, world)?) }
}

fn mismatch(expected: &str, cause: Cause, world: &World) -> Result<BoxError, BoxError> {
    Ok(cause.error(format!("expected {expected}, but {}", world.evaluation()?)))
}

/// An error that should not be there is one cause, whichever step is the first to notice it.
fn cause_of_result(if_value: impl Into<String>, world: &World) -> Result<Cause, BoxError> {
    let evaluation = world.evaluation()?;
    Ok(Cause::Provider(match evaluation.details.error_code.as_str() {
        "" => if_value.into(),
        code if world.shared.flags.is_disabled(&evaluation.request.key) => format!("A disabled flag gives {code}"),
        code => format!("A flag that should resolve gives {code}"),
    }))
}

fn expected_text(what: &str, args: &StepArgs) -> Result<String, BoxError> {
    Ok(match args.text(0)? {
        "" => format!("no {what}"),
        expected => format!("the {what} {expected}"),
    })
}

fn error_code_is(world: &World, args: &StepArgs) -> StepResult {
    let (actual, expected) = (&world.evaluation()?.details.error_code, args.text(0)?);
    let cause = match (actual.as_str(), expected) {
        _ if actual == expected => return Ok(()),
        ("", _) | (_, "") => cause_of_result(format!("A value is served in place of {expected}"), world)?,
        _ => Cause::Provider(format!("The error is {actual} where it should be {expected}")),
    };
    Err(mismatch(&expected_text("error code", args)?, cause, world)?)
}

/// What is wrong with the first member that is not as the step's table has it.
fn wrong_member(
    whole: &str,
    args: &StepArgs,
    member: impl Fn(&str) -> Option<Value>,
) -> Result<Option<String>, BoxError> {
    Ok(args.members()?.into_iter().find_map(|(key, expected)| {
        let actual = match member(key) {
            Some(actual) if same(&actual, &expected) => return None,
            actual => actual.as_ref().map_or("absent".to_owned(), show),
        };
        Some(format!("expected {key} in {whole} to be {}, but it is {actual}", show(&expected)))
    }))
}

fn last_known_or_outage(world: &World, args: &StepArgs) -> StepResult {
    let evaluation = world.evaluation()?;
    let expected = evaluation.request.flag_type.parse(args.text(0)?)?;
    let cause = match evaluation.details.error_code.as_str() {
        "" if evaluation.details.served().is_some_and(|served| same(served, &expected)) => return Ok(()),
        "" => "In an outage a flag gives the wrong value".to_owned(),
        // Every other code blames the flag or the request.
        "GENERAL" | "PROVIDER_NOT_READY" | "PARSE_ERROR" => return Ok(()),
        code => format!("In an outage a flag gives {code}"),
    };
    Err(mismatch(
        &format!("{}, GENERAL, PROVIDER_NOT_READY or PARSE_ERROR", show(&expected)),
        Cause::Provider(cause),
        world,
    )?)
}
