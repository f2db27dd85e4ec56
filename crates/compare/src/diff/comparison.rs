use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::registries::RegistryDiff;
use super::runs::Diff;
use crate::json;

/// What `cukeproof diff` finds. It serialises as that prints it with `--format json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Comparison {
    /// Of two runs or single reports.
    Runs(Box<Diff>),
    /// Of two folders of reports.
    Registries(Box<RegistryDiff>),
}

impl Comparison {
    /// Whether anything got worse.
    pub fn is_worse(&self) -> bool {
        match self {
            Comparison::Runs(diff) => diff.worse,
            Comparison::Registries(diff) => diff.worse,
        }
    }

    /// What was wrong with the streams, and what the reader should know of the comparison itself.
    pub fn warnings(&self) -> Vec<String> {
        let (sides, own): (Vec<_>, _) = match self {
            Comparison::Runs(diff) => (vec![&diff.old, &diff.new], &diff.warnings),
            Comparison::Registries(diff) => {
                let paired = diff.paired.iter().flat_map(|pair| [&pair.old, &pair.new]);
                (paired.chain(&diff.added).chain(&diff.removed).collect(), &diff.warnings)
            }
        };
        sides.into_iter().flat_map(|side| &side.warnings).map(ToString::to_string).chain(own.iter().cloned()).collect()
    }

    /// Writes it as `cukeproof diff --format json` does.
    ///
    /// # Errors
    /// When `output` fails.
    pub fn write_json(&self, output: impl Write) -> io::Result<()> {
        json::write(self, output)
    }
}
