use std::fs::File;
use std::io;

use anyhow::anyhow;
use cukeproof_messages::{MergeError, MergeLog, Merger};
use cukeproof_render::words::place;

use crate::exit::Exit;
use crate::inputs::{Paths, Rereadable};
use crate::output::Output;
use crate::text;

/// Write one valid stream from shards, or from a run and its rerun
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof merge shards/ -o run.ndjson
  cukeproof merge --rerun first.ndjson rerun.ndjson -o run.ndjson")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// Make a later input's run of a scenario that scenario's next attempt
    #[arg(long)]
    rerun: bool,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let inputs = args.paths.find()?;
    let streams = inputs.iter().map(Rereadable::of).collect::<Result<Vec<_>, _>>()?;
    let openers: Vec<_> = streams.iter().map(|stream| || File::open(stream.path())).collect();

    let (mut log, mut unreadable) = (MergeLog::default(), None);
    let written = args.output.write(|out| match Merger::new().rerun(args.rerun).merge(&openers, out) {
        Ok(merged) => {
            log = merged;
            Ok(())
        }
        Err(MergeError::Write(error)) => Err(error),
        Err(error) => {
            if let MergeError::Read { input, source, .. } = &error {
                unreadable = Some(anyhow!("cannot read {}: {source}", inputs[*input]));
            }
            Err(io::Error::other(error))
        }
    });
    written.map_err(|error| unreadable.unwrap_or(error))?;

    for (input, read) in inputs.iter().zip(&log.inputs) {
        for problem in read.problems() {
            text::warning(format_args!("{}: {problem}", place(&input.to_string(), problem.lines.first())));
        }
    }
    for input in log.unfinished {
        text::warning(format_args!("{}: its run never finished, so the merged run has no end either", inputs[input]));
    }
    Ok(Exit::Success)
}
