//! What became of each attachment, for the pages to look up.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::PathBuf;

use cukeproof_captures::LoggedFile;
use cukeproof_envelope::{DigestReader, WriteError};
use cukeproof_rollup::inputs::ATTACHMENT_NAME_DIGITS;
use cukeproof_rollup::{Attachment, AttachmentId};
use cukeproof_text::{byte_size, more_like_it};
use indexmap::IndexMap;

use super::media::Format;
use crate::html::count;
use crate::report::FileSink;

pub(super) const FOLDER: &str = "attachments";

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// `file` is its name in the sink, and is None for a log line that `preview` holds whole.
    Saved { file: Option<String>, format: Format, bytes: u64, preview: Option<String> },
    /// It is at this http(s) address.
    Web(String),
    /// It is left out, as these words that follow its name say.
    Missing(String),
}

/// What an [`AttachmentWriter`](super::AttachmentWriter) made of each attachment.
#[derive(Debug, Default)]
pub struct SavedAttachments {
    pub(super) of_messages: HashMap<AttachmentId, Content>,
    pub(super) of_logs: HashMap<(PathBuf, String), Content>,
    pub(super) files: HashSet<String>,
    /// For each problem, the first attachment that has it and how many do.
    problems: IndexMap<String, (String, usize)>,
}

impl SavedAttachments {
    /// None for a test id, which is not shown.
    pub(crate) fn of_message(&self, attachment: &Attachment) -> Option<&Content> {
        self.of_messages.get(&attachment.id)
    }

    pub(in crate::report) fn of_log(&self, file: &LoggedFile) -> Option<&Content> {
        self.of_logs.get(&(file.log.clone(), file.location.clone()))
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.problems.iter().map(|(problem, (name, count))| {
            format!("the attachment \"{name:.200}\" {problem}{}", more_like_it(*count as u64 - 1))
        })
    }

    /// What to say of a single file that holds only so many of the files.
    pub(in crate::report) fn note_on_left_out(&self, embedded: usize, limit: u64) -> Option<String> {
        let left_out = Some(self.files.len().saturating_sub(embedded)).filter(|left_out| *left_out > 0)?;
        let (all, limit) = (count(self.files.len(), "attachment"), byte_size(limit));
        Some(format!(
            "to keep the file within {limit}, it leaves out {left_out} of {all}, keeping those of failures first"
        ))
    }

    /// Removes what an earlier report saved and this one does not use. Only a file named for its content is ours.
    pub(in crate::report) fn remove_unused(&self, sink: &dyn FileSink) -> Result<(), WriteError> {
        for name in sink.names_in(FOLDER).iter().filter(|name| name.find('.') == Some(ATTACHMENT_NAME_DIGITS)) {
            let file = format!("{FOLDER}/{name}");
            let is_named_for = |content| stem_and_size(content).is_ok_and(|(stem, _)| name.starts_with(&stem));
            if !self.files.contains(&file) && sink.open(&file).is_some_and(is_named_for) {
                sink.remove(&file)?;
            }
        }
        Ok(())
    }

    pub(super) fn note_problem(&mut self, name: &str, problem: &str) {
        self.problems.entry(problem.to_owned()).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
    }
}

/// The name that this content is saved under, without an extension, and its size in bytes.
pub(super) fn stem_and_size(content: impl Read) -> io::Result<(String, u64)> {
    let mut reader = DigestReader::new(content);
    let bytes = io::copy(&mut reader, &mut io::sink())?;
    Ok((
        reader.finish().to_string().trim_start_matches("sha256:").chars().take(ATTACHMENT_NAME_DIGITS).collect(),
        bytes,
    ))
}
