//! The fields of a `multipart/form-data` body.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::mask::pattern;
use super::names::Names;

/// From a part's name to the blank line that ends its headers.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)content-disposition:[^\r\n]*?[; ]name\*? *= *("[^"\r\n]*"|[^;\r\n]*)[^\r\n]*\r?\n(?:[^\r\n]+\r?\n)*\r?\n"#,
    )
});

pub(super) fn find(text: &str, names: &Names) -> Vec<Range<usize>> {
    let (mut secrets, mut at) = (Vec::new(), 0);
    while let Some(head) = HEAD.captures_at(text, at) {
        let (before, start) = (&text[at..head.get_match().start()], head.get_match().end());
        let boundary = before.lines().rfind(|line| line.starts_with("--"));
        let length = text[start..].find(&format!("\n{}", boundary.unwrap_or("--")));
        at = length.map_or(text.len(), |length| start + length);
        let value = text[start..at].trim_end_matches('\r');
        secrets.extend(names.hides(&head[1], value).then_some(start..start + value.len()));
    }
    secrets
}
