//! Payment card numbers: an issuer's prefix, a length that it uses, and a right check digit.

use std::ops::Range;

const DIGITS_SHOWN: usize = 4;

/// Each number but for its last four digits.
pub(super) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_joined = |at: Option<usize>| {
        at.and_then(|at| bytes.get(at)).is_some_and(|it| it.is_ascii_alphanumeric() || b"-_".contains(it))
    };
    let is_fraction = |at: usize| at >= 2 && bytes[at - 1] == b'.' && bytes[at - 2].is_ascii_digit();
    let starts = (0..bytes.len().saturating_sub(13))
        .filter(move |at| matches!(bytes[*at..], [b'2'..=b'6', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]))
        .filter(move |at| !is_joined(at.checked_sub(1)) && !is_fraction(*at));
    starts.filter_map(move |start| {
        let places = digit_places(bytes, start);
        let digits: Vec<_> = places.iter().map(|at| bytes[*at] - b'0').collect();
        let is_card = |length: &usize| is_card_number(&digits[..*length]) && !is_joined(Some(places[length - 1] + 1));
        let length = (14..=digits.len()).find(is_card)?;
        let end = places[length - DIGITS_SHOWN];
        Some(start..if bytes[end - 1].is_ascii_digit() { end } else { end - 1 })
    })
}

/// The digits from `start`, which spaces or hyphens may split into groups of four or more.
fn digit_places(bytes: &[u8], start: usize) -> Vec<usize> {
    let (mut places, mut in_group) = (Vec::new(), 0);
    for (at, byte) in bytes.iter().enumerate().skip(start).take(24) {
        match byte {
            b'0'..=b'9' => in_group += 1,
            b' ' | b'-' if (4..=6).contains(&in_group) => in_group = 0,
            _ => break,
        }
        places.extend((in_group > 0).then_some(at));
    }
    places
}

fn is_card_number(digits: &[u8]) -> bool {
    let is_issued = matches!(
        (digits, digits.len()),
        ([4, ..] | [6, 0 | 2 | 4 | 5, ..] | [3, 5, ..], 16 | 19)
            | ([5, 1..=5, ..] | [2, 2..=7, ..], 16)
            | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8, ..], 14 | 16)
    );
    let luhn =
        |(place, digit): (usize, &u8)| u32::from(if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit });
    is_issued && digits.iter().rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}
