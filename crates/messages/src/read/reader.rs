use std::fmt;
use std::io::Read;
use std::num::NonZeroUsize;

use super::chunk::Chunker;
use super::decode::Options;
use super::entry::Entry;
use super::error::ReadError;
use super::log::{LogBuilder, ReadLog};
use super::parallel;
use super::parse::Batch;

/// Reads a stream of protocol 12 to 35 in one pass, in UTF-8 or (with a byte order mark) UTF-16.
///
/// Iterate over it and then [`finish`](Self::finish), or give it threads with
/// [`read_parallel`](Self::read_parallel). It buffers its input.
pub struct Reader<R> {
    chunker: Chunker<R>,
    options: Options,
    log: LogBuilder,
    buffer: Vec<u8>,
    ready: std::vec::IntoIter<Entry>,
}

impl<R: Read> Reader<R> {
    /// A tolerant reader that drops attachment bodies.
    pub fn new(input: R) -> Self {
        Reader {
            chunker: Chunker::new(input),
            options: Options { attachment_bodies: false, picture_bodies: true, match_arguments: true },
            log: LogBuilder::default(),
            buffer: Vec::new(),
            ready: Vec::new().into_iter(),
        }
    }

    /// Whether to hold each line to the published schemas.
    ///
    /// The messages are the same in both modes. A tolerant reader logs only what it could not
    /// understand. A strict one also logs unknown fields, and whatever is rejected by the newest
    /// schema at or below the stream's declared version and by every later one. Below protocol 19,
    /// or with no `meta`, it checks only what outcomes need.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.log.strict = strict;
        self
    }

    /// Whether attachments keep their `body`. By default it is checked and left empty.
    #[must_use]
    pub fn keep_attachment_bodies(mut self, keep: bool) -> Self {
        self.options.attachment_bodies = keep;
        self
    }

    /// Whether the [bodies that are kept](Self::keep_attachment_bodies) include those of pictures and videos, as they
    /// do by default.
    #[must_use]
    pub fn keep_picture_bodies(mut self, keep: bool) -> Self {
        self.options.picture_bodies = keep;
        self
    }

    /// Whether test steps keep `step_match_arguments_lists`, as they do by default. Dropping them is faster.
    #[must_use]
    pub fn keep_match_arguments(mut self, keep: bool) -> Self {
        self.options.match_arguments = keep;
        self
    }

    /// The counts and problems of what has been read.
    pub fn finish(self) -> ReadLog {
        self.log.finish()
    }

    /// Reads to the end, parsing on up to `threads` threads (the caller's among them).
    ///
    /// `visit` gets the same entries in the same order as the iterator gives, one at a time.
    ///
    /// # Errors
    /// When the input fails or a line is past a limit.
    pub fn read_parallel(
        mut self,
        threads: NonZeroUsize,
        mut visit: impl FnMut(Entry) + Send,
    ) -> Result<ReadLog, ReadError>
    where
        R: Send,
    {
        self.ready.for_each(&mut visit);
        parallel::read(self.chunker, self.options, threads, &mut self.log, &mut visit)?;
        Ok(self.log.finish())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(entry) = self.ready.next() {
                return Some(Ok(entry));
            }
            let mut batch = Batch::default();
            if let Err(error) = self.chunker.next(&mut self.buffer)?.and_then(|chunk| batch.parse(chunk, self.options))
            {
                self.chunker.end();
                return Some(Err(ReadError::after(self.log.lines, error)));
            }
            self.log.absorb(&mut batch);
            self.ready = batch.entries.into_iter();
        }
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("options", &self.options).field("lines", &self.log.lines).finish_non_exhaustive()
    }
}
