use std::num::NonZeroUsize;

use cukeproof_render::cucumber_json::{self, AttachmentBodies};
use cukeproof_rollup::ExitStatus;

use crate::args::RunArgs;
use crate::output::Output;

/// Write a run as Cucumber JSON, for report plug-ins. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof cucumber-json run.ndjson -o cucumber.json
  cukeproof cucumber-json shards/ > cucumber.json

The file is in Cucumber-JVM's dialect, with each scenario's last attempt. A failure of the run itself,
and a missing result, are written as failures.")]
pub struct Args {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let (job, mut bodies) = (args.run.job(threads)?.with(|loader| loader.keep_detail(true)), AttachmentBodies::new());
    let loaded = job.load_with_attachments(&job.inputs()?, &mut bodies, true)?;
    args.output.apart_from(&loaded.files)?.write(|out| cucumber_json::write(&loaded.run, bodies, out))?;
    Ok(ExitStatus::Success)
}
