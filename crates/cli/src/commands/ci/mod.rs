mod service;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use cukeproof_history::RunRecord;
use cukeproof_load::LoadedRun;
use cukeproof_render::report::{AttachmentWriter, FileSink, FolderSink};
use cukeproof_render::{ctrf, json, junit, markdown, rerun, text};
use cukeproof_rollup::{ExitStatus, Input, Reason, ReasonKind};
use cukeproof_sink::is_own_file;

use super::report::{Pages, warn_of_pages};
use crate::args::{HistoryArgs, Job, RunArgs};
use crate::output::{self, Destination, write_to};

pub const SITE: &str = "site";
const SUMMARY_JSON: &str = "summary.json";

/// Do a pipeline's whole job: read the run once, add it to the history, publish every output, and gate it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof ci
  cukeproof ci shards/ --shards 4 --history history.db --out published

It writes site/, junit.xml, summary.md, summary.json, ctrf.json and @rerun.txt. On GitHub it also writes
annotations and the job summary.

Exit status: 0 the run passes the gate; 1 it does not; 2 it could not be read, or an output failed.")]
pub struct Args {
    /// The folder for all that is written [default: `out` in the settings, or cukeproof-report]
    #[arg(long, short, alias = "output", value_name = "DIR", value_parser = crate::output::path_on_disk())]
    out: Option<PathBuf>,
    #[command(flatten)]
    pages: Pages,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: Args, threads: NonZeroUsize) -> anyhow::Result<ExitStatus> {
    let mut job = args.pages.job(&args.run, threads)?.with(|loader| loader.fallback_build(service::build()));
    let (out, database) =
        (args.out.clone().unwrap_or_else(|| job.settings.out_folder()), args.history.database(&job.settings));
    job.finder = database.iter().fold(job.finder, |finder, database| finder.pass_over(database.path()));

    let inputs = job.inputs();
    let site = FolderSink::new(out.join(SITE)).protecting(inputs.iter().flatten().flat_map(Input::files));
    let mut attachments = AttachmentWriter::new(&site).threads(threads);
    let loaded = match inputs.and_then(|inputs| job.load_with_attachments(&inputs, &mut attachments, false)) {
        Ok(loaded) => loaded,
        Err(error) => {
            withdraw_earlier_result(&args, &job, &out, &error);
            return Err(error);
        }
    };

    let recorded = database.iter().try_for_each(|database| database.add(&RunRecord::of(&loaded.run)).map(drop));
    let mut results = vec![recorded.map_err(Into::into).and_then(|()| args.history.apply(&job.settings, loaded))];
    let loaded = &*loaded;
    thread::scope(|scope| {
        let out = &out;
        let writers = [write_junit, write_other_files].map(|write| {
            let spawn = || thread::Builder::new().spawn_scoped(scope, move || write(loaded, out)).ok();
            (write, (threads.get() > 1).then(spawn).flatten())
        });
        results.push(write_site(&args, &job, loaded, attachments, &site, threads));
        for (write, thread) in writers {
            results.extend(thread.and_then(|it| it.join().ok()).unwrap_or_else(|| write(loaded, out)));
        }
    });
    results.push(Destination::Stdout.write_text(|output| {
        text::write_run(loaded, None, output)?;
        writeln!(output, "\nThe outputs are in {}", text::line(out.display()))
    }));
    results.extend(service::report(loaded));
    let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    errors.iter().for_each(output::error);
    Ok(if errors.is_empty() { loaded.exit_status() } else { ExitStatus::Unable })
}

fn write_site(
    args: &Args,
    job: &Job,
    loaded: &LoadedRun,
    attachments: AttachmentWriter<'_>,
    site: &dyn FileSink,
    threads: NonZeroUsize,
) -> anyhow::Result<()> {
    let saved = attachments.finish(loaded)?;
    warn_of_pages(&args.pages.data(job, loaded, &saved).threads(threads).draw(site)?.warnings, loaded);
    Ok(())
}

fn write_file(
    loaded: &LoadedRun,
    out: &Path,
    name: &str,
    fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    write_to(&FolderSink::new(out).protecting(loaded.files.iter().cloned()), name, fill)
}

/// It takes longer than all the other files together.
fn write_junit(loaded: &LoadedRun, out: &Path) -> Vec<anyhow::Result<()>> {
    vec![write_file(loaded, out, "junit.xml", &|output| junit::write(&loaded.run, output))]
}

fn write_other_files(loaded: &LoadedRun, out: &Path) -> Vec<anyhow::Result<()>> {
    let write = |name, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| write_file(loaded, out, name, fill);
    vec![
        // It comes first, since a list is known for ours only by the summary that an earlier run left beside it.
        write("@rerun.txt", &|output| rerun::write_unsettled(loaded, output)),
        write("summary.md", &|output| markdown::write_run(loaded, None, output)),
        write(SUMMARY_JSON, &|output| json::write(&json::summary(loaded, None), output)),
        write("ctrf.json", &|output| ctrf::write(loaded, output)),
    ]
}

/// What an earlier run left in `out` must not pass for this run's result.
fn withdraw_earlier_result(args: &Args, job: &Job, out: &Path, error: &anyhow::Error) {
    if !is_own_file(&FolderSink::new(out), SUMMARY_JSON) {
        return;
    }
    let (mut loaded, site) = (LoadedRun::default(), FolderSink::new(out.join(SITE)));
    loaded.run.add_reason(Reason::new(ReasonKind::Unread, format!("the run was not read: {error}")));
    let drawn = write_site(args, job, &loaded, AttachmentWriter::new(&site), &site, NonZeroUsize::MIN);
    let written = [write_junit, write_other_files].into_iter().flat_map(|write| write(&loaded, out));
    written.chain([drawn]).filter_map(Result::err).for_each(output::error);
}
