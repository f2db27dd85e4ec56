/// A release of OpenFeature's official provider suite, known by its features' checksums.
#[derive(Debug, PartialEq, Eq)]
pub struct Release {
    commit: &'static str,
    /// Each feature's path and SHA-256, with LF line ends.
    pub(crate) features: &'static [(&'static str, &'static str)],
}

/// To add a release, add its commit in open-feature/spec and the output of `sha256sum gherkin/*.feature`.
const RELEASES: &[Release] = &[Release {
    commit: "b489ba9134ee081cecaf18a28b544ddabc1b25f7",
    features: &[
        ("gherkin/errors.feature", "e05223d0c31495c0d0c2518f4895069c7ec003e494e69b3761a1162f8bba93d4"),
        ("gherkin/evaluation.feature", "0f80658799f8143e37ea74ccdb6429660abd0a7122145cb873fa7fd43ed9b479"),
        ("gherkin/events.feature", "7562455d118e7a4857ee9427b94cf4b2e9418cff12fbb0d481b91fefbf1f43ad"),
        ("gherkin/lifecycle.feature", "2276713f89d44532d03e2e723584e42e339f4c39a95aa2381f508da7d9511b24"),
        ("gherkin/metadata.feature", "b6c5733220e3a05f77671f1de0dfbad7ecc5eb51efd1cc2c105de0581b4ad50f"),
        ("gherkin/reason.feature", "a6dea16f03d442956cae04f3ec1e01a82bf1b115277b7fea24fa495019a3c7fc"),
    ],
}];

const SHORTEST_ABBREVIATION: usize = 7;

impl Release {
    /// The releases that this version knows, oldest first.
    pub fn all() -> &'static [Release] {
        RELEASES
    }

    /// The release that a `tck.specRevision` names: by its commit, whole or abbreviated, or a Go pseudo-version.
    pub fn named(spec_revision: &str) -> Option<&'static Release> {
        let commit = spec_revision.trim().rsplit('-').next()?.to_ascii_lowercase();
        RELEASES.iter().find(|release| commit.len() >= SHORTEST_ABBREVIATION && release.commit.starts_with(&commit))
    }

    /// The first eight digits of its commit.
    pub fn name(&self) -> &'static str {
        &self.commit[..8]
    }

    /// Its commit in `open-feature/spec`.
    pub fn commit(&self) -> &'static str {
        self.commit
    }
}
