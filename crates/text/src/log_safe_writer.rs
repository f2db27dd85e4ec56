use std::io::{self, Write};

/// Passes JSON or XML on, with one character escaped wherever a CI service could take the text for a command. A parser
/// reads the same values. Give it large pieces, as a [`BufWriter`](io::BufWriter) does.
///
/// ```
/// use std::io::Write;
///
/// let mut safe = Vec::new();
/// cukeproof_text::LogSafeWriter::json(&mut safe).write_all(br#""a ##[error] ::error::b std::io""#)?;
/// assert_eq!(safe, br#""a ##\u005berror] ::\u0065rror::b std::io""#);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct LogSafeWriter<W> {
    output: W,
    escape: fn(u8) -> String,
    /// The last bytes that were passed on.
    tail: [u8; 4],
    is_line_blank: bool,
}

impl<W: Write> LogSafeWriter<W> {
    /// For JSON.
    pub fn json(output: W) -> Self {
        Self::new(output, |byte| format!("\\u{byte:04x}"))
    }

    /// For XML without CDATA sections.
    pub fn xml(output: W) -> Self {
        Self::new(output, |byte| format!("&#{byte};"))
    }

    fn new(output: W, escape: fn(u8) -> String) -> Self {
        LogSafeWriter { output, escape, tail: *b"\n\n\n\n", is_line_blank: true }
    }

    fn pass_on(&mut self, bytes: &[u8]) -> io::Result<()> {
        for byte in &bytes[bytes.len().saturating_sub(self.tail.len())..] {
            self.tail = [self.tail[1], self.tail[2], self.tail[3], *byte];
        }
        // Outside ASCII there are spaces too, which a CI service may trim.
        let last_mark = bytes.iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | 0x80..));
        self.is_line_blank = last_mark.map_or(self.is_line_blank, |byte| matches!(byte, b'\n' | b'\r'));
        self.output.write_all(bytes)
    }

    fn continues_command(&self, next: u8) -> bool {
        match self.tail {
            [.., b'#', b'#'] => next == b'[' || next.is_ascii_alphabetic(),
            [b'\\', _, b':', b':'] => next.is_ascii_alphabetic(),
            [_, before, b':', b':'] => next.is_ascii_alphabetic() && !before.is_ascii_alphanumeric(),
            _ => next == b':' && self.is_line_blank,
        }
    }
}

impl<W: Write> Write for LogSafeWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = bytes;
        while let Some((&first, others)) = rest.split_first() {
            if self.continues_command(first) {
                self.pass_on((self.escape)(first).as_bytes())?;
                rest = others;
                continue;
            }
            let is_mark = matches!(first, b':' | b'#');
            let plain = if is_mark { 0 } else { memchr::memchr2(b':', b'#', others).unwrap_or(others.len()) };
            self.pass_on(&rest[..=plain])?;
            rest = &others[plain..];
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
