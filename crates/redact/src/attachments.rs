//! Attachments arrive before the rest of a run has been read, so those with text wait until all its secrets are known.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Seek, Write};

use base64::Engine;
use base64::engine::{self, DecodePaddingMode, GeneralPurposeConfig};
use cukeproof_rollup::messages::{Attachment, ContentEncoding};
use cukeproof_rollup::{AttachmentId, AttachmentSink, TextKind};
use tempfile::SpooledTempFile;

use crate::{Pass, Redactor};

const HEAD_DIGITS: usize = 1024;
const MOST_BYTES_IN_MEMORY: usize = 4 << 20;
const ANY_PADDING: GeneralPurposeConfig =
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static BASE64: std::sync::LazyLock<engine::Simd> = std::sync::LazyLock::new(|| engine::Simd::standard(ANY_PADDING));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
static BASE64: engine::GeneralPurpose = engine::GeneralPurpose::new(&base64::alphabet::STANDARD, ANY_PADDING);

/// Stands between a run's builder and a sink. It lets a [`Redactor`] learn from each attachment, passes pictures on at
/// once, and holds the others until they are [released](Self::release).
pub struct HeldAttachments<'s> {
    redactor: Redactor,
    sink: Option<&'s mut dyn AttachmentSink>,
    /// Each without its body, and the length of that in `bodies`.
    held: Vec<(AttachmentId, Attachment, usize)>,
    bodies: SpooledTempFile,
    /// `accept` cannot fail, so the first error waits here.
    failure: Option<io::Error>,
}

impl<'s> HeldAttachments<'s> {
    /// With no `sink`, attachments are only learnt from.
    pub fn new<'t: 's>(redactor: Redactor, sink: Option<&'s mut (dyn AttachmentSink + 't)>) -> Self {
        let sink = sink.map(|sink| sink as &mut dyn AttachmentSink);
        let bodies = SpooledTempFile::new(MOST_BYTES_IN_MEMORY);
        HeldAttachments { redactor, sink, held: Vec::new(), bodies, failure: None }
    }

    /// The redactor, for it to learn from the rest of the run.
    pub fn redactor(&mut self) -> &mut Redactor {
        &mut self.redactor
    }

    /// Gives the sink what was held, redacted, and returns the redactor. A file that cannot be searched is replaced by
    /// a note that says so.
    ///
    /// # Errors
    /// When a temporary file was needed and could not be used.
    pub fn release(mut self) -> io::Result<Redactor> {
        self.failure.map_or(Ok(()), Err)?;
        self.bodies.rewind()?;
        for (id, mut attachment, length) in self.held {
            let mut body = vec![0; length];
            self.bodies.read_exact(&mut body)?;
            attachment.file_name.iter_mut().for_each(|name| self.redactor.edit(TextKind::Output, name));
            match Pass::Redact(&self.redactor).file(&body) {
                Ok(hidden) => body = hidden.unwrap_or(body),
                Err(why) => {
                    body = format!("This attachment is left out, because {why}.").into_bytes();
                    (attachment.media_type, attachment.content_encoding) =
                        ("text/plain".to_owned(), ContentEncoding::Identity);
                }
            }
            (attachment.body, attachment.content_encoding) = match String::from_utf8(body) {
                Ok(text) => (text, attachment.content_encoding),
                Err(bytes) => (BASE64.encode(bytes.into_bytes()), ContentEncoding::Base64),
            };
            self.sink.iter_mut().for_each(|sink| sink.accept(id, &attachment));
        }
        Ok(self.redactor)
    }
}

impl AttachmentSink for HeldAttachments<'_> {
    fn accept(&mut self, id: AttachmentId, attachment: &Attachment) {
        let may_hold_text = !(self.redactor.is_off() || attachment.body.is_empty() || is_picture(attachment));
        let decoded = may_hold_text.then(|| decode_body(attachment));
        // A body that cannot be decoded stays so, for the sink to deal with.
        let encoding = if matches!(decoded, Some(None)) { ContentEncoding::Base64 } else { ContentEncoding::Identity };
        let body = decoded.map(|decoded| decoded.unwrap_or(attachment.body.as_bytes().into()));
        let Some(body) = body.filter(|body| Pass::looks_into(body)) else {
            return self.sink.iter_mut().for_each(|sink| sink.accept(id, attachment));
        };
        // A file that cannot be searched teaches nothing, and is dealt with on release.
        let _ = Pass::Learn(&mut self.redactor).file(&body);
        if self.sink.is_some() && self.failure.is_none() {
            let mut without_body = Attachment::new(String::new(), encoding, attachment.media_type.clone());
            without_body.file_name.clone_from(&attachment.file_name);
            self.held.push((id, without_body, body.len()));
            self.failure = self.bodies.write_all(&body).err();
        }
    }

    fn wants_pictures(&self) -> bool {
        self.sink.as_ref().is_some_and(|sink| sink.wants_pictures())
    }
}

impl fmt::Debug for HeldAttachments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeldAttachments").field("held", &self.held.len()).finish_non_exhaustive()
    }
}

/// Whether its first bytes show a picture or a video, so that the rest need not be decoded.
fn is_picture(attachment: &Attachment) -> bool {
    let is_named_one = ["image/", "video/"].iter().any(|kind| attachment.media_type.starts_with(kind));
    let head = attachment.body.get(..HEAD_DIGITS).filter(|_| attachment.content_encoding == ContentEncoding::Base64);
    let is_noise = |head: &str| BASE64.decode(head).is_ok_and(|head| Pass::is_noise(&head));
    Attachment::is_picture_body(&attachment.body) || (is_named_one && head.is_some_and(is_noise))
}

/// An attachment's content. None if it claims to be Base64 and is not; line breaks and padding do not matter.
pub fn decode_body(attachment: &Attachment) -> Option<Cow<'_, [u8]>> {
    let body = &attachment.body;
    if attachment.content_encoding != ContentEncoding::Base64 {
        return Some(body.as_bytes().into());
    }
    let unwrapped = |_| BASE64.decode(body.split_ascii_whitespace().collect::<String>());
    BASE64.decode(body).or_else(unwrapped).ok().map(Cow::Owned)
}
