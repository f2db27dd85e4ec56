//! Splits a file into its batches.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use prost::Message;
use ruzstd::decoding::StreamingDecoder;

use crate::model::Batch;

/// The most that one batch may take, once it is unpacked.
pub const MOST_BYTES_IN_A_BATCH: u64 = 64 << 20;
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
/// The tag of a batch's only field.
const PROTOBUF: u8 = 0x0a;

/// A batch that is not OTLP. It quotes nothing of it, which may hold a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not a whole batch of OTLP")]
#[non_exhaustive]
pub struct BadBatch {
    /// Its line, or its number among batches that are not text.
    pub line: u64,
}

/// Gives `visit` each batch in turn. The input is one request's body, JSON lines, or batches that each follow their
/// length. It, or each of those batches, may be packed with zstd.
///
/// # Errors
/// When the input fails, or a batch is larger than [`MOST_BYTES_IN_A_BATCH`].
pub fn read(mut input: impl Read, mut visit: impl FnMut(Result<Batch, BadBatch>)) -> io::Result<()> {
    read_from(&mut input, &mut visit, true)
}

fn read_from(
    input: &mut dyn Read,
    visit: &mut dyn FnMut(Result<Batch, BadBatch>),
    may_be_packed: bool,
) -> io::Result<()> {
    let mut head = Vec::new();
    input.take(64).read_to_end(&mut head)?;
    let mut input = BufReader::with_capacity(256 << 10, Cursor::new(head.clone()).chain(input));
    match head[..] {
        _ if head.starts_with(ZSTD) && may_be_packed => {
            read_from(&mut Frames { input: Some(input), frame: None }, visit, false)
        }
        [0..=3, _, _, _, PROTOBUF | b'{' | 0x28, ..] | [0, 0, 0, 0, ..] => read_framed(&mut input, visit),
        [PROTOBUF, ..] if !is_json(&head) => {
            whole(input).map(|bytes| visit(Batch::decode(&bytes[..]).or(Err(BadBatch { line: 1 }))))
        }
        _ => read_lines(&mut BufReader::with_capacity(256 << 10, cukeproof_text::decode(input)), visit),
    }
}

/// A line feed is protobuf's first byte too.
fn is_json(head: &[u8]) -> bool {
    head.trim_ascii_start().strip_prefix(b"{").is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
}

fn read_lines(input: &mut dyn BufRead, visit: &mut dyn FnMut(Result<Batch, BadBatch>)) -> io::Result<()> {
    let mut text = Vec::new();
    for line in 1.. {
        text.clear();
        if within_limit(input.take(MOST_BYTES_IN_A_BATCH + 1).read_until(b'\n', &mut text)?)? == 0 {
            break;
        }
        // It is indented, so its lines say nothing of where a batch ends.
        if text.trim_ascii() == b"{" {
            text.extend(whole(&mut *input)?);
        }
        serde_json::Deserializer::from_slice(&text)
            .into_iter()
            .for_each(|batch| visit(batch.or(Err(BadBatch { line }))));
    }
    Ok(())
}

fn read_framed(input: &mut dyn BufRead, visit: &mut dyn FnMut(Result<Batch, BadBatch>)) -> io::Result<()> {
    for line in 1.. {
        let mut length = [0; 4];
        if input.fill_buf()?.is_empty() {
            break;
        }
        let length = input.read_exact(&mut length).map_or(0, |()| u32::from_be_bytes(length));
        let bytes = whole(input.take(length.into()))?;
        let unpacked = if bytes.starts_with(ZSTD) {
            whole(Frames { input: Some(&bytes[..]), frame: None }).ok()
        } else {
            Some(bytes)
        };
        let parse = |bytes: Vec<u8>| {
            if is_json(&bytes) { serde_json::from_slice(&bytes).ok() } else { Batch::decode(&bytes[..]).ok() }
        };
        visit(unpacked.and_then(parse).ok_or(BadBatch { line }));
    }
    Ok(())
}

pub(crate) fn whole(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    within_limit(input.take(MOST_BYTES_IN_A_BATCH + 1).read_to_end(&mut bytes)?).map(|_| bytes)
}

fn within_limit(bytes: usize) -> io::Result<usize> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "a batch of spans may take 64 MiB");
    Some(bytes).filter(|bytes| *bytes as u64 <= MOST_BYTES_IN_A_BATCH).ok_or_else(too_large)
}

/// The content of zstd frames that follow one another. The decoder stops after each.
struct Frames<R: BufRead> {
    input: Option<R>,
    frame: Option<StreamingDecoder<R, ruzstd::decoding::FrameDecoder>>,
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(mut input) = self.input.take() {
                if input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.frame = Some(StreamingDecoder::new(input).map_err(io::Error::other)?);
            }
            let Some(frame) = &mut self.frame else { return Ok(0) };
            match frame.read(buffer)? {
                0 if !buffer.is_empty() => self.input = self.frame.take().map(StreamingDecoder::into_inner),
                count => return Ok(count),
            }
        }
    }
}
