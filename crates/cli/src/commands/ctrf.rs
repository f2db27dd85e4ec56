use std::num::NonZeroUsize;

use cukeproof_render::ctrf;
use cukeproof_rollup::ExitStatus;

use crate::args::RunArgs;
use crate::output::Output;

/// Write a run in the Common Test Report Format, for chat and pull request reporters
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof ctrf shards/ -o ctrf.json

An outcome of `incomplete`, `empty` or `partial` is written as one more failed test.")]
pub struct Args {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let loaded = args.run.job(threads)?.load()?;
    args.output.apart_from(&loaded.files)?.write(|out| ctrf::write(loaded, out))?;
    Ok(ExitStatus::Success)
}
