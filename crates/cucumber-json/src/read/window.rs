//! Holds a part of the input in memory, so that `serde_json` can parse each value from a slice. That is many times
//! faster than parsing from a reader.

use std::io::Read;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;

use crate::ConvertError;
use crate::limits::{BYTES_IN_A_SCENARIO, VALUES_IN_A_SCENARIO};

/// So many bytes cannot hold more values than a scenario may have, so they are parsed without counting those first.
const SMALL_VALUE_BYTES: usize = 2 * VALUES_IN_A_SCENARIO.most();
const READ_AHEAD_BYTES: usize = 512 << 10;

/// Why reading stopped before the end of a list.
pub(super) enum Stop {
    CutShort,
    Error(ConvertError),
}

pub(super) struct Window<R> {
    input: R,
    buffer: Vec<u8>,
    /// What lies between these is read and not yet parsed.
    start: usize,
    end: usize,
    has_ended: bool,
    /// Those of `start`, from 1.
    line: u64,
    column: usize,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        Window { input, buffer: Vec::new(), start: 0, end: 0, has_ended: false, line: 1, column: 1 }
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    /// Passes what is left of an input that has ended, and returns its last line.
    pub fn last_line(&mut self) -> u64 {
        self.advance(self.end - self.start);
        (self.line - u64::from(self.column == 1)).max(1)
    }

    /// The next byte that is not white space. None at the end.
    pub fn peek(&mut self) -> Result<Option<u8>, Stop> {
        loop {
            self.advance(
                self.unparsed().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count(),
            );
            if self.start < self.end || self.has_ended {
                return Ok(self.unparsed().first().copied());
            }
            self.read_at_least(1)?;
        }
    }

    /// Passes `byte` if it comes next. The input must go on.
    pub fn eat(&mut self, byte: u8) -> Result<bool, Stop> {
        let is_next = self.peek()?.ok_or(Stop::CutShort)? == byte;
        self.advance(is_next.into());
        Ok(is_next)
    }

    /// The rest of the line, whatever it holds.
    pub fn take_line(&mut self) -> Result<String, Stop> {
        loop {
            let line_end = memchr::memchr(b'\n', self.unparsed());
            if let Some(length) = line_end.or(self.has_ended.then_some(self.end - self.start)) {
                let line = String::from_utf8_lossy(&self.unparsed()[..length]).into_owned();
                self.advance(length);
                return Ok(line);
            }
            self.read_twice_as_much()?;
        }
    }

    /// The JSON value that comes next.
    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T, Stop> {
        self.read_at_least(SMALL_VALUE_BYTES)?;
        let (value, length) = match self.parse(SMALL_VALUE_BYTES)? {
            Some(parsed) => parsed,
            None => {
                let length = self.length_of_large_value()?;
                self.parse(length + 1)?.ok_or(Stop::CutShort)?
            }
        };
        self.advance(length);
        Ok(value)
    }

    pub fn malformed(&self, reason: &str) -> Stop {
        self.malformed_at(1, 1, reason)
    }

    fn length_of_large_value(&mut self) -> Result<usize, Stop> {
        loop {
            let length = self.parse::<IgnoredAny>(usize::MAX)?.map(|(_, length)| length);
            let bytes = &self.unparsed()[..length.unwrap_or(self.end - self.start)];
            let within_limits =
                BYTES_IN_A_SCENARIO.check(bytes.len()).and(VALUES_IN_A_SCENARIO.check(commas_in(bytes)));
            within_limits.map_err(|limit| self.too_large(limit))?;
            match length {
                Some(length) => return Ok(length),
                None if self.has_ended => return Err(Stop::CutShort),
                None => self.read_twice_as_much()?,
            }
        }
    }

    /// The value and its length. None unless it is seen to end within so many bytes.
    fn parse<T: DeserializeOwned>(&self, most_bytes: usize) -> Result<Option<(T, usize)>, Stop> {
        let bytes = &self.unparsed()[..most_bytes.min(self.end - self.start)];
        let holds_the_end = self.has_ended && self.start + bytes.len() == self.end;
        let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
        match values.next() {
            // A number may go on beyond these bytes.
            Some(Ok(value)) if values.byte_offset() < bytes.len() || holds_the_end => {
                Ok(Some((value, values.byte_offset())))
            }
            Some(Err(error)) if error.classify() != Category::Eof => {
                let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
                match values.next() {
                    Some(Err(later)) if later.is_eof() && error.is_syntax() => return Ok(None),
                    Some(Ok(_)) if let Some(value) = with_repaired_text(&bytes[..values.byte_offset()]) => {
                        return Ok(Some((value, values.byte_offset())));
                    }
                    _ => {}
                }
                let text = error.to_string();
                let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
                Err(self.malformed_at(error.line().max(1), error.column(), reason))
            }
            _ => Ok(None),
        }
    }

    /// The line and column count from `start`.
    fn malformed_at(&self, line: usize, column: usize, reason: &str) -> Stop {
        let column = if line == 1 { self.column + column - 1 } else { column };
        let reason = format!("{reason:.200} (column {column})");
        Stop::Error(ConvertError::Malformed { line: self.line + line as u64 - 1, reason })
    }

    fn too_large(&self, limit: &'static str) -> Stop {
        Stop::Error(ConvertError::TooLarge { line: self.line, limit })
    }

    fn unparsed(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    fn advance(&mut self, length: usize) {
        let passed = &self.buffer[self.start..self.start + length];
        self.line += memchr::memchr_iter(b'\n', passed).count() as u64;
        self.column = memchr::memrchr(b'\n', passed).map_or(self.column + length, |at| length - at);
        self.start += length;
    }

    fn read_twice_as_much(&mut self) -> Result<(), Stop> {
        let held = self.end - self.start;
        BYTES_IN_A_SCENARIO.check(held).map_err(|limit| self.too_large(limit))?;
        self.read_at_least((2 * held).clamp(1, BYTES_IN_A_SCENARIO.most() + 1))
    }

    /// Holds so many unparsed bytes, unless the input ends first.
    fn read_at_least(&mut self, wanted: usize) -> Result<(), Stop> {
        if self.end - self.start >= wanted || self.has_ended {
            return Ok(());
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < wanted && !self.has_ended {
            // The buffer grows with what has come, so that a small file costs little.
            let size = (4 * self.end).clamp(16 << 10, wanted + READ_AHEAD_BYTES);
            self.buffer.resize(size.max(self.buffer.len()), 0);
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(count) => (self.end, self.has_ended) = (self.end + count, count == 0),
                Err(cause) if cause.kind() == std::io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(Stop::Error(ConvertError::Io { line: self.last_line(), cause })),
            }
        }
        Ok(())
    }
}

/// A value whose only fault is a string that Rust cannot hold: one in another encoding, or with half a surrogate pair.
#[cold]
fn with_repaired_text<T: DeserializeOwned>(json: &[u8]) -> Option<T> {
    let text = String::from_utf8_lossy(json);
    let repaired = cukeproof_text::replace_lone_surrogates(&text);
    serde_json::from_slice(repaired.as_deref().unwrap_or(&text).as_bytes()).ok()
}

/// Those outside strings, which is about the number of values.
fn commas_in(json: &[u8]) -> usize {
    let (mut commas, mut is_in_string, mut escaped_at) = (0, false, None);
    for at in memchr::memchr3_iter(b'"', b'\\', b',', json) {
        match json[at] {
            _ if escaped_at == Some(at) => {}
            b'"' => is_in_string = !is_in_string,
            b'\\' => escaped_at = Some(at + 1),
            _ => commas += usize::from(!is_in_string),
        }
    }
    commas
}
