use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use cukeproof_compare::{Column, Matrix};
use cukeproof_render::matrix::Site;
use cukeproof_render::words::one_line;
use cukeproof_verify::{Suite, Verifier};

use crate::exit::Exit;
use crate::inputs::{Paths, progress};
use crate::output::Output;
use crate::text::{self, BAD, BOLD, paint, table};

/// Verify many conformance reports, and publish them side by side as a static site with badges
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof matrix reports/ -o site
  cukeproof matrix go/ java/ rust/ -o site --suite spec/provider-tck --title 'flagd providers'

A report that is invalid or cannot be read is listed on the site, and never counted.

Exit status: 0 once the site is written, whatever the verdicts; 2 it could not be.")]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The folder for index.html, matrix.json, badges/ and runs/. Other files in it are left alone
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    /// The features that a complete report must hold [default: the official release that it matches]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,

    /// The page's heading [default: OpenFeature provider conformance]
    #[arg(long, short)]
    title: Option<String>,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<Exit> {
    let inputs = args.paths.find()?;
    let suite = args.suite.map(Suite::open).transpose()?;
    let verifier = suite.into_iter().fold(Verifier::new(), Verifier::suite).threads(threads);
    let site = args.title.into_iter().fold(Site::new(), Site::title);
    let matrix = site.verifier(verifier.progress(progress(&inputs))).write(&inputs, &args.output)?;
    for input in &matrix.uncounted {
        text::warning(format_args!("{} is not counted: {}", input.path, input.explanation()));
    }
    Output::default().write_text(|out| describe(&matrix, &args.output, out))?;
    Ok(Exit::Success)
}

fn describe(matrix: &Matrix, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let row = |report: &Column| {
        let verdict = paint(if report.verdict.is_success() { BOLD } else { BAD }, report.verdict);
        vec![verdict, format!("completeness {}", report.completeness), one_line(&report.path)]
    };
    table::write(&matrix.reports.iter().map(row).collect::<Vec<_>>(), "", usize::MAX, out)?;
    let (counted, all) = (matrix.reports.len(), matrix.reports.len() + matrix.uncounted.len());
    writeln!(out, "Wrote {} ({counted} of {all} counted)", one_line(&folder.join("index.html").to_string_lossy()))
}
