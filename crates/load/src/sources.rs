use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cukeproof_rollup::Input;
use cukeproof_rollup::inputs::{FindError, Finder, InputFile};
use indexmap::IndexMap;

/// Where the inputs of one run are: files, folders, zips, or `-` for standard input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sources {
    /// The shards.
    pub results: Vec<PathBuf>,
    /// The shards of each named environment.
    pub environments: Vec<(String, PathBuf)>,
    /// The reruns. One that lies among an environment's inputs is that environment's.
    pub reruns: Vec<PathBuf>,
}

impl Sources {
    /// The inputs, each once and in its most particular role.
    ///
    /// # Errors
    /// As [`Finder::find`]. But a folder with nothing in it is a lost shard if there are other inputs, and no error
    /// among the reruns.
    pub fn find(&self, finder: &Finder) -> Result<Vec<Input>, FindError> {
        let has_several = self.results.len() + self.environments.len() > 1;
        let mut inputs = IndexMap::<_, Vec<_>>::new();
        let named = self.environments.iter().map(|(name, path)| (Some(name.as_str()), path));
        for (name, path) in self.results.iter().map(|path| (None, path)).chain(named) {
            inputs.entry(name).or_default().push(path.as_path());
        }
        let mut found = Vec::new();
        for (name, paths) in inputs {
            let own = find_or_lose(finder, paths, has_several)?.into_iter();
            found.extend(own.map(|input| name.into_iter().fold(input, Input::in_environment)));
        }
        let named: HashSet<_> = found.iter().filter(|it| it.environment().is_some()).flat_map(identities).collect();
        found.retain(|input| input.environment().is_some() || !named.contains(&input.file().identity()));
        for path in &self.reruns {
            match finder.find([path]) {
                Err(FindError::NothingFound { .. }) => {}
                reruns => reruns?.into_iter().for_each(|rerun| add_rerun(&mut found, rerun)),
            }
        }
        Ok(found)
    }
}

fn identities(input: &Input) -> impl Iterator<Item = PathBuf> + use<> {
    input.files().into_iter().map(|file| file.identity())
}

fn find_or_lose(finder: &Finder, mut paths: Vec<&Path>, may_lose: bool) -> Result<Vec<Input>, FindError> {
    let mut lost = Vec::new();
    loop {
        match finder.find(&paths) {
            Err(FindError::NothingFound { path }) if may_lose && path.is_dir() => {
                paths.retain(|other| *other != path);
                lost.push(Input::unread(InputFile::on_disk(path), "the folder holds no results"));
            }
            found => return Ok([found?, lost].concat()),
        }
    }
}

fn add_rerun(inputs: &mut Vec<Input>, rerun: Input) {
    let identity = rerun.file().identity();
    let earlier = inputs.iter().position(|input| input.file().identity() == identity).map(|place| inputs.remove(place));
    // With nothing to rerun, a runner may leave an empty file.
    if rerun.file().size() != Some(0) {
        let environment = earlier.as_ref().and_then(Input::environment);
        inputs.push(environment.into_iter().fold(rerun.as_rerun(), Input::in_environment));
    }
}
