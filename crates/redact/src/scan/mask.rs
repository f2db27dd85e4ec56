use std::ops::Range;

use regex::Regex;

pub(crate) const MASK: &str = "[REDACTED]";

/// `text` with a mask in place of each range that is not empty. Ranges that overlap share one.
pub(super) fn masked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    replaced(text, ranges.filter(|range| !range.is_empty()).map(|range| (range, MASK.to_owned())).collect())
}

/// `text` with these ranges replaced. Of those that overlap, the first stands for all.
pub(super) fn replaced(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            out.extend([&text[done..range.start], &replacement]);
        }
        done = done.max(range.end);
    }
    out + &text[done..]
}

/// One of our own patterns, in which `NAME` stands for the name of a field.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("NAME", r"[0-9A-Za-z_.%$\[\]\-\x80-\x{10FFFF}]+")).expect("a valid pattern")
}
