use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_render::junit::{AttachmentLinks, Writer};
use cukeproof_render::report::{AttachmentWriter, FileSink, FolderSink};
use cukeproof_rollup::ExitStatus;

use crate::args::RunArgs;
use crate::output::{Output, warning};

/// Write a run as JUnit XML. Several inputs are shards of one run
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof junit run.ndjson > junit.xml
  cukeproof junit shards/ --extended --attachments junit -o junit/junit.xml")]
pub struct Args {
    /// Add each case's file and line, its tags as properties, and a skip's message. GitLab and Jenkins' JUnit
    /// plug-in take these; strict schemas, such as that of the xUnit plug-in, do not
    #[arg(long)]
    extended: bool,

    /// Save attachments in DIR/attachments, and name them in the form that Jenkins and GitLab link
    #[arg(long, value_name = "DIR")]
    attachments: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let (job, writer) = (args.run.job(threads)?, Writer::new().extended(args.extended));
    let Some(folder) = args.attachments.map(FolderSink::new) else {
        let loaded = job.load()?;
        args.output.apart_from(&loaded.files)?.write(|out| writer.write(&loaded.run, out))?;
        return Ok(ExitStatus::Success);
    };
    let mut attachments = AttachmentWriter::new(&folder).threads(threads);
    let loaded = job.load_with_attachments(&job.inputs()?, &mut attachments, false)?;
    let (output, links) =
        (args.output.apart_from(&loaded.files)?, AttachmentLinks::new(attachments.finish(loaded)?, &folder));
    links.warnings().for_each(warning);
    folder.finish()?;
    output.write(|out| writer.attachments(&links).write(&loaded.run, out))?;
    Ok(ExitStatus::Success)
}
