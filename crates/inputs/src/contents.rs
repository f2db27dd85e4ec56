use std::fmt;
use std::io::{self, Chain, Cursor, Read, Seek, SeekFrom};

use cukeproof_text::{Decoded, decode};
use flate2::read::MultiGzDecoder;
use tempfile::SpooledTempFile;

use crate::format::Format;
use crate::recognise::{self, HEAD_BYTES};
use crate::search::{SearchResult, search};

/// Text that was searched for results goes to a temporary file past this size.
const SEARCHED_BYTES_IN_MEMORY: usize = 4 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A reader with the bytes that were looked at put back in front of it.
type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

/// Bytes from anywhere, with gzip undone and their [`Format`] known. It reads its input once, so a pipe will do.
///
/// Damaged gzip gives all that it can before it fails.
pub struct Contents<R> {
    head: Cursor<Vec<u8>>,
    format: Format,
    /// What stopped the head from being read in full, to be returned when reading gets there.
    failure: Option<io::Error>,
    rest: Unpacker<R>,
}

enum Unpacker<R> {
    Plain(Peeked<R>),
    Gzip(Box<MultiGzDecoder<Peeked<R>>>),
}

impl<R: Read> Contents<R> {
    /// Reads the start of `input`.
    ///
    /// # Errors
    /// When it fails at once.
    pub fn new(mut input: R) -> io::Result<Self> {
        let mut magic = Vec::new();
        input.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
        let is_gzip = magic == GZIP_MAGIC;
        let input = Cursor::new(magic).chain(input);
        let mut rest =
            if is_gzip { Unpacker::Gzip(Box::new(MultiGzDecoder::new(input))) } else { Unpacker::Plain(input) };
        let mut head = Vec::with_capacity(HEAD_BYTES);
        let failure = rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head).err();
        Ok(Contents { format: recognise::by_head(&head), head: Cursor::new(head), failure, rest })
    }

    /// What its start shows it to be.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether it is stored with gzip.
    pub fn is_gzip(&self) -> bool {
        matches!(self.rest, Unpacker::Gzip(_))
    }

    /// Its start, as text.
    pub fn head(&self) -> String {
        recognise::text_of(self.head.get_ref())
    }

    /// What it is, reading to the end if its start shows no results.
    pub(crate) fn format_of_whole(self) -> io::Result<Format> {
        let by_head = self.format;
        if self.is_settled() { Ok(by_head) } else { Ok(search(&mut decode(self), by_head, &mut io::sink())?.format) }
    }

    /// What it is, and its bytes from where its results start. Lines keep their numbers.
    ///
    /// # Errors
    /// When it cannot be read that far.
    pub fn into_results(self) -> io::Result<(Format, Results<R>)> {
        let by_head = self.format;
        if self.is_settled() {
            return Ok((by_head, Results(Source::FromStart(self))));
        }
        let (mut rest, mut searched) = (decode(self), SpooledTempFile::new(SEARCHED_BYTES_IN_MEMORY));
        let SearchResult { format, preamble: (bytes, lines) } = search(&mut rest, by_head, &mut searched)?;
        searched.seek(SeekFrom::Start(bytes))?;
        Ok((format, Results(Source::Searched(Box::new(io::repeat(b'\n').take(lines).chain(searched).chain(rest))))))
    }

    /// Whether nothing after its start could change its format.
    fn is_settled(&self) -> bool {
        use Format::*;
        self.format.holds_results()
            || matches!(self.format, SignatureBundle | Zip | Archive(_) | Compressed(_) | Encoded(_) | Media)
    }
}

impl<R: Read> Read for Contents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 if !buffer.is_empty() => self.failure.take().map_or_else(|| self.rest.read(buffer), Err),
            count => Ok(count),
        }
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match self {
            Unpacker::Plain(input) => input.read(buffer),
            Unpacker::Gzip(input) => input.read(buffer).map_err(|error| match error.kind() {
                InvalidData | InvalidInput | UnexpectedEof => {
                    io::Error::new(InvalidData, format!("its gzip is damaged or cut short ({error})"))
                }
                _ => error,
            }),
        }
    }
}

impl<R> fmt::Debug for Contents<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents").field("format", &self.format).finish_non_exhaustive()
    }
}

/// What [`Contents::into_results`] returns.
pub struct Results<R>(Source<R>);

/// Blank lines in place of a preamble, the rest of what was searched, and what was not.
type Searched<R> = Chain<Chain<io::Take<io::Repeat>, SpooledTempFile>, Decoded<Contents<R>>>;

enum Source<R> {
    FromStart(Contents<R>),
    Searched(Box<Searched<R>>),
}

impl<R: Read> Read for Results<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Source::FromStart(contents) => contents.read(buffer),
            Source::Searched(text) => text.read(buffer),
        }
    }
}

impl<R> fmt::Debug for Results<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").finish_non_exhaustive()
    }
}
