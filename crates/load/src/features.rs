use std::path::{Path, PathBuf};

use cukeproof_gherkin_join::{IdGenerator, compile_feature, parse_feature, read_feature};
use cukeproof_rollup::inputs::{InputFile, features_in};
use cukeproof_rollup::messages::GherkinDocument;
use cukeproof_rollup::{Run, feature_path};

use crate::LoadError;

/// The feature files of a suite, each once.
#[derive(Clone, Debug, Default)]
pub struct Features {
    files: Vec<FeatureFile>,
}

#[derive(Clone, Debug)]
struct FeatureFile {
    path: PathBuf,
    /// Its path within the folder that was named, which a runner's path for it ends in.
    within: String,
    text: String,
}

impl Features {
    /// Reads feature files, and those in folders.
    ///
    /// # Errors
    /// When one cannot be read, or a folder has none.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Features, LoadError> {
        let (mut files, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for named in paths.iter().map(AsRef::as_ref) {
            let search = || features_in(named).map_err(|error| LoadError::file(error.path)(error.cause));
            let found = if named.is_dir() { search()? } else { vec![named.to_owned()] };
            if found.is_empty() {
                return Err(LoadError::NoFeatures { path: named.to_owned() });
            }
            for path in found.into_iter().filter(|path| seen.insert(InputFile::on_disk(path).identity())) {
                // Several folders may hold files of one name.
                let within = path.strip_prefix(named).ok().filter(|_| named.is_dir() && paths.len() == 1);
                let within = feature_path(&with_slashes(within.unwrap_or(&path)).replace('%', "%25"));
                files.push(FeatureFile { text: read_feature(&path).map_err(LoadError::file(&path))?, within, path });
            }
        }
        Ok(Features { files })
    }

    /// Each file's path, with forward slashes, and its text.
    pub fn texts(&self) -> impl Iterator<Item = (String, &str)> {
        self.files.iter().map(|file| (with_slashes(&file.path), file.text.as_str()))
    }

    /// The files, so that no output replaces one.
    pub fn files(&self) -> impl Iterator<Item = InputFile> {
        self.files.iter().map(|file| InputFile::on_disk(&file.path))
    }

    /// The parsed features, for a [`Gate`](cukeproof_rollup::Gate::suite).
    ///
    /// # Errors
    /// When one does not parse.
    pub fn documents(&self) -> Result<Vec<GherkinDocument>, LoadError> {
        let parse = |file: &FeatureFile| {
            let uri = file.within.replace('%', "%25");
            parse_feature(&uri, &file.text, &mut IdGenerator::new()).map_err(|it| file.fault(it.location.line, it))
        };
        self.files.iter().map(parse).collect()
    }

    /// A run in which every scenario is listed and none has started.
    ///
    /// # Errors
    /// When a feature does not parse.
    pub fn as_run(&self) -> Result<Run, LoadError> {
        let (mut ids, mut stream) = (IdGenerator::new(), Vec::new());
        for file in &self.files {
            let uri = with_slashes(&file.path).replace('%', "%25");
            let compiled =
                compile_feature(&uri, &file.text, &mut ids).map_err(|it| file.fault(it.location.line, it))?;
            let written = compiled.into_messages().try_for_each(|message| message.write_line(&mut stream));
            written.map_err(LoadError::file(&file.path))?;
        }
        Ok(Run::read(&stream[..])?)
    }

    /// Each file's path within its folder, and its path as it was found.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.files.iter().map(|file| (file.within.as_str(), file.path.as_path()))
    }
}

impl FeatureFile {
    fn fault(&self, line: u32, error: impl ToString) -> LoadError {
        LoadError::Feature { path: self.path.clone(), line, message: error.to_string() }
    }
}

pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
