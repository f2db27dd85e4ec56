use std::io;
use std::num::NonZeroUsize;

use cukeproof_rollup::{ExitStatus, MergeError};

use crate::args::{Expected, Job, RunPaths};
use crate::output::Output;

/// Write one valid stream from shards, or from a run and its rerun
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof merge shards/ -o run.ndjson
  cukeproof merge --rerun first.ndjson rerun.ndjson -o run.ndjson

Nothing is redacted: the stream is evidence.")]
pub struct Args {
    #[command(flatten)]
    paths: RunPaths,

    /// Make a later run of a scenario that scenario's next attempt. A folder's runs go by their start times
    #[arg(long)]
    rerun: bool,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    expected: Expected,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let job = Job::new(&args.paths, &args.expected, threads)?;
    let gate = args.expected.gate_without_selection(&job.settings);
    let job = job.with(|loader| loader.gate(gate).detect_reruns(args.rerun));
    let loaded = job.finish(job.loader.load_for_merge(job.inputs()?, args.output.file())?);
    let mut unreadable = None;
    let written = args.output.apart_from(&loaded.files)?.write(|out| {
        loaded.run.write_merged(out).map_err(|error| match error {
            MergeError::Write(error) => error,
            error => io::Error::other(unreadable.insert(error).to_string()),
        })
    });
    unreadable.map_or(written, |error| Err(error.into())).map(|()| ExitStatus::Success)
}
