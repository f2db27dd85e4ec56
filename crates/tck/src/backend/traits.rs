//! What every backend implements.

use std::fmt;
use std::time::{Duration, Instant};

use crate::limits::Limits;
use crate::{BoxError, FlagSet, Limit};

/// A source of flags that the suite can open for a run.
///
/// Implement it, with a [`Control`], for a provider that has no backend and that neither
/// [`MemoryBackend`](crate::MemoryBackend) nor [`FileBackend`](crate::FileBackend) suits. A real backend must be driven
/// through the control API, as [`HttpBackend`](crate::HttpBackend) does.
pub trait Backend: Send + Sync + 'static {
    /// What the provider factory is given, to find the flags with.
    type Endpoint: Clone + Send + Sync + 'static;

    /// Starts serving the baseline flags. Called once for a run, outside any async runtime.
    fn open(&self, setup: &Setup) -> Result<(Self::Endpoint, Box<dyn Control>), BoxError>;

    /// A name for a backend that other processes may use too. Runs with the same name take turns on this machine.
    fn shared_name(&self) -> Option<String> {
        None
    }
}

/// An open [`Backend`]. A call may block, and returns only once the new state is being served.
pub trait Control: Send {
    /// How this drives the backend, which the report states.
    fn kind(&self) -> ControlKind;

    /// Returns to the baseline flags, and ends any outage. Called before each scenario that runs.
    fn reset(&mut self) -> Result<(), BoxError>;

    /// Gives `changing-flag` another value.
    fn change(&mut self) -> Result<(), BoxError>;

    /// Makes the backend unreachable. By default this fails, as it must where there is no connection.
    fn disconnect(&mut self) -> Result<(), BoxError> {
        Err(NO_CONNECTION.into())
    }

    /// Makes the backend reachable again, with the baseline flags. By default this fails too.
    fn reconnect(&mut self) -> Result<(), BoxError> {
        Err(NO_CONNECTION.into())
    }

    /// When the backend last said that it had started, if it is a server and is running. The suite then notices
    /// whether a failure came from flags that were served only later.
    fn started_at(&self) -> Option<Instant> {
        None
    }

    /// Releases the backend after the last scenario. An error fails the run.
    fn close(&mut self) -> Result<(), BoxError> {
        Ok(())
    }
}

const NO_CONNECTION: &str = "in-process control has no connection to lose or restore: mark @outage as not applicable";

impl fmt::Debug for dyn Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("kind", &self.kind()).finish_non_exhaustive()
    }
}

/// How a [`Control`] drives its backend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ControlKind {
    /// By calls within the test's process.
    InProcess,
    /// Through the HTTP control API.
    Http,
}

impl ControlKind {
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What a [`Backend`] needs to know of the run.
#[derive(Clone, Debug)]
pub struct Setup {
    pub(crate) flags: FlagSet,
    pub(crate) limits: Limits,
}

impl Setup {
    /// The baseline flags of the suite and its extensions.
    pub fn flags(&self) -> &FlagSet {
        &self.flags
    }

    /// One of the run's time limits. The suite enforces them; a backend that knows them can say what it waited for.
    pub fn limit(&self, limit: Limit) -> Duration {
        self.limits.get(limit)
    }
}
