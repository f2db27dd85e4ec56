//! A shortcut for lines as runners write them: compact JSON with known keys and nothing wrong.
//!
//! A type knows its keys, so it can compare bytes with them where a general parser must first find each key's end.
//! The shortcut judges nothing. At anything unusual it gives up, and `parse` reads the line again with `serde_json`.

use std::borrow::Cow;

/// Well below the depth at which `serde_json` refuses a line.
const DEEPEST: u8 = 32;

/// No integer of this many digits overflows.
const MOST_DIGITS: usize = 18;

/// A place in one line. Each method returns `None` to give up.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    rest: &'a [u8],
    depth: u8,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, rest: text.as_bytes(), depth: 0 }
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    /// Passes `literal` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, literal: &str) -> bool {
        self.rest.strip_prefix(literal.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    /// Enters an object or list, and says whether it has a first member.
    #[inline(always)]
    pub fn open(&mut self, opening: &str, closing: &str) -> Option<bool> {
        (self.eat(opening) && self.depth < DEEPEST).then_some(())?;
        let has_member = !self.eat(closing);
        self.depth += u8::from(has_member);
        Some(has_member)
    }

    /// After a member, says whether another follows.
    #[inline(always)]
    pub fn has_next(&mut self, closing: &str) -> Option<bool> {
        if self.eat(",") {
            return Some(true);
        }
        self.depth -= 1;
        self.eat(closing).then_some(false)
    }

    /// Digits only: a fraction or exponent is left, and is then not what must follow a member.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        let (mut value, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.rest.get(length).filter(|_| length < MOST_DIGITS) {
            (value, length) = (value * 10 + i64::from(digit - b'0'), length + 1);
        }
        let is_json = length == 1 || (length > 1 && self.rest[0] != b'0');
        self.rest = &self.rest[length..];
        is_json.then_some(value)
    }

    #[inline(always)]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        let (start, inside) = (self.text.len() - self.rest.len(), self.rest.strip_prefix(b"\"")?);
        let length = plain_length(inside)?;
        let Some(rest) = inside[length..].strip_prefix(b"\"") else { return self.escaped_string(start) };
        self.rest = rest;
        self.text.get(start + 1..start + 1 + length).map(Cow::Borrowed)
    }

    /// Passes a string if it has exactly so many bytes and no escape. Those are tested all at once.
    #[inline(always)]
    pub fn string_of_length<const LENGTH: usize>(&mut self) -> Option<&'a str> {
        let start = self.text.len() - self.rest.len() + 1;
        let (inside, rest) = self.rest.strip_prefix(b"\"")?.split_first_chunk::<LENGTH>()?;
        let rest = rest.strip_prefix(b"\"")?;
        let has_special = inside.iter().fold(false, |any, byte| any | is_special(*byte));
        let string = self.text.get(start..start + LENGTH).filter(|_| !has_special)?;
        self.rest = rest;
        Some(string)
    }

    #[inline(never)]
    fn escaped_string(&mut self, start: usize) -> Option<Cow<'a, str>> {
        let mut strings = serde_json::Deserializer::from_str(self.text.get(start..)?).into_iter::<String>();
        let string = strings.next()?.ok()?;
        self.rest = self.rest.get(strings.byte_offset()..)?;
        Some(Cow::Owned(string))
    }
}

/// How many bytes come before the first quote, backslash or control character. It tests eight at a time.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> Option<usize> {
    const EACH: u64 = u64::MAX / 0xFF;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // Subtracting sets the top bit of the first byte that is less, and of none before it.
        let less_than = |word: u64, byte: u8| word.wrapping_sub(EACH * u64::from(byte)) & !word;
        let equal_to = |byte: u8| less_than(word ^ (EACH * u64::from(byte)), 1);
        let found = (equal_to(b'"') | equal_to(b'\\') | less_than(word, b' ')) & (EACH << 7);
        if found != 0 {
            return Some(index * 8 + found.trailing_zeros() as usize / 8);
        }
    }
    Some(words.len() * 8 + tail.iter().position(|byte| is_special(*byte))?)
}

/// Whether it ends a string, starts an escape, or is not allowed in one. With no branch, a loop over it is vectorised.
#[inline(always)]
fn is_special(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | (byte < b' ')
}
