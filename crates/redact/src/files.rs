//! The text in an attached file: as it is, or within a zip, gzip or Base64.

use std::io::{self, Cursor, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_rollup::{TextKind, TextRewriter};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::Pass;

/// What one attachment may unpack to.
const MOST_BYTES: u64 = 1 << 30;
const DEEPEST_PACKING: usize = 4;
/// So much of a file shows whether it is text.
const HEAD_BYTES: usize = 1024;

/// A file whose text cannot be read, and which therefore must not be published. It is worded to follow "because".
#[derive(Debug, thiserror::Error)]
#[error("it cannot be searched for secrets: {0}")]
pub struct UnsafeFile(#[from] io::Error);

impl Pass<'_> {
    /// All of a file that may hold text. None for a picture, a video or another binary file, which is not read.
    ///
    /// # Errors
    /// When it cannot be read, or is larger than 1 GiB.
    pub fn read_if_text<R: Read>(open: impl Fn() -> io::Result<R>) -> Result<Option<Vec<u8>>, UnsafeFile> {
        let mut head = Vec::new();
        open()?.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self::looks_into(&head).then(|| read_within(open()?, &mut { MOST_BYTES })).transpose()?)
    }

    /// Whether it starts with more control characters than any text has, and is not packed.
    pub(crate) fn is_noise(head: &[u8]) -> bool {
        let controls = head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
        controls > head.len() / 20 && !(is_zip(head) || is_gzip(head) || is_utf16(head))
    }

    pub(crate) fn looks_into(head: &[u8]) -> bool {
        let head = &head[..head.len().min(HEAD_BYTES)];
        let is_binary =
            head.contains(&0) || [&b"%PDF"[..], b"\x89PNG", b"\xff\xd8", b"GIF8"].iter().any(|it| head.starts_with(it));
        is_zip(head) || is_gzip(head) || is_utf16(head) || !is_binary
    }

    /// Passes over a file's content, and returns what is to replace it, if anything.
    ///
    /// # Errors
    /// When it is a zip or gzip that is damaged, encrypted or unpacks to more than 1 GiB.
    pub fn file(&mut self, content: &[u8]) -> Result<Option<Vec<u8>>, UnsafeFile> {
        let mut allowance = MOST_BYTES;
        Ok(if self.redactor().is_off() { None } else { self.packed(content, &mut allowance, 0)? })
    }

    fn packed(&mut self, content: &[u8], allowance: &mut u64, depth: usize) -> io::Result<Option<Vec<u8>>> {
        if !Self::looks_into(content) {
            return Ok(None);
        }
        if depth > DEEPEST_PACKING {
            return Err(io::Error::other("it is packed too many times over"));
        }
        if is_zip(content) {
            return self.zip(content, allowance, depth);
        }
        if is_gzip(content) {
            let unpacked = read_within(MultiGzDecoder::new(content), allowance)?;
            let Some(hidden) = self.packed(&unpacked, allowance, depth + 1)? else { return Ok(None) };
            let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
            return gzip.write_all(&hidden).and_then(|()| gzip.finish()).map(Some);
        }
        if let Some((prefix, decoded)) = packed_in_base64(content) {
            let hidden = self.packed(&decoded, allowance, depth + 1)?;
            return Ok(hidden.map(|hidden| [prefix, STANDARD.encode(hidden).as_bytes()].concat()));
        }
        let decoded =
            if is_utf16(content) { read_within(cukeproof_text::decode(content), allowance)? } else { Vec::new() };
        let text = String::from_utf8_lossy(if is_utf16(content) { &decoded } else { content });
        Ok(self.rewrite(TextKind::Output, &text).map(String::into_bytes))
    }

    /// Members keep their names and order, so that a browser's trace still opens.
    fn zip(&mut self, content: &[u8], allowance: &mut u64, depth: usize) -> io::Result<Option<Vec<u8>>> {
        let (mut archive, mut changed) = (ZipArchive::new(Cursor::new(content))?, Vec::new());
        for index in 0..archive.len() {
            let member = read_within(archive.by_index(index)?, allowance)?;
            changed.push(self.packed(&member, allowance, depth + 1)?);
        }
        if changed.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (index, hidden) in changed.into_iter().enumerate() {
            let member = archive.by_index_raw(index)?;
            match hidden {
                Some(hidden) => {
                    zip.start_file(String::from_utf8_lossy(member.name_raw()), SimpleFileOptions::default())?;
                    zip.write_all(&hidden)?;
                }
                None => zip.raw_copy_file(member)?,
            }
        }
        Ok(Some(zip.finish()?.into_inner()))
    }
}

fn is_zip(content: &[u8]) -> bool {
    content.starts_with(b"PK\x03\x04")
}

fn is_gzip(content: &[u8]) -> bool {
    content.starts_with(b"\x1f\x8b")
}

fn is_utf16(content: &[u8]) -> bool {
    content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff")
}

/// A file that was attached as Base64 text or as a `data:` URI, with what comes before its Base64.
fn packed_in_base64(content: &[u8]) -> Option<(&[u8], Vec<u8>)> {
    let comma =
        content.iter().take(HEAD_BYTES).position(|byte| *byte == b',').filter(|_| content.starts_with(b"data:"));
    let (prefix, encoded) = content.split_at(comma.map_or(0, |comma| comma + 1));
    let is_encoded = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(byte);
    // A short word, or a token, can be valid Base64 by chance.
    (encoded.len() > HEAD_BYTES / 8 && encoded.iter().take(HEAD_BYTES).all(is_encoded)).then_some(())?;
    let digits: Vec<_> = encoded.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let decoded = STANDARD.decode(digits).ok()?;
    let is_file =
        is_zip(&decoded) || is_gzip(&decoded) || str::from_utf8(&decoded).is_ok() || decoded.len() > 4 * HEAD_BYTES;
    is_file.then_some((prefix, decoded))
}

fn read_within(input: impl Read, allowance: &mut u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let count = input.take(*allowance + 1).read_to_end(&mut bytes)? as u64;
    *allowance = allowance.checked_sub(count).ok_or_else(|| io::Error::other("it unpacks to more than 1 GiB"))?;
    Ok(bytes)
}
