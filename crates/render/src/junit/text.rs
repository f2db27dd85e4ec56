//! Users' text in the form that XML, and the tools that read it, take for text.

use std::borrow::Cow;

use crate::html::plain;

/// Jenkins and GitLab publish the file that follows this in a case's output.
pub(super) const ATTACHMENT_MARK: &str = "[[ATTACHMENT|";

/// A user's text, which must not name a file to publish. XML 1.0 has no way to write most control characters.
pub(super) fn text(text: &str) -> Cow<'_, str> {
    // With no early exit, the check is vectorised. U+FFFE and U+FFFF start with the byte EF.
    let is_suspect = |byte: u8| (byte < b' ') & (byte != b'\n') | (byte == 0x7F) | (byte == 0xEF);
    if !text.bytes().fold(false, |found, byte| found | is_suspect(byte)) && !text.contains(ATTACHMENT_MARK) {
        return text.into();
    }
    let is_legal = |it: &char| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    plain(text).chars().filter(is_legal).collect::<String>().replace(ATTACHMENT_MARK, "[[ATTACHMENT |").into()
}

/// Parsers turn a line break in an attribute into a space, so the details hold the message as it was.
pub(super) fn attribute(value: &str) -> String {
    let text = text(value);
    if text.bytes().any(|byte| byte < b' ') { text.replace(['\t', '\n', '\r'], " ") } else { text.into_owned() }
}
