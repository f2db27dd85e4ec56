use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_messages::{Attachment, ContentEncoding};

use crate::read::{Scalar, raw};

const LONGEST_PLAIN_WORD: usize = 128;
const LOG: &str = "text/x.cucumber.log+plain";

/// A step's or element's lines of output and its embeddings, not yet tied to an attempt.
pub(super) fn all(embeddings: Vec<raw::Embedding>, output: Vec<Scalar>) -> Vec<Attachment> {
    output.into_iter().map(|line| log(line.0)).chain(embeddings.into_iter().map(embedded)).collect()
}

pub(super) fn log(text: String) -> Attachment {
    Attachment::new(text, ContentEncoding::Identity, LOG.into())
}

fn embedded(embedding: raw::Embedding) -> Attachment {
    let media_type = embedding.mime_type.non_empty().or(embedding.media.0.media_type.non_empty());
    let mut body = embedding.data.0;
    // Older JavaScript reporters leave text as it is.
    let is_encoded = is_base64(&body) && !is_plain_word(&body, media_type.as_deref());
    let encoding = if is_encoded { ContentEncoding::Base64 } else { ContentEncoding::Identity };
    if encoding == ContentEncoding::Base64 && memchr::memchr(b'\n', body.as_bytes()).is_some() {
        body.retain(|character| !matches!(character, '\r' | '\n'));
    }
    let mut attachment = Attachment::new(body, encoding, media_type.unwrap_or("application/octet-stream".into()));
    attachment.file_name = embedding.name.non_empty();
    attachment
}

/// Ruby breaks Base64 into lines.
fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches(['=', '\r', '\n']);
    let line_breaks = memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()).count();
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'+' | b'/' | b'\r' | b'\n');
    // Unlike `all`, a fold has no branch for each byte, and so is vectorised.
    (text.len() - line_breaks).is_multiple_of(4) && data.bytes().fold(true, |all, byte| all & is_allowed(byte))
}

/// Text such as `done` is valid Base64 too, but of bytes that are no text.
fn is_plain_word(body: &str, media_type: Option<&str>) -> bool {
    let is_text = |bytes: Vec<u8>| {
        String::from_utf8(bytes)
            .is_ok_and(|text| !text.contains(|it: char| it.is_control() && !"\t\r\n\x1b".contains(it)))
    };
    body.len() <= LONGEST_PLAIN_WORD
        && media_type.is_some_and(|it| it.starts_with("text/") || it.contains("json"))
        && !body.contains(['=', '\n'])
        && !STANDARD.decode(body).is_ok_and(is_text)
}
