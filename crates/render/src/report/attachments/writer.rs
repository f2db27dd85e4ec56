//! Writes attachments to a sink as they are read, once for each content.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use cukeproof_captures::{AttachedFiles, Joined, TestIds};
use cukeproof_load::LoadedRun;
use cukeproof_messages as messages;
use cukeproof_redact::{Pass, Redactor, TextKind, decode_body};
use cukeproof_rollup::{AttachmentId, AttachmentSink, Run};

use super::media::{Format, ShownAs};
use super::saved::{Content, FOLDER, SavedAttachments, stem_and_size};
use super::svg::without_script;
use super::wrapped::unwrapped;
use crate::html::is_web_url;
use crate::report::FileSink;
use crate::report::error::ReportError;

/// So much of a text is shown in the page.
const PREVIEW_BYTES: usize = 4096;

const NOT_BASE64: &str = "is left out, because its body is not Base64";
const UNREADABLE: &str = "is left out, because its file cannot be read";
const NOT_A_PICTURE: &str = "may not show, because its bytes are no picture of a known format";

/// Saves each attachment to a sink as its run is read, once for each content. Give it to the run's loader.
pub struct AttachmentWriter<'s> {
    sink: &'s dyn FileSink,
    saves_svg_as_text: bool,
    saved: SavedAttachments,
    /// `accept` cannot fail, so the first error waits here.
    failure: Option<ReportError>,
}

impl AttachmentSink for AttachmentWriter<'_> {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        let name = attachment.file_name.as_deref();
        let is_elsewhere = attachment.body.is_empty() && attachment.url.as_ref().is_some_and(|url| !url.is_empty());
        if TestIds::is_id(name) || is_elsewhere || self.failure.is_some() {
            return;
        }
        let format = Format::of(&attachment.media_type, name.unwrap_or_default());
        let name = name.unwrap_or(&attachment.media_type);
        let content = match decode_body(attachment) {
            Some(body) => self.save_body(name, format, &body),
            None => self.save_wrapped(name, format, attachment.body.as_bytes()),
        };
        match content {
            Ok(content) => drop(self.saved.of_messages.insert(id, content)),
            Err(error) => self.failure = Some(error),
        }
    }
}

impl<'s> AttachmentWriter<'s> {
    /// It writes under `attachments/`.
    pub fn new(sink: &'s dyn FileSink) -> Self {
        AttachmentWriter { sink, saves_svg_as_text: false, saved: SavedAttachments::default(), failure: None }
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
        for (shard, attachment) in run.attachments().filter(|(_, it)| !TestIds::is_id(it.file_name.as_deref())) {
            if let Some(url) = attachment.url.as_ref().filter(|_| !self.saved.of_messages.contains_key(&attachment.id))
            {
                let format = Format::of(&attachment.media_type, url);
                let content = self.copy(files, redactor, url, Path::new(shard.name()), format)?;
                self.saved.of_messages.insert(attachment.id, content);
            }
        }
        let of_tests = joined.tests().iter().flat_map(|it| &it.attempts).map(|it| &it.evidence);
        let of_scenarios =
            run.scenarios().flat_map(|it| (0..it.attempts().len()).filter_map(move |at| joined.evidence(it, at)));
        for file in of_tests.chain(of_scenarios).flat_map(|evidence| &evidence.files) {
            let format = Format::of(file.media_type.as_deref().unwrap_or_default(), &file.location);
            let content = self.copy(files, redactor, &file.location, &file.log, format)?;
            self.saved.of_logs.insert((file.log.clone(), file.location.clone()), content);
        }
        Ok(self.saved)
    }

    fn copy(
        &mut self,
        files: &AttachedFiles,
        redactor: &Redactor,
        location: &str,
        input: &Path,
        format: Format,
    ) -> Result<Content, ReportError> {
        if is_web_url(location) {
            return Ok(Content::Web(
                redactor.redact(TextKind::Output, location).unwrap_or_else(|| location.to_owned()),
            ));
        }
        if location.starts_with("data:") {
            return match unwrapped(location.as_bytes(), format) {
                Some((format, bytes)) => self.save_redacted("data:", format, redactor, || Ok(&bytes[..])),
                None => Ok(self.leave_out("data:", NOT_BASE64)),
            };
        }
        let name = location.rsplit(['/', '\\']).next().unwrap_or_default();
        match files.find(location, input) {
            Ok(file) => self.save_redacted(name, format, redactor, || file.open_raw()),
            Err(why) => Ok(self.leave_out(name, &format!("is left out, because {why}"))),
        }
    }

    fn save_redacted<R: Read>(
        &mut self,
        name: &str,
        format: Format,
        redactor: &Redactor,
        open: impl Fn() -> io::Result<R>,
    ) -> Result<Content, ReportError> {
        let text = if redactor.is_off() { Ok(None) } else { Pass::read_if_text(&open) };
        match text.and_then(|text| text.map_or(Ok(None), |text| Pass::Redact(redactor).file(&text))) {
            Ok(Some(hidden)) => self.save(name, format, || Ok(&hidden[..])),
            Ok(None) => self.save(name, format, open),
            Err(why) => Ok(self.leave_out(name, &format!("is left out, because {why}"))),
        }
    }

    fn save_body(&mut self, name: &str, format: Format, body: &[u8]) -> Result<Content, ReportError> {
        match unwrapped(body, format) {
            Some((format, bytes)) => self.save(name, format, || Ok(&bytes[..])),
            None => self.save(name, format, || Ok(body)),
        }
    }

    /// Saves text that is of use only if a file can be decoded from it.
    fn save_wrapped(&mut self, name: &str, format: Format, text: &[u8]) -> Result<Content, ReportError> {
        match unwrapped(text, format) {
            Some((format, bytes)) => self.save(name, format, || Ok(&bytes[..])),
            None => Ok(self.leave_out(name, NOT_BASE64)),
        }
    }

    fn save<R: Read>(
        &mut self,
        name: &str,
        format: Format,
        open: impl Fn() -> io::Result<R>,
    ) -> Result<Content, ReportError> {
        if format.shown_as != ShownAs::Vector {
            return self.save_as_it_is(name, format, open);
        }
        if self.saves_svg_as_text {
            return self.save_as_it_is(name, Format::VECTOR_AS_TEXT, open);
        }
        match open().and_then(without_script) {
            Ok(picture) => self.save_as_it_is(name, format, || Ok(picture.as_bytes())),
            Err(_) => Ok(self.leave_out(name, UNREADABLE)),
        }
    }

    fn save_as_it_is<R: Read>(
        &mut self,
        name: &str,
        format: Format,
        open: impl Fn() -> io::Result<R>,
    ) -> Result<Content, ReportError> {
        let Ok((head, (stem, bytes))) = open().and_then(head).and_then(|it| Ok((it, stem_and_size(open()?)?))) else {
            return Ok(self.leave_out(name, UNREADABLE));
        };
        if format.shown_as == ShownAs::Image && Format::of_signature(&head).is_none() {
            self.saved.note_problem(name, NOT_A_PICTURE);
        }
        let is_text = matches!(format.shown_as, ShownAs::Text | ShownAs::Log | ShownAs::Links);
        let preview = is_text.then(|| preview(&head, bytes));
        if matches!(format.shown_as, ShownAs::Log | ShownAs::Links) && bytes <= PREVIEW_BYTES as u64 {
            return Ok(Content::Saved { file: None, format, bytes, preview });
        }
        let file = format!("{FOLDER}/{stem}.{}", format.extension);
        if self.saved.files.insert(file.clone()) {
            self.sink.write(&file, &mut |out| io::copy(&mut open()?, out).map(drop))?;
        }
        Ok(Content::Saved { file: Some(file), format, bytes, preview })
    }

    fn leave_out(&mut self, name: &str, problem: &str) -> Content {
        self.saved.note_problem(name, problem);
        Content::Missing(problem.to_owned())
    }
}

impl fmt::Debug for AttachmentWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttachmentWriter").field("saved", &self.saved).finish_non_exhaustive()
    }
}

fn head(content: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    content.take(PREVIEW_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn preview(head: &[u8], size: u64) -> String {
    let text = String::from_utf8_lossy(head);
    if size > head.len() as u64 { format!("{}…", text.trim_end_matches('\u{fffd}')) } else { text.into() }
}
