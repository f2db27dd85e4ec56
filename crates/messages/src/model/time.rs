use std::time::{SystemTime, UNIX_EPOCH};

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const NANOS: crate::read::decode::Check = crate::read::decode::Check::range(0, NANOS_PER_SECOND - 1);

object! {
    /// A moment, as written. Producers break the range of `nanos`, so compare with [`since_epoch`](Self::since_epoch).
    #[derive(Copy)]
    Timestamp {
        required {
            /// Seconds since 1970-01-01 UTC.
            seconds: i64 = "seconds",
            /// Nanoseconds to add.
            nanos: i64 = "nanos" where NANOS,
        }
    }
}

object! {
    /// A length of time, as written. Convert it to [`std::time::Duration`] to use it.
    #[derive(Copy)]
    Duration {
        required {
            /// Whole seconds.
            seconds: i64 = "seconds",
            /// Nanoseconds to add. Some producers write a negative number.
            nanos: i64 = "nanos" where NANOS,
        }
    }
}

/// The sum of the two fields, and zero if that is negative.
fn total(seconds: i64, nanos: i64) -> std::time::Duration {
    let carried = nanos.div_euclid(NANOS_PER_SECOND);
    // One emitter writes a whole epoch time in both fields. No real remainder is thirty years long.
    let seconds = if carried > NANOS_PER_SECOND { seconds } else { seconds.saturating_add(carried) };
    match u64::try_from(seconds) {
        Ok(seconds) => std::time::Duration::new(seconds, nanos.rem_euclid(NANOS_PER_SECOND) as u32),
        Err(_) => std::time::Duration::ZERO,
    }
}

impl Timestamp {
    /// The time by the system's clock.
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// The time since 1970-01-01 UTC, and zero for an earlier moment.
    pub fn since_epoch(self) -> std::time::Duration {
        total(self.seconds, self.nanos)
    }

    /// The moment that lies `elapsed` after 1970-01-01 UTC.
    pub fn from_epoch(elapsed: std::time::Duration) -> Self {
        let Duration { seconds, nanos } = elapsed.into();
        Timestamp { seconds, nanos }
    }

    /// The time from `earlier` to this moment, and zero if the clock ran backwards.
    pub fn duration_since(self, earlier: Timestamp) -> std::time::Duration {
        self.since_epoch().saturating_sub(earlier.since_epoch())
    }
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        Self::from_epoch(time.duration_since(UNIX_EPOCH).unwrap_or_default())
    }
}

impl From<std::time::Duration> for Duration {
    fn from(duration: std::time::Duration) -> Self {
        Duration { seconds: duration.as_secs().try_into().unwrap_or(i64::MAX), nanos: duration.subsec_nanos().into() }
    }
}

impl From<Duration> for std::time::Duration {
    fn from(duration: Duration) -> Self {
        total(duration.seconds, duration.nanos)
    }
}
