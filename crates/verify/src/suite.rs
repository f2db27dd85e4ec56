use std::io;
use std::path::Path;

use cukeproof_envelope::Digest;
use cukeproof_gherkin_join::read_feature;
use cukeproof_rollup::{OpenError, feature_path, is_extension};
use walkdir::WalkDir;

use crate::Release;

/// The canonical features that a complete report must hold, known by path and checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    pub(crate) features: Vec<SuiteFeature>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SuiteFeature {
    pub path: String,
    pub checksum: String,
}

impl Suite {
    /// The `*.feature` files under `folder/gherkin` or, if there is none, under `folder`. Extensions are left out.
    ///
    /// # Errors
    /// When a feature cannot be read, or there is none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Suite, OpenError> {
        let folder = folder.as_ref();
        let failed = |path: &Path, source| OpenError::Io { path: path.to_owned(), source };
        let root = Some(folder.join("gherkin")).filter(|root| root.is_dir()).unwrap_or_else(|| folder.to_owned());
        let mut features = Vec::new();
        for entry in WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name() {
            let path = entry.map_err(|error| failed(folder, error.into()))?.into_path();
            let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if path.extension().is_some_and(|extension| extension == "feature") && !hidden {
                let text = read_feature(&path).map_err(|error| failed(&path, error))?;
                features.push((path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned(), text));
            }
        }
        let suite = Suite::from_features(features);
        if suite.features.is_empty() {
            return Err(failed(
                folder,
                io::Error::new(io::ErrorKind::NotFound, "it is not a folder of *.feature files"),
            ));
        }
        Ok(suite)
    }

    /// A suite from each feature's path and text. Extensions are left out.
    pub fn from_features(features: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Suite {
        let features = features.into_iter().map(|(path, text)| SuiteFeature::new(path.as_ref(), text.as_ref()));
        Suite { features: features.filter(|feature| !is_extension(&feature.path)).collect() }
    }

    /// The official release that has exactly these features.
    pub fn release(&self) -> Option<&'static Release> {
        Release::all().iter().rfind(|release| {
            self.features.len() == release.features.len()
                && release.features.iter().all(|(_, sum)| self.features.iter().any(|feature| feature.checksum == *sum))
        })
    }
}

impl From<&Release> for Suite {
    fn from(release: &Release) -> Self {
        let feature =
            |(path, sum): &(&str, &str)| SuiteFeature { path: (*path).to_owned(), checksum: (*sum).to_owned() };
        Suite { features: release.features.iter().map(feature).collect() }
    }
}

impl SuiteFeature {
    /// The checksum ignores what a Windows checkout changes.
    pub fn new(uri: &str, text: &str) -> Self {
        let digest = Digest::of(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").as_bytes()).to_string();
        SuiteFeature { path: feature_path(uri), checksum: digest.trim_start_matches("sha256:").to_owned() }
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}
