//! Saves one attachment, unless its content has been saved already.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cukeproof_captures::AttachedFiles;
use cukeproof_messages::Attachment;
use cukeproof_redact::{Pass, Redactor, TextKind, decode_body};

use super::media::{Format, ShownAs};
use super::saved::{Content, FOLDER, stem_and_size};
use super::svg::without_script;
use super::wrapped::unwrapped;
use crate::html::is_web_url;
use crate::report::FileSink;
use crate::report::error::ReportError;

/// So much of a text is shown in the page.
const PREVIEW_BYTES: usize = 4096;
const LARGEST_COMPARED: u64 = 16 << 20;

const NOT_BASE64: &str = "is left out, because its body is not Base64";
const UNREADABLE: &str = "is left out, because its file cannot be read";
const NOT_A_PICTURE: &str = "may not show, because its bytes are no picture of a known format";

pub(super) struct Saver<'a> {
    pub sink: &'a dyn FileSink,
    pub saves_svg_as_text: bool,
    /// The files that any saver has written.
    pub files: &'a Mutex<HashSet<String>>,
    /// The name of each attachment that has a problem, and the problem.
    pub problems: Vec<(String, String)>,
}

impl Saver<'_> {
    pub fn save_message(&mut self, attachment: &Attachment) -> Result<Content, ReportError> {
        let name = attachment.file_name.as_deref();
        let format = Format::of(&attachment.media_type, name.unwrap_or_default());
        let name = name.unwrap_or(&attachment.media_type);
        match decode_body(attachment) {
            Some(body) => self.save_body(name, format, &body),
            None => self.save_wrapped(name, format, attachment.body.as_bytes()),
        }
    }

    pub fn copy(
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
            self.problems.push((name.to_owned(), NOT_A_PICTURE.to_owned()));
        }
        let is_text = matches!(format.shown_as, ShownAs::Text | ShownAs::Log | ShownAs::Links);
        let preview = is_text.then(|| preview(&head, bytes));
        if matches!(format.shown_as, ShownAs::Log | ShownAs::Links) && bytes <= PREVIEW_BYTES as u64 {
            return Ok(Content::Saved { file: None, format, bytes, preview });
        }
        let file = format!("{FOLDER}/{stem}.{}", format.extension);
        if self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone())
            && !self.is_there(&file, bytes, &open)
        {
            self.sink.write(&file, &mut |out| io::copy(&mut open()?, out).map(drop))?;
        }
        Ok(Content::Saved { file: Some(file), format, bytes, preview })
    }

    /// Whether an earlier report left this very file. Comparing costs much less than replacing it.
    fn is_there<R: Read>(&self, file: &str, bytes: u64, open: impl Fn() -> io::Result<R>) -> bool {
        let content = |file: &mut dyn Read| {
            let mut content = Vec::with_capacity(bytes as usize + 1);
            file.take(bytes + 1).read_to_end(&mut content).ok().map(|_| content)
        };
        let earlier = self.sink.open(file).filter(|_| bytes <= LARGEST_COMPARED).and_then(|mut it| content(&mut it));
        earlier.is_some() && earlier == open().ok().and_then(|mut it| content(&mut it))
    }

    fn leave_out(&mut self, name: &str, problem: &str) -> Content {
        self.problems.push((name.to_owned(), problem.to_owned()));
        Content::Missing(problem.to_owned())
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
