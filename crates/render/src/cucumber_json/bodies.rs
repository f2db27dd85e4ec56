use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_messages::Attachment;
use cukeproof_redact::decode_body;
use cukeproof_rollup::{AttachmentId, AttachmentSink};
use serde::ser::{Error, Serialize, Serializer};
use tempfile::SpooledTempFile;

const MOST_BYTES_IN_MEMORY: usize = 16 << 20;

/// Keeps attachments' bodies from when a run is read until it is [written](super::write).
///
/// Past 16 MiB they move to a temporary file.
#[derive(Debug)]
pub struct AttachmentBodies {
    spool: SpooledTempFile,
    /// Each body's offset and length.
    places: HashMap<AttachmentId, (u64, usize)>,
    /// `accept` cannot fail, so the first error waits here.
    failure: Option<io::Error>,
}

impl AttachmentBodies {
    /// No bodies yet.
    pub fn new() -> Self {
        AttachmentBodies { spool: SpooledTempFile::new(MOST_BYTES_IN_MEMORY), places: HashMap::new(), failure: None }
    }

    pub(super) fn complete(mut self) -> io::Result<Self> {
        let explain = |error: io::Error| io::Error::other(format!("attachments need a temporary file: {error}"));
        self.failure.take().map(explain).map_or(Ok(self), Err)
    }

    fn keep(&mut self, id: AttachmentId, body: &[u8]) -> io::Result<()> {
        self.places.insert(id, (self.spool.stream_position()?, body.len()));
        self.spool.write_all(body)
    }

    fn read(&mut self, (offset, length): (u64, usize)) -> io::Result<Vec<u8>> {
        let mut body = vec![0; length];
        self.spool.seek(SeekFrom::Start(offset))?;
        self.spool.read_exact(&mut body).map(|()| body)
    }
}

impl Default for AttachmentBodies {
    fn default() -> Self {
        Self::new()
    }
}

impl AttachmentSink for AttachmentBodies {
    fn accept(&mut self, id: AttachmentId, attachment: &Attachment) {
        let is_elsewhere = attachment.body.is_empty() && attachment.url.is_some();
        if self.failure.is_none() && !is_elsewhere {
            let body = decode_body(attachment).unwrap_or(attachment.body.as_bytes().into());
            self.failure = self.keep(id, &body).err();
        }
    }
}

/// A body that is read only while it is written, so that no two are in memory together.
pub(super) struct Body<'a> {
    bodies: &'a RefCell<AttachmentBodies>,
    place: (u64, usize),
    in_base64: bool,
}

impl<'a> Body<'a> {
    pub fn find(bodies: &'a RefCell<AttachmentBodies>, id: AttachmentId, in_base64: bool) -> Option<Self> {
        Some(Body { bodies, place: *bodies.borrow().places.get(&id)?, in_base64 })
    }
}

impl Serialize for Body<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let body = self.bodies.borrow_mut().read(self.place).map_err(S::Error::custom)?;
        json.serialize_str(&if self.in_base64 { STANDARD.encode(body).into() } else { String::from_utf8_lossy(&body) })
    }
}
