//! Whether the Compose plugin is there, and new enough.

use super::docker::{Deadline, docker, output};
use crate::BoxError;

/// The first that knows `!override`. An older one would add the run's ports to the file's.
const OLDEST: [u32; 3] = [2, 24, 4];

pub(super) fn require_compose(deadline: Deadline) -> Result<(), BoxError> {
    let found = match output("docker compose version", docker().args(["compose", "version"]), deadline) {
        Ok(text) if version_in(&text).is_none_or(|version| version >= OLDEST) => return Ok(()),
        Ok(text) => format!("found {text}"),
        Err(error) => error.to_string(),
    };
    let [major, minor, patch] = OLDEST;
    Err(format!(
        "install Docker with its Compose plugin, {major}.{minor}.{patch} or later (Docker's own package is \
         docker-compose-plugin; docker-compose 1 will not do): {found}"
    )
    .into())
}

fn version_in(text: &str) -> Option<[u32; 3]> {
    let mut numbers = text.split(|it: char| !it.is_ascii_digit()).filter_map(|number| number.parse().ok());
    Some([numbers.next()?, numbers.next()?, numbers.next()?])
}
