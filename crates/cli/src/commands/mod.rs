//! One module for each command. Its `Args` holds the help, and its `run` is about one library call.

mod ci;
mod compile;
mod completions;
mod ctrf;
mod cucumber_json;
mod diff;
mod explain;
mod history;
mod init;
mod junit;
mod matrix;
mod merge;
mod plan;
mod record;
mod report;
mod scenarios;
mod seal;
mod steps;
mod summary;
mod traffic;
mod verify;

use std::num::NonZeroUsize;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Init(init::Args),
    Ci(ci::Args),
    Verify(verify::Args),
    Summary(summary::Args),
    Scenarios(scenarios::Args),
    Explain(explain::Args),
    Compile(compile::Args),
    Seal(seal::Args),
    Merge(merge::Args),
    Junit(junit::Args),
    CucumberJson(cucumber_json::Args),
    Ctrf(ctrf::Args),
    Plan(plan::Args),
    History(history::Args),
    Steps(steps::Args),
    Report(report::Args),
    Record(record::Args),
    Traffic(traffic::Args),
    Matrix(matrix::Args),
    Diff(diff::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, threads: NonZeroUsize) -> anyhow::Result<ExitCode> {
        let status = match self {
            Command::Record(args) => return record::run(args),
            Command::Traffic(args) => traffic::run(args, threads),
            Command::Init(args) => init::run(args),
            Command::Ci(args) => ci::run(args, threads),
            Command::Ctrf(args) => ctrf::run(args, threads),
            Command::Plan(args) => plan::run(args),
            Command::Verify(args) => verify::run(args, threads),
            Command::Summary(args) => summary::run(args, threads),
            Command::Scenarios(args) => scenarios::run(args, threads),
            Command::Explain(args) => explain::run(args),
            Command::Compile(args) => compile::run(args),
            Command::Seal(args) => seal::run(args),
            Command::Merge(args) => merge::run(args, threads),
            Command::Junit(args) => junit::run(args, threads),
            Command::CucumberJson(args) => cucumber_json::run(args, threads),
            Command::History(args) => history::run(args, threads),
            Command::Steps(args) => steps::run(args, threads),
            Command::Report(args) => report::run(args, threads),
            Command::Matrix(args) => matrix::run(args, threads),
            Command::Diff(args) => diff::run(args, threads),
            Command::Completions(args) => completions::run(args),
        };
        status.map(ExitCode::from)
    }
}
