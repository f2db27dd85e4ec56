//! Attachments within the page, for a report that is a single file.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_envelope::WriteError;
use tempfile::SpooledTempFile;

use crate::report::FileSink;

/// Holds attachments until a [single file](crate::report::ReportData::draw_single_file) is drawn.
///
/// Which of them to keep is known only when the run has been read, so past the limit they wait in a temporary file.
#[derive(Debug)]
pub struct EmbeddedFiles {
    limit: u64,
    store: Mutex<Store>,
}

#[derive(Debug)]
struct Store {
    bytes: SpooledTempFile,
    /// Where in `bytes` each file lies, by its name.
    places: HashMap<String, Range<u64>>,
}

impl EmbeddedFiles {
    /// The usual limit, 18 MiB. Encoded once more for mail, that is just under 25 MiB.
    pub const DEFAULT_LIMIT: u64 = 18 << 20;

    /// For a file of at most `limit` bytes.
    pub fn new(limit: u64) -> Self {
        let bytes = SpooledTempFile::new(limit.try_into().unwrap_or(usize::MAX));
        EmbeddedFiles { limit, store: Mutex::new(Store { bytes, places: HashMap::new() }) }
    }

    pub(in crate::report) fn limit(&self) -> u64 {
        self.limit
    }

    /// The files that fit into `room` bytes of a page: the `preferred` ones and then the rest, each from the smallest up.
    pub(in crate::report) fn fitting(&self, room: u64, preferred: &HashSet<&str>) -> Result<Embedding, WriteError> {
        let Store { bytes, places } = &mut *self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let size_in_page = |place: &Range<u64>| (place.end - place.start).div_ceil(3) * 4;
        let mut in_order: Vec<_> = places.iter().filter(|(_, place)| size_in_page(place) <= room).collect();
        in_order.sort_by_key(|(name, place)| (!preferred.contains(name.as_str()), size_in_page(place), *name));
        let (mut files, mut used) = (HashMap::new(), 0);
        for (name, place) in in_order {
            used += size_in_page(place);
            if used > room {
                break;
            }
            let mut content = vec![0; (place.end - place.start) as usize];
            let read = bytes.seek(SeekFrom::Start(place.start)).and_then(|_| bytes.read_exact(&mut content));
            read.map_err(|source| WriteError::Io { path: name.into(), source })?;
            files.insert(name.clone(), STANDARD.encode(content));
        }
        Ok(Embedding { limit: self.limit, files, shown: Mutex::default() })
    }
}

impl FileSink for EmbeddedFiles {
    fn write(&self, name: &str, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let Store { bytes, places } = &mut *self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let mut append = || {
            let start = bytes.seek(SeekFrom::End(0))?;
            fill(bytes)?;
            Ok(start..bytes.stream_position()?)
        };
        places.insert(name.to_owned(), append().map_err(|source| WriteError::Io { path: name.into(), source })?);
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
