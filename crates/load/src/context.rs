//! What a team's checkout and settings add to a run: where each feature lies, whose it is, and what links to it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{KnownFiles, Run, Scenario, feature_path};

use crate::features::with_slashes;
use crate::links::SourceLinks;
use crate::owners::{CodeOwners, PLACES};
use crate::{Features, GitHost, LoadError, TagLinks};

const OWNER_TAG: &str = "@owner:";
/// GitHub's own limit.
const LONGEST_CODEOWNERS: u64 = 3 << 20;

/// Where a run's context comes from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ContextOptions {
    /// The folder that the runner ran in. The nearest one above it with `.git` or `CODEOWNERS` is the repository.
    pub folder: PathBuf,
    /// The addresses of tags.
    pub tag_links: TagLinks,
    /// The kind of Git host, for a remote whose name does not say.
    pub git_host: Option<GitHost>,
}

/// The owners and links of a run's scenarios.
#[derive(Debug, Default)]
pub struct RunContext {
    tag_links: TagLinks,
    source_links: Option<SourceLinks>,
    codeowners_file: Option<PathBuf>,
    /// By a scenario's [path](Scenario::path).
    files: HashMap<String, SourceFile>,
    /// The suite's features, by their paths within it.
    suite: HashMap<String, PathBuf>,
}

#[derive(Debug)]
struct SourceFile {
    /// From the repository's root.
    path: String,
    owners: Vec<String>,
    /// What to call it, if the runner's own path is another machine's.
    local_path: Option<String>,
}

impl RunContext {
    pub(crate) fn new(run: &Run, features: &Features, options: Option<&ContextOptions>) -> Result<Self, LoadError> {
        let suite = features.paths().map(|(within, path)| (within.to_owned(), path.to_owned())).collect();
        let mut context = RunContext { suite, ..RunContext::default() };
        let Some(options) = options else { return Ok(context) };
        let folder = Path::new(".").join(&options.folder).canonicalize().map_err(LoadError::file(&options.folder))?;
        let codeowners_in = |folder: &Path| PLACES.iter().map(|place| folder.join(place)).find(|file| file.is_file());
        let root = folder.ancestors().find(|it| it.join(".git").exists());
        let root = root.or_else(|| folder.ancestors().find(|it| codeowners_in(it).is_some())).unwrap_or(&folder);
        context.codeowners_file = codeowners_in(root);
        let read = |path: &PathBuf| {
            InputFile::on_disk(path)
                .read_text(LONGEST_CODEOWNERS)
                .map_err(|it| LoadError::file(path)(io::Error::from(it)))
        };
        let owners = CodeOwners::parse(&context.codeowners_file.as_ref().map(read).transpose()?.unwrap_or_default());

        let known = KnownFiles::new(features.paths().map(|(within, _)| within));
        for scenario in run.all_scenarios() {
            if context.files.contains_key(scenario.path()) {
                continue;
            }
            let Some(named) = scenario.source_path() else { continue };
            let in_suite = known.find(&named).and_then(|within| context.suite[within].canonicalize().ok());
            let candidates = [Some(folder.join(&named)).filter(|it| it.starts_with(root) && it.is_file()), in_suite];
            let file = candidates.into_iter().flatten().next().unwrap_or_else(|| folder.join(scenario.file_path()));
            let relative_to = |base: &Path| {
                file.strip_prefix(base).ok().map(|it| feature_path(&with_slashes(it).replace('%', "%25")))
            };
            let Some(path) = relative_to(root).filter(|path| !path.starts_with("..")) else { continue };
            let local_path = relative_to(&folder).filter(|_| named != scenario.file_path() && file.is_file());
            context
                .files
                .insert(scenario.path().to_owned(), SourceFile { owners: owners.of(&path).to_vec(), path, local_path });
        }
        let (build, mut services) = (run.build(), run.shards().iter().filter_map(|it| it.meta()?.1.ci.as_ref()));
        let of_ci = services.find_map(|ci| GitHost::named_in(&ci.name));
        context.source_links = build
            .repository
            .zip(build.commit)
            .and_then(|(remote, commit)| SourceLinks::new(&remote, &commit, options.git_host, of_ci));
        context.tag_links.clone_from(&options.tag_links);
        Ok(context)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = InputFile> {
        self.codeowners_file.iter().map(InputFile::on_disk)
    }

    /// Those that its `@owner:` tags name, or else those that `CODEOWNERS` gives its feature.
    pub fn owners<'a>(&'a self, scenario: Scenario<'a>) -> Vec<&'a str> {
        let tagged: Vec<_> =
            scenario.tags().filter_map(|tag| tag.strip_prefix(OWNER_TAG)).filter(|it| !it.is_empty()).collect();
        let listed = || self.files.get(scenario.path()).into_iter().flat_map(|file| &file.owners).map(String::as_str);
        if tagged.is_empty() { listed().collect() } else { tagged }
    }

    /// Whether `name` is one of its owners. Case, a leading `@` and a team's organisation play no part.
    pub fn is_owned_by(&self, scenario: Scenario<'_>, name: &str) -> bool {
        let is_it = |owner: &str| owner.trim_start_matches('@').eq_ignore_ascii_case(name.trim_start_matches('@'));
        self.owners(scenario)
            .into_iter()
            .any(|owner| is_it(owner) || owner.split_once('/').is_some_and(|(_, team)| is_it(team)))
    }

    /// The address of its line on the Git host, at the run's commit.
    pub fn source_url(&self, scenario: Scenario<'_>) -> Option<String> {
        Some(self.source_links.as_ref()?.url_of(&self.files.get(scenario.path())?.path, scenario.line()))
    }

    /// The address of a tag.
    pub fn tag_url(&self, tag: &str) -> Option<String> {
        self.tag_links.url_of(tag)
    }

    /// Those of its tags that have an address, each with that.
    pub fn tag_urls<'a>(&'a self, scenario: Scenario<'a>) -> impl Iterator<Item = (&'a str, String)> {
        scenario.tags().filter_map(|tag| Some((tag, self.tag_url(tag)?)))
    }

    /// Its file, as a runner here would take it. None if its uri is a placeholder.
    pub fn runnable_path(&self, scenario: Scenario<'_>) -> Option<String> {
        self.files.get(scenario.path()).and_then(|file| file.local_path.clone()).or_else(|| scenario.source_path())
    }

    /// The file and line of each scenario of the suite that did not run.
    pub fn missing_from_suite(&self, run: &Run) -> Vec<(String, Option<u32>)> {
        let found = |(within, line): (String, _)| Some((with_slashes(self.suite.get(&within)?), line));
        run.missing_from_suite().into_iter().filter_map(found).collect()
    }
}
