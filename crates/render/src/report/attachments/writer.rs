//! Writes attachments to a sink as they are read.

use std::collections::HashSet;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cukeproof_captures::{AttachedFiles, Joined, TestIds};
use cukeproof_load::LoadedRun;
use cukeproof_messages::Attachment;
use cukeproof_redact::Redactor;
use cukeproof_rollup::{AttachmentId, AttachmentSink, Run};

use super::media::Format;
use super::saved::SavedAttachments;
use super::saver::Saver;
use crate::report::FileSink;
use crate::report::error::ReportError;
use crate::report::jobs::run_jobs;

/// Attachments wait until they take so much, to be decoded, hashed and written on several threads.
const BATCH_BYTES: usize = 8 << 20;

/// Saves each attachment to a sink as its run is read, once for each content. Give it to the run's loader.
pub struct AttachmentWriter<'s> {
    sink: &'s dyn FileSink,
    saves_svg_as_text: bool,
    threads: NonZeroUsize,
    batch: Vec<(AttachmentId, Attachment)>,
    batch_bytes: usize,
    files: Mutex<HashSet<String>>,
    saved: SavedAttachments,
    /// `accept` cannot fail, so the first error waits here.
    failure: Option<ReportError>,
}

impl AttachmentSink for AttachmentWriter<'_> {
    fn accept(&mut self, id: AttachmentId, attachment: &Attachment) {
        let is_elsewhere = attachment.body.is_empty() && attachment.url.as_ref().is_some_and(|url| !url.is_empty());
        if TestIds::is_id(attachment.file_name.as_deref()) || is_elsewhere || self.failure.is_some() {
            return;
        }
        self.batch_bytes += size_of::<Attachment>() + attachment.body.len();
        if self.batch_bytes < BATCH_BYTES && self.threads.get() > 1 {
            self.batch.push((id, attachment.clone()));
        } else {
            self.failure = self.save_batch(Some((id, attachment))).err();
        }
    }
}

impl<'s> AttachmentWriter<'s> {
    /// It writes under `attachments/`, on the calling thread.
    pub fn new(sink: &'s dyn FileSink) -> Self {
        let (batch, batch_bytes, files, saved, failure) = Default::default();
        AttachmentWriter {
            sink,
            saves_svg_as_text: false,
            threads: NonZeroUsize::MIN,
            batch,
            batch_bytes,
            files,
            saved,
            failure,
        }
    }

    /// How many threads may write. What is written is the same for any number.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        AttachmentWriter { threads, ..self }
    }

    /// For a stranger's report on a shared site, where even an SVG file that nothing links to could be abused.
    pub(in crate::report) fn saving_svg_as_text(self) -> Self {
        AttachmentWriter { saves_svg_as_text: true, ..self }
    }

    /// Copies the files that attachments name instead of holding, with their secrets hidden. Call it once the run is read.
    ///
    /// # Errors
    /// When the sink has failed.
    pub fn finish(self, loaded: &LoadedRun) -> Result<SavedAttachments, ReportError> {
        self.copy_named_files(&loaded.run, &loaded.joined, &loaded.attached_files, &loaded.redactor)
    }

    pub(in crate::report) fn copy_named_files(
        mut self,
        run: &Run,
        joined: &Joined,
        files: &AttachedFiles,
        redactor: &Redactor,
    ) -> Result<SavedAttachments, ReportError> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.save_batch(None)?;
        let mut saved = std::mem::take(&mut self.saved);
        let mut saver = self.saver();
        for (shard, attachment) in run.attachments().filter(|(_, it)| !TestIds::is_id(it.file_name.as_deref())) {
            if let Some(url) = attachment.url.as_ref().filter(|_| !saved.of_messages.contains_key(&attachment.id)) {
                let format = Format::of(&attachment.media_type, url);
                let content = saver.copy(files, redactor, url, Path::new(shard.name()), format)?;
                saved.of_messages.insert(attachment.id, content);
            }
        }
        let of_tests = joined.tests().iter().flat_map(|it| &it.attempts).map(|it| &it.evidence);
        let of_scenarios =
            run.scenarios().flat_map(|it| (0..it.attempts().len()).filter_map(move |at| joined.evidence(it, at)));
        for file in of_tests.chain(of_scenarios).flat_map(|evidence| &evidence.files) {
            let format = Format::of(file.media_type.as_deref().unwrap_or_default(), &file.location);
            let content = saver.copy(files, redactor, &file.location, &file.log, format)?;
            saved.of_logs.insert((file.log.clone(), file.location.clone()), content);
        }
        saver.problems.iter().for_each(|(name, problem)| saved.note_problem(name, problem));
        saved.files = self.files.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(saved)
    }

    fn saver(&self) -> Saver<'_> {
        Saver { sink: self.sink, saves_svg_as_text: self.saves_svg_as_text, files: &self.files, problems: Vec::new() }
    }

    /// `last` may be very large, and so is not copied into the batch.
    fn save_batch(&mut self, last: Option<(AttachmentId, &Attachment)>) -> Result<(), ReportError> {
        let batch: Vec<_> = self.batch.iter().map(|(id, attachment)| (*id, attachment)).chain(last).collect();
        let save = |place: usize| {
            let (mut saver, (id, attachment)) = (self.saver(), batch[place]);
            Ok((id, saver.save_message(attachment)?, saver.problems))
        };
        for (id, content, problems) in run_jobs(batch.len(), self.threads.get(), save)? {
            self.saved.of_messages.insert(id, content);
            problems.iter().for_each(|(name, problem)| self.saved.note_problem(name, problem));
        }
        self.batch.clear();
        self.batch_bytes = 0;
        Ok(())
    }
}

impl fmt::Debug for AttachmentWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttachmentWriter").field("saved", &self.saved).finish_non_exhaustive()
    }
}
