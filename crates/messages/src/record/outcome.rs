use base64::Engine;

use crate::{Attachment, ContentEncoding, Exception, StepStatus, TestStepResult};

/// How a step or hook went, for a [`Recorder`](super::Recorder).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepOutcome(TestStepResult);

impl StepOutcome {
    /// Any status, with no message yet.
    pub fn new(status: StepStatus) -> Self {
        Self(TestStepResult::new(status, crate::Duration::default()))
    }

    /// It ran without error.
    pub fn passed() -> Self {
        Self::new(StepStatus::Passed)
    }

    /// It chose not to run, and the steps after it will not.
    pub fn skipped(reason: impl Into<String>) -> Self {
        Self::new(StepStatus::Skipped).with_message(reason)
    }

    /// It threw an error of some type, such as `panic`.
    pub fn failed(exception_type: impl Into<String>, message: impl Into<String>) -> Self {
        let mut exception = Exception::new(exception_type.into());
        exception.message = Some(message.into());
        Self::new(StepStatus::Failed).with_exception(exception)
    }

    /// Sets the error or the reason.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = Some(message.into());
        self
    }

    /// Sets what was thrown, and takes its message unless there is one.
    #[must_use]
    pub fn with_exception(mut self, exception: Exception) -> Self {
        self.0.message = self.0.message.or_else(|| exception.message.clone());
        self.0.exception = Some(Box::new(exception));
        self
    }

    /// Its status.
    pub fn status(&self) -> StepStatus {
        self.0.status
    }

    pub(super) fn lasting(self, duration: std::time::Duration) -> TestStepResult {
        TestStepResult { duration: duration.into(), ..self.0 }
    }
}

/// Something to [attach](super::Recorder::attach) to a step or an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence(pub(super) Attachment);

impl Evidence {
    /// Text, such as a log line.
    pub fn text(text: impl Into<String>, media_type: impl Into<String>) -> Self {
        Self(Attachment::new(text.into(), ContentEncoding::Identity, media_type.into()))
    }

    /// Bytes, such as a screenshot.
    pub fn bytes(bytes: impl AsRef<[u8]>, media_type: impl Into<String>) -> Self {
        let body = base64::engine::general_purpose::STANDARD.encode(bytes);
        Self(Attachment::new(body, ContentEncoding::Base64, media_type.into()))
    }

    /// Gives it a file name.
    #[must_use]
    pub fn named(mut self, file_name: impl Into<String>) -> Self {
        self.0.file_name = Some(file_name.into());
        self
    }
}
