//! Puts each attachment with its step, attempt, run hook or run.

use cukeproof_messages as messages;
use cukeproof_messages::{ExternalAttachment, Id};
use foldhash::HashMap;

use super::{Assembler, Placement, present};
use crate::{Attachment, AttachmentId};

impl Assembler {
    pub(super) fn attachment(&mut self, line: u64, id: AttachmentId, message: messages::Attachment) {
        self.refer_to_run(&message.test_run_started_id, line);
        if message.file_name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(Attachment::BYPASS)) {
            self.bypassed.extend(message.test_case_started_id.clone().zip(message.test_step_id.clone()));
        }
        let placement = Placement {
            attempt: present(&message.test_case_started_id).and_then(|id| self.attempt(id)),
            attempt_id: message.test_case_started_id,
            step_id: message.test_step_id,
            run_hook_id: message.test_run_hook_started_id,
            attachment: Attachment {
                id,
                media_type: message.media_type,
                file_name: message.file_name.filter(|name| !name.is_empty()),
                url: message.url.filter(|url| !url.is_empty()),
                timestamp: message.timestamp,
                line,
            },
        };
        self.placements.push(placement);
    }

    pub(super) fn external_attachment(&mut self, line: u64, id: AttachmentId, external: ExternalAttachment) {
        let mut message = messages::Attachment::new(String::new(), Default::default(), external.media_type);
        message.url = Some(external.url);
        message.test_case_started_id = external.test_case_started_id;
        message.test_step_id = external.test_step_id;
        message.test_run_hook_started_id = external.test_run_hook_started_id;
        message.timestamp = external.timestamp;
        self.attachment(line, id, message);
    }

    pub(super) fn place_attachments(&mut self, run_hook_ids: &HashMap<Id, usize>) {
        let mut placed = Vec::new();
        for placement in std::mem::take(&mut self.placements) {
            let line = placement.attachment.line;
            if let Some(id) = present(&placement.attempt_id) {
                if let Some(attempt) = placement.attempt.or_else(|| self.attempt_of_step(id, line)) {
                    let step = present(&placement.step_id).and_then(|id| self.attached_step(attempt, id, line));
                    placed.push((attempt, step, placement.attachment));
                    continue;
                }
                self.flaws.dangling("attachment.testCaseStartedId", "attempt", id, line);
            } else if let Some(id) = present(&placement.run_hook_id) {
                if let Some(run_hook) = run_hook_ids.get(id) {
                    self.shard.run_hooks[*run_hook].attachments.push(placement.attachment);
                    continue;
                }
                self.flaws.dangling("attachment.testRunHookStartedId", "run hook", id, line);
            }
            self.shard.attachments.push(placement.attachment);
        }
        placed.sort_by_key(|(_, step, _)| *step);
        for (attempt, step, attachment) in placed {
            let attached = self.shard.attempts[attempt].attached.get_or_insert_default();
            attached.attachments.push(attachment);
            attached.steps.push(step);
        }
    }

    fn attached_step(&mut self, attempt: usize, id: &Id, line: u64) -> Option<u32> {
        let step = self.planned_step(self.shard.attempts[attempt].case, id, 0);
        if step.is_none() {
            self.flaws.dangling("attachment.testStepId", "step of its test case", id, line);
        }
        step
    }
}
