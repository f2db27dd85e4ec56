/// A release of OpenFeature's official provider suite, known by its features' checksums.
#[derive(Debug, PartialEq, Eq)]
pub struct Release {
    commit: &'static str,
    /// The version that upstream published, and its likely commit. Not every feature is confirmed to be the same there.
    published_as: (&'static str, &'static str),
    /// Each feature's path, its SHA-256 with LF line ends, and its number of scenarios and rows.
    pub(crate) features: &'static [(&'static str, &'static str, usize)],
}

/// To add a release, add its commit in open-feature/spec and the output of `sha256sum gherkin/*.feature`,
/// with the counts that `cukeproof summary --by feature` gives for a run of it.
const RELEASES: &[Release] = &[Release {
    commit: "b489ba9134ee081cecaf18a28b544ddabc1b25f7",
    published_as: ("0.1.0", "10b1a610ed0afe6bf0e38b441d7362f5a76cb47d"),
    features: &[
        ("gherkin/errors.feature", "e05223d0c31495c0d0c2518f4895069c7ec003e494e69b3761a1162f8bba93d4", 19),
        ("gherkin/evaluation.feature", "0f80658799f8143e37ea74ccdb6429660abd0a7122145cb873fa7fd43ed9b479", 28),
        ("gherkin/events.feature", "7562455d118e7a4857ee9427b94cf4b2e9418cff12fbb0d481b91fefbf1f43ad", 2),
        ("gherkin/lifecycle.feature", "2276713f89d44532d03e2e723584e42e339f4c39a95aa2381f508da7d9511b24", 6),
        ("gherkin/metadata.feature", "b6c5733220e3a05f77671f1de0dfbad7ecc5eb51efd1cc2c105de0581b4ad50f", 1),
        ("gherkin/reason.feature", "a6dea16f03d442956cae04f3ec1e01a82bf1b115277b7fea24fa495019a3c7fc", 9),
    ],
}];

const SHORTEST_ABBREVIATION: usize = 7;

fn abbreviates(text: &str, commit: &str) -> bool {
    text.len() >= SHORTEST_ABBREVIATION && commit.starts_with(text)
}

impl Release {
    /// The releases that this version knows, oldest first.
    pub fn all() -> &'static [Release] {
        RELEASES
    }

    /// The release that a `tck.specRevision` names: by its commit, whole or abbreviated, or a Go pseudo-version.
    pub fn named(spec_revision: &str) -> Option<&'static Release> {
        let commit = spec_revision.trim().rsplit('-').next()?.to_ascii_lowercase();
        RELEASES.iter().find(|release| abbreviates(&commit, release.commit))
    }

    /// The release that some text seems to name, in a way that does not vouch for its features: by its published
    /// version, tag or commit, or by its own commit among other words, as in `b489ba91-dirty`.
    pub(crate) fn seemingly_named(text: &str) -> Option<&'static Release> {
        let text = text.trim().to_ascii_lowercase();
        let words = || text.split(|it: char| !it.is_ascii_alphanumeric());
        // A hyphen makes another version, such as a Go pseudo-version, or another suite's.
        let versions = || text.split(|it: char| !it.is_ascii_alphanumeric() && !".-".contains(it));
        RELEASES.iter().find(|release| {
            let (version, commit) = release.published_as;
            let is_version = |word: &str| word.trim_start_matches("provider-tck-").trim_start_matches('v') == version;
            // `git describe` puts a `g` before a commit.
            let is_commit =
                |word: &str| [commit, release.commit].iter().any(|it| abbreviates(word.trim_start_matches('g'), it));
            versions().any(is_version) || words().any(is_commit)
        })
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
