use std::time::Duration;

use cukeproof_messages::Timestamp;
use maud::{Markup, html};

/// A length of time to about three figures: `0.4 ms`, `12 ms`, `1.25 s`, `2 min 5 s`.
pub(crate) fn duration(time: Duration) -> String {
    let seconds = time.as_secs();
    match time.as_micros() {
        0 => "0 ms".to_owned(),
        1..100 => "<0.1 ms".to_owned(),
        micros @ 100..10_000 => format!("{}.{} ms", micros / 1000, micros / 100 % 10),
        micros @ 10_000..1_000_000 => format!("{} ms", micros / 1000),
        1_000_000..10_000_000 => format!("{seconds}.{:02} s", time.subsec_millis() / 10),
        10_000_000..60_000_000 => format!("{seconds}.{} s", time.subsec_millis() / 100),
        60_000_000..3_600_000_000 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// A moment in UTC, so that a page is the same wherever it is made.
pub(crate) fn moment(time: Timestamp) -> Markup {
    formatted(time, "%Y-%m-%d %H:%M:%S UTC")
}

/// Two moments, with the date once if they share it.
pub(crate) fn period(from: Timestamp, to: Timestamp) -> Markup {
    let day = |time: Timestamp| time.since_epoch().as_secs() / 86_400;
    let end = if day(from) == day(to) { formatted(to, "%H:%M:%S UTC") } else { moment(to) };
    html! { (formatted(from, "%Y-%m-%d %H:%M:%S")) " to " (end) }
}

fn formatted(time: Timestamp, format: &str) -> Markup {
    let seconds = i64::try_from(time.since_epoch().as_secs()).unwrap_or(i64::MAX);
    match jiff::Timestamp::from_second(seconds) {
        Ok(time) => html! { time datetime=(time) { (time.strftime(format)) } },
        Err(_) => html! { "an impossible date" },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_keep_about_three_figures() {
        let shown = [0, 99, 450, 9_999, 999_999, 1_050_000, 59_999_999, 125_000_000, 7_260_000_000]
            .map(|micros| duration(Duration::from_micros(micros)));
        let expected = ["0 ms", "<0.1 ms", "0.4 ms", "9.9 ms", "999 ms", "1.05 s", "59.9 s", "2 min 5 s", "2 h 1 min"];
        assert_eq!(shown, expected);
    }

    #[test]
    fn moments_are_in_utc_and_never_panic() {
        let at = |seconds| moment(Timestamp::from_epoch(Duration::from_secs(seconds))).into_string();
        assert_eq!(at(86_400), r#"<time datetime="1970-01-02T00:00:00Z">1970-01-02 00:00:00 UTC</time>"#);
        assert_eq!(at(u64::MAX), "an impossible date");
    }
}
