use cukeproof_verify::Code;

use crate::output::Destination;
use cukeproof_render::text;
use cukeproof_rollup::ExitStatus;

/// Say what a finding means and how to fix it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof explain
  cukeproof explain digest-mismatch")]
pub struct Args {
    /// A finding's code [default: list them all]
    #[arg(value_parser = parse_code)]
    code: Option<Code>,
}

pub fn parse_code(text: &str) -> Result<Code, String> {
    text.parse().map_err(|error| format!("{error}; `cukeproof explain` lists the codes"))
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    Destination::Stdout.write_text(|out| match args.code {
        Some(code) => text::write_code(code, out),
        None => text::write_codes(out),
    })?;
    Ok(ExitStatus::Success)
}
