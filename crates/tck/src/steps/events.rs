//! Steps on the provider's events.

use std::time::Instant;

use super::args::StepArgs;
use super::definition::{Definition, StepResult};
use crate::failure::Cause;
use crate::limits::POLL_INTERVAL;
use crate::subject::{Event, EventKind};
use crate::{BoxError, Limit, World};

/// The events of one provider.
#[derive(Debug, Default)]
pub(crate) struct EventLog {
    handled: Vec<EventKind>,
    unread: Vec<Event>,
    last_read: Option<Event>,
}

pub(super) fn definitions() -> Vec<Definition> {
    let mut definitions = vec![
        Definition::new("a(n) {word} event handler", async |world, args| {
            let kind = parse_kind(args)?;
            // A second handler would record each event twice.
            if !world.events.handled.contains(&kind) {
                world.subject()?.listen(kind)?;
                world.events.handled.push(kind);
            }
            Ok(())
        }),
        Definition::new("the flag should be part of the event payload", async |world, _| {
            let event = world.events.last_read.as_ref().ok_or("no step has waited for an event yet")?;
            let (key, flags) = (&world.request()?.key, event.flags.as_deref().unwrap_or_default());
            if flags.contains(key) {
                return Ok(());
            }
            Err(Cause::Provider("A change event does not name the flag".to_owned())
                .error(format!("expected the {} event to name {key}, but it names {flags:?}", event.kind)))
        }),
    ];
    let waits = [
        "a(n) {word} event was fired",
        "the {word} event handler should have been executed",
        "the {word} event handler should have been executed within {int}ms",
    ];
    definitions.extend(waits.map(|expression| Definition::new(expression, read_event).waiting(Limit::Event)));
    definitions
}

/// Some providers announce their first flags as a change. That must not answer for a change that is yet to be made.
pub(super) fn forget_changes(world: &mut World) -> StepResult {
    collect(world)?;
    world.events.unread.retain(|event| event.kind != EventKind::Change);
    Ok(())
}

/// An event is read once, so the first `ready` cannot answer for the one after an outage.
async fn read_event(world: &mut World, args: &StepArgs) -> StepResult {
    let kind = parse_kind(args)?;
    if !world.events.handled.contains(&kind) {
        return Err(format!("nothing records this event: add the step `a {kind} event handler`").into());
    }
    let limit = args.within().unwrap_or(world.shared.limits.get(Limit::Event));
    let began = Instant::now();
    loop {
        collect(world)?;
        if let Some(index) = world.events.unread.iter().position(|event| event.kind == kind) {
            world.events.last_read = Some(world.events.unread.remove(index));
            return Ok(());
        }
        if began.elapsed() >= limit {
            return Err(Cause::Provider(format!("There is no {kind} event"))
                .error(format!("no {kind} event came within {limit:?}")));
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

fn collect(world: &mut World) -> StepResult {
    if !world.events.handled.is_empty() {
        let events = world.subject()?.events()?;
        world.events.unread.extend(events);
    }
    Ok(())
}

fn parse_kind(args: &StepArgs) -> Result<EventKind, BoxError> {
    let text = args.text(0)?;
    Ok(text.parse().map_err(|_| format!("{text:?} is not ready, error, stale or change"))?)
}
