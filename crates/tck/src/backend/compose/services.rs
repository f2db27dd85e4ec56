//! The state of a stack's containers, as `docker compose ps` gives it.

use std::fmt;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Container {
    pub(super) service: String,
    state: String,
    #[serde(default)]
    exit_code: i64,
}

impl Container {
    /// Reads one object a line.
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// A job may exit with 0. A service that the test must reach may not.
    pub(super) fn has_failed(&self, is_needed: bool) -> bool {
        matches!(self.state.as_str(), "exited" | "dead") && (is_needed || self.exit_code != 0)
    }

    pub(super) fn is_restarting(&self) -> bool {
        self.state == "restarting"
    }
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.state.as_str() {
            "exited" => write!(f, "the service {} exited with status {}", self.service, self.exit_code),
            state => write!(f, "the service {} is {state}", self.service),
        }
    }
}
