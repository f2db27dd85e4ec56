//! Decodes a chunk of lines. It needs nothing from other chunks, so any thread can do it.

use std::fmt;

use cukeproof_text::replace_lone_surrogates;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::chunk::ChunkError;
use super::decode::{Context, MAX_LIST_BYTES, Options};
use super::entry::Entry;
use super::fault::{Fault, FaultKind, shorten};
use super::general::{Fields, Members, Stopped};
use super::resemblance::may_have_been_message;
use crate::Message;

/// What is wrong with a line.
#[derive(Debug)]
pub(crate) enum LineFault {
    NotUtf8,
    NotJson,
    OpensList,
    TooDeep,
    /// The input ends inside a JSON value.
    CutShort,
    NoMessage,
    SeveralMessages,
    UnknownMessage(String),
    Field(Fault),
    /// The line was passed over for this fault, and looks like a message.
    Lost(Box<LineFault>),
}

/// A parsed chunk. Lines count from 1 within it.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub lines: u64,
    pub entries: Vec<Entry>,
    pub faults: Vec<(u64, LineFault)>,
}

impl Batch {
    pub fn parse(&mut self, chunk: &[u8], options: Options) -> Result<(), ChunkError> {
        let mut cx = Context::new(options);
        let (all_text, mut start) = (simdutf8::basic::from_utf8(chunk).ok(), 0);
        self.lines = 0;
        while start < chunk.len() {
            let line_break = memchr::memchr(b'\n', &chunk[start..]).map(|offset| start + offset);
            let bytes = &chunk[start..line_break.unwrap_or(chunk.len())];
            let text = all_text.and_then(|all| all.get(start..start + bytes.len()));
            start += bytes.len() + 1;
            self.lines += 1;
            match text.map_or_else(|| std::str::from_utf8(bytes), Ok) {
                Ok(text) => self.parse_line(text, line_break.is_none(), &mut cx),
                Err(error) => {
                    // No length means that the bytes stop in mid-character: a cut, not an encoding.
                    if error.error_len().is_some() {
                        self.faults.push((self.lines, LineFault::NotUtf8));
                    }
                    self.parse_line(&String::from_utf8_lossy(bytes), line_break.is_none(), &mut cx);
                }
            }
            if cx.list_bytes > MAX_LIST_BYTES {
                return Err(ChunkError::TooManyValues { line: self.lines });
            }
        }
        Ok(())
    }

    fn parse_line(&mut self, text: &str, unterminated: bool, cx: &mut Context) {
        // Joining files puts their byte order marks in mid-stream.
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        if text.is_empty() {
            return;
        }
        cx.start_line();
        if Message::scan(text, cx, |message| self.entries.push(Entry { line: self.lines, message })).is_some() {
            return;
        }
        cx.start_line();
        let (entries, faults) = (self.entries.len(), self.faults.len());
        let mut parsed = self.parse_values(text, cx);
        if parsed.is_err()
            && let Some(repaired) = replace_lone_surrogates(text)
        {
            self.entries.truncate(entries);
            self.faults.truncate(faults);
            cx.start_line();
            parsed = self.parse_values(&repaired, cx);
        }
        let delivered = self.entries.len() - entries;
        if let Err(error) = &parsed {
            let fault = match error.classify() {
                _ if text == "[" || text.starts_with("[{") => LineFault::OpensList,
                serde_json::error::Category::Eof if unterminated => LineFault::CutShort,
                _ if error.to_string().starts_with("recursion limit") => LineFault::TooDeep,
                _ if serde_json::from_str::<IgnoredAny>(text).is_ok() => LineFault::NoMessage,
                _ => LineFault::NotJson,
            };
            self.faults.push((self.lines, fault));
        }
        if (parsed.is_err() || delivered == 0)
            && may_have_been_message(after_values(text, delivered), parsed.is_ok())
            && self.faults.len() > faults
            && let Some((line, fault)) = self.faults.pop()
        {
            self.faults.push((line, LineFault::Lost(Box::new(fault))));
        }
    }

    /// Joining files that lack a final line feed puts two values on a line, and neither may be lost.
    fn parse_values(&mut self, text: &str, cx: &mut Context) -> serde_json::Result<()> {
        let mut json = serde_json::Deserializer::from_str(text);
        self.parse_value(&mut json, cx)?;
        let mut several = false;
        while json.end().is_err() {
            self.parse_value(&mut json, cx)?;
            if !std::mem::replace(&mut several, true) {
                self.faults.push((self.lines, LineFault::SeveralMessages));
            }
        }
        Ok(())
    }

    fn parse_value<'de, D: Deserializer<'de>>(&mut self, json: D, cx: &mut Context) -> Result<(), D::Error> {
        let entries = self.entries.len();
        cx.faults.clear();
        let parsed = json.deserialize_map(Line { batch: self, cx });
        if parsed.is_err() {
            self.entries.truncate(entries);
        }
        parsed
    }
}

/// What follows the first `count` JSON values.
fn after_values(text: &str, count: usize) -> &str {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.by_ref().take(count).for_each(drop);
    text.get(values.byte_offset()..).unwrap_or(text)
}

struct Line<'a> {
    batch: &'a mut Batch,
    cx: &'a mut Context,
}

impl<'de> Visitor<'de> for Line<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a message")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        Members::read(map, |fields| self.read(fields))
    }
}

impl Line<'_> {
    fn read(self, fields: &mut dyn Fields<'_>) -> Result<(), Stopped> {
        let Line { batch, cx } = self;
        let line = batch.lines;
        let (mut known, mut unknown) = (0, 0);
        while let Some(key) = fields.next_key()? {
            if Message::decode(&key, fields, cx, &mut |message| batch.entries.push(Entry { line, message }))? {
                known += 1;
            } else {
                unknown += 1;
                cx.note_unknown(0, &key);
                fields.skip_value()?;
            }
        }
        match (known, unknown, cx.faults.as_slice()) {
            (1, _, []) => return Ok(()),
            (1, _, _) => {}
            (0, 1, [Fault { kind: FaultKind::Unknown, path, .. }]) => {
                batch.faults.push((line, LineFault::UnknownMessage(shorten(&path[0]).to_owned())));
                return Ok(());
            }
            (0, _, _) => {
                batch.faults.push((line, LineFault::NoMessage));
                return Ok(());
            }
            _ => batch.faults.push((line, LineFault::SeveralMessages)),
        }
        batch.faults.extend(cx.faults.drain(..).map(|fault| (line, LineFault::Field(fault))));
        Ok(())
    }
}
