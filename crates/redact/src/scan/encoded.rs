//! A uri or document that is encoded within another: by percent signs in a query, or by entities in XML.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use super::mask::{MASK, pattern};

/// Each runs up to the signs that its encoding hides.
static PERCENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^&=?"'<> \t\r\n]*%[0-9A-Fa-f]{2}[^&="<> \t\r\n]*"#));
static ENTITIES: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^<>"]*&(?:lt|quot);[^<>]*"#));
/// `&amp;` is decoded last, and encoded first.
const SIGNS: [(&str, &str); 4] = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];

/// `scan` redacts the decoded text.
pub(super) fn redacted(text: &str, scan: &dyn Fn(&str) -> String) -> String {
    let text = PERCENT.replace_all(text, |found: &Captures<'_>| {
        let spaced = found[0].replace('+', " ");
        let decoded = percent_decode_str(&spaced).decode_utf8_lossy();
        if scan(&decoded) == decoded { found[0].to_owned() } else { MASK.to_owned() }
    });
    let text = ENTITIES.replace_all(&text, |found: &Captures<'_>| {
        let decode = |part: &str| SIGNS.iter().fold(part.to_owned(), |text, (entity, sign)| text.replace(entity, sign));
        let redact = |part: &str| {
            let decoded = decode(part);
            let clean = if decoded == part { decoded.clone() } else { scan(&decoded) };
            let encode = |clean| SIGNS.iter().rfold(clean, |text: String, (entity, sign)| text.replace(sign, entity));
            if clean == decoded { part.to_owned() } else { encode(clean) }
        };
        // An element's text may have quotes as they are, and an attribute's ends at one.
        let is_attribute = text[..found.get_match().start()].ends_with("=\"");
        if is_attribute { found[0].split('"').map(redact).collect::<Vec<_>>().join("\"") } else { redact(&found[0]) }
    });
    text.into_owned()
}
