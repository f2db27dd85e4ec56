use std::num::NonZeroUsize;

use cukeproof_render::{Grouping, github, json, markdown, text};
use cukeproof_rollup::ExitStatus;

use crate::args::{HistoryArgs, Owner, RunArgs};
use crate::output::{GateFormat, Output};

/// Count a run's scenarios and steps, and name what failed. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof summary run.ndjson --by feature
  cukeproof summary shards/ --tags '@smoke and not @slow' --check
  cukeproof summary shards/ --check --shards 4 --reruns rerun.ndjson --quarantine flaky.txt
  cucumber-js --format message | cukeproof summary -")]
#[command(mut_arg("tags", |tags| tags.short('t')))]
pub struct Args {
    /// Add a table with a row for each feature, tag or owner
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Exit 1 unless the outcome is `passed`, or all that is wrong is that quarantined scenarios failed
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    owner: Owner,
    /// How to write the result. `github` writes annotations for GitHub Actions
    #[arg(long, short, value_enum, default_value_t)]
    format: GateFormat,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum By {
    Feature,
    Tag,
    Owner,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let job =
        args.run.job(threads)?.with(|loader| loader.attached_traffic(matches!(args.format, GateFormat::Markdown)));
    let loaded = job.load()?;
    args.history.apply(&job.settings, loaded)?;
    args.owner.select(loaded);
    let grouping = args.by.map(|by| match by {
        By::Feature => Grouping::Feature,
        By::Tag => Grouping::Tag,
        By::Owner => Grouping::Owner,
    });
    let output = args.output.apart_from(&loaded.files)?;
    match args.format {
        GateFormat::Text => output.write_text(|out| text::write_run(loaded, grouping, out))?,
        GateFormat::Json => output.write_json(&json::summary(loaded, grouping))?,
        GateFormat::Markdown => output.write(|out| markdown::write_run(loaded, grouping, out))?,
        GateFormat::Github => output.write(|out| github::write_run(loaded, out))?,
    }
    Ok(if args.check { loaded.exit_status() } else { ExitStatus::Success })
}
