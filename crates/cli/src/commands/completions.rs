use clap::CommandFactory;

use crate::output::Destination;
use cukeproof_rollup::ExitStatus;

/// Write a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof completions bash > ~/.local/share/bash-completion/completions/cukeproof
  cukeproof completions fish > ~/.config/fish/completions/cukeproof.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    // The generator panics when its output fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "cukeproof", &mut script);
    Destination::Stdout.write(|out| out.write_all(&script))?;
    Ok(ExitStatus::Success)
}
