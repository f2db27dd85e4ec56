//! Verifying and drawing in one call.

use std::path::Path;

use cukeproof_compare::{Matrix, Registry};
use cukeproof_verify::Input;

use super::site::{Site, SiteError};
use crate::report::{FileSink, FolderSink};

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
    /// bytes, until a report turns stale. No address of that earlier site passes to another provider.
    ///
    /// # Errors
    /// When something cannot be written. An input that is invalid or cannot be read is listed on the page.
    pub fn write_to(&self, registry: Registry, sink: &dyn FileSink) -> Result<Matrix, SiteError> {
        let owners = Site::earlier_matrix(sink)?.map(|earlier| earlier.id_owners);
        let registry = owners.into_iter().fold(registry, Registry::with_id_owners);
        let matrix = Matrix::of_with(&registry, &self.verifier, |verifier, entry| {
            self.draw_run(entry, sink, |attachments| verifier.verify_with_attachments(&entry.input, attachments))
        })?;
        self.draw(&matrix, sink)?;
        Ok(matrix)
    }
}
