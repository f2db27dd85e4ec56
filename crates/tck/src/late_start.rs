//! Recognises a failure that came from a backend which said that it had started before it served its flags.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::World;
use crate::evaluation::Evaluation;
use crate::failure::{Cause, Failure};
use crate::limits::Limit;
use crate::worker::Worker;
use crate::world::RunContext;

/// How long after its start a backend is suspected. A failure that has another cause costs this much, once.
const WINDOW: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(100);

const CAUSE: &str = "The backend seems to answer /start before it serves its flags, as flagd-testbed does. \
                     It must answer only once they are served";

/// Names that cause if a new provider, a moment later, no longer meets the failure. The step stays failed.
pub(crate) fn diagnose(failure: Failure, shared: &RunContext, worker: &Worker<World>) -> Failure {
    // After a timeout the worker may be blocked.
    let started_at = (failure.kind == "error").then(|| shared.backend.started_at()).flatten();
    let Some(started_at) = started_at else { return failure };
    let limit = WINDOW + shared.limits.get(Limit::Step);
    match worker.run(limit, move |world| Box::pin(async move { Ok(served_after(world, started_at).await) })) {
        Ok(Some(delay)) => Failure {
            message: format!(
                "{}\n{CAUSE}: a new provider was served {} ms after /start",
                failure.message,
                delay.as_millis()
            ),
            cause: Cause::Setup(CAUSE.to_owned()),
            ..failure
        },
        _ => failure,
    }
}

/// Each try has a new provider, so that one which calls itself ready too soon fails them all, and keeps the blame.
async fn served_after(world: &mut World, started_at: Instant) -> Option<Duration> {
    if world.is_cut_off {
        return None;
    }
    let symptom = if world.failed_to_start {
        None
    } else {
        let evaluation = world.evaluation().ok().filter(|it| it.began >= started_at && may_be_unserved(it))?;
        Some((evaluation.request.key.clone(), evaluation.details.error_code.clone()))
    };
    if started_at.elapsed() >= WINDOW || world.shared.lasting_failures.lock().ok()?.contains(&symptom) {
        return None;
    }
    while started_at.elapsed() < WINDOW {
        if world.register_ready().await.is_ok() {
            let Some((_, code)) = &symptom else { return Some(started_at.elapsed()) };
            if world.evaluate().await.ok()?.details.error_code != *code {
                return Some(started_at.elapsed());
            }
        }
        sleep(PAUSE).await;
    }
    world.shared.lasting_failures.lock().ok()?.insert(symptom);
    None
}

/// Whether the result is what a backend with no flags, or none at all, leads to.
fn may_be_unserved(evaluation: &Evaluation) -> bool {
    matches!(evaluation.details.error_code.as_str(), "FLAG_NOT_FOUND" | "GENERAL" | "PROVIDER_NOT_READY")
}
