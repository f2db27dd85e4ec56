//! The ways from inputs to a matrix.

use std::convert::Infallible;

use cukeproof_verify::{Input, OpenError, Verification, Verifier};

use super::assemble::assemble;
use super::extract;
use super::model::Matrix;
use crate::registry::{Entry, Registry};

impl Matrix {
    /// Verifies each input, on the verifier's threads. One that is invalid or cannot be read is
    /// [uncounted](Self::uncounted). The order of `inputs` makes no difference.
    pub fn verify(verifier: &Verifier, inputs: &[Input]) -> Matrix {
        Matrix::of(&Registry::new(inputs), verifier)
    }

    /// As [`verify`](Self::verify), under the registry's manifest.
    pub fn of(registry: &Registry, verifier: &Verifier) -> Matrix {
        let job = |verifier: &Verifier, entry: &Entry| Ok::<_, Infallible>(verifier.verify(&entry.input));
        let Ok(matrix) = Matrix::of_with(registry, verifier, job);
        matrix
    }

    /// The same, for a caller who has more to do with each run while it is in memory: `job` verifies the entry. It must use the verifier that it is
    /// given, which asks for the entry's signer. It is not called for a report that the manifest does not admit.
    ///
    /// # Errors
    /// The first outer error of `job`. An inner one leaves that input uncounted.
    pub fn of_with<E: Send>(
        registry: &Registry,
        verifier: &Verifier,
        job: impl Fn(&Verifier, &Entry) -> Result<Result<Verification, OpenError>, E> + Send + Sync,
    ) -> Result<Matrix, E> {
        let entries = registry.named_entries(verifier);
        Ok(assemble(registry.check_with(&entries, verifier, job, extract::results_without_run)?, registry.manifest()))
    }
}
