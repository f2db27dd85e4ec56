//! Steps on starting and stopping the provider.

use std::time::Instant;

use super::definition::Definition;
use crate::Limit;
use crate::failure::Cause;
use crate::subject::Reach;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        // That initialising fails is what the scenario goes on to look at.
        Definition::new("a(n) unavailable provider", async |world, _| {
            world.register(Reach::ClosedPort).await.map(drop)
        })
        .waiting(Limit::Ready),
        Definition::new("the provider is shut down", async |world, _| {
            world.is_cut_off = true;
            let began = Instant::now();
            world.subject()?.shut_down()?;
            world.shutdown_time = Some(began.elapsed());
            Ok(())
        }),
        Definition::new("the provider is initialized again", async |world, _| world.subject()?.initialize())
            .waiting(Limit::Ready),
        Definition::new("the shutdown should have completed within {int}ms", async |world, args| {
            let taken = world.shutdown_time.ok_or("no step has shut the provider down yet")?;
            if args.within().is_some_and(|limit| taken <= limit) {
                return Ok(());
            }
            Err(Cause::Provider("Shutting down is slow".to_owned()).error(format!("it took {} ms", taken.as_millis())))
        }),
    ]
}
