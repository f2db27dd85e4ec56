use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use cukeproof_envelope::Provider;
use cukeproof_rollup::inputs::{FindError, Finder, Format};
use cukeproof_rollup::without_copies;
use cukeproof_verify::{Input, OpenError};

use super::manifest::{Manifest, ManifestError};
use super::manifest_search;
use crate::matrix::Matrix;

/// Many providers' reports, with the [`Manifest`] that they are held to.
///
/// [`verify`](Self::verify) is its gate, and [`Matrix::of`](crate::Matrix::of) is its model for a site.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub(super) inputs: Vec<Input>,
    pub(super) manifest: Option<Manifest>,
    /// Whether the inputs are only some of those under the manifest, so that no entry is missing.
    pub(super) is_excerpt: bool,
    /// Whose report lay at each path when an earlier site was built.
    pub(super) earlier_providers: BTreeMap<String, Provider>,
    pub(super) as_of: Option<SystemTime>,
}

/// Why some paths could not be opened as a [`Registry`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// Its reports could not be found.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// Its manifest is at fault.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
}

impl Registry {
    /// These inputs, with no manifest.
    pub fn new(inputs: impl Into<Vec<Input>>) -> Self {
        Registry { inputs: inputs.into(), ..Registry::default() }
    }

    /// The inputs at `paths`, under the manifest of a folder above them. A folder that has a manifest, and is the only
    /// path, need not hold a report yet.
    ///
    /// # Errors
    /// When the search fails, or as [`of`](Self::of).
    pub fn find(finder: &Finder, paths: &[impl AsRef<Path>]) -> Result<Self, RegistryError> {
        Registry::find_with_copies(finder, paths).map(Registry::without_copies)
    }

    /// Leaves out the inputs whose results others hold too, such as a run that was saved in both formats.
    #[must_use]
    pub fn without_copies(self) -> Self {
        // Beside reports, a bare stream is listed even if it repeats one, so that its address says "not counted".
        let has_reports = self.inputs.iter().any(Input::is_report);
        let is_listed = |input: &Input| has_reports && input.file().format().is_ok_and(|it| it == Format::Messages);
        let kept = without_copies(self.inputs.clone());
        Registry { inputs: self.inputs.into_iter().filter(|it| kept.contains(it) || is_listed(it)).collect(), ..self }
    }

    /// As [`find`](Self::find), but reads no results, and so keeps the copies.
    ///
    /// # Errors
    /// As [`find`](Self::find).
    pub fn find_with_copies(finder: &Finder, paths: &[impl AsRef<Path>]) -> Result<Self, RegistryError> {
        let folder = paths.first().map(|it| it.as_ref().to_owned()).filter(|it| paths.len() == 1 && it.is_dir());
        let own_manifest =
            folder.as_ref().map(|it| it.join(Manifest::FILE_NAME)).filter(|it| it.symlink_metadata().is_ok());
        let mut registry = match (finder.find(paths), own_manifest) {
            (Err(FindError::NothingFound { .. }), Some(file)) => Registry::new([]).with_manifest(Manifest::open(file)?),
            (search, _) => Registry::of(search.map_err(OpenError::from)?)?,
        };
        let home = registry.manifest.iter().find_map(|manifest| manifest.files().first()?.canonicalize().ok());
        let holds_manifest =
            |path: &Path| path.canonicalize().is_ok_and(|it| home.iter().any(|home| home.starts_with(&it)));
        let is_beside_manifest = |path: &Path| path.join(Manifest::FILE_NAME).is_file();
        registry.is_excerpt =
            !paths.iter().map(AsRef::as_ref).any(|path| holds_manifest(path) || is_beside_manifest(path));
        Ok(registry)
    }

    /// These inputs, under the manifest of a folder above them, however they were reached.
    ///
    /// # Errors
    /// When that manifest is at fault, lies in a zip, or does not hold for all of the inputs.
    pub fn of(inputs: Vec<Input>) -> Result<Self, ManifestError> {
        let manifest = manifest_search::governing(&inputs)?.map(Manifest::open).transpose()?;
        Ok(Registry { manifest, is_excerpt: true, ..Registry::new(inputs) })
    }

    /// Whether it is all that lies under a manifest.
    pub fn is_whole(&self) -> bool {
        self.manifest.is_some() && !self.is_excerpt
    }

    /// Holds the reports to this manifest.
    #[must_use]
    pub fn with_manifest(self, manifest: Manifest) -> Self {
        Registry { manifest: Some(manifest), ..self }
    }

    /// Measures the age of reports up to this moment, and not up to now.
    #[must_use]
    pub fn as_of(self, moment: SystemTime) -> Self {
        Registry { as_of: Some(moment), ..self }
    }

    /// Takes an envelope that is too damaged to name its provider for a report of the one that `earlier` had at its
    /// path, so that this provider's page and badge say "invalid" and do not vanish.
    #[must_use]
    pub fn after(self, earlier: &Matrix) -> Self {
        let counted = earlier.reports.iter().map(|it| (it.path.clone(), it.provider.clone()));
        let uncounted = earlier.uncounted.iter().filter_map(|it| Some((it.path.clone(), it.provider.clone()?)));
        Registry { earlier_providers: counted.chain(uncounted).collect(), ..self }
    }

    /// The inputs.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The manifest, if there is one.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    /// The same rules, for these inputs in place of its own.
    #[must_use]
    pub fn with_inputs(self, inputs: Vec<Input>) -> Self {
        Registry { inputs, ..self }
    }
}
