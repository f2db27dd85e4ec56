//! The provider under test, as the steps see it in any language.

mod in_process;
mod shared_provider;
mod under_test;

use std::any::Any;
use std::time::Duration;

use open_feature::EvaluationContext;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

pub(crate) use self::in_process::InProcess;
pub(crate) use self::under_test::UnderTest;
use crate::BoxError;
use crate::evaluation::{Details, Request};
use crate::worker::LocalFuture;

/// One scenario's provider, with the SDK that it is registered in.
pub(crate) trait Subject: Any + Send {
    /// Makes a provider and registers it, in place of any earlier one. An error means that there is no provider.
    fn register(&mut self, backend: Reach) -> LocalFuture<'_, Registered>;

    fn status(&mut self) -> Result<Status, BoxError>;

    fn evaluate<'a>(&'a mut self, request: &'a Request, context: &'a EvaluationContext) -> LocalFuture<'a, Details>;

    /// Attaches a handler that records events of this kind.
    fn listen(&mut self, kind: EventKind) -> Result<(), BoxError>;

    /// What the handlers have recorded since this was last called.
    fn events(&mut self) -> Result<Vec<Event>, BoxError>;

    /// Calls the provider itself. The SDK is not told.
    fn shut_down(&mut self) -> Result<(), BoxError>;

    /// Likewise.
    fn initialize(&mut self) -> Result<(), BoxError>;

    /// Follows a change of the backend's flags, for a provider that holds a copy of them.
    fn follow_change(&mut self) -> Result<(), BoxError>;

    /// Replaces the provider in the SDK.
    fn release(&mut self) -> LocalFuture<'_, ()>;
}

/// Gives each scenario of a run its subject.
pub(crate) trait Subjects: Send + Sync {
    fn next(&self) -> Box<dyn Subject>;

    /// Called before each scenario that runs.
    fn prepare(&self) -> Result<(), BoxError> {
        Ok(())
    }

    /// Called after the last.
    fn close(&self) -> Result<(), BoxError> {
        Ok(())
    }

    /// Added to a step's limit, for a subject that enforces the limit itself and then says what happened.
    fn margin(&self) -> Duration {
        Duration::ZERO
    }
}

/// Where a new provider is pointed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Backend,
    ClosedPort,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Registered {
    /// From the provider's metadata.
    pub(crate) name: String,
    /// Why initialising failed, if it did.
    pub(crate) failure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", ascii_case_insensitive)]
pub(crate) enum Status {
    NotReady,
    Ready,
    Error,
    Stale,
    Fatal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum EventKind {
    Ready,
    Error,
    Stale,
    Change,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Event {
    pub(crate) kind: EventKind,
    /// The keys that it lists as changed.
    pub(crate) flags: Option<Vec<String>>,
}
