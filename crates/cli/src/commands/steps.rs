use std::num::NonZeroUsize;

use cukeproof_render::steps::{caveats, write_markdown};
use cukeproof_render::text;
use cukeproof_rollup::ExitStatus;
use cukeproof_rollup::step_usage::StepUsage;

use crate::args::RunArgs;
use crate::output::{Format, Output, warning};

/// List step definitions with their uses and times, then undefined and ambiguous steps
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof steps shards/
  cukeproof steps shards/ --format json | jq -r '.definitions[] | select(.uses == 0) | .pattern'

Give it every shard of an unfiltered run: a definition looks unused if the scenarios that use it are not there.")]
pub struct Args {
    /// How to write the result
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let loaded = args.run.job(threads)?.with(|loader| loader.keep_detail(true)).load()?;
    let (usage, output) = (StepUsage::of(&loaded.run), args.output.apart_from(&loaded.files)?);
    match args.format {
        Format::Text => output.write_text(|out| text::write_step_usage(&usage, out))?,
        Format::Markdown => output.write_text(|out| write_markdown(&usage, out))?,
        Format::Json => {
            caveats(&usage).iter().for_each(warning);
            output.write_versioned(&usage)?;
        }
    }
    Ok(ExitStatus::Success)
}
