//! Steps that act on the provider and its backend.

use std::time::Instant;

use open_feature::Value;

use super::args::StepArgs;
use super::checks::CHANGE_NOT_SERVED;
use super::definition::{Definition, StepResult};
use super::events::forget_changes;
use crate::error::describe;
use crate::evaluation::Request;
use crate::failure::{Cause, backend_cause};
use crate::limits::POLL_INTERVAL;
use crate::value::{FlagType, same, show};
use crate::{Limit, World};

pub(super) fn definitions() -> Vec<Definition> {
    let mut definitions = vec![
        Definition::new("a stable provider", async |world, _| {
            let cause = Cause::Setup("The provider does not start".to_owned());
            world.register_ready().await.map_err(|error| cause.error(describe(&*error)))
        })
        .waiting(Limit::Ready),
        Definition::new("a(n) {word}-flag with key {string} and a default value {string}", async |world, args| {
            let flag_type: FlagType = args.text(0)?.parse()?;
            let default = flag_type.parse(args.text(2)?)?;
            world.request = Some(Request { key: args.text(1)?.to_owned(), flag_type, default });
            Ok(())
        }),
        Definition::new("the flag was evaluated with details", async |world, _| world.evaluate().await.map(drop)),
        Definition::new("the resolved value is remembered", async |world, _| {
            let evaluation = world.evaluation()?;
            // Were the default remembered, merely starting to work would count as a change.
            let served =
                evaluation.details.served().ok_or_else(|| format!("there is no value to remember: {evaluation}"))?;
            world.remembered = Some(served.clone());
            Ok(())
        }),
        Definition::new("the flag was modified", async |world, _| {
            forget_changes(world)?;
            let changed = world.shared.backend.call("change the flag", |control| control.change());
            changed.map_err(|failure| backend_cause().error(failure))?;
            // A scenario may change the flag before it has a provider.
            world.subject().map_or(Ok(()), |subject| subject.follow_change())
        })
        .waiting(Limit::Control),
        Definition::new("the connection is lost", async |world, _| {
            world
                .shared
                .backend
                .call("be disconnected", |control| control.disconnect())
                .map_err(|failure| backend_cause().error(failure))
        })
        .waiting(Limit::Control),
        Definition::new("the connection is restored", async |world, _| {
            world
                .shared
                .backend
                .call("be reconnected", |control| control.reconnect())
                .map_err(|failure| backend_cause().error(failure))
        })
        .waiting(Limit::Control),
    ];
    for ending in ["", " within {int}ms"] {
        let awaited = [
            Definition::new(format!("the flag should come to have the value {{string}}{ending}"), comes_to_value),
            Definition::new(format!("the flag should come to have another value{ending}"), comes_to_differ),
        ];
        definitions.extend(awaited.map(|definition| definition.waiting(Limit::Event)));
    }
    definitions
}

async fn comes_to_value(world: &mut World, args: &StepArgs) -> StepResult {
    let expected = world.request()?.flag_type.parse(args.text(0)?)?;
    evaluate_until(world, args, &show(&expected), "A flag does not come to have its value", |served| {
        same(served, &expected)
    })
    .await
}

async fn comes_to_differ(world: &mut World, args: &StepArgs) -> StepResult {
    let before = world.remembered()?.clone();
    evaluate_until(world, args, &format!("a value other than {}", show(&before)), CHANGE_NOT_SERVED, |served| {
        !same(served, &before)
    })
    .await
}

async fn evaluate_until(
    world: &mut World,
    args: &StepArgs,
    expected: &str,
    cause: &str,
    fits: impl Fn(&Value) -> bool,
) -> StepResult {
    let limit = args.within().unwrap_or(world.shared.limits.get(Limit::Event));
    let began = Instant::now();
    loop {
        let evaluation = world.evaluate().await?;
        if evaluation.details.served().is_some_and(&fits) {
            return Ok(());
        }
        if began.elapsed() >= limit {
            return Err(Cause::Provider(cause.to_owned())
                .error(format!("expected {expected} within {limit:?}, but {evaluation}")));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
