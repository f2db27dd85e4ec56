use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use crate::limits::{BYTES_IN_A_SCENARIO, VALUES_IN_A_SCENARIO};

/// Where the parser is, as its reader sees it.
#[derive(Default)]
pub(super) struct Position {
    pub line: Cell<u64>,
    /// The bytes, and the commas outside strings, since the last scenario or feature began.
    pub of_scenario: Cell<(usize, usize)>,
    pub passed_limit: Cell<Option<&'static str>>,
}

/// Gives out no more than a line at a time, so that the position is the parser's even behind a buffer.
pub(super) struct LineCounter<'a> {
    input: BufReader<&'a mut dyn Read>,
    position: &'a Position,
    line_ended: bool,
    is_in_string: bool,
    follows_backslash: bool,
}

impl<'a> LineCounter<'a> {
    pub fn new(input: &'a mut dyn Read, position: &'a Position) -> Self {
        let input = BufReader::with_capacity(64 << 10, input);
        LineCounter { input, position, line_ended: true, is_in_string: false, follows_backslash: false }
    }

    fn count_values(&mut self, bytes: &[u8]) -> usize {
        let (mut commas, mut escaped_at) = (0, self.follows_backslash.then_some(0));
        for at in memchr::memchr3_iter(b'"', b'\\', b',', bytes) {
            match bytes[at] {
                _ if escaped_at == Some(at) => {}
                b'"' => self.is_in_string = !self.is_in_string,
                b'\\' => escaped_at = Some(at + 1),
                _ => commas += usize::from(!self.is_in_string),
            }
        }
        self.follows_backslash = escaped_at == Some(bytes.len());
        commas
    }
}

impl Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = self.input.fill_buf()?;
        let available = &available[..available.len().min(buffer.len())];
        if available.is_empty() {
            return Ok(0);
        }
        let position = self.position;
        position.line.set(position.line.get() + u64::from(self.line_ended));
        self.is_in_string &= !self.line_ended;
        let line_end = memchr::memchr(b'\n', available);
        self.line_ended = line_end.is_some();
        let count = line_end.map_or(available.len(), |at| at + 1);
        buffer[..count].copy_from_slice(&available[..count]);
        self.input.consume(count);
        let (bytes, values) = position.of_scenario.get();
        let (bytes, values) = (bytes + count, values + self.count_values(&buffer[..count]));
        position.of_scenario.set((bytes, values));
        position.passed_limit.set(BYTES_IN_A_SCENARIO.check(bytes).and(VALUES_IN_A_SCENARIO.check(values)).err());
        position.passed_limit.get().map_or(Ok(count), |limit| Err(io::Error::other(limit)))
    }
}
