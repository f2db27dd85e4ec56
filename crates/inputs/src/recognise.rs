//! Tells a file's format from its first bytes.

use std::io::Read;

use cukeproof_messages::{Message, mentions_message};

use crate::format::Format;
use crate::json_outline::{Ending, Outline};

/// How much of a file [`by_head`] wants.
pub(crate) const HEAD_BYTES: usize = 16 << 10;

const ENVELOPE_KEYS: [&str; 9] =
    ["schemaVersion", "provider", "sdk", "tck", "backend", "declaration", "results", "knownDeviations", "provenance"];

/// What a feature may have in Cucumber JSON.
const FEATURE_KEYS: [&str; 11] =
    ["keyword", "uri", "line", "location", "tags", "id", "name", "description", "elements", "status", "type"];

/// Each with its offset.
const MAGIC_NUMBERS: [(usize, &[u8], Format); 18] = [
    (0, b"\x89PNG", Format::Media),
    (0, b"\xff\xd8\xff", Format::Media),
    (8, b"WEBPVP8", Format::Media),
    (0, b"\x1a\x45\xdf\xa3", Format::Media),
    (0, b"\0\0\0\x20ftyp", Format::Media),
    (0, b"PK\x03\x04", Format::Zip),
    (0, b"PK\x05\x06", Format::Zip),
    (0, b"7z\xbc\xaf", Format::Archive("7z")),
    (0, b"Rar!\x1a", Format::Archive("rar")),
    (257, b"ustar\0", Format::Archive("tar")),
    (257, b"ustar  \0", Format::Archive("tar")),
    (0, b"\x1f\x8b", Format::Compressed("gzip twice")),
    (4, b"1AY&SY", Format::Compressed("bzip2")),
    (0, b"\xfd7zXZ", Format::Compressed("xz")),
    (0, b"\x28\xb5\x2f\xfd", Format::Compressed("zstd")),
    (0, b"\x04\x22\x4d\x18", Format::Compressed("lz4")),
    (0, b"\xff\xfe\0\0", Format::Encoded("UTF-32")),
    (0, b"\0\0\xfe\xff", Format::Encoded("UTF-32")),
];

pub(crate) fn by_head(head: &[u8]) -> Format {
    let has_magic = |(at, magic, _): &&(usize, &[u8], Format)| head.get(*at..).is_some_and(|it| it.starts_with(magic));
    if let Some((.., format)) = MAGIC_NUMBERS.iter().find(has_magic) {
        return *format;
    }
    if is_binary_otlp(head) {
        return Format::Otlp;
    }
    let text = text_of(head);
    let text = text.trim_start();
    let whole = match text.as_bytes() {
        [] => return Format::Empty,
        _ if text.starts_with("### Run: ") => Format::OwnOutput,
        [b'<', ..] => markup(text),
        [b'{', ..] => object(text),
        [b'[', ..] => list(text),
        // JSON with comments, as in `tsconfig.json`.
        [b'/', b'/' | b'*', ..] => Format::OtherJson,
        [b'\0', b'{' | b'[', ..] => Format::Encoded("UTF-16 without a byte order mark"),
        _ if text.contains('\0') => Format::Binary,
        _ => Format::Text,
    };
    // Log lines can look like anything, and messages may follow them.
    match whole {
        Format::CucumberJson | Format::NestedMessages => whole,
        _ if text.lines().any(starts_a_message) => Format::Messages,
        Format::OtherJson | Format::Text => text.lines().find_map(capture_line).unwrap_or(whole),
        _ => whole,
    }
}

/// A request's body in protobuf, or the Collector's batches, each after its length.
fn is_binary_otlp(head: &[u8]) -> bool {
    let names_a_service = || head.windows(14).any(|bytes| bytes == b"\x0a\x0cservice.name");
    match head {
        [0..=3, _, _, _, 0x28, 0xb5, 0x2f, 0xfd, ..] => true,
        [0..=3, _, _, _, rest @ ..] if rest.starts_with(b"{\"resourceSpans\"") => true,
        [0x0a, ..] | [0..=3, _, _, _, 0x0a, ..] => names_a_service(),
        _ => false,
    }
}

pub(crate) fn text_of(head: &[u8]) -> String {
    let mut bytes = Vec::new();
    // Reading from memory cannot fail.
    let _ = cukeproof_text::decode(head).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

pub(crate) fn starts_a_message(line: &str) -> bool {
    let after_key = || {
        let line = line.trim_start_matches('\u{feff}').trim_start();
        let (key, rest) = line.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
        Message::TYPE_NAMES.contains(&key).then_some((key, rest.trim_start().strip_prefix(':')?.trim_start()))
    };
    // Any JSON may open with one of these words.
    let is_common_word = |key| ["meta", "source", "hook", "attachment", "suggestion"].contains(&key);
    let fields = ["protocolVersion", "\"implementation\"", "\"data\"", "mediaType", "sourceReference", "snippets"];
    after_key().is_some_and(|(key, rest)| {
        !is_common_word(key) || (rest.starts_with('{') && fields.iter().any(|field| rest.contains(field)))
    })
}

fn capture_line(line: &str) -> Option<Format> {
    // These formats ignore the case of names.
    let mut outline = Outline::of(line);
    outline.keys.iter_mut().for_each(|key| key.make_ascii_lowercase());
    if outline.has("testid") && outline.has("event") && !outline.has("uri") {
        return Some(Format::TestLog);
    }
    // A service's own log names the service and the trace too, but no call.
    let is_call = outline.count_of(&["testid", "requestresponseid", "callername"]) > 0
        || outline.count_of(&["method", "uri"]) == 2
        || outline.keys == ["method"];
    is_call.then_some(Format::Traffic)
}

fn markup(text: &str) -> Format {
    let lower = text.to_ascii_lowercase();
    if lower.contains("<html") || lower.starts_with("<!doctype html") {
        Format::Html
    } else if lower.contains("<testsuite") {
        Format::JunitXml
    } else {
        Format::Xml
    }
}

fn object(text: &str) -> Format {
    if text.starts_with("{\0") {
        return Format::Encoded("UTF-16 without a byte order mark");
    }
    let outline = Outline::of(text);
    let envelope_keys = outline.count_of(&ENVELOPE_KEYS);
    let has_numbered_version = outline.keys.first().is_some_and(|key| key == "schemaVersion")
        && text
            .split_once(':')
            .is_some_and(|(_, value)| value.trim_start().starts_with(|it: char| it.is_ascii_digit()));
    let is_envelope = envelope_keys >= 3
        || match outline.ending {
            Ending::Closed => outline.has("schemaVersion") && outline.has("provider") && !has_numbered_version,
            Ending::CutShort => envelope_keys > 0 && envelope_keys == outline.keys.len() && !has_numbered_version,
            Ending::Malformed => ENVELOPE_KEYS.iter().filter(|key| text.contains(&format!("\"{key}\""))).count() >= 3,
        };
    let is_bundle = outline.count_of(&[
        "verificationMaterial",
        "dsseEnvelope",
        "messageSignature",
        "payloadType",
        "base64Signature",
    ]) > 0
        || (outline.has("mediaType") && text.contains("dev.sigstore"));
    let is_spread_message = matches!(&outline.keys[..], [key] if Message::TYPE_NAMES.contains(&key.as_str()));
    match () {
        _ if is_envelope => Format::Envelope,
        _ if outline.count_of(&["resourceSpans", "resource_spans", "resourceMetrics", "resourceLogs"]) > 0 => {
            Format::Otlp
        }
        _ if outline.has("log") && ["\"entries\"", "\"creator\""].iter().any(|key| text.contains(key)) => Format::Har,
        _ if has_numbered_version || text.contains(r#""generatedBy": "cukeproof"#) => Format::OwnOutput,
        _ if is_bundle => Format::SignatureBundle,
        _ if is_spread_message && !text.lines().any(starts_a_message) && mentions_message(text) => {
            Format::NestedMessages
        }
        _ if outline.ending != Ending::Malformed && envelope_keys == outline.keys.len() => Format::EnvelopeRemnant,
        _ => Format::OtherJson,
    }
}

pub(crate) fn list(text: &str) -> Format {
    let first = text[1..].trim_start();
    if matches!(first.trim_end(), "" | "]") {
        return Format::EmptyList;
    }
    if first.starts_with('\0') {
        return Format::Encoded("UTF-16 without a byte order mark");
    }
    if !first.starts_with('{') {
        // A log line, such as `[INFO] Running`, opens with a bracket too.
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).map_or_else(|it| it.is_eof(), |_| true);
        return if is_json { Format::OtherJson } else { Format::Text };
    }
    let outline = Outline::of(first);
    if matches!(&outline.keys[..], [key] if Message::TYPE_NAMES.contains(&key.as_str())) && mentions_message(text) {
        return Format::NestedMessages;
    }
    let mentions = |key: &str| text.contains(&format!("\"{key}\""));
    // A screenshot in the first scenario can push most keys out of the head.
    let has_scenarios = mentions("elements") && ["keyword", "steps", "embeddings", "uri"].into_iter().any(mentions);
    let is_cut_feature =
        outline.ending == Ending::CutShort && outline.keys.iter().all(|key| FEATURE_KEYS.contains(&key.as_str()));
    let is_feature_without_scenarios = outline.has("keyword") && outline.count_of(&["uri", "location"]) > 0;
    if has_scenarios || is_cut_feature || is_feature_without_scenarios {
        Format::CucumberJson
    } else {
        Format::OtherJson
    }
}
