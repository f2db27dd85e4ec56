//! Whether text that gave no message looks like one.

use std::collections::BTreeSet;

use crate::Message;

/// Names that other JSON uses too, with what a message of that name would also have.
const COMMON_NAMES: [(&str, &[&str]); 8] = [
    ("meta", &["protocolVersion"]),
    ("source", &["cucumber.gherkin"]),
    ("hook", &["sourceReference"]),
    ("attachment", &["contentEncoding", "testCaseStartedId"]),
    ("suggestion", &["pickleStepId"]),
    ("pickle", &["astNodeIds"]),
    ("testCase", &["pickleId"]),
    ("parseError", &["uri"]),
];

/// Whether a message, or the start of one, lies anywhere in `text`: behind a log's prefix, indented, or in a string.
///
/// ```
/// use cukeproof_messages::mentions_message;
///
/// assert!(mentions_message(r#"[shard 2] {"testCaseFinished":{"willBeRetried":false}}"#));
/// assert!(!mentions_message(r#"{"meta":{"page":2}}"#));
/// ```
pub fn mentions_message(text: &str) -> bool {
    let opens_object =
        |after: &str| after.trim_start().strip_prefix(':').is_some_and(|it| it.trim_start().starts_with('{'));
    let keys = text.split('"').skip(1).zip(text.split('"').skip(2)).filter(|(_, after)| opens_object(after));
    let names = keys.map(|(key, _)| key.trim_end_matches('\\')).filter(|key| Message::TYPE_NAMES.contains(key));
    let names: BTreeSet<_> = names.collect();
    names.into_iter().any(|name| marks_of(name).is_none_or(|marks| marks.iter().any(|mark| text.contains(mark))))
}

/// Whether a line that was passed over may have been a message, or a piece of one.
pub(crate) fn may_have_been_message(line: &str, is_json: bool) -> bool {
    let opens_as_one = || {
        let key = line.trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?;
        Some(match key.split_once('"') {
            Some((name, _)) => Message::TYPE_NAMES.contains(&name) && !(is_json && marks_of(name).is_some()),
            None => Message::TYPE_NAMES.iter().any(|name| name.starts_with(key)),
        })
    };
    let is_cucumber_json = line.contains("\"elements\":");
    opens_as_one() == Some(true)
        || mentions_message(line)
        || is_cucumber_json
        || (!is_json && line.contains("\"testCaseStartedId\":"))
}

fn marks_of(name: &str) -> Option<&'static [&'static str]> {
    COMMON_NAMES.iter().find(|(common, _)| *common == name).map(|(_, marks)| *marks)
}
