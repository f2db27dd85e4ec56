//! What a merged stream says of its inputs that its scenarios do not show. It is written as lines of the message of
//! `testRunFinished`.

use std::time::Duration;

const MISSING: &str = "cukeproof: incomplete: ";
const DOUBT: &str = "cukeproof: partial: ";
const IDLE: &str = "cukeproof: microseconds between the run and its reruns: ";
/// What ends a run that has no failure, and has a scenario with no answer.
pub(crate) const ONLY_INCOMPLETE: &str = "The run is incomplete: a scenario has no result, or an unknown one.";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct RunNotes {
    /// Why results are missing.
    pub missing: Vec<String>,
    /// Why results may be missing.
    pub doubt: Option<String>,
    pub idle: Duration,
}

impl RunNotes {
    pub fn read(message: &str) -> RunNotes {
        let after = |prefix| message.lines().filter_map(move |line| line.strip_prefix(prefix));
        RunNotes {
            missing: after(MISSING).map(str::to_owned).collect(),
            doubt: after(DOUBT).next().map(str::to_owned),
            idle: Duration::from_micros(after(IDLE).find_map(|number| number.parse().ok()).unwrap_or(0)),
        }
    }

    /// These notes, after what a runner said. Notes of an earlier merge are dropped from that.
    pub fn after(&self, message: Option<&str>) -> Option<String> {
        let is_note = |line: &&str| [MISSING, DOUBT, IDLE, ONLY_INCOMPLETE].iter().any(|it| line.starts_with(it));
        let note = |prefix: &str, text: &String| format!("{prefix}{}", text.replace(['\r', '\n'], " "));
        let lines: Vec<_> = (message.unwrap_or_default().lines().filter(|line| !is_note(line)).map(str::to_owned))
            .chain(self.missing.iter().map(|text| note(MISSING, text)))
            .chain(self.doubt.iter().map(|text| note(DOUBT, text)))
            .chain((!self.idle.is_zero()).then(|| format!("{IDLE}{}", self.idle.as_micros())))
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
