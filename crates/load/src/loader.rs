use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use cukeproof_captures::{AttachedFiles, Captures, JoinOptions, Sources, TestIds};
use cukeproof_compare::Registry;
use cukeproof_redact::{HeldAttachments, Pass, Redaction, Redactor};
use cukeproof_rollup::inputs::{Finder, InputFile};
use cukeproof_rollup::messages::Attachment;
use cukeproof_rollup::{
    AttachmentId, AttachmentSink, Build, Completeness, Gate, Input, Progress, Quarantine, Run, RunBuilder,
};
use cukeproof_verify::{Suite, Verification, Verifier};

use crate::{ContextOptions, Features, LoadError, LoadedRun, RunContext};

/// What to read besides a run's inputs, and what is expected of them. By default it stays on the calling thread,
/// expects every scenario of the run's own features, and hides secrets.
#[derive(Clone)]
pub struct Loader {
    pub(crate) gate: Gate,
    pub(crate) quarantine: Quarantine,
    suites: Vec<PathBuf>,
    verifier: Verifier,
    redaction: Redaction,
    captures: Vec<PathBuf>,
    tests: Vec<PathBuf>,
    join: JoinOptions,
    attachments_base: Option<PathBuf>,
    pub(crate) finder: Finder,
    context: Option<ContextOptions>,
    build: Build,
    fallback_build: Build,
    keeps_detail: bool,
    reads_attached_traffic: bool,
    detects_reruns: bool,
    pub(crate) threads: NonZeroUsize,
    progress: Option<Progress>,
}

impl Loader {
    /// A loader with no options set.
    pub fn new() -> Self {
        Loader {
            gate: Gate::new(),
            quarantine: Quarantine::default(),
            suites: Vec::new(),
            verifier: Verifier::new(),
            redaction: Redaction::standard(),
            captures: Vec::new(),
            tests: Vec::new(),
            join: JoinOptions::new(),
            attachments_base: None,
            finder: Finder::new(),
            context: None,
            build: Build::default(),
            fallback_build: Build::default(),
            keeps_detail: false,
            reads_attached_traffic: false,
            detects_reruns: false,
            threads: NonZeroUsize::MIN,
            progress: None,
        }
    }

    /// What is expected of the run.
    #[must_use]
    pub fn gate(self, gate: Gate) -> Self {
        Loader { gate, ..self }
    }

    /// Adds folders of features. A bare stream must run all their scenarios, and a report must hold one of them.
    #[must_use]
    pub fn suites(mut self, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.suites.extend(folders.into_iter().map(Into::into));
        self
    }

    /// The scenarios whose failures do not fail the gate.
    #[must_use]
    pub fn quarantine(self, quarantine: Quarantine) -> Self {
        Loader { quarantine, ..self }
    }

    /// What judges the inputs that are reports, and bare streams too if it asks for a signer.
    #[must_use]
    pub fn verifier(self, verifier: Verifier) -> Self {
        Loader { verifier, ..self }
    }

    /// What to hide, in place of [`Redaction::standard`].
    #[must_use]
    pub fn redaction(self, redaction: Redaction) -> Self {
        Loader { redaction, ..self }
    }

    /// Adds captured traffic: files, globs or folders. Results among them are the run, if it has no other inputs.
    #[must_use]
    pub fn captures(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.captures.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds test logs.
    #[must_use]
    pub fn tests(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.tests.extend(paths.into_iter().map(Into::into));
        self
    }

    /// How captures are joined to the run.
    #[must_use]
    pub fn join_options(self, join: JoinOptions) -> Self {
        Loader { join, ..self }
    }

    /// A folder from which files that attachments name may be taken, beside each input's own.
    #[must_use]
    pub fn attachments_base(self, folder: impl Into<PathBuf>) -> Self {
        Loader { attachments_base: Some(folder.into()), ..self }
    }

    /// Leaves out of its searches what `finder` excludes.
    #[must_use]
    pub fn finder(self, finder: Finder) -> Self {
        Loader { finder, ..self }
    }

    /// Finds owners and links in a checkout. Without this, only tags give owners.
    #[must_use]
    pub fn context(self, options: ContextOptions) -> Self {
        Loader { context: Some(options), ..self }
    }

    /// What the run tested, in place of what its streams say.
    #[must_use]
    pub fn build(self, build: Build) -> Self {
        Loader { build, ..self }
    }

    /// What the run tested, where its streams do not say.
    #[must_use]
    pub fn fallback_build(self, fallback_build: Build) -> Self {
        Loader { fallback_build, ..self }
    }

    /// Whether to keep every step whole, which is faster for a job that shows them all. Without it the run is [compact](RunBuilder::compact).
    #[must_use]
    pub fn keep_detail(self, keeps_detail: bool) -> Self {
        Loader { keeps_detail, ..self }
    }

    /// Whether to read the calls in each HAR and Playwright trace that a scenario attached.
    #[must_use]
    pub fn attached_traffic(self, reads_attached_traffic: bool) -> Self {
        Loader { reads_attached_traffic, ..self }
    }

    /// See [`RunBuilder::detect_reruns`].
    #[must_use]
    pub fn detect_reruns(self, detects_reruns: bool) -> Self {
        Loader { detects_reruns, ..self }
    }

    /// How many threads may parse. The run is the same for any number.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Loader { threads, ..self }
    }

    /// How many [threads](Self::threads) it may use.
    pub fn thread_count(&self) -> NonZeroUsize {
        self.threads
    }

    /// Reports the bytes of streams as they are read.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Loader { progress: Some(progress), ..self }
    }

    /// Reads the inputs as the shards and reruns of one run.
    ///
    /// # Errors
    /// When something that was named cannot be read, or anything is past a limit.
    pub fn load(&self, inputs: &[Input]) -> Result<LoadedRun, LoadError> {
        self.load_into(inputs, None, false)
    }

    /// The same, and gives `sink` each attachment, redacted. With `match_arguments`, steps keep
    /// [those](cukeproof_rollup::Step::match_arguments).
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_with_attachments(
        &self,
        inputs: &[Input],
        sink: &mut dyn AttachmentSink,
        match_arguments: bool,
    ) -> Result<LoadedRun, LoadError> {
        self.load_into(inputs, Some(sink), match_arguments)
    }

    /// What verifies each input by itself, as `cukeproof verify` does.
    ///
    /// # Errors
    /// When a suite cannot be read.
    pub fn verifier_for(&self, inputs: &[Input]) -> Result<Verifier, LoadError> {
        let mut gate = self.gate.clone();
        if let ([suite], true) = (&self.suites[..], inputs.iter().any(Input::is_bare_stream)) {
            let canonical = Some(suite.join("gherkin")).filter(|folder| folder.is_dir());
            gate = gate.suite(Features::read(&[canonical.as_ref().unwrap_or(suite)])?.documents()?);
        }
        let verifier = self.auditor(true)?.gate(gate, self.quarantine.clone());
        Ok(self.progress.iter().cloned().fold(verifier, Verifier::progress))
    }

    pub(crate) fn auditor(&self, with_suites: bool) -> Result<Verifier, LoadError> {
        let mut verifier = self.verifier.clone().redaction(self.redaction.clone()).threads(self.threads);
        for folder in self.suites.iter().filter(|_| with_suites) {
            verifier = verifier.add_suite(Suite::open(folder)?);
        }
        Ok(verifier)
    }

    /// The same loader for the old side of a diff, which is not held to what is expected of the new one.
    pub(crate) fn for_earlier_run(&self, is_report: bool) -> Loader {
        let suites = if is_report { self.suites.clone() } else { Vec::new() };
        Loader { gate: self.gate.only_tags(), quarantine: Quarantine::default(), suites, ..self.clone() }
    }

    fn load_into(
        &self,
        given: &[Input],
        sink: Option<&mut dyn AttachmentSink>,
        match_arguments: bool,
    ) -> Result<LoadedRun, LoadError> {
        let sources = Sources::find(&self.finder, &self.captures, &self.tests)?;
        let of_captures: Vec<_> = sources.files().collect();
        // In a folder that is given as both, an empty or foreign capture would be taken for a lost shard.
        let is_capture =
            |input: &&Input| input.why_unread().is_some() && of_captures.iter().any(|it| input.file().is_at(it.name()));
        let inputs: Vec<_> = if given.is_empty() { &sources.results } else { given }
            .iter()
            .filter(|it| !is_capture(it))
            .cloned()
            .collect();
        let needs_suite = !self.suites.is_empty() && !inputs.iter().all(Input::is_report);
        let features = if needs_suite { Features::read(&self.suites)? } else { Features::default() };
        let gate = self.gate.clone().suite(features.documents()?);
        let mut files: Vec<_> =
            inputs.iter().chain(&sources.results).flat_map(Input::files).chain(of_captures).collect();
        let attached_files = self.attached_files(&files)?;
        let mut captures = Captures::new(self.redaction.clone());
        sources.read_into(&mut captures)?;

        let mut held = HeldAttachments::new(Redactor::new(self.redaction.clone()), sink);
        let mut sinks = TrafficSinks {
            ids: TestIds::new(),
            captures: Some(&mut captures).filter(|_| self.reads_attached_traffic),
            others: &mut held,
        };
        let builder =
            RunBuilder::new().compact(!self.keeps_detail).keep_match_arguments(match_arguments).attachments(&mut sinks);
        let (mut run, mut verifications, is_one_report) = self.read(&inputs, builder, gate, &mut files)?;
        let ids = sinks.ids;
        run.set_build(self.build.clone().or(run.build()).or(self.fallback_build.clone()));
        warn_of_results_among_captures(&mut run, &sources.results, &inputs);

        for (shard, attachment) in run.attachments().filter(|_| self.reads_attached_traffic) {
            let file = attachment.url.as_ref().and_then(|url| attached_files.find(url, Path::new(shard.name())).ok());
            file.iter().for_each(|file| captures.read_attached(attachment.id, file));
        }
        captures.teach(held.redactor());
        learn_from_named_files(&run, &attached_files, held.redactor());
        let new_keys = held.redactor().redact_run(&mut run);
        let redactor = held.release().map_err(LoadError::file(std::env::temp_dir()))?;
        captures.redact(&redactor);
        verifications.iter_mut().for_each(|verification| verification.redact(&redactor, &new_keys));

        let joined = captures.join(&run, &ids, &self.join);
        joined.add_to_outcome(&mut run);
        let context = RunContext::new(&run, &features, self.context.as_ref())?;
        files.extend(features.files().chain(context.files()));
        Ok(LoadedRun {
            run,
            verifications,
            is_one_report,
            joined,
            trends: None,
            context,
            redactor,
            attached_files,
            files,
        })
    }

    /// Returns the run, what was found in its reports, and whether it is one report's. That one is read only once.
    fn read(
        &self,
        inputs: &[Input],
        builder: RunBuilder<'_>,
        gate: Gate,
        files: &mut Vec<InputFile>,
    ) -> Result<(Run, Vec<Verification>, bool), LoadError> {
        let builder = self.progress.iter().cloned().fold(builder.threads(self.threads), RunBuilder::progress);
        let builder = builder.detect_reruns(self.detects_reruns);
        let is_audited =
            |input: &&Input| input.is_report() || (input.is_bare_stream() && self.verifier.asks_for_signer());
        let registry = Registry::of(inputs.iter().filter(is_audited).cloned().collect())?;
        files.extend(registry.manifest().into_iter().flat_map(|manifest| manifest.files()).map(InputFile::on_disk));
        let auditor = self.auditor(inputs.iter().any(Input::is_report))?;
        let audit = |input, builder| registry.verify_one(&auditor, input, |verifier| verifier.audit(input, builder));

        let (mut run, verifications, is_one_report): (_, Vec<_>, _) = match inputs {
            [only] if is_audited(&only) && only.file().can_be_reread() => {
                let mut verification = audit(only, builder)?;
                // Results that the envelope's faults kept from being audited may still be shown.
                let (run, is_whole) = match verification.take_run() {
                    Some(run) => (run, true),
                    None => (RunBuilder::new().open(inputs)?, false),
                };
                (run, vec![verification], is_whole)
            }
            _ => {
                let inputs = inputs.iter().cloned().map(|it| if is_audited(&&it) { it.rereadable() } else { Ok(it) });
                let inputs: Vec<_> = inputs.collect::<Result<_, _>>().map_err(LoadError::file(std::env::temp_dir()))?;
                let apart =
                    |input| registry.verify_one(&auditor, input, |it| it.audit(input, RunBuilder::new().compact(true)));
                let verifications =
                    inputs.iter().filter(is_audited).map(|input| apart(input).map(Verification::without_run));
                let verifications = verifications.collect::<Result<_, _>>()?;
                (builder.open(&inputs)?, verifications, false)
            }
        };
        verifications.iter().filter_map(Verification::why_invalid).for_each(|reason| run.add_reason(reason));
        if is_one_report && verifications.iter().all(|it| it.suite().completeness == Completeness::Proven) {
            run.mark_as_audited();
        }
        let count = run.all_scenarios().len();
        self.quarantine.apply(&mut run);
        run.apply_gate(gate);
        let is_whole = is_one_report && run.all_scenarios().len() == count;
        Ok((run, verifications, is_whole))
    }

    fn attached_files(&self, inputs: &[InputFile]) -> Result<AttachedFiles, LoadError> {
        let mut files = AttachedFiles::new();
        inputs.iter().for_each(|file| files.allow_beside(file));
        if let Some(base) = &self.attachments_base {
            files.allow_base(base).map_err(LoadError::file(base))?;
        }
        Ok(files)
    }
}

/// Collects attached recordings, and the ids that join traffic to the run, before anything is redacted.
struct TrafficSinks<'a> {
    ids: TestIds,
    captures: Option<&'a mut Captures>,
    others: &'a mut dyn AttachmentSink,
}

impl AttachmentSink for TrafficSinks<'_> {
    fn accept(&mut self, id: AttachmentId, attachment: &Attachment) {
        self.ids.accept(id, attachment);
        self.captures.iter_mut().for_each(|captures| captures.accept(id, attachment));
        self.others.accept(id, attachment);
    }

    fn wants_pictures(&self) -> bool {
        self.others.wants_pictures()
    }
}

fn warn_of_results_among_captures(run: &mut Run, among_captures: &[Input], inputs: &[Input]) {
    let read: Vec<_> = inputs.iter().flat_map(Input::files).map(|file| file.identity()).collect();
    for input in among_captures.iter().filter(|input| !read.contains(&input.file().identity())) {
        let kind = if input.is_report() { "a report" } else { "a Cucumber Messages stream or Cucumber JSON" };
        let advice = format!("this is {kind}, not traffic; give it as an input to include it");
        run.add_warning(
            input,
            input.why_unread().map_or(advice, |cause| format!("{cause}; it may be a shard that was lost")),
        );
    }
}

/// A file that an attachment only names may show that a value elsewhere in the run is secret.
fn learn_from_named_files(run: &Run, files: &AttachedFiles, redactor: &mut Redactor) {
    let mut seen = std::collections::HashSet::new();
    for (shard, attachment) in run.attachments().filter(|_| !redactor.is_off()).collect::<Vec<_>>() {
        let file = attachment.url.as_ref().and_then(|url| files.find(url, Path::new(shard.name())).ok());
        // What cannot be read teaches nothing, and is left out when it is published.
        if let Some(Ok(Some(content))) =
            file.filter(|file| seen.insert(file.identity())).map(|it| Pass::read_if_text(|| it.open_raw()))
        {
            let _ = Pass::Learn(redactor).file(&content);
        }
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("gate", &self.gate).field("captures", &self.captures).finish_non_exhaustive()
    }
}
