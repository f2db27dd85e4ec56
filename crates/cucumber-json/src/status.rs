//! The dialects' words for a result.

use cukeproof_messages::StepStatus;

/// A word that is not listed, such as behave's `untested`, is unknown and so never a pass.
pub(crate) fn parse(word: &str) -> StepStatus {
    if word == "passed" {
        return StepStatus::Passed;
    }
    match word.trim().to_ascii_lowercase().as_str() {
        "passed" => StepStatus::Passed,
        "skipped" => StepStatus::Skipped,
        "pending" | "pending_warn" | "untested_pending" => StepStatus::Pending,
        "undefined" | "untested_undefined" => StepStatus::Undefined,
        "ambiguous" => StepStatus::Ambiguous,
        "failed" | "error" | "hook_error" | "cleanup_error" => StepStatus::Failed,
        _ => StepStatus::Unknown,
    }
}

/// Whether the word blames a hook that the file does not list.
pub(crate) fn names_a_hook(word: &str) -> bool {
    matches!(word, "hook_error" | "cleanup_error")
}

pub(crate) fn is_failure(status: StepStatus) -> bool {
    status > StepStatus::Skipped
}
