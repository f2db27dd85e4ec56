use cukeproof_messages as messages;
use cukeproof_messages::Timestamp;

/// Ties an [`Attachment`] to the body that an [`AttachmentSink`] was given. It is unique in its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AttachmentId(pub(crate) usize);

/// What a run keeps of an attachment: everything but its body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attachment {
    /// The id under which the sink got its body.
    pub id: AttachmentId,
    /// Its media type, as the producer wrote it.
    pub media_type: String,
    /// The name that the producer gave it. It is not safe to use as a path.
    pub file_name: Option<String>,
    /// Where the producer says that the content is, if not in the stream.
    pub url: Option<String>,
    /// When it was attached.
    pub timestamp: Option<Timestamp>,
    /// Its line in the stream.
    pub line: u64,
}

impl Attachment {
    /// The file name of an attachment by which a step says that it was passed over. Such a step is skipped, not passed.
    pub const BYPASS: &str = "kronikol-bypass";
}

/// Receives each attachment's body as the stream is read, so that a run need not hold it.
pub trait AttachmentSink: Send {
    /// Called once for each `attachment` message, in stream order.
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment);

    /// Whether it needs the bodies of pictures and videos. If not, most of those arrive empty, which is faster.
    fn wants_pictures(&self) -> bool {
        true
    }
}

impl<F: FnMut(AttachmentId, &messages::Attachment) + Send> AttachmentSink for F {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        self(id, attachment);
    }
}
