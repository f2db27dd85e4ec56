//! Traffic that tools record without knowing of scenarios: OpenTelemetry traces, HAR files and Playwright traces.

mod attributes;
mod har;
mod owners;
mod placed;
mod span_calls;
mod spans;
mod trace_calls;

use std::io::{self, Read};

use cukeproof_redact::Pass;
use cukeproof_rollup::AttachmentId;
use cukeproof_rollup::inputs::{Format, InputFile};
use cukeproof_rollup::messages::Attachment;

use self::har::Archive;
pub(crate) use self::owners::TraceRef;
pub(crate) use self::placed::Placed;
use self::spans::Spans;
use crate::error::Warning;

/// Who makes a call that no service made.
const TESTS: &str = "tests";

#[derive(Debug, Default)]
pub(crate) struct Recorded {
    spans: Spans,
    archives: Vec<Archive>,
    warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recording {
    Otlp,
    Har,
    /// A Playwright trace, or a HAR with its bodies.
    Zip,
}

impl Recording {
    pub fn of(file: &InputFile) -> Option<Recording> {
        // Its start is enough, and a search of a large file for results would take longer than reading it.
        match file.open().ok()?.format() {
            Format::Otlp => Some(Recording::Otlp),
            Format::Har => Some(Recording::Har),
            Format::Zip => har::is_recording(file).then_some(Recording::Zip),
            Format::Compressed("zstd") => holds_spans(file).then_some(Recording::Otlp),
            _ => None,
        }
    }

    /// Whether it starts as a zip or a HAR does, in Base64 or not. Most attachments are spared decoding by that.
    pub fn may_be_in(attachment: &Attachment) -> bool {
        let head = &attachment.body[..attachment.body.floor_char_boundary(64)];
        let is_named = attachment.file_name.as_deref().is_some_and(|name| name.contains(".har"));
        is_named
            || head.contains("\"log\"")
            || ["UEsDB", "eyJsb2ci", "ewogICJsb2ci", "ewogICAgImxvZy"].iter().any(|it| head.starts_with(it))
    }
}

fn holds_spans(file: &InputFile) -> bool {
    let mut has_spans = false;
    let note = |batch: Result<cukeproof_otlp::model::Batch, _>| {
        has_spans |= batch.is_ok_and(|it| !it.resource_spans.is_empty())
    };
    // The start of a file is enough, so it does not matter that the read ends in the middle.
    let _ = file.open_raw().and_then(|input| cukeproof_otlp::read(input.take(4 << 20), note));
    has_spans
}

impl Recorded {
    pub fn read(&mut self, recording: Recording, file: &InputFile, attachment: Option<AttachmentId>) -> io::Result<()> {
        let warning = |message: String, line, count| Warning { message, path: Some(file.to_string()), line, count };
        if recording == Recording::Otlp {
            let mut bad = Vec::new();
            cukeproof_otlp::read(file.open()?, |batch| batch.map_or_else(|it| bad.push(it), |it| self.spans.add(&it)))?;
            self.warnings.extend(
                bad.first()
                    .map(|it| warning(format!("this is skipped, because {it}"), Some(it.line), bad.len() as u64)),
            );
            return Ok(());
        }
        match if recording == Recording::Har { Archive::of_har(file) } else { Archive::of_zip(file) } {
            Ok(archive) => self.archives.push(Archive { attachment, ..archive }),
            // A browser that was killed leaves half a file, and no capture may decide whether a run is read.
            Err(error) => self.warnings.push(warning(format!("its calls are not drawn, because {error}"), None, 1)),
        }
        Ok(())
    }

    pub fn read_attached(&mut self, id: AttachmentId, file: &InputFile) {
        if let Some(recording) = Recording::of(file).filter(|it| *it != Recording::Otlp) {
            // Only spans can fail to be read.
            let _ = self.read(recording, file, Some(id));
        }
    }

    pub fn edit_texts(&mut self, pass: &mut Pass<'_>) {
        self.spans.edit_texts(pass);
        for archive in &mut self.archives {
            archive.title.iter_mut().for_each(|title| pass.edit(cukeproof_redact::TextKind::Feature, title));
            archive.calls.iter_mut().for_each(|call| crate::redaction::edit_call(pass, call));
        }
    }
}

/// `host:port` of a URL, without a port that its scheme implies.
fn address_of(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    let address = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    Some(address.strip_suffix(if scheme.ends_with('s') { ":443" } else { ":80" }).unwrap_or(address))
        .filter(|it| !it.is_empty())
}
