use std::num::NonZeroUsize;

use cukeproof_render::traffic;
use cukeproof_rollup::ExitStatus;

use crate::args::RunArgs;
use crate::output::Output;

/// List each scenario's calls, from OpenTelemetry traces, HAR files, Playwright traces or captures
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof traffic run.ndjson --captures traces.jsonl
  cukeproof traffic run.ndjson --host localhost:3000=shop --format mermaid

A HAR or Playwright trace that a scenario attached needs no --captures.")]
pub struct Args {
    /// How to write the calls. `mermaid` is Markdown with a diagram for each scenario
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "markdown", alias = "md")]
    Mermaid,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let loaded = args.run.job(threads)?.with(|loader| loader.attached_traffic(true)).load()?;
    let output = args.output.apart_from(&loaded.files)?;
    match args.format {
        Format::Text => output.write_text(|out| traffic::write_text(loaded, out))?,
        Format::Json => output.write(|out| traffic::write_json(loaded, out))?,
        Format::Mermaid => output.write(|out| traffic::write_mermaid(loaded, out))?,
    }
    Ok(ExitStatus::Success)
}
