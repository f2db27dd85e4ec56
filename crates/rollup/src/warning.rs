use std::fmt;

use cukeproof_text::more_like_it;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::run::UnreadFile;
use crate::{Flaw, Shard};

const LISTED_OF_A_KIND: usize = 20;

/// Something about an input that its reader should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What is wrong.
    pub message: String,
    /// The input's name.
    pub path: String,
    /// The first line that it concerns.
    pub line: Option<u64>,
    /// How often it occurs.
    pub count: u64,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.path, self.message),
            None => write!(f, "{}: {}", self.path, self.message),
        }
    }
}

impl Warning {
    pub(crate) fn new(path: impl ToString, line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Warning { message: message.into(), path: path.to_string(), line: line.into(), count: 1 }
    }

    /// Lets it stand for `count` of its kind.
    pub(crate) fn times(self, count: u64) -> Self {
        Warning { message: self.message + &more_like_it(count.saturating_sub(1)), count, ..self }
    }

    /// One for each kind of flaw in each input, however many shards the input holds.
    pub(crate) fn from_flaws(shards: &[Shard]) -> impl Iterator<Item = Warning> {
        let mut folded = IndexMap::<_, (&Flaw, u64)>::new();
        for shard in shards {
            for flaw in shard.flaws() {
                folded.entry((shard.name(), flaw.kind, flaw.subject)).or_insert((flaw, 0)).1 += flaw.count;
            }
        }
        folded.into_iter().map(|((path, ..), (flaw, count))| Warning::new(path, flaw.line, &flaw.message).times(count))
    }

    /// One for each file, but that the twentieth stands for the rest.
    pub(crate) fn from_unread(unread: &[UnreadFile]) -> impl Iterator<Item = Warning> {
        Warning::folded(
            unread.iter().map(|it| Warning::new(&it.name, None, format!("not read: {}", it.cause))).collect(),
        )
    }

    pub(crate) fn folded(mut warnings: Vec<Warning>) -> impl Iterator<Item = Warning> {
        let rest = warnings.split_off(warnings.len().min(LISTED_OF_A_KIND - 1));
        let count = rest.len() as u64;
        warnings.into_iter().chain(rest.into_iter().next().map(|last| last.times(count)))
    }
}
