//! What makes two failures' messages the same cause.

use crate::identity::wording::digest_of;

/// A digest of a message without the ids, ports and times that differ from one occurrence to the next. Other numbers
/// may be the very values that were compared, so they count.
pub fn cause_digest(message: &str) -> u64 {
    // Playwright's log of its tries is longer or shorter each time.
    let message = message.trim().split("\nCall log:").next().unwrap_or_default();
    let is_gap = |it: char| !it.is_alphanumeric() && it != '-';
    let mut follows_colon = false;
    digest_of(message.split_inclusive(is_gap).flat_map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_hexadecimal = word.chars().all(|it| it.is_ascii_hexdigit() || "-x".contains(it));
        let is_id =
            word.len() >= 7 && is_hexadecimal && word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
        let is_port = follows_colon && (4..=5).contains(&word.len()) && is_number(word);
        let varies = is_id || is_port || word.strip_suffix("ms").is_some_and(is_number);
        follows_colon = !word.is_empty() && piece.ends_with(':');
        [if varies { "#" } else { word }, &piece[word.len()..]]
    }))
}

#[cfg(test)]
mod tests {
    use super::cause_digest;

    #[test]
    fn ids_ports_and_times_do_not_tell_causes_apart_but_values_do() {
        let refused = |port, id, time| cause_digest(&format!("refused at db:{port} for order {id} after {time}"));
        assert_eq!(refused(40_123, "9f3c2a1e-77b0", "31ms"), refused(51_007, "0b1d44c9-0e5a", "7ms"));
        let different = [
            ["expected 200, got 404", "expected 200, got 500"],
            ["expected a < b", "expected a > b"],
            ["1199.5 !== 1200.5", "9600.5 !== 4800.5"],
            ["due 2026-01-01", "due 2026-12-31"],
            [r#"{"total":1190}"#, r#"{"total":2400}"#],
            ["1\n2\n3\n4\n5\n6\ncurrency", "1\n2\n3\n4\n5\n6\nvat"],
        ];
        for [one, two] in different {
            assert_ne!(cause_digest(one), cause_digest(two));
        }
    }
}
