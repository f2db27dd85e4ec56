use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_load::{LoadedRun, Loader};
use cukeproof_render::report::{
    AttachmentWriter, EmbeddedFiles, FileSink, FolderSink, MemorySink, OneFileSink, ReportData, SavedAttachments,
};
use cukeproof_render::text;
use cukeproof_rollup::{ExitStatus, Input};

use crate::args::{HistoryArgs, Job, RunArgs};
use crate::output::{Destination, warning};

/// Publish a run as living documentation, with its traffic. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof report run.ndjson -o site
  cukeproof report shards/ -o site --title 'Checkout' --include-hooks
  cukeproof report run.ndjson -o site --captures traffic/ --tests tests.ndjson --redact iban
  cukeproof report --env chrome=chrome/ --env firefox=firefox/ --single-file -o report.html
  cukeproof report shards/ -o site --history history.db --quarantine quarantine.txt

Exit status: 0 once the pages are written, even for a red run; 2 they could not be.")]
pub struct Args {
    /// The folder for index.html, specifications.html and attachments/, in which other files are left alone; or
    /// with --single-file, the file, or `-` for standard output [default: site/ within `out` of the settings]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write one HTML file with both views and the attachments, for mail and CI artifacts
    #[arg(long, requires = "output")]
    single_file: bool,
    /// The size past which a single file leaves out attachments, those of failures last
    #[arg(long, value_name = "MIB", default_value_t = EmbeddedFiles::DEFAULT_LIMIT >> 20, requires = "single_file")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=500))]
    max_size: u64,
    #[command(flatten)]
    pages: Pages,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

/// What the pages show.
#[derive(Debug, clap::Args)]
pub struct Pages {
    /// The pages' heading [default: the provider's name, or the only feature's]
    #[arg(long, short)]
    title: Option<String>,
    /// Show every hook, and not only those that failed or gave a skip's reason
    #[arg(long)]
    include_hooks: bool,
    /// Also copy files that attachments name from within this folder
    #[arg(long, value_name = "DIR")]
    attachments_base: Option<PathBuf>,
    /// Draw traffic that belongs to no known test under this heading, where it counts for nothing
    #[arg(long, value_name = "NAME", help_heading = "Traffic")]
    fold_unknown: Option<String>,
    /// The feature of logged tests that name none [default: Ingested]
    #[arg(long, value_name = "NAME", help_heading = "Traffic")]
    feature: Option<String>,
    /// Draw each of a series of like calls, and not one loop
    #[arg(long, help_heading = "Traffic")]
    no_collapse: bool,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let job = args.pages.job(&args.run, threads)?;
    let of_settings = job.settings.file.as_ref().map(|_| job.settings.out_folder().join(super::ci::SITE));
    let output =
        args.output.or(of_settings).ok_or_else(|| anyhow::anyhow!("name the report's folder with --output"))?;
    let (inputs, is_stdout) = (job.inputs()?, crate::output::names_stdout(&output));
    anyhow::ensure!(args.single_file || !is_stdout, "only a --single-file report can go to standard output");

    let folder = FolderSink::new(&output).protecting(inputs.iter().flat_map(Input::files));
    let (embedded, memory) = (EmbeddedFiles::new(args.max_size << 20), MemorySink::new());
    let mut attachments =
        AttachmentWriter::new(if args.single_file { &embedded as &dyn FileSink } else { &folder }).threads(threads);
    let loaded = job.load_with_attachments(&inputs, &mut attachments, false)?;
    args.history.apply(&job.settings, loaded)?;
    let saved = attachments.finish(loaded)?;
    let data = args.pages.data(&job, loaded, &saved).threads(threads);
    let written = match (args.single_file, is_stdout) {
        (false, _) => data.draw(&folder)?,
        (true, false) => data.draw_single_file(&embedded, &OneFileSink::new(&output, &loaded.files)?, "")?,
        (true, true) => data.draw_single_file(&embedded, &memory, "")?,
    };
    warn_of_pages(&written.warnings, loaded);
    if is_stdout {
        Destination::Stdout.write(|out| memory.into_files().values().try_for_each(|page| out.write_all(page)))?;
    } else {
        Destination::Stdout.write_text(|out| {
            text::write_outcome(loaded, out)?;
            writeln!(out, "Wrote {}", text::line(written.index.display()))
        })?;
    }
    Ok(ExitStatus::Success)
}

/// Prints those of a report's warnings that loading its run did not.
pub fn warn_of_pages(warnings: &[String], loaded: &LoadedRun) {
    warnings.iter().skip(loaded.run.warnings().len() + loaded.joined.warnings().len()).for_each(warning);
}

impl Pages {
    pub fn job(&self, run: &RunArgs, threads: NonZeroUsize) -> anyhow::Result<Job> {
        let job = run.job(threads)?;
        let mut join = job.join.clone();
        (join.fold_unknown, join.collapse) = (self.fold_unknown.is_some(), !self.no_collapse);
        join.feature = self.feature.clone().unwrap_or(join.feature);
        Ok(job.with(|loader| {
            self.attachments_base
                .iter()
                .fold(loader.join_options(join).attached_traffic(true), Loader::attachments_base)
        }))
    }

    pub fn data<'a>(&'a self, job: &'a Job, loaded: &'a LoadedRun, saved: &'a SavedAttachments) -> ReportData<'a> {
        let data = ReportData::of(loaded).attachments(saved).include_hooks(self.include_hooks);
        let data = self.title.as_deref().or(job.settings.title.as_deref()).into_iter().fold(data, ReportData::title);
        self.fold_unknown.as_deref().into_iter().fold(data, ReportData::outside_title)
    }
}
