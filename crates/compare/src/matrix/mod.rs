mod assemble;
mod cell;
mod column;
mod entry;
mod examine;
mod row;
mod stored;

use std::convert::Infallible;

use cukeproof_verify::{Input, OpenError, Verification, Verifier};
use serde::{Deserialize, Serialize};

pub use cell::{Cell, CellState, Tally};
pub use column::{CapabilityCell, Column, FindingSummary, Reason, Revision, Uncounted};
pub use entry::Entry;
pub use row::{Agreement, Row};
pub use stored::ReadMatrixError;

/// Many reports side by side, each verified. It has no score, and its order is no ranking.
///
/// It serialises as `matrix.json`, and [`Matrix::read_json`] opens that again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Matrix {
    /// The version of the JSON format.
    pub schema_version: u32,
    /// The sets of canonical scenarios that the reports ran. The first is the one that others are compared with.
    pub revisions: Vec<Revision>,
    /// Every capability of a counted report, in name order.
    pub capabilities: Vec<String>,
    /// The reports that are counted, by provider name, language and configuration.
    pub reports: Vec<Column>,
    /// The inputs that are not.
    pub uncounted: Vec<Uncounted>,
    /// The canonical scenarios of every revision, by feature and then in authored order.
    pub scenarios: Vec<Row>,
    /// The adopters' own scenarios, which bear on nothing else.
    pub extensions: Vec<Row>,
}

impl Matrix {
    /// The version of the JSON format that this release writes. Later releases read it too.
    pub const SCHEMA_VERSION: u32 = 1;

    /// Verifies each input, on the verifier's threads. One that is invalid or cannot be read is
    /// [uncounted](Self::uncounted). The order of `inputs` makes no difference.
    pub fn verify(verifier: &Verifier, inputs: &[Input]) -> Matrix {
        let Ok(matrix) =
            Matrix::verify_with(verifier, inputs, |verifier, entry| Ok::<_, Infallible>(verifier.verify(&entry.input)));
        matrix
    }

    /// The same, for a caller who has more to do with each run while it is in memory: `job` verifies the entry.
    ///
    /// # Errors
    /// The first outer error of `job`. An inner one leaves that input uncounted.
    pub fn verify_with<E: Send>(
        verifier: &Verifier,
        inputs: &[Input],
        job: impl Fn(&Verifier, &Entry) -> Result<Result<Verification, OpenError>, E> + Send + Sync,
    ) -> Result<Matrix, E> {
        let examined =
            verifier.map(&Entry::list(inputs), |verifier, entry| Ok(examine::examine(entry, job(verifier, entry)?)));
        Ok(assemble::assemble(examined.into_iter().collect::<Result<_, E>>()?))
    }

    /// The counted report with this [id](Column::id).
    pub fn report(&self, id: &str) -> Option<&Column> {
        self.reports.iter().find(|report| report.id == id)
    }
}
