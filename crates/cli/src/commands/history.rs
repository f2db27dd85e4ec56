use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use cukeproof_history::{AddOutput, Database, Retention, RunRecord, StartSource, Timestamp, Trend, Trends, Window};
use cukeproof_load::redact::Redactor;
use cukeproof_load::redact_trends;
use cukeproof_render::history::{write_markdown, write_quarantine};
use cukeproof_render::text;
use cukeproof_rollup::ExitStatus;
use cukeproof_rollup::inputs::InputFile;
use jiff::SignedDuration;

use crate::args::{Config, RunArgs, Secrets, warn_of_unknown_branch};
use crate::output::{Destination, Output, warning};
use crate::settings::{FILE_NAME, Settings};

/// Remember runs, and tell a new failure from a known or flaky one
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof history add shards/ --db history.db
  cukeproof history show --db history.db
  cukeproof history prune --db history.db --keep 365")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    Add(Box<AddArgs>),
    Show(ShowArgs),
    Prune(PruneArgs),
}

/// Record the inputs as one run. Adding a run again changes nothing
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof history add shards/ --db history.db --branch main --commit \"$(git rev-parse HEAD)\"
  cukeproof history add --env chrome=chrome/ --env firefox=firefox/ --db history.db

Exit status: 0 the run is in the history, however it went; 2 it is not.")]
struct AddArgs {
    /// The history, an SQLite file. It is made if there is none [default: `history` in the settings]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    /// When the run started, such as 2026-03-01T02:00:00Z [default: what the stream says, or else now]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    started: Option<Timestamp>,

    /// How to write the result
    #[arg(long, short, value_enum, default_value_t)]
    format: ChangeFormat,
    #[command(flatten)]
    run: RunArgs,
}

/// List each scenario's latest runs, with what needs attention first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof history show --db history.db --branch main --last 14
  cukeproof history show --db history.db --format markdown >> \"$GITHUB_STEP_SUMMARY\"
  cukeproof history show --db history.db --format quarantine -o quarantine.txt")]
struct ShowArgs {
    /// The history [default: `history` in the settings]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    /// How many of the latest runs count
    #[arg(long, value_name = "N", default_value_t = Window::DEFAULT_LENGTH)]
    last: NonZeroUsize,

    /// Only the runs of this branch count
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Only scenarios with one of these trends: newly-failing, failing, flaky, fixed, stable
    #[arg(long, value_name = "TREND", value_delimiter = ',')]
    trend: Vec<Trend>,

    /// In text, list every stable scenario, and not only the first 100
    #[arg(long)]
    all: bool,

    /// How to write the result
    #[arg(long, short, value_enum, default_value_t)]
    format: ShowFormat,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    config: Config,
    #[command(flatten)]
    secrets: Secrets,
}

/// Remove old runs, and shrink the file. With two rules, a run stays if either keeps it
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("rule").required(true).multiple(true)), after_help = "Examples:
  cukeproof history prune --db history.db --keep 365
  cukeproof history prune --db history.db --keep-days 90 --keep 30
  cukeproof history prune --db history.db --branch merged-feature --keep 0")]
struct PruneArgs {
    /// The history [default: `history` in the settings]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    /// Keep the latest N runs
    #[arg(long, value_name = "N", group = "rule")]
    keep: Option<usize>,

    /// Keep the runs that started in the last N days
    #[arg(long, value_name = "N", group = "rule")]
    keep_days: Option<u16>,

    /// Prune only this branch's runs
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// How to write the result
    #[arg(long, short, value_enum, default_value_t)]
    format: ChangeFormat,
    #[command(flatten)]
    config: Config,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum ShowFormat {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    /// The keys of the flaky scenarios, as --quarantine reads them
    Quarantine,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum ChangeFormat {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    match args.action {
        Action::Add(args) => add(*args, threads)?,
        Action::Show(args) => show(args)?,
        Action::Prune(args) => prune(args)?,
    }
    Ok(ExitStatus::Success)
}

fn add(args: AddArgs, threads: NonZeroUsize) -> anyhow::Result<()> {
    let mut job = args.run.job(threads)?;
    let database = database(args.db, &job.settings)?;
    job.finder = job.finder.pass_over(database.path());
    let record = args.started.into_iter().fold(RunRecord::of(&job.load()?.run), RunRecord::started);
    let (added, run) = (database.add(&record)?, record.info());
    if added.added && run.start_source == StartSource::Clock {
        warning("the results do not say when they started, so the run is dated now; --started sets the time");
    }
    match args.format {
        ChangeFormat::Text => Destination::Stdout.write_text(|out| text::write_added(added, run, out)),
        ChangeFormat::Json => Destination::Stdout.write_versioned(AddOutput::new(added, &record)),
    }
}

fn show(args: ShowArgs) -> anyhow::Result<()> {
    let settings = args.config.read_unless(args.db.is_some())?;
    let database = database(args.db, &settings)?;
    let output = args.output.apart_from(&[InputFile::on_disk(database.path())])?;
    let window = args.branch.iter().fold(Window::new().last(args.last), Window::branch);
    let mut trends = Trends::of(&database, &window)?;
    if let Some(branch) = args.branch.filter(|_| trends.runs().is_empty()) {
        warn_of_unknown_branch(&database, &branch)?;
    }
    redact_trends(&mut trends, &Redactor::new(args.secrets.redaction(&settings)));
    trends.retain(|scenario| args.trend.is_empty() || args.trend.contains(&scenario.trend));
    match args.format {
        ShowFormat::Text => output.write_text(|out| text::write_trends(&trends, args.all, out)),
        ShowFormat::Json => output.write_versioned(&trends),
        ShowFormat::Markdown => output.write_text(|out| write_markdown(&trends, out)),
        ShowFormat::Quarantine => output.write(|out| write_quarantine(&trends, out)),
    }
}

fn prune(args: PruneArgs) -> anyhow::Result<()> {
    let settings = args.config.read_unless(args.db.is_some())?;
    let database = database(args.db, &settings)?;
    if let Some(branch) = &args.branch {
        warn_of_unknown_branch(&database, branch)?;
    }
    let mut keep = Retention::default();
    keep.latest = args.keep.unwrap_or(0);
    keep.since = args.keep_days.map(|days| Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)));
    keep.only_branch = args.branch;
    let pruned = database.prune(&keep)?;
    match args.format {
        ChangeFormat::Text => Destination::Stdout.write_text(|out| text::write_pruned(pruned, out)),
        ChangeFormat::Json => Destination::Stdout.write_versioned(pruned),
    }
}

fn database(flag: Option<PathBuf>, settings: &Settings) -> anyhow::Result<Database> {
    let path = flag.or(settings.history.clone());
    path.map(Database::new).with_context(|| format!("no history is named; give --db, or set `history` in {FILE_NAME}"))
}

/// A time with its offset, or a date, which is taken to begin at midnight UTC.
fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let date = || format!("{text}T00:00:00Z").parse().ok();
    text.parse().ok().or_else(date).ok_or("expected a date, or a time with its offset, such as 2026-03-01T02:00:00Z")
}
