use std::num::NonZeroUsize;

use crate::exit::Exit;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: NonZeroUsize) -> anyhow::Result<Exit> {
    anyhow::bail!("report is not available")
}
