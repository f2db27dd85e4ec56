use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cukeproof_gherkin_join::TagExpression;
use cukeproof_history::History;
use cukeproof_load::{Features, Plan};
use cukeproof_render::rerun;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{ExitStatus, Gate};

use crate::args::{Config, HistoryArgs, flags_or};
use crate::output::{Output, warning};

/// List one shard's scenarios, dealt by their past times so that all shards finish together
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof plan --suite features --history history.db --shards 4 --index 1 -o @shard.txt

Give every shard the same features and history. With no history file, scenarios are dealt by number.")]
pub struct Args {
    /// The features [default: `features` in the settings]
    #[arg(long, value_name = "DIR")]
    suite: Vec<PathBuf>,
    /// How many shards there are [default: `shards` in the settings]
    #[arg(long, value_name = "N")]
    shards: Option<NonZeroUsize>,
    /// Which of them to list, from 1
    #[arg(long, value_name = "I")]
    index: NonZeroUsize,
    /// Deal only the scenarios that match this tag expression
    #[arg(long, short, value_name = "EXPR")]
    tags: Option<TagExpression>,
    #[command(flatten)]
    config: Config,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let settings = args.config.read_unless(!args.suite.is_empty())?;
    let (suite, index) = (flags_or(&args.suite, &settings.features.0), args.index);
    ensure!(!suite.is_empty(), "no features are named; give --suite");
    let shards = args.shards.or(settings.shards).context("the number of shards is not known; give --shards")?;
    ensure!(index <= shards, "there is no shard {index} of {shards}");

    let (features, database) = (Features::read(&suite)?, args.history.database(&settings));
    let stored = database.iter().filter(|database| database.path().exists());
    let past = stored.map(|database| database.records(&args.history.window(&settings))).next().transpose()?;
    let gate = args.tags.or(settings.tags).into_iter().fold(Gate::new(), Gate::filtered_by);
    let plan = Plan::new(&features, &gate, &past.unwrap_or_default(), shards)?;
    let mut places = plan.places(index.get() - 1);
    if places.is_empty() {
        warning(format_args!(
            "shard {index} has no scenario; its list names a line that has none, so that no runner runs everything"
        ));
        places.push(plan.place_of_nothing());
    }
    let read: Vec<_> = features.files().chain(database.iter().map(|it| InputFile::on_disk(it.path()))).collect();
    args.output.apart_from(&read)?.write_plain(|out| rerun::write_places(places, out))?;
    Ok(ExitStatus::Success)
}
