use std::num::NonZeroUsize;

use cukeproof_render::markdown;
use cukeproof_rollup::{Group, Outcome, Summary};
use serde::Serialize;

use crate::exit::Exit;
use crate::inputs::{Paths, TagFilter};
use crate::output::{Format, Output};
use crate::text;

/// Count a run's scenarios and steps. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof summary run.ndjson --by feature
  cukeproof summary shards/ --tags '@smoke and not @slow' --check
  cucumber-js --format message | cukeproof summary -")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Add a table with a row for each feature or tag
    #[arg(long, value_enum)]
    by: Option<Grouping>,

    #[command(flatten)]
    filter: TagFilter,

    /// Exit 1 unless the outcome is `passed`
    #[arg(long)]
    check: bool,

    /// With --check, also exit 1 if a scenario never started, as when a shard's file is lost
    #[arg(long, requires = "check")]
    all_ran: bool,

    /// How to write the result
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Grouping {
    Feature,
    Tag,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    groups: &'a [Group],
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<Exit> {
    let run = args.paths.read_run(threads)?;
    let scenarios = args.filter.select(run);
    let summary = &run.summary_of(scenarios.clone());
    let groups = &match args.by {
        Some(Grouping::Feature) => Group::by_feature(scenarios),
        Some(Grouping::Tag) => Group::by_tag(scenarios),
        None => Vec::new(),
    };
    match args.format {
        Format::Text => args.output.write_text(|out| text::run::write_summary(summary, groups, out))?,
        Format::Json => args.output.write_json(Json { summary, groups })?,
        Format::Markdown => args.output.write(|out| markdown::write_summary(summary, groups, out))?,
    }
    let some_are_lost = args.all_ran && summary.scenarios.not_run > 0;
    if some_are_lost {
        text::error("--all-ran: some scenarios never started; `cukeproof scenarios --status notRun` lists them");
    }
    Ok(Exit::failed_if(some_are_lost || (args.check && summary.outcome != Outcome::Passed)))
}
