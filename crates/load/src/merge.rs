//! Loads a run that is to be merged, perhaps over an earlier merge of it.

use std::collections::HashSet;
use std::path::Path;

use cukeproof_redact::Redaction;
use cukeproof_rollup::{Input, Run, RunBuilder, Scenario, without_copies};

use crate::{LoadError, LoadedRun, Loader};

impl Loader {
    /// Loads the inputs verbatim, ready for [`Run::write_merged`]. An earlier merge at `output` is left out of them, if a
    /// search found it or it only repeats the others.
    ///
    /// # Errors
    /// As [`load`](Self::load), and when that earlier merge holds a failure that the other inputs lack.
    pub fn load_for_merge(&self, mut inputs: Vec<Input>, output: Option<&Path>) -> Result<LoadedRun, LoadError> {
        let mut earlier = None;
        let place = output.and_then(|path| inputs.iter().position(|it| it.is_bare_stream() && it.file().is_at(path)));
        if let Some(place) = place.filter(|_| inputs.len() > 1) {
            let run = RunBuilder::new().compact(true).open(&inputs[place..=place])?;
            let is_copy = || !without_copies(inputs.clone()).contains(&inputs[place]);
            if run.shards().iter().any(|shard| shard.merged_runs().is_some())
                && (inputs[place].is_from_search() || is_copy())
            {
                earlier = Some((inputs.remove(place), run));
            }
        }
        let inputs: Result<Vec<_>, _> = inputs.into_iter().map(Input::rereadable).collect();
        let loaded =
            self.clone().redaction(Redaction::none()).load(&inputs.map_err(LoadError::file(std::env::temp_dir()))?)?;
        let Some((input, earlier)) = earlier else { return Ok(loaded) };
        let has_failed_once = |it: &Scenario<'_>| it.attempts().any(|attempt| attempt.status().is_failure());
        let kept: HashSet<_> = failures(&loaded.run, has_failed_once).collect();
        match failures(&earlier, |it| it.status().is_failure()).find(|failure| !kept.contains(failure)) {
            Some(failure) => Err(LoadError::LosesFailure { path: input.path().to_owned(), failure }),
            None => Ok(loaded),
        }
    }
}

fn failures(run: &Run, has_failed: fn(&Scenario<'_>) -> bool) -> impl Iterator<Item = String> {
    let keys = run.scenarios().filter(has_failed).map(|scenario| scenario.key().to_owned());
    keys.chain(run.errors().into_iter().map(|error| error.message))
}
