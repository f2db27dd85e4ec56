use std::num::NonZeroUsize;
use std::str::FromStr;

use cukeproof_render::{csv, json, markdown, rerun, text};
use cukeproof_rollup::{ExitStatus, KeyList, Scenario, Status};

use crate::args::{HistoryArgs, Owner, RunArgs};
use crate::output::{Output, warning};

/// List each scenario with its status and outline row
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof scenarios report.json --status failed,undefined
  cukeproof scenarios report.json --status failed --format keys > expected-failures.txt
  cukeproof scenarios run.ndjson --status failed,incomplete,notRun --format rerun -o @rerun.txt
  cukeproof scenarios shards/ --tags @object --format csv -o object.csv")]
#[command(mut_arg("tags", |tags| tags.short('t')))]
pub struct Args {
    /// Only these: passed, skipped, failed, pending, undefined, ambiguous, unknown, incomplete, notRun or flaky
    /// [default: all that started]
    #[arg(long, short, value_name = "STATUS", value_delimiter = ',')]
    status: Vec<Wanted>,

    #[command(flatten)]
    owner: Owner,

    /// How to write the list. `keys` is the form that `--expect-failures` and `--quarantine` read, and `rerun` the
    /// `path:line` list that runners take
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Keys,
    Rerun,
}

#[derive(Clone, Copy, Debug)]
enum Wanted {
    Status(Status),
    Flaky,
}

impl Wanted {
    fn selects(self, scenario: Scenario<'_>) -> bool {
        match self {
            Wanted::Status(status) => scenario.status() == status,
            Wanted::Flaky => scenario.is_flaky(),
        }
    }
}

impl FromStr for Wanted {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        if word.eq_ignore_ascii_case("flaky") {
            return Ok(Wanted::Flaky);
        }
        word.parse().map(Wanted::Status).map_err(|error| format!("{error}, flaky"))
    }
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let job = args.run.job(threads)?;
    let loaded = job.load()?;
    args.history.apply(&job.settings, loaded)?;
    args.owner.select(loaded);
    let (run, output) = (&loaded.run, args.output.apart_from(&loaded.files)?);
    run.errors().iter().for_each(|error| warning(format_args!("{}:{}: {}", error.path, error.line, error.message)));
    for reason in run.reasons().iter().filter(|reason| !reason.kind.is_shown_by_results()) {
        warning(format_args!("the run is {}: {reason}", reason.kind.outcome()));
    }

    let is_wanted = |scenario: &Scenario<'_>| match &args.status[..] {
        [] => scenario.status() != Status::NotRun,
        wanted => wanted.iter().any(|wanted| wanted.selects(*scenario)),
    };
    // What a declared filter left out is not to be run again.
    let is_left_out = |it: &Scenario<'_>| {
        matches!(args.format, Format::Rerun) && it.status() == Status::NotRun && !run.gate().expects(it.tags())
    };
    let scenarios: Vec<_> = run.all_scenarios().filter(|it| is_wanted(it) && !is_left_out(it)).collect();
    let not_run = run.all_scenarios().len() - run.scenarios().count();
    if args.status.is_empty() && not_run > 0 {
        warning(format_args!("{not_run} more never started; `--status notRun` lists them"));
    }
    let wants_not_run = args.status.iter().any(|wanted| matches!(wanted, Wanted::Status(Status::NotRun)));
    match args.format {
        Format::Text => output.write_text(|out| text::write_scenarios(&scenarios, out))?,
        Format::Json => output.write_json(&json::scenarios(loaded, &scenarios))?,
        Format::Markdown => output.write(|out| markdown::write_scenarios(run, &scenarios, out))?,
        Format::Csv => output.write_plain(|out| csv::write_scenarios(scenarios, out))?,
        Format::Rerun => output.write_plain(|out| rerun::write(loaded, &scenarios, wants_not_run, out))?,
        Format::Keys => {
            output.write(|out| scenarios.iter().try_for_each(|it| writeln!(out, "{}", KeyList::line_for(it.key()))))?
        }
    }
    Ok(ExitStatus::Success)
}
