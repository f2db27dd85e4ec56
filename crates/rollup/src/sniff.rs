//! Tells envelopes from streams, and both from the other files that lie beside them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cukeproof_envelope::{Envelope, ReadError};
use cukeproof_messages::Message;
use encoding_rs_io::DecodeReaderBytesBuilder;

const HEAD_BYTES: u64 = 16 << 10;
const ENVELOPE_KEYS: [&str; 8] =
    ["schemaVersion", "provider", "sdk", "tck", "backend", "declaration", "results", "knownDeviations"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Envelope,
    Stream,
}

/// What a file that the user named is. It is always taken for one or the other.
pub(crate) fn named_file(path: &Path) -> Kind {
    let head = head(path);
    let opens_as_envelope = first_key(&head).is_some_and(|key| ENVELOPE_KEYS.contains(&key));
    if !opens_as_envelope && (has_message(&head) || !has_extension(path, &["json"])) {
        Kind::Stream
    } else {
        Kind::Envelope
    }
}

/// What a file found in a folder is, if either. A damaged one is still returned: passing over it would hide it.
pub(crate) fn found_file(path: &Path) -> Option<Kind> {
    let is_json = has_extension(path, &["json"]);
    if !is_json && !has_extension(path, &["ndjson", "jsonl"]) {
        return None;
    }
    let head = head(path);
    if has_message(&head) {
        Some(Kind::Stream)
    } else if is_json {
        is_envelope(path, &head).then_some(Kind::Envelope)
    } else {
        first_key(&head).is_none().then_some(Kind::Stream)
    }
}

fn is_envelope(path: &Path, head: &str) -> bool {
    let mentioned = ENVELOPE_KEYS.iter().filter(|key| head.contains(&format!("\"{key}\""))).count();
    // Our own JSON outputs have a number there, and may quote whole envelopes further down.
    let is_our_output = first_key(head) == Some("schemaVersion")
        && head
            .split_once(':')
            .is_some_and(|(_, value)| value.trim_start().starts_with(|first: char| first.is_ascii_digit()));
    let has_stream = path.with_extension("ndjson").exists();
    match Envelope::read(path) {
        Err(ReadError::Invalid { .. }) if is_our_output => head.contains("\"cucumber-messages\"") && has_stream,
        _ if head.trim_start().starts_with('[') => false,
        Err(ReadError::Invalid { .. }) => mentioned >= 3 || has_stream,
        Err(ReadError::TooLarge { .. } | ReadError::Unsupported { .. }) => mentioned >= 2 && !is_our_output,
        Err(ReadError::NotJson { .. }) => !is_our_output,
        _ => true,
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// Empty if the file cannot be read. Its name then decides, and reading it fails for that input alone.
fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = DecodeReaderBytesBuilder::new().strip_bom(true).build(file).take(HEAD_BYTES).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn has_message(head: &str) -> bool {
    head.lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(first_key)
        .any(|key| Message::TYPE_NAMES.contains(&key))
}

fn first_key(text: &str) -> Option<&str> {
    let (key, _) = text.trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
    Some(key)
}
