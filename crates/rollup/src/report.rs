use std::path::Path;

use cukeproof_envelope::Envelope;
use cukeproof_inputs::{InputFile, ReportFiles};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Capabilities, Claim, OpenError, Run, RunBuilder, RunData};

/// An OpenFeature provider conformance report: an envelope and the run that it points to.
///
/// It serialises as a [`ReportRecord`].
#[derive(Debug)]
pub struct Report {
    envelope: Envelope,
    run: Run,
}

/// What a [`Report`] serialises as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReportRecord {
    /// What the provider claims.
    pub envelope: Envelope,
    /// The state of each capability.
    pub capabilities: Capabilities,
    /// What happened.
    pub run: RunData,
}

impl Report {
    /// Reads an envelope and its results, on the calling thread.
    ///
    /// # Errors
    /// When either cannot be found or read. A wrong digest is one of the run's [warnings](Run::warnings), and
    /// makes it incomplete.
    pub fn open(path: impl AsRef<Path>) -> Result<Report, OpenError> {
        Report::read(ReportFiles::new(InputFile::on_disk(path.as_ref())))
    }

    /// The same for files that may be in memory.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn read(files: ReportFiles) -> Result<Report, OpenError> {
        let envelope = files.envelope().map_err(|error| OpenError::envelope(files.envelope_file().name(), error))?;
        Ok(Report { envelope, run: RunBuilder::new().open(&[files.into()])? })
    }

    /// What the provider claims.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// What happened.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The state of each capability.
    pub fn capabilities(&self) -> Capabilities {
        Claim::new(&self.envelope).capabilities(&self.run)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Report", 3)?;
        fields.serialize_field("envelope", &self.envelope)?;
        fields.serialize_field("capabilities", &self.capabilities())?;
        fields.serialize_field("run", &self.run)?;
        fields.end()
    }
}
