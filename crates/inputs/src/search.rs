//! Looks through a whole file for where its results start, when its first bytes show none.

use std::io::{self, Read, Write};

use cukeproof_messages::mentions_message;
use memchr::memmem;

use crate::format::Format;
use crate::recognise::{self, HEAD_BYTES, starts_a_message};

/// So much is examined at a time, with [`HEAD_BYTES`] more to see what starts near its end.
const WINDOW_BYTES: usize = 256 << 10;
/// A file that has all of these as keys holds Cucumber JSON somewhere.
const CUCUMBER_JSON_KEYS: [&str; 4] = ["elements", "steps", "keyword", "status"];

pub(crate) struct SearchResult {
    pub format: Format,
    /// How many bytes and line breaks come before Cucumber JSON.
    pub preamble: (u64, u64),
}

/// Reads `text` until it meets results, and copies all that it has read to `consumed`.
pub(crate) fn search(text: &mut impl Read, by_head: Format, consumed: &mut impl Write) -> io::Result<SearchResult> {
    let (mut window, mut preamble) = (Vec::new(), (0, 0));
    let (mut has_message, mut has_keys) = (false, [false; 4]);
    loop {
        let kept = window.len();
        text.take((WINDOW_BYTES + HEAD_BYTES - kept) as u64).read_to_end(&mut window)?;
        consumed.write_all(&window[kept..])?;
        let is_last = window.len() < WINDOW_BYTES + HEAD_BYTES;
        let end = if is_last { window.len() } else { WINDOW_BYTES };
        let lines = String::from_utf8_lossy(&window);
        if lines.lines().any(starts_a_message) {
            return Ok(SearchResult { format: Format::Messages, preamble: (0, 0) });
        }
        let start = start_of_features(&window, end);
        let before = &window[..start.unwrap_or(end)];
        preamble = (preamble.0 + before.len() as u64, preamble.1 + memchr::memchr_iter(b'\n', before).count() as u64);
        for (seen, key) in has_keys.iter_mut().zip(CUCUMBER_JSON_KEYS) {
            *seen |= has_key(before, key);
        }
        // Results that come before a list of features would be lost with the text around them.
        if start.is_some() && !has_keys[1] && by_head != Format::Html {
            return Ok(SearchResult { format: Format::CucumberJson, preamble });
        }
        has_message |= mentions_message(&lines);
        if is_last || start.is_some() {
            let format = match by_head {
                // Other tools' pages embed the results that they show, and our outputs quote them.
                Format::Html | Format::JunitXml | Format::OwnOutput => by_head,
                _ if start.is_some() => Format::NestedCucumberJson,
                // Behind a log's prefix. Reading them says which lines are lost.
                Format::Text if has_message => Format::Messages,
                _ if has_message => Format::NestedMessages,
                _ if has_keys == [true; 4] => Format::NestedCucumberJson,
                Format::Empty if !window.trim_ascii().is_empty() => Format::Text,
                _ => by_head,
            };
            return Ok(SearchResult { format, preamble: (0, 0) });
        }
        window.drain(..end);
    }
}

/// The first bracket before `end` that opens a list of features, and is no value within other JSON or a script.
fn start_of_features(window: &[u8], end: usize) -> Option<usize> {
    let keys: Vec<_> = memmem::find_iter(window, b"\"elements\"").collect();
    memchr::memchr_iter(b'[', &window[..end]).find(|at| {
        let (before, head) = (window[..*at].trim_ascii_end(), &window[*at..window.len().min(at + HEAD_BYTES)]);
        let is_nested = [&b"\":"[..], b"[", b",", b"=", b"(", b"\""].iter().any(|mark| before.ends_with(mark));
        keys.get(keys.partition_point(|key| key < at)).is_some_and(|key| key - at < HEAD_BYTES)
            && !is_nested
            && head[1..].trim_ascii_start().starts_with(b"{")
            && recognise::list(&String::from_utf8_lossy(head)) == Format::CucumberJson
    })
}

/// Also within a JSON string, where its quotes are escaped.
fn has_key(text: &[u8], key: &str) -> bool {
    memmem::find_iter(text, &format!("\"{key}")).any(|at| {
        let mut after = text[at + 1 + key.len()..].iter().filter(|byte| !matches!(byte, b'\\' | b' '));
        (after.next(), after.next()) == (Some(&b'"'), Some(&b':'))
    })
}
