//! Steps on the provider's status.

use std::time::Instant;

use super::args::StepArgs;
use super::definition::{Definition, StepResult};
use crate::error::describe;
use crate::failure::Cause;
use crate::limits::POLL_INTERVAL;
use crate::subject::{Reach, Status};
use crate::{BoxError, Limit, World};

pub(super) fn definitions() -> Vec<Definition> {
    let mut definitions = vec![
        Definition::new("a provider that has just been initialised", async |world, _| {
            world.register(Reach::Backend).await.map(drop).map_err(|error| {
                Cause::Provider("The factory gives no provider whose status could be asked".to_owned())
                    .error(describe(&*error))
            })
        })
        .waiting(Limit::Ready),
        Definition::new("the provider's status should be {word}", async |world, args| {
            let (expected, status) = (parse_status(args)?, world.subject()?.status()?);
            if status == expected { Ok(()) } else { Err(wrong_status(status, args.text(0)?, "")) }
        }),
        Definition::new("the client should be in {word} state", comes_to_be)
            .waiting(Limit::Ready)
            .waiting(Limit::Event),
    ];
    for ending in ["", " within {int}ms"] {
        definitions.extend([
            Definition::new(format!("the provider's status should come to be {{word}}{ending}"), comes_to_be)
                .waiting(Limit::Ready)
                .waiting(Limit::Event),
            Definition::new(format!("the provider's status should come to show the outage{ending}"), shows_outage)
                .waiting(Limit::Event),
        ]);
    }
    definitions
}

async fn comes_to_be(world: &mut World, args: &StepArgs) -> StepResult {
    let expected = parse_status(args)?;
    let began = Instant::now();
    loop {
        let status = world.subject()?.status()?;
        if status == expected {
            return Ok(());
        }
        // One that is still initialising has as long for that as in any other scenario.
        let kind = if status == Status::NotReady { Limit::Ready } else { Limit::Event };
        let limit = args.within().unwrap_or(world.shared.limits.get(kind));
        if began.elapsed() >= limit {
            return Err(wrong_status(status, args.text(0)?, &format!(" within {limit:?}")));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// A provider that serves what it last knew is stale. One that has nothing to serve may say so instead.
async fn shows_outage(world: &mut World, args: &StepArgs) -> StepResult {
    let limit = args.within().unwrap_or(world.shared.limits.get(Limit::Event));
    let began = Instant::now();
    loop {
        // A provider that keeps no connection open learns of an outage only by being asked for a flag.
        let has_value = !world.evaluate().await?.details.is_error();
        match world.subject()?.status()? {
            Status::Stale => return Ok(()),
            Status::Error if !has_value => return Ok(()),
            status if began.elapsed() >= limit => {
                let expected = if has_value { "STALE" } else { "STALE or ERROR" };
                return Err(wrong_status(status, expected, &format!(" within {limit:?}")));
            }
            _ => tokio::time::sleep(POLL_INTERVAL).await,
        }
    }
}

fn parse_status(args: &StepArgs) -> Result<Status, BoxError> {
    let text = args.text(0)?;
    Ok(text.parse().map_err(|_| format!("{text:?} is not NOT_READY, READY, ERROR, FATAL or STALE"))?)
}

fn wrong_status(actual: Status, expected: &str, when: &str) -> BoxError {
    let expected = expected.parse().map_or(expected.to_owned(), |status: Status| status.to_string());
    Cause::Provider(format!("The status is {actual} where it should be {expected}"))
        .error(format!("expected the status {expected}{when}, but it is {actual}"))
}
