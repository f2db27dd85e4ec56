//! From two paths to the diff that suits what they hold.

use std::path::{Path, PathBuf};

use cukeproof_compare::{Comparison, Diff, DiffError, Registry, RegistryDiff, RegistryError, Side};
use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{Input, OpenError};

use crate::diff_environments::EnvironmentPlaces;
use crate::{LoadError, Loader};

/// The inputs of the old and the new side, found and not yet read.
#[derive(Clone, Debug)]
pub struct DiffInputs {
    paths: [PathBuf; 2],
    sides: [Registry; 2],
}

impl DiffInputs {
    /// Names the environments of the inputs at or under some paths. A path is taken from within each side, so that
    /// `chrome` is both `OLD/chrome` and `NEW/chrome`. One that neither side has is taken as it stands.
    ///
    /// # Errors
    /// When a path holds no input of either side.
    pub fn in_environments<'a>(
        self,
        environments: impl IntoIterator<Item = (&'a str, &'a Path)>,
    ) -> Result<Self, DiffError> {
        let inputs: Vec<_> = self.sides.iter().flat_map(Registry::inputs).collect();
        let mut places = EnvironmentPlaces::default();
        for (name, path) in environments {
            if !places.add(name, path, [&self.paths[0], &self.paths[1]], &inputs) {
                return Err(DiffError::EmptyEnvironment { name: name.to_owned(), path: path.to_owned() });
            }
        }
        let name_inputs = |side: Registry| {
            let named = side.inputs().iter().map(|input| places.name(input.clone())).collect();
            side.with_inputs(named)
        };
        Ok(DiffInputs { sides: self.sides.map(name_inputs), ..self })
    }

    /// Adds reruns. One that lies among a side's inputs is that side's, and any other is the new side's.
    #[must_use]
    pub fn with_reruns(mut self, reruns: Vec<Input>) -> Self {
        for rerun in reruns {
            let is_it = |input: &Input| input.file().identity() == rerun.file().identity();
            let side = &mut self.sides[usize::from(!self.sides[0].inputs().iter().any(is_it))];
            let mut inputs = side.inputs().to_vec();
            let found = inputs.iter().position(is_it).map(|place| inputs.remove(place));
            inputs.push(found.unwrap_or(rerun).as_rerun());
            *side = side.clone().with_inputs(inputs);
        }
        self
    }

    /// Every file of both sides, so that no output replaces one.
    pub fn files(&self) -> Vec<InputFile> {
        let manifests =
            self.sides.iter().filter_map(Registry::manifest).flat_map(|it| it.files()).map(InputFile::on_disk);
        self.sides.iter().flat_map(Registry::inputs).flat_map(Input::files).chain(manifests).collect()
    }
}

impl Loader {
    /// Finds the two sides of a diff. Each path is an envelope, a stream, a folder, or `-` for standard input.
    ///
    /// # Errors
    /// When one holds nothing to compare, or has a manifest that is at fault. A folder may be empty if the other
    /// is a folder of reports.
    pub fn find_sides(&self, old: &Path, new: &Path) -> Result<DiffInputs, DiffError> {
        let paths = [old, new];
        if paths == [Path::new(InputFile::STDIN); 2] {
            return Err(DiffError::StdinTwice);
        }
        let is_empty = |error: &RegistryError| matches!(error, RegistryError::Open(OpenError::NothingFound { .. }));
        let may_be_empty = |other: &Registry| paths.iter().all(|path| path.is_dir()) && is_collection(other);
        let sides = match paths.map(|path| Registry::find_with_copies(&self.finder, &[path])) {
            [Err(error), Ok(new)] if is_empty(&error) && may_be_empty(&new) => [Registry::default(), new],
            [Ok(old), Err(error)] if is_empty(&error) && may_be_empty(&old) => [old, Registry::default()],
            [old, new] => [old?, new?],
        };
        let without_copies =
            |side: Registry| if side.inputs().iter().any(Input::is_report) { side.without_copies() } else { side };
        Ok(DiffInputs { paths: paths.map(Path::to_owned), sides: sides.map(without_copies) })
    }

    /// Two folders are compared provider by provider if either has a manifest, or a report and something else.
    /// Otherwise each side is one run, and the new one is held to this loader's gate and quarantine.
    ///
    /// # Errors
    /// When a side that should be one run is not, or cannot be read.
    pub fn compare(&self, inputs: &DiffInputs) -> Result<Comparison, LoadError> {
        let DiffInputs { paths, sides } = inputs;
        let names = paths.each_ref().map(|path| path.display().to_string());
        let holds_only_streams = |side: &Registry| {
            !side.is_whole() && !side.inputs().is_empty() && !side.inputs().iter().any(Input::is_report)
        };
        if paths.iter().all(|path| path.is_dir())
            && sides.iter().any(is_collection)
            && !sides.iter().any(holds_only_streams)
        {
            let [old, new] = [0, 1].map(|side| (names[side].as_str(), &sides[side]));
            let diff = RegistryDiff::between(&self.auditor(true)?, old, new, Some(&self.quarantine));
            return Ok(Comparison::Registries(diff.into()));
        }
        let earlier = self.for_earlier_run(sides[0].inputs().iter().any(Input::is_report));
        let (old, new) = (earlier.side(&names[0], sides[0].inputs())?, self.side(&names[1], sides[1].inputs())?);
        Ok(Comparison::Runs(Diff::between(&old, &new).into()))
    }

    fn side(&self, name: &str, inputs: &[Input]) -> Result<Side, LoadError> {
        let count = inputs.iter().filter(|input| input.why_unread().is_none() && !input.is_rerun()).count();
        if count > 1 && inputs.iter().any(Input::is_report) {
            return Err(DiffError::Several { path: name.into(), count }.into());
        }
        let mut loaded = self.load(inputs)?;
        let verification = loaded.verifications.pop();
        Ok(verification.into_iter().fold(Side::from_run(name, loaded.run), Side::verified))
    }
}

/// Whether it is more than one report or one run.
fn is_collection(side: &Registry) -> bool {
    let readable = side.inputs().iter().filter(|input| input.why_unread().is_none());
    side.is_whole() || (readable.count() > 1 && side.inputs().iter().any(Input::is_report))
}
