use super::{Source, Timestamp};
use crate::Id;

object! {
    /// Evidence held in the stream, such as a log line or a screenshot.
    Attachment {
        required {
            /// The content. Empty unless the reader [keeps bodies](crate::Reader::keep_attachment_bodies).
            body: String = "body" where Check::AttachmentBody,
            /// How `body` is encoded.
            content_encoding: ContentEncoding = "contentEncoding",
            /// The content's media type.
            media_type: String = "mediaType",
        }
        optional {
            /// A name for it.
            file_name: String = "fileName",
            /// The attempt that it belongs to.
            test_case_started_id: Id = "testCaseStartedId",
            /// The step that it belongs to.
            test_step_id: Id = "testStepId",
            /// The run hook that it belongs to.
            test_run_hook_started_id: Id = "testRunHookStartedId" since 32,
            /// The run that it belongs to. Deprecated by the protocol.
            test_run_started_id: Id = "testRunStartedId" since 27,
            /// When it was attached.
            timestamp: Timestamp = "timestamp" since 32,
            /// Where the content is, if not in `body`. Deprecated by the protocol.
            url: String = "url",
            /// A source that it belongs to. Deprecated by the protocol.
            source: Source = "source",
        }
    }
}

enumeration! {
    /// How the body of an [`Attachment`] is encoded.
    ContentEncoding {
        /// It is the text itself.
        Identity = "IDENTITY",
        /// It is Base64.
        Base64 = "BASE64",
    }
}

object! {
    /// Evidence held outside the stream.
    ExternalAttachment {
        required {
            /// Where the content is.
            url: String = "url",
            /// The content's media type.
            media_type: String = "mediaType",
        }
        optional {
            /// The attempt that it belongs to.
            test_case_started_id: Id = "testCaseStartedId",
            /// The step that it belongs to.
            test_step_id: Id = "testStepId",
            /// The run hook that it belongs to.
            test_run_hook_started_id: Id = "testRunHookStartedId",
            /// When it was attached.
            timestamp: Timestamp = "timestamp",
        }
    }
}

impl Attachment {
    /// Whether a body starts as PNG, JPEG or WebM does in Base64.
    pub fn is_picture_body(body: &str) -> bool {
        ["iVBORw0KGg", "/9j/", "GkXfo"].iter().any(|start| body.starts_with(start))
    }
}
