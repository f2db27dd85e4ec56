//! Attachments as files that a case's output names.

use std::path::MAIN_SEPARATOR;

use cukeproof_rollup::{Attempt, Scenario};
use indexmap::IndexSet;

use crate::report::{Content, FileSink, SavedAttachments, ShownAs};

/// The files that an [`AttachmentWriter`](crate::report::AttachmentWriter) saved, for [`Writer::attachments`](super::Writer::attachments).
#[derive(Debug)]
pub struct AttachmentLinks {
    /// Empty, or with a final slash.
    folder: String,
    saved: SavedAttachments,
}

impl AttachmentLinks {
    /// `sink` is where they were saved.
    pub fn new(saved: SavedAttachments, sink: &dyn FileSink) -> Self {
        AttachmentLinks { folder: sink.path_of("").to_string_lossy().replace(MAIN_SEPARATOR, "/"), saved }
    }

    /// Which attachments were left out, and why.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.saved.warnings()
    }

    /// The deciding attempt's logged lines, and every attempt's files.
    pub(super) fn of(&self, scenario: Scenario<'_>) -> (String, Vec<String>) {
        let logs = scenario.last_attempt().into_iter().flat_map(|attempt| self.contents(attempt));
        let logs = logs.filter_map(|content| match content {
            Content::Saved { file: None, preview: Some(line), .. } | Content::Web(line) => Some(format!("{line}\n")),
            _ => None,
        });
        let files =
            scenario.attempts().flat_map(|attempt| self.contents(attempt)).filter_map(|content| match content {
                Content::Saved { file: Some(file), format, .. } => Some((format.shown_as == ShownAs::Image, file)),
                _ => None,
            });
        // GitLab shows only the first, so that is the last picture taken.
        let mut files: Vec<_> = files.collect();
        files.sort_by_key(|(is_picture, _)| *is_picture);
        let paths: IndexSet<_> = files.into_iter().rev().map(|(_, file)| format!("{}{file}", self.folder)).collect();
        (logs.collect(), paths.into_iter().collect())
    }

    fn contents(&self, attempt: Attempt<'_>) -> Vec<&Content> {
        let attachments = attempt.steps().flat_map(|step| step.attachments()).chain(attempt.attachments());
        attachments.filter_map(|attachment| self.saved.of_message(attachment)).collect()
    }
}
