//! Everything that was read, ready to be drawn.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;

use cukeproof_captures::Joined;
use cukeproof_history::Trends;
use cukeproof_load::{LoadedRun, RunContext};
use cukeproof_rollup::{Claim, Run, Shard};
use cukeproof_verify::{Verdict, Verification};

use super::attachments::SavedAttachments;
use super::short_names::ShortNames;

static NO_CAPTURES: LazyLock<Joined> = LazyLock::new(Joined::default);
static NO_CONTEXT: LazyLock<RunContext> = LazyLock::new(RunContext::default);
static NO_ATTACHMENTS: LazyLock<SavedAttachments> = LazyLock::new(SavedAttachments::default);

/// A run and what else is known of it, as values. [`draw`](Self::draw) makes its pages, and opens no input.
#[derive(Clone, Debug)]
pub struct ReportData<'a> {
    pub(super) run: &'a Run,
    pub(super) joined: &'a Joined,
    pub(super) saved: &'a SavedAttachments,
    pub(super) verifications: &'a [Verification],
    pub(super) trends: Option<&'a Trends>,
    pub(super) names: ShortNames,
    pub(super) context: &'a RunContext,
    /// What heads the pages in place of the outcome.
    pub(super) verdict: Option<Verdict>,
    /// What the envelope claims, if the run is one report's.
    pub(super) claim: Option<Claim<'a>>,
    pub(super) title: Option<&'a str>,
    pub(super) outside_title: &'a str,
    pub(super) include_hooks: bool,
    pub(super) threads: NonZeroUsize,
    /// The addresses and labels of the pages that list this report.
    pub(super) links: &'a [(&'a str, &'a str)],
    /// Why the site that lists this report does not count it.
    pub(super) not_counted: Option<&'a str>,
}

impl<'a> ReportData<'a> {
    /// A run alone, as it is: nothing in it is redacted. It is drawn on the calling thread.
    pub fn new(run: &'a Run) -> Self {
        ReportData {
            run,
            joined: &NO_CAPTURES,
            saved: &NO_ATTACHMENTS,
            verifications: &[],
            trends: None,
            names: ShortNames::of(run.shards().iter().map(Shard::name).map(Path::new)),
            context: &NO_CONTEXT,
            verdict: None,
            claim: None,
            title: None,
            outside_title: "Outside any test",
            include_hooks: false,
            threads: NonZeroUsize::MIN,
            links: &[],
            not_counted: None,
        }
    }

    /// A run with its verdicts, traffic, trends, owners and links.
    pub fn of(loaded: &'a LoadedRun) -> Self {
        let LoadedRun { run, verifications, joined, context, .. } = loaded;
        let results = run.shards().iter().map(Shard::name).chain(verifications.iter().map(Verification::path));
        ReportData {
            joined,
            verifications,
            context,
            trends: loaded.trends.as_ref(),
            verdict: loaded.verdict(),
            claim: verifications.first().filter(|_| loaded.is_one_report).and_then(Verification::claim),
            names: ShortNames::of(results.map(Path::new)).also(loaded.files.iter().map(ToString::to_string)),
            ..ReportData::new(run)
        }
    }

    /// Heads the traffic that belongs to no test with this.
    #[must_use]
    pub fn outside_title(self, outside_title: &'a str) -> Self {
        ReportData { outside_title, ..self }
    }

    /// Shows the attachments that an [`AttachmentWriter`](super::AttachmentWriter) saved as the run was read.
    #[must_use]
    pub fn attachments(self, saved: &'a SavedAttachments) -> Self {
        ReportData { saved, ..self }
    }

    /// Sets each scenario against its earlier runs. The trends must [end with](Trends::ending_with) this run.
    #[must_use]
    pub fn trends(self, trends: &'a Trends) -> Self {
        ReportData { trends: Some(trends), ..self }
    }

    /// Heads the pages with this, and not with the provider's or the only feature's name.
    #[must_use]
    pub fn title(self, title: &'a str) -> Self {
        ReportData { title: Some(title), ..self }
    }

    /// Whether to show every hook. Those that failed or gave a skip's reason are always shown.
    #[must_use]
    pub fn include_hooks(self, include_hooks: bool) -> Self {
        ReportData { include_hooks, ..self }
    }

    /// How many threads may draw the parts of a large run. The pages are the same for any number.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        ReportData { threads, ..self }
    }

    /// Every warning, with files called what `name` calls them.
    pub(super) fn warnings(&self, name: impl Fn(&str) -> String) -> Vec<String> {
        let of_streams = self.run.warnings().iter().cloned().map(|mut warning| {
            warning.path = name(&warning.path);
            warning.to_string()
        });
        let of_captures = self.joined.warnings().iter().cloned().map(|mut warning| {
            warning.path = warning.path.as_deref().map(&name);
            warning.to_string()
        });
        of_streams.chain(of_captures).chain(self.saved.warnings()).collect()
    }
}
