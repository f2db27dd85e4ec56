use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use cukeproof_compare::Registry;
use cukeproof_render::{github, markdown, text};
use cukeproof_rollup::ExitStatus;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_verify::{Code, Input, Verification, Verifier, VerifyOutput};

use crate::args::{Expected, Paths, Secrets};
use crate::output::{self, GateFormat, Output};
use crate::progress::progress;
use crate::settings::Settings;

/// Check that conformance reports are complete and honest, and give each a verdict
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof verify reports/flagd.json
  cukeproof verify reports/ --suite spec/provider-tck --deny warnings
  cukeproof verify report.json --key cosign.pub
  cukeproof verify report.json --format markdown >> \"$GITHUB_STEP_SUMMARY\"

A folder's cukeproof-registry.toml sets its suites, and each provider's signer.

Exit status: 0 passed or known-deviations; 1 failed, or a warning is denied; 3 invalid;
2 an input could not be read.")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The stream of the one envelope given, wherever that says it is
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,

    /// Leave out the warnings with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = super::explain::parse_code)]
    allow: Vec<Code>,

    /// Exit 1 on a warning with this code, or on any that is not allowed
    #[arg(long, value_name = "CODE|warnings", value_delimiter = ',', value_parser = parse_denied)]
    deny: Vec<Denied>,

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

#[derive(Clone, Copy, Debug)]
enum Denied {
    Warnings,
    Code(Code),
}

fn parse_denied(text: &str) -> Result<Denied, String> {
    if text == "warnings" { Ok(Denied::Warnings) } else { super::explain::parse_code(text).map(Denied::Code) }
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    // The folder may be a stranger's, so its settings file has no say.
    let (settings, registry) = (Settings::default(), args.registry()?);
    let mut files = args.expected.files(&settings);
    files.extend(registry.inputs().iter().flat_map(Input::files));
    files.extend(registry.manifest().into_iter().flat_map(|manifest| manifest.files()).map(InputFile::on_disk));
    let output = args.output.apart_from(&files)?;

    let loader = args.expected.loader(&settings)?.redaction(args.secrets.redaction(&settings)).threads(threads);
    let verifier = args.with_levels(loader.verifier_for(registry.inputs())?);
    let results = registry.verify(&verifier.progress(progress(registry.inputs())));
    let (mut reports, mut unreadable) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(report) => reports.push(report),
            Err(error) => unreadable.push(error),
        }
    }
    let reports = reports.leak();
    unreadable.iter().for_each(output::error);
    match args.format {
        GateFormat::Text => output.write_text(|out| text::write_verifications(reports, unreadable.len(), out))?,
        GateFormat::Markdown => output.write(|out| markdown::write_verifications(reports, &unreadable, out))?,
        GateFormat::Github => output.write(|out| github::write_verifications(reports, &unreadable, out))?,
        GateFormat::Json => output.write_json(&VerifyOutput::new(reports, &unreadable))?,
    }
    Ok(Verification::exit_status(reports, unreadable.len()))
}

impl Args {
    fn registry(&self) -> anyhow::Result<Registry> {
        let registry = Registry::find(&self.paths.finder()?, &self.paths.paths)?;
        let Some(results) = &self.results else { return Ok(registry) };
        let [Some(report)] = registry.inputs().iter().map(Input::report_files).collect::<Vec<_>>()[..] else {
            bail!("--results needs exactly one envelope to belong to");
        };
        let report = report.clone().with_results(InputFile::on_disk(results));
        Ok(registry.with_inputs(vec![report.into()]))
    }

    fn with_levels(&self, verifier: Verifier) -> Verifier {
        let verifier = self.allow.iter().copied().fold(verifier, Verifier::allow);
        self.deny.iter().fold(verifier, |verifier, denied| match denied {
            Denied::Warnings => verifier.deny_warnings(),
            Denied::Code(code) => verifier.deny(*code),
        })
    }
}
