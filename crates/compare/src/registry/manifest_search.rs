//! Finds the manifest that some inputs lie under.

use std::path::{Path, PathBuf};

use cukeproof_verify::Input;
use foldhash::HashMap;

use super::manifest::{Manifest, ManifestError};

/// The one manifest above the inputs. Passing over it, or applying it to other inputs too, would give wrong verdicts.
pub(super) fn governing(inputs: &[Input]) -> Result<Option<PathBuf>, ManifestError> {
    let (mut nearest, mut found, mut outside) = (HashMap::default(), None::<PathBuf>, None);
    for input in inputs {
        let neighbours = input.report_files().map_or(&[][..], |report| report.neighbours());
        if let Some(zipped) = neighbours.iter().find(|it| it.is_in_zip() && it.name().ends_with(Manifest::FILE_NAME)) {
            return Err(ManifestError::InZip { path: zipped.name().to_owned() });
        }
        // A link may lead into a registry, or out of one.
        let path = input.file().stored_at();
        let spellings = path.into_iter().flat_map(|path| [Some(path.to_owned()), path.canonicalize().ok()]).flatten();
        let folders = spellings.filter_map(|path| path.parent().map(Path::to_owned));
        let above = |folder: PathBuf| nearest.entry(folder).or_insert_with_key(|folder| nearest_above(folder)).clone();
        let manifests: Vec<_> = folders.filter_map(above).collect();
        outside = outside.or(manifests.is_empty().then_some(input));
        for manifest in manifests {
            let first = found.get_or_insert_with(|| manifest.clone());
            if first.canonicalize().ok() != manifest.canonicalize().ok() {
                return Err(ManifestError::Several { first: first.clone(), second: manifest });
            }
        }
    }
    match (found, outside) {
        (Some(manifest), Some(input)) => Err(ManifestError::Outside { manifest, input: input.path().to_owned() }),
        (found, _) => Ok(found),
    }
}

fn nearest_above(folder: &Path) -> Option<PathBuf> {
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    // The folder as it was named comes first, so that messages do not hold the machine's paths.
    let named = folder.ancestors().take_while(|it| it.file_name().is_some());
    let files = [folder].into_iter().chain(named).chain(real.ancestors()).map(|it| it.join(Manifest::FILE_NAME));
    // A link to nothing counts, since passing over it would lift every rule.
    files.into_iter().find(|file| file.symlink_metadata().is_ok())
}
