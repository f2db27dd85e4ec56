//! Verifying and drawing in one call.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cukeproof_compare::{Entry, Matrix, Registry};
use cukeproof_rollup::AttachmentSink;
use cukeproof_verify::{Code, Input, Verifier};

use super::site::{Site, SiteError};
use crate::report::{FileSink, FolderSink, REGISTRY_WARNINGS};

impl Site {
    /// [`write_to`](Self::write_to) a folder, for inputs with no manifest.
    ///
    /// # Errors
    /// As [`write_to`](Self::write_to).
    pub fn write(&self, inputs: &[Input], folder: impl AsRef<Path>) -> Result<Matrix, SiteError> {
        self.write_to(
            Registry::new(inputs),
            &FolderSink::new(folder.as_ref()).protecting(inputs.iter().flat_map(Input::files)),
        )
    }

    /// Has each input verified, and draws the whole site. The same inputs over the same earlier site give the same
    /// bytes, until a report turns stale.
    ///
    /// # Errors
    /// When something cannot be written. An input that is invalid or cannot be read is listed on the page.
    pub fn write_to(&self, registry: Registry, sink: &dyn FileSink) -> Result<Matrix, SiteError> {
        let registry = Site::earlier_matrix(sink)?.iter().fold(registry, Registry::after);
        let drawn = Mutex::new(Vec::new());
        let matrix = Matrix::of_with(&registry, &self.verifier, |verifier, entry| {
            drawn.lock().unwrap_or_else(PoisonError::into_inner).push((verifier.clone(), entry.clone()));
            self.draw_run(entry, sink, |attachments| verifier.verify_with_attachments(&entry.input, attachments))
        })?;
        let drawn = drawn.into_inner().unwrap_or_else(PoisonError::into_inner);
        let redrawn =
            self.verifier.map(&drawn, |_, (verifier, entry)| self.add_findings_to_run(&matrix, verifier, entry, sink));
        redrawn.into_iter().collect::<Result<(), _>>()?;
        self.draw(&matrix, sink)?;
        Ok(matrix)
    }

    /// Draws a run report again if it lacks findings that took all the reports to see. By then its run has been freed.
    fn add_findings_to_run(
        &self,
        matrix: &Matrix,
        verifier: &Verifier,
        entry: &Entry,
        sink: &dyn FileSink,
    ) -> Result<(), SiteError> {
        let uncounted = || matrix.uncounted.iter().find(|it| it.id == entry.id).map(|it| &it.findings);
        let findings = matrix.report(&entry.id).map(|it| &it.findings).or_else(uncounted).into_iter().flatten();
        let late: Vec<(Code, _)> = findings
            .filter_map(|finding| Some((finding.code.parse().ok()?, &finding.message)))
            .filter(|(code, _)| REGISTRY_WARNINGS.contains(code))
            .collect();
        if late.is_empty() {
            return Ok(());
        }
        let verify = |attachments: &mut dyn AttachmentSink| {
            let mut verification = verifier.verify_with_attachments(&entry.input, attachments)?;
            late.into_iter().for_each(|(code, message)| verifier.add_finding(&mut verification, code, message));
            Ok(verification)
        };
        self.draw_run(entry, sink, verify).map(drop)
    }
}
