use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_render::report::{Redaction, Reporter, Written};
use cukeproof_render::words::{self, one_line};
use cukeproof_rollup::Outcome;
use cukeproof_verify::{Input, Suite, Verifier, read_expected_failures};

use crate::exit::Exit;
use crate::inputs::progress;
use crate::output::Output;
use crate::text::{self, BAD, GOOD, WARN, paint};

/// Publish a run as living documentation, with its traffic. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof report run.ndjson -o site
  cukeproof report shards/ -o site --title 'Checkout' --include-hooks
  cukeproof report run.ndjson -o site --captures traffic/ --tests tests.ndjson --redact pin

Exit status: 0 once the pages are written, even for a red run; 2 they could not be.")]
pub struct Args {
    /// Envelopes, streams, folders of them, or `-` for a stream on standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["captures", "tests"])]
    paths: Vec<PathBuf>,

    /// The folder for index.html, specifications.html and attachments/. Other files in it are left alone
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    /// The pages' heading [default: the provider's name, or the only feature's]
    #[arg(long, short)]
    title: Option<String>,

    /// Show every hook, and not only those that failed or gave a skip's reason
    #[arg(long)]
    include_hooks: bool,

    /// Also copy files that attachments name from within this folder
    #[arg(long, value_name = "DIR")]
    attachments_base: Option<PathBuf>,

    /// Captured requests and responses: a file, a glob, or a folder searched for *.ndjson and *.jsonl
    #[arg(long, value_name = "PATH", help_heading = "Traffic")]
    captures: Vec<PathBuf>,

    /// A log of tests, with their steps, assertions and attachments
    #[arg(long, value_name = "FILE", help_heading = "Traffic")]
    tests: Vec<PathBuf>,

    /// Draw traffic that belongs to no known test under this heading, where it counts for nothing
    #[arg(long, value_name = "NAME", help_heading = "Traffic")]
    fold_unknown: Option<String>,

    /// The feature of logged tests that name none [default: Ingested]
    #[arg(long, value_name = "NAME", help_heading = "Traffic")]
    feature: Option<String>,

    /// Draw each of a series of like calls, and not one loop
    #[arg(long, help_heading = "Traffic")]
    no_collapse: bool,

    /// Also redact the header, query parameter or body field with this name
    #[arg(long, alias = "redact-header", value_name = "NAME", value_delimiter = ',', help_heading = "Traffic")]
    redact: Vec<String>,

    /// Publish credentials as they were captured, apart from those that --redact names
    #[arg(long, help_heading = "Traffic")]
    no_redact: bool,

    /// The features that a complete report must hold [default: the official release that it matches]
    #[arg(long, value_name = "DIR", help_heading = "Conformance")]
    suite: Option<PathBuf>,

    /// Let deviations cover only the scenarios whose keys this file lists, one on each line
    #[arg(long, value_name = "FILE", help_heading = "Conformance")]
    expect_failures: Option<PathBuf>,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<Exit> {
    let inputs = Input::find(&args.paths)?;
    let written = args.reporter()?.threads(threads).progress(progress(&inputs)).write(&inputs, &args.output)?;
    written.warnings.iter().for_each(text::warning);
    Output::default().write_text(|out| describe(&written, out))?;
    Ok(Exit::Success)
}

impl Args {
    fn reporter(&self) -> anyhow::Result<Reporter> {
        let mut verifier = Verifier::new();
        if let Some(folder) = &self.suite {
            verifier = verifier.suite(Suite::open(folder)?);
        }
        if let Some(file) = &self.expect_failures {
            verifier = verifier.expect_failures(read_expected_failures(file)?);
        }
        let redaction = if self.no_redact { Redaction::none() } else { Redaction::standard() };
        let mut reporter = Reporter::new()
            .verifier(verifier)
            .include_hooks(self.include_hooks)
            .captures(&self.captures)
            .tests(&self.tests)
            .collapse(!self.no_collapse)
            .redaction(self.redact.iter().fold(redaction, Redaction::with));
        reporter = self.title.iter().fold(reporter, Reporter::title);
        reporter = self.fold_unknown.iter().fold(reporter, Reporter::fold_unknown);
        reporter = self.feature.iter().fold(reporter, Reporter::default_feature);
        Ok(self.attachments_base.iter().fold(reporter, Reporter::attachments_base))
    }
}

fn describe(written: &Written, out: &mut dyn Write) -> io::Result<()> {
    for report in &written.verifications {
        let verdict = paint(if report.verdict().is_success() { GOOD } else { BAD }, report.verdict());
        writeln!(out, "Verdict: {verdict} ({}) {}", words::verdict_note(report), one_line(report.path()))?;
    }
    if written.verdict.is_none() {
        let style = match written.outcome {
            Outcome::Passed => GOOD,
            Outcome::Failed => BAD,
            _ => WARN,
        };
        writeln!(out, "Outcome: {}", paint(style, written.outcome))?;
    }
    writeln!(out, "{}", words::counts(written.counts, "scenario"))?;
    writeln!(out, "Wrote {}", one_line(&written.index.display().to_string()))
}
