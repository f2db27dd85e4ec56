//! Writes `matrix.json`, and reads it back.

use std::io::{self, Read, Write};

use serde::Deserialize;

use super::model::Matrix;
use crate::{json, layout};

/// Why a stored matrix could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadMatrixError {
    /// The input failed, or is not text.
    #[error("cannot read the matrix: {0}")]
    Io(io::Error),
    /// It is not a matrix.
    #[error("this is not a matrix.json: {0}")]
    Malformed(serde_json::Error),
    /// Its format is not one that this release knows.
    #[error("the matrix has schemaVersion {0}, which this version of cukeproof does not read")]
    Version(u32),
}

// Written out, since `#[from]` would make the cause a source that the message repeats.
impl From<io::Error> for ReadMatrixError {
    fn from(cause: io::Error) -> Self {
        ReadMatrixError::Io(cause)
    }
}

impl From<serde_json::Error> for ReadMatrixError {
    fn from(cause: serde_json::Error) -> Self {
        ReadMatrixError::Malformed(cause)
    }
}

impl Matrix {
    /// Reads a `matrix.json`. Fields that a later release added are ignored. Nothing is verified again.
    ///
    /// # Errors
    /// When `input` fails, is not a matrix, or has a later `schemaVersion`.
    pub fn read_json(input: impl Read) -> Result<Matrix, ReadMatrixError> {
        Matrix::parse(&io::read_to_string(cukeproof_text::decode(input))?)
    }

    fn parse(text: &str) -> Result<Matrix, ReadMatrixError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        struct Header {
            schema_version: u32,
        }

        match serde_json::from_str::<Header>(text)?.schema_version {
            Matrix::SCHEMA_VERSION => Ok(serde_json::from_str::<Matrix>(text)?.with_missing_addresses()),
            other => Err(ReadMatrixError::Version(other)),
        }
    }

    /// Writes it as `matrix.json`. The same matrix gives the same bytes.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write_json(&self, output: impl Write) -> io::Result<()> {
        json::write(self, output)
    }

    /// Release 0.1.0 stored no addresses. Those of its site follow from the ids.
    fn with_missing_addresses(mut self) -> Matrix {
        let counted = self.reports.iter_mut().map(|it| (&it.id, &mut it.address));
        let all = counted.chain(self.uncounted.iter_mut().map(|it| (&it.id, &mut it.address)));
        all.filter(|(_, address)| address.is_empty()).for_each(|(id, address)| address.clone_from(id));
        for report in self.reports.iter_mut().filter(|report| report.run.is_empty()) {
            report.badge = layout::report_badge(&report.id);
            (report.page, report.run) = (layout::run_page(&report.id), layout::run_page(&report.id));
        }
        let counted = self.reports.iter().map(|report| (&report.id, &report.provider));
        let uncounted = self.uncounted.iter().filter_map(|input| Some((&input.id, input.provider.as_ref()?)));
        for (id, provider) in counted.chain(uncounted) {
            self.id_owners.entry(id.clone()).or_insert_with(|| provider.into());
        }
        self
    }
}
