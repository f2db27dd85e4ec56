use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cukeproof_rollup::messages::{self, ContentEncoding};
use cukeproof_rollup::{AttachmentId, AttachmentSink, Attempt};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The ids that attempts attach so that their traffic can be found. Give it to a run's builder as its sink.
#[derive(Clone, Debug, Default)]
pub struct TestIds(HashMap<AttachmentId, String>);

impl TestIds {
    /// The file name of the attachment that holds an id.
    pub const ATTACHMENT: &str = "kronikol-test-id";

    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether an attachment with this file name is an id, and so not one to show.
    pub fn is_id(file_name: Option<&str>) -> bool {
        file_name.is_some_and(|name| name.eq_ignore_ascii_case(Self::ATTACHMENT))
    }

    /// The first id that an attempt attached.
    pub fn of(&self, attempt: Attempt<'_>) -> Option<&str> {
        let attachments = attempt.steps().flat_map(|step| step.attachments()).chain(attempt.attachments());
        let first = attachments.map(|attachment| attachment.id).filter(|id| self.0.contains_key(id)).min()?;
        Some(&self.0[&first])
    }
}

impl AttachmentSink for TestIds {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        if Self::is_id(attachment.file_name.as_deref())
            && let Some(body) = decode_body(attachment)
            && let text = String::from_utf8_lossy(&body).trim()
            && !text.is_empty()
        {
            self.0.insert(id, text.to_owned());
        }
    }
}

/// An attachment's content. None if it claims to be Base64 and is not; line breaks and padding do not matter.
pub fn decode_body(attachment: &messages::Attachment) -> Option<Cow<'_, [u8]>> {
    let body = &attachment.body;
    if attachment.content_encoding != ContentEncoding::Base64 {
        return Some(body.as_bytes().into());
    }
    let unwrapped = |_| BASE64.decode(body.split_ascii_whitespace().collect::<String>());
    BASE64.decode(body).or_else(unwrapped).ok().map(Cow::Owned)
}
