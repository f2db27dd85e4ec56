use std::time::Duration;

/// A kind of time limit. Change one with [`Tck::time_limit`](crate::Tck::time_limit).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// For one step, such as an evaluation, and for dropping the provider. 12 s by default.
    Step,
    /// For a provider to notice a change or a recovery, unless the step says `within Nms`. 12 s by default.
    Event,
    /// For the factory and `initialize` to give a provider that is ready. 30 s by default.
    Ready,
    /// For a backend to reset, change a flag, disconnect or reconnect. 30 s by default.
    Control,
    /// For a backend to open, and to close. 60 s by default.
    Startup,
}

/// The value of each [`Limit`], in the order of its variants.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits([Duration; 5]);

/// Longer limits are cut to this, so that no sum of them overflows a clock.
pub(crate) const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The pause between two looks at something that is awaited.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(20);

impl Limits {
    pub(crate) fn get(&self, limit: Limit) -> Duration {
        self.0[limit as usize]
    }

    pub(crate) fn set(&mut self, limit: Limit, duration: Duration) {
        self.0[limit as usize] = duration.min(LONGEST);
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self([12, 12, 30, 30, 60].map(Duration::from_secs))
    }
}
