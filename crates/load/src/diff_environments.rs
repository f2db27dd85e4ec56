//! Names the environments of both sides with one list of paths.

use std::path::{Path, PathBuf};

use cukeproof_rollup::Input;

/// The folders and files of named environments, with links resolved.
#[derive(Default)]
pub(crate) struct EnvironmentPlaces<'a>(Vec<(&'a str, PathBuf)>);

impl<'a> EnvironmentPlaces<'a> {
    /// Takes `path` from within each side or, if neither has it, as it stands. Says whether that holds an input.
    pub fn add(&mut self, name: &'a str, path: &Path, sides: [&Path; 2], inputs: &[&Input]) -> bool {
        let mut places: Vec<_> = sides.iter().filter_map(|side| side.join(path).canonicalize().ok()).collect();
        if places.is_empty() {
            places.extend(path.canonicalize());
        }
        let holds_an_input = inputs.iter().any(|input| places.iter().any(|place| lies_in(input, place)));
        self.0.extend(places.into_iter().map(|place| (name, place)));
        holds_an_input
    }

    /// The input in the environment of the innermost place that holds it.
    pub fn name(&self, input: Input) -> Input {
        let holding = self.0.iter().filter(|(_, place)| lies_in(&input, place));
        match holding.max_by_key(|(_, place)| place.components().count()) {
            Some((name, _)) => input.in_environment(*name),
            None => input,
        }
    }
}

/// A folder of the input's path counts too, since the file may be a link that leads out of it.
fn lies_in(input: &Input, place: &Path) -> bool {
    input.path().ancestors().any(|it| it.canonicalize().is_ok_and(|it| it.starts_with(place)))
}
