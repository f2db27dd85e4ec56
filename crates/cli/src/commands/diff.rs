use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_compare::Comparison;
use cukeproof_load::Sources;
use cukeproof_render::{github, markdown, text};
use cukeproof_rollup::ExitStatus;

use crate::args::{Exclude, Expected, Secrets, parse_environment};
use crate::output::{GateFormat, Output, warning};
use crate::settings::Settings;

/// Say what changed between two runs, reports or folders of reports, and fail if anything got worse
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof diff main.ndjson branch.ndjson
  cukeproof diff main/ branch/ --env chrome=chrome --env firefox=firefox --quarantine flaky.txt
  cukeproof diff base/reports/ reports/ --format markdown >> \"$GITHUB_STEP_SUMMARY\"

Worse is a scenario that regressed, is newly skipped, was removed, or was added and fails; a run that
is newly invalid, cut short or broken; a provider that was removed; and a file that is not read.

Exit status: 0 nothing got worse; 1 something did; 2 a side could not be read.")]
pub struct Args {
    /// The earlier side: an envelope, Cucumber Messages or JSON, a folder of shards or of reports, or `-`
    old: PathBuf,

    /// The later side
    new: PathBuf,

    /// The inputs that ran in a browser, platform or stage. PATH lies within both OLD and NEW, or is a whole path
    /// into one of them
    #[arg(long = "env", value_name = "NAME=PATH", value_parser = parse_environment)]
    environments: Vec<(String, PathBuf)>,

    #[command(flatten)]
    exclude: Exclude,

    /// Results of running some scenarios again. They are the new side's, unless they lie within OLD
    #[arg(long, value_name = "PATH")]
    reruns: Vec<PathBuf>,

    /// How to write the result. `github` writes annotations for GitHub Actions
    #[arg(long, short, value_enum, default_value_t)]
    format: GateFormat,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    expected: Expected,
    #[command(flatten)]
    secrets: Secrets,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let (settings, mut reruns) = (Settings::default(), Sources::default());
    let finder = args.exclude.finder(&settings)?;
    reruns.reruns = args.reruns.into_iter().filter(|path| path.exists()).collect();
    let loader = args.expected.loader(&settings)?.redaction(args.secrets.redaction(&settings)).finder(finder.clone());
    let inputs = (loader.find_sides(&args.old, &args.new)?)
        .in_environments(args.environments.iter().map(|(name, path)| (name.as_str(), path.as_path())))?
        .with_reruns(reruns.find(&finder)?);
    let output = args.output.apart_from(&[inputs.files(), args.expected.files(&settings)].concat())?;

    let comparison = loader.threads(threads).compare(&inputs)?;
    comparison.warnings().iter().for_each(warning);
    match (args.format, &comparison) {
        (GateFormat::Text, _) => output.write_text(|out| text::write_comparison(&comparison, out))?,
        (GateFormat::Json, _) => output.write(|out| comparison.write_json(cukeproof_text::LogSafeWriter::json(out)))?,
        (GateFormat::Github, Comparison::Runs(diff)) => output.write(|out| github::write_diff(diff, out))?,
        (GateFormat::Github, Comparison::Registries(diff)) => {
            output.write(|out| github::write_registry_diff(diff, out))?
        }
        (GateFormat::Markdown, Comparison::Runs(diff)) => output.write(|out| markdown::write_diff(diff, out))?,
        (GateFormat::Markdown, Comparison::Registries(diff)) => {
            output.write(|out| markdown::write_registry_diff(diff, out))?
        }
    }
    Ok(ExitStatus::failed_if(comparison.is_worse()))
}
