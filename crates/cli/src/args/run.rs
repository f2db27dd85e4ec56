//! From flags and settings to a loaded run. Every command that reads one comes through here.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use cukeproof_load::captures::JoinOptions;
use cukeproof_load::{ContextOptions, LoadedRun, Loader, Sources, captures};
use cukeproof_rollup::inputs::{Finder, InputFile};
use cukeproof_rollup::{AttachmentSink, Build, Input};

use super::{Expected, RunPaths, Secrets, flags_or};
use crate::output::warning;
use crate::progress::progress;
use crate::settings::{FILE_NAME, Settings};

#[derive(Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    paths: RunPaths,
    #[command(flatten)]
    expected: Expected,
    #[command(flatten)]
    secrets: Secrets,
    /// Traffic: OpenTelemetry traces, HAR files, Playwright traces or captured calls, as a file, a glob or a folder
    #[arg(long, value_name = "PATH", help_heading = "Traffic")]
    captures: Vec<PathBuf>,
    /// What to call a service that is known only by its address, such as 127.0.0.1:8080=shop or '*.cdn.example=cdn'
    #[arg(long = "host", value_name = "HOST=NAME", value_parser = parse_host, help_heading = "Traffic")]
    hosts: Vec<(String, String)>,
    /// A log of tests, with their steps, assertions and attachments
    #[arg(long, value_name = "FILE", help_heading = "Traffic")]
    tests: Vec<PathBuf>,
    /// The commit that was tested [default: what the results say]
    #[arg(long, value_name = "HASH", help_heading = "Build")]
    commit: Option<String>,
    /// The branch that was tested [default: what the results say]
    #[arg(long, value_name = "NAME", help_heading = "Build")]
    branch: Option<String>,
    /// The page of the build [default: what the results say]
    #[arg(long, value_name = "URL", help_heading = "Build")]
    build_url: Option<String>,
}

/// A run that is yet to be read, with all that the flags and settings say of it.
pub struct Job {
    pub settings: Settings,
    pub loader: Loader,
    pub sources: Sources,
    pub finder: Finder,
    pub join: JoinOptions,
    /// The files that were read for its options.
    pub files: Vec<InputFile>,
    may_have_no_inputs: bool,
}

impl RunArgs {
    pub fn job(&self, threads: NonZeroUsize) -> anyhow::Result<Job> {
        let mut job = Job::new(&self.paths, &self.expected, threads)?;
        let settings = &job.settings;
        let (mut build, mut of_settings, mut context) = (Build::default(), Build::default(), ContextOptions::default());
        (build.commit, build.branch, build.build_url) =
            (self.commit.clone(), self.branch.clone(), self.build_url.clone());
        (of_settings.commit, of_settings.repository) = (settings.commit.clone(), settings.repository.clone());
        (context.folder, context.tag_links, context.git_host) =
            (settings.folder().to_owned(), settings.links.clone(), settings.git_host);

        let present: Vec<_> =
            settings.captures.0.iter().filter(|path| captures::Sources::any_at(path)).cloned().collect();
        let (captures, tests) = (flags_or(&self.captures, &present), flags_or(&self.tests, &settings.tests.0));
        job.may_have_no_inputs = !(captures.is_empty() && tests.is_empty());
        // A file that is named as a capture or log is no shard, even if it is empty.
        job.finder = [&captures, &present, &tests].into_iter().flatten().fold(job.finder, Finder::pass_over);
        let loader = job.loader.redaction(self.secrets.redaction(settings)).build(build.or(of_settings));
        job.join.hosts = settings.hosts.clone().into_iter().chain(self.hosts.iter().cloned()).collect();
        job.loader = loader.join_options(job.join.clone()).context(context).captures(captures).tests(tests);
        Ok(job)
    }
}

fn parse_host(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(host, name)| (host.to_owned(), name.to_owned()))
        .ok_or("give a host and a name, as in localhost:8080=shop")
}

impl Job {
    pub fn new(paths: &RunPaths, expected: &Expected, threads: NonZeroUsize) -> anyhow::Result<Job> {
        let settings = paths.settings()?;
        let finder = paths.exclude.finder(&settings)?;
        Ok(Job {
            loader: expected.loader(&settings)?.finder(finder.clone()).threads(threads),
            sources: paths.sources(&settings),
            finder: settings.history.iter().fold(finder, Finder::pass_over),
            files: expected.files(&settings),
            join: JoinOptions::new(),
            may_have_no_inputs: false,
            settings,
        })
    }

    /// Changes the loader.
    pub fn with(mut self, change: impl FnOnce(Loader) -> Loader) -> Job {
        self.loader = change(self.loader);
        self
    }

    pub fn inputs(&self) -> anyhow::Result<Vec<Input>> {
        let is_named = !(self.sources.results.is_empty() && self.sources.environments.is_empty());
        ensure!(
            is_named || self.may_have_no_inputs,
            "no results are named; give a PATH, or set `results` in {FILE_NAME}, which `cukeproof init` writes"
        );
        Ok(self.sources.find(&self.finder)?)
    }

    pub fn load(&self) -> anyhow::Result<&'static mut LoadedRun> {
        let inputs = self.inputs()?;
        let loaded = self.loader.clone().progress(progress(&inputs)).load(&inputs)?;
        Ok(self.finish(loaded))
    }

    pub fn load_with_attachments(
        &self,
        inputs: &[Input],
        sink: &mut dyn AttachmentSink,
        match_arguments: bool,
    ) -> anyhow::Result<&'static mut LoadedRun> {
        let loader = self.loader.clone().progress(progress(inputs));
        let loaded = loader.load_with_attachments(inputs, sink, match_arguments)?;
        drop(loader);
        Ok(self.finish(loaded))
    }

    /// Prints its warnings. The run lives until the process ends, because freeing a large one takes longer than summing it.
    pub fn finish(&self, mut loaded: LoadedRun) -> &'static mut LoadedRun {
        loaded.run.warnings().iter().for_each(warning);
        loaded.joined.warnings().iter().for_each(warning);
        loaded.files.extend_from_slice(&self.files);
        Box::leak(Box::new(loaded))
    }
}
