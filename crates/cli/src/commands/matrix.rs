use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_compare::{Matrix, Registry, layout};
use cukeproof_load::Loader;
use cukeproof_render::matrix::Site;
use cukeproof_render::report::{FileSink, FolderSink};
use cukeproof_render::text;
use cukeproof_rollup::{ExitStatus, Input};
use cukeproof_verify::Code;

use crate::args::{Paths, Secrets, Trust};
use crate::output::{Destination, warning};
use crate::progress::progress;
use crate::settings::Settings;

/// Verify many conformance reports, and publish them side by side as a static site with badges
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof matrix reports/ -o site
  cukeproof matrix go/ java/ rust/ -o site --suite spec/provider-tck --title 'flagd providers'

A report that is invalid or cannot be read is listed on the site, and never counted. A folder's
cukeproof-registry.toml gives providers their ids and signers.

Exit status: 0 once the site is written, whatever the verdicts; 2 it could not be.")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The folder for index.html, matrix.json, providers/, badges/ and runs/. Other files in it are left alone
    #[arg(long, short, value_name = "DIR", value_parser = crate::output::path_on_disk())]
    output: PathBuf,

    #[command(flatten)]
    trust: Trust,

    /// Where the site will be served, for the Markdown of badges [default: wherever a page is opened]
    #[arg(long, value_name = "URL")]
    url: Option<String>,

    /// The page's heading [default: OpenFeature provider conformance]
    #[arg(long, short)]
    title: Option<String>,
    #[command(flatten)]
    secrets: Secrets,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let registry = Registry::find(&args.paths.finder()?, &args.paths.paths)?;
    let loader = Loader::new().verifier(args.trust.verifier()?).suites(&args.trust.suite).threads(threads);
    let loader = loader.redaction(args.secrets.redaction(&Settings::default()));
    let verifier = loader.verifier_for(&[])?.progress(progress(registry.inputs()));
    let site = args.url.into_iter().fold(args.title.into_iter().fold(Site::new(), Site::title), Site::url);
    let sink = FolderSink::new(&args.output).protecting(registry.inputs().iter().flat_map(Input::files));
    let fault_of_earlier_model = sink.open(layout::MODEL).and_then(|file| Matrix::read_json(file).err());
    let matrix = site.verifier(verifier).write_to(registry, &sink)?;
    if let Some(fault) = fault_of_earlier_model {
        let path = sink.path_of(layout::MODEL);
        warning(format_args!(
            "{} is replaced, and the pages that only it listed are not removed: {fault}",
            path.display()
        ));
    }
    for input in &matrix.uncounted {
        warning(format_args!("{} is not counted: {}", input.path, input.explanation()));
    }
    for report in &matrix.reports {
        for finding in report.findings.iter().filter(|finding| finding.code == Code::DuplicateResults.as_str()) {
            warning(format_args!("{} ({}): {}", report.path, finding.code, finding.message));
        }
    }
    let (counted, all) = (matrix.reports.len(), matrix.reports.len() + matrix.uncounted.len());
    Destination::Stdout.write_text(|out| {
        text::write_matrix(&matrix, out)?;
        writeln!(out, "Wrote {} ({counted} of {all} counted)", text::line(sink.path_of("index.html").display()))
    })?;
    Ok(ExitStatus::Success)
}
