//! Attachments within the page, for a report that is a single file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_envelope::WriteError;

use crate::report::FileSink;

/// Files by their size and name.
type BySize = BTreeMap<(usize, String), Vec<u8>>;

/// Holds attachments until a [single file](crate::report::ReportData::draw_single_file) is drawn.
///
/// It drops the largest as soon as they cannot all fit, so memory does not grow with the run.
#[derive(Debug)]
pub struct EmbeddedFiles {
    limit: u64,
    /// With the bytes that they take in a page.
    kept: Mutex<(BySize, u64)>,
}

impl EmbeddedFiles {
    /// The usual limit, 18 MiB. Encoded once more for mail, that is just under 25 MiB.
    pub const DEFAULT_LIMIT: u64 = 18 << 20;

    /// For a file of at most `limit` bytes.
    pub fn new(limit: u64) -> Self {
        EmbeddedFiles { limit, kept: Mutex::default() }
    }

    pub(in crate::report) fn limit(&self) -> u64 {
        self.limit
    }

    /// The smallest files that fit into `room` bytes of a page.
    pub(in crate::report) fn fitting(&self, room: u64) -> Embedding {
        let (files, _) = &*self.kept();
        let mut used = 0;
        let fits = |(_, bytes): &(_, &Vec<u8>)| {
            used += size_in_page(bytes.len());
            used <= room
        };
        let files = files.iter().take_while(fits).map(|((_, name), bytes)| (name.clone(), STANDARD.encode(bytes)));
        Embedding { limit: self.limit, files: files.collect(), shown: Mutex::default() }
    }

    fn kept(&self) -> MutexGuard<'_, (BySize, u64)> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSink for EmbeddedFiles {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let mut file = Capped { bytes: Vec::new(), limit: self.limit };
        fill(&mut file).map_err(|source| WriteError::Io { path: name.into(), source })?;
        let (files, used) = &mut *self.kept();
        *used += size_in_page(file.bytes.len());
        files.insert((file.bytes.len(), name.to_owned()), file.bytes);
        while let Some(largest) = files.last_entry().filter(|_| *used > self.limit) {
            *used -= size_in_page(largest.remove().len());
        }
        Ok(())
    }
}

fn size_in_page(bytes: usize) -> u64 {
    bytes.div_ceil(3) as u64 * 4
}

/// Stops keeping bytes once there are too many to fit.
struct Capped {
    bytes: Vec<u8>,
    limit: u64,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() as u64 <= self.limit {
            self.bytes.extend(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The files that one drawing of the page holds.
pub(in crate::report) struct Embedding {
    pub limit: u64,
    /// In Base64, by name.
    files: HashMap<String, String>,
    shown: Mutex<HashSet<String>>,
}

/// How the page has a file at one place.
pub(in crate::report) enum Embedded<'e> {
    /// In Base64.
    Here(&'e str),
    /// The page has it already, and holds each file once.
    Earlier,
    LeftOut,
}

impl Embedding {
    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// The bytes that the files take in the page.
    pub fn size(&self) -> u64 {
        self.files.values().map(|content| content.len() as u64).sum()
    }

    pub fn take(&self, name: &str) -> Embedded<'_> {
        let is_new = || self.shown.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        match self.files.get(name) {
            Some(content) if is_new() => Embedded::Here(content),
            Some(_) => Embedded::Earlier,
            None => Embedded::LeftOut,
        }
    }
}
