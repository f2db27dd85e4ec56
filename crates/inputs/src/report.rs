use std::io::Read;
use std::sync::{Arc, OnceLock};

use cukeproof_envelope::{Envelope, LocateError, MAX_ENVELOPE_BYTES, ReadError, locate, relative_location};

use crate::file::InputFile;

/// A conformance report's envelope, and the files that it may point to. The envelope is read once, however
/// often it is asked for, so that all who ask see the same bytes.
#[derive(Clone, Debug)]
pub struct ReportFiles {
    envelope: InputFile,
    bytes: Arc<OnceLock<Vec<u8>>>,
    results: Option<InputFile>,
    neighbours: Vec<InputFile>,
}

impl ReportFiles {
    /// The report with this envelope. One on disk finds its other files in its folder.
    pub fn new(envelope: InputFile) -> Self {
        ReportFiles { envelope, bytes: Arc::default(), results: None, neighbours: Vec::new() }
    }

    /// Takes the results from this file, wherever the envelope says that they are.
    #[must_use]
    pub fn with_results(self, results: InputFile) -> Self {
        ReportFiles { results: Some(results), ..self }
    }

    /// Adds files for an envelope in memory to find by their names, such as a signature bundle.
    #[must_use]
    pub fn with_neighbours(mut self, files: impl IntoIterator<Item = InputFile>) -> Self {
        self.neighbours.extend(files);
        self
    }

    /// The files that it can find by name, if its envelope is in memory or in a zip.
    pub fn neighbours(&self) -> &[InputFile] {
        &self.neighbours
    }

    /// The envelope's file.
    pub fn envelope_file(&self) -> &InputFile {
        &self.envelope
    }

    /// The envelope's bytes, with gzip undone. One that is too large is cut just past the limit.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn envelope_bytes(&self) -> Result<&[u8], ReadError> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        let read = self.envelope.open().and_then(|it| it.take(MAX_ENVELOPE_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|source| ReadError::Io { path: self.envelope.name().to_owned(), source })?;
        Ok(self.bytes.get_or_init(|| bytes))
    }

    /// The envelope, [leniently](Envelope::read).
    ///
    /// # Errors
    /// When it cannot be read, or is not an envelope.
    pub fn envelope(&self) -> Result<Envelope, ReadError> {
        Envelope::from_slice(self.envelope_bytes()?)
    }

    /// The file that holds the results of `envelope`, which is this report's.
    ///
    /// # Errors
    /// As [`beside`](Self::beside).
    pub fn results(&self, envelope: &Envelope) -> Result<InputFile, LocateError> {
        if let Some(results) = &self.results {
            return Ok(results.clone());
        }
        let location = &envelope.results.location;
        self.beside(location).or_else(|error| self.beside(&format!("{location}.gz")).map_err(|_| error))
    }

    /// The file at a location that the envelope gives, in or under the envelope's folder.
    ///
    /// # Errors
    /// When the location leads anywhere else, or to no file.
    pub fn beside(&self, location: &str) -> Result<InputFile, LocateError> {
        if let Some(path) = self.envelope.disk_path() {
            return locate(path, location).map(InputFile::on_disk);
        }
        let name = self.envelope.name().with_file_name(relative_location(location)?);
        let found = self.neighbours.iter().find(|file| file.name() == name);
        found.cloned().ok_or_else(|| LocateError::Missing { location: location.to_owned() })
    }

    /// The files that may hold its signature: the one that `envelope` names as its attestation, then
    /// `NAME.sigstore.json`, then `NAME.json.sigstore.json`, as Sigstore's own clients call it.
    ///
    /// # Errors
    /// When the system cannot say whether one is there.
    pub fn bundles(&self, envelope: Option<&Envelope>) -> Result<Vec<InputFile>, LocateError> {
        let name = self.envelope.name().file_name().unwrap_or_default().to_string_lossy();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        // The `./` keeps a name with a colon from being taken for a URL.
        let usual =
            [name.rsplit_once('.').map_or(name, |(stem, _)| stem), name].map(|it| format!("./{it}.sigstore.json"));
        let named = envelope.and_then(|envelope| envelope.provenance.as_ref()?.attestation.as_ref());
        let mut bundles = Vec::new();
        for location in named.into_iter().chain(&usual) {
            match self.beside(location) {
                // Naming results as an attestation must neither hide them nor pass for a signature.
                Ok(file) if !file.format().is_ok_and(|format| format.holds_results()) => bundles.push(file),
                Err(error @ LocateError::Io { .. }) => return Err(error),
                _ => {}
            }
        }
        Ok(bundles)
    }

    /// The files besides the envelope that belong to the report. A damaged envelope still owns the stream of its
    /// own name, which must not pass as a bare one.
    pub(crate) fn other_files(&self) -> Vec<InputFile> {
        let envelope = self.envelope().ok();
        let own_name = || {
            let stem = self.envelope.name().file_stem()?.to_str()?;
            self.beside(&format!("./{stem}.ndjson")).ok()
        };
        let results = envelope.as_ref().and_then(|it| self.results(it).ok()).or_else(own_name);
        let bundles = self.bundles(envelope.as_ref()).unwrap_or_default();
        results.into_iter().chain(bundles).filter(|file| file.identity() != self.envelope.identity()).collect()
    }
}

impl PartialEq for ReportFiles {
    fn eq(&self, other: &Self) -> bool {
        (&self.envelope, &self.results, &self.neighbours) == (&other.envelope, &other.results, &other.neighbours)
    }
}

impl Eq for ReportFiles {}
