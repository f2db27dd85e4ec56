//! The paths that most commands take, and the progress of reading them.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use cukeproof_gherkin_join::TagExpression;
use cukeproof_rollup::{Input, Progress, Run, RunBuilder, Scenario};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::{NamedTempFile, TempPath};

use crate::text;

/// Less than this is read before a bar could be seen.
const LONG_READ_BYTES: u64 = 32 << 20;

#[derive(Debug, clap::Args)]
pub struct Paths {
    /// Envelopes, streams, folders of them, or `-` for a stream on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Paths {
    pub fn find(&self) -> anyhow::Result<Vec<Input>> {
        Ok(Input::find(&self.paths)?)
    }

    /// Reads the inputs as the shards of one run, and prints its warnings.
    ///
    /// The run lives until the process ends, because freeing a large one takes longer than summing it.
    pub fn read_run(&self, threads: NonZeroUsize) -> anyhow::Result<&'static Run> {
        let inputs = self.find()?;
        let run = RunBuilder::new().threads(threads).progress(progress(&inputs)).open(&inputs)?;
        run.warnings().iter().for_each(text::warning);
        Ok(Box::leak(Box::new(run)))
    }
}

#[derive(Debug, clap::Args)]
pub struct TagFilter {
    /// Only scenarios that match this Cucumber tag expression, such as '@smoke and not @slow'
    #[arg(long, short, value_name = "EXPR")]
    tags: Option<TagExpression>,
}

impl TagFilter {
    pub fn select<'a>(&self, run: &'a Run) -> impl Iterator<Item = Scenario<'a>> + Clone {
        run.all_scenarios().filter(|scenario| self.tags.as_ref().is_none_or(|tags| tags.matches(scenario.tags())))
    }
}

/// A bar on standard error, if that is a terminal and the read is long. It goes when the callback is dropped.
pub fn progress(inputs: &[Input]) -> Progress {
    let size = |input: &Input| Some(input.stream_path().ok()??.metadata().ok()?.len());
    let total = if io::stderr().is_terminal() { inputs.iter().filter_map(size).sum() } else { 0 };
    if total < LONG_READ_BYTES {
        return Arc::new(|_| ());
    }
    let style = ProgressStyle::with_template("Reading {wide_bar} {bytes}/{total_bytes}");
    let bar = ProgressBar::new(total).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    Arc::new(move |bytes| bar.inc(bytes))
}

/// A stream that can be opened more than once: the file itself, or a copy of a pipe.
pub enum Rereadable {
    File(PathBuf),
    Copy(TempPath),
}

impl Rereadable {
    pub fn of(input: &Input) -> anyhow::Result<Self> {
        let copy = |pipe: Option<PathBuf>| {
            let mut copy = NamedTempFile::new()?;
            match pipe {
                Some(path) => io::copy(&mut std::fs::File::open(path)?, &mut copy)?,
                None => io::copy(&mut io::stdin(), &mut copy)?,
            };
            io::Result::Ok(Rereadable::Copy(copy.into_temp_path()))
        };
        match input.stream_path()? {
            Some(path) if path.is_file() => Ok(Rereadable::File(path)),
            pipe => copy(pipe).map_err(|error| anyhow!("cannot copy {input} to a temporary file: {error}")),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Rereadable::File(path) => path,
            Rereadable::Copy(path) => path,
        }
    }
}
