//! The `cukeproof` command: arguments, terminal output and exit codes.

mod args;
mod commands;
mod output;
mod progress;
mod settings;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;
use cukeproof_rollup::ExitStatus;

use crate::commands::Command;

/// Threads free what others allocated, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Says what really happened in a Cucumber run, and whether an OpenFeature conformance report can be trusted.
///
/// A PATH is a Cucumber Messages stream, Cucumber JSON, a report's envelope, a folder or zip of them, or
/// `-` for standard input. Any of them may be gzipped.
#[derive(Debug, Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Examples:
  cukeproof init                             Write cukeproof.toml for this project
  cukeproof ci                               Gate the run, and publish every output
  cukeproof verify reports/flagd.json        Is this report sound, and what passed?
  cukeproof summary shards/ --check          Did the whole run pass?
  cukeproof report run.ndjson -o site        Publish it as living documentation
  cukeproof matrix reports/ -o site          Compare providers

Exit status: 0 success; 1 failed, or got worse; 2 the job could not be done; 3 a report is invalid."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use. Results do not depend on it [default: one for each core]
    #[arg(long, short = 'j', global = true, value_name = "N", help_heading = "Global options")]
    threads: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    let Cli { command, threads } = Cli::parse();
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    command.run(threads).unwrap_or_else(|error| {
        output::error(error);
        ExitStatus::Unable.into()
    })
}
