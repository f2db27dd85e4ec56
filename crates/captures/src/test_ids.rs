use std::collections::HashMap;

use cukeproof_redact::decode_body;
use cukeproof_rollup::messages;
use cukeproof_rollup::{AttachmentId, AttachmentSink, Attempt};

use crate::recorded::TraceRef;

const LONGEST_TRACE_REFERENCE: usize = 512;

/// The test ids and trace ids that attempts attach so that their traffic can be found. Give it to a run's builder as its sink.
#[derive(Clone, Debug, Default)]
pub struct TestIds {
    named: HashMap<AttachmentId, String>,
    pub(crate) traces: HashMap<AttachmentId, TraceRef>,
}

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
        let first = attachments.map(|attachment| attachment.id).filter(|id| self.named.contains_key(id)).min()?;
        Some(&self.named[&first])
    }
}

impl AttachmentSink for TestIds {
    fn accept(&mut self, id: AttachmentId, attachment: &messages::Attachment) {
        if attachment.body.len() <= LONGEST_TRACE_REFERENCE {
            let body = decode_body(attachment).unwrap_or_default();
            self.traces.extend(TraceRef::find_in(&String::from_utf8_lossy(&body)).map(|trace| (id, trace)));
        }
        if Self::is_id(attachment.file_name.as_deref())
            && let Some(body) = decode_body(attachment)
            && let text = String::from_utf8_lossy(&body).trim()
            && !text.is_empty()
        {
            self.named.insert(id, text.to_owned());
        }
    }
}
