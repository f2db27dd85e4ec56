//! Writes `matrix.json`, and reads it back.

use std::io::{self, Read, Write};

use cukeproof_rollup::CapabilityState;
use cukeproof_verify::{Completeness, Severity, Verdict};
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};

use super::entry::is_id;
use crate::{Matrix, json};

/// Why a stored matrix could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadMatrixError {
    /// The input failed, or is not UTF-8.
    #[error("cannot read the matrix: {0}")]
    Io(#[from] io::Error),
    /// It is not a matrix.
    #[error("this is not a matrix.json: {0}")]
    Malformed(#[from] serde_json::Error),
    /// Its format is not one that this release knows.
    #[error("the matrix has schemaVersion {0}, which this version of cukeproof does not read")]
    Version(u32),
}

impl Matrix {
    /// Reads a `matrix.json`. Fields that a later release added are ignored. Nothing is verified again.
    ///
    /// # Errors
    /// When `input` fails, is not a matrix, or has a later `schemaVersion`.
    pub fn read_json(input: impl Read) -> Result<Matrix, ReadMatrixError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        struct Header {
            schema_version: u32,
        }

        let text = io::read_to_string(input)?;
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Header>(text)?.schema_version {
            Matrix::SCHEMA_VERSION => Ok(serde_json::from_str(text)?),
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
}

/// Ids become file names, so a stored one is held to the rule that made it.
pub(super) fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let id = String::deserialize(deserializer)?;
    if is_id(&id) {
        Ok(id)
    } else {
        Err(Error::invalid_value(Unexpected::Str(&id), &"an id that is a plain file name"))
    }
}

/// A type of another crate that is stored as its name.
pub(super) trait Named: Copy + ToString + 'static {
    const ALL: &[Self];
}

pub(super) fn by_name<'de, T: Named, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let name = String::deserialize(deserializer)?;
    T::ALL.iter().copied().find(|value| value.to_string() == name).ok_or_else(|| {
        let names: Vec<_> = T::ALL.iter().map(T::to_string).collect();
        Error::invalid_value(Unexpected::Str(&name), &format!("one of {}", names.join(", ")).as_str())
    })
}

impl Named for Verdict {
    const ALL: &[Self] = &[Self::Passed, Self::KnownDeviations, Self::Failed];
}

impl Named for Completeness {
    const ALL: &[Self] = &[Self::Proven, Self::Unproven];
}

impl Named for Severity {
    const ALL: &[Self] = &[Self::Error, Self::Warning];
}

impl Named for CapabilityState {
    const ALL: &[Self] =
        &[Self::Passed, Self::Failed, Self::KnownDeviation, Self::NotDeclared, Self::NotApplicable, Self::Unexamined];
}
