//! Writes the pages.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use cukeproof_rollup::{Counts, Outcome, Status};
use cukeproof_sink::is_own_file;
use cukeproof_text::byte_size;
use cukeproof_verify::{Verdict, Verification};

use super::FileSink;
use super::attachments::{Content, EmbeddedFiles, SavedAttachments};
use super::attempt_view::{AttemptView, attached};
use super::data::ReportData;
use super::error::ReportError;
use super::jobs::run_jobs;
use super::overview::Overview;
use super::paging::PageKind;
use super::view::PageView;

/// What was drawn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The path of `index.html`, or of the single file.
    pub index: PathBuf,
    /// The path of `specifications.html`, or of the single file.
    pub specifications: PathBuf,
    /// How the run went, test logs included.
    pub outcome: Outcome,
    /// What heads the pages in place of `outcome`: the verdict of a report that is the whole run, or of any
    /// that is invalid or failed.
    pub verdict: Option<Verdict>,
    /// Its scenarios and logged tests by status.
    pub counts: Counts,
    /// What could not be read, joined or copied. The page lists these too.
    pub warnings: Vec<String>,
    /// What a [`Reporter`](super::Reporter) found in each input that is an envelope.
    pub verifications: Vec<Verification>,
}

impl ReportData<'_> {
    /// Draws the pages into the sink that the attachments were saved to, and removes what an earlier report left.
    ///
    /// # Errors
    /// When the sink fails.
    pub fn draw(&self, sink: &dyn FileSink) -> Result<Written, ReportError> {
        let (overview, search_index) = (Overview::new(self, true), OnceLock::new());
        let first = PageView::new(self, &overview, &search_index);
        let (parts, first_pages) = (overview.paging.parts.len(), OnceLock::new());
        run_jobs(1 + 2 * parts, self.threads.get(), |job| {
            let Some(page) = job.checked_sub(1) else {
                first_pages.get_or_init(|| PageKind::BOTH.map(|page_kind| PageView { page_kind, ..first }.page()));
                return Ok(());
            };
            let (page_kind, part) = (PageKind::BOTH[page / parts], Some(page % parts));
            Ok(sink.write_bytes(&page_kind.file(part), PageView { page_kind, part, ..first }.page().0.as_bytes())?)
        })?;
        // The first pages are written last, so that they never link to a part that is not there.
        for (page_kind, page) in PageKind::BOTH.into_iter().zip(first_pages.into_inner().into_iter().flatten()) {
            sink.write_bytes(&page_kind.file(None), page.0.as_bytes())?;
        }
        remove_parts_from(parts, sink)?;
        self.saved.remove_unused(sink)?;
        sink.finish()?;
        Ok(self.written(&overview, PageKind::BOTH.map(|kind| sink.path_of(&kind.file(None)))))
    }

    /// Draws both views, with the attachments that were saved to `files`, as one page called `name`.
    ///
    /// Attachments are left out until the page is within the limit of `files`, those of failures last. Results never are.
    ///
    /// # Errors
    /// When the sink fails.
    pub fn draw_single_file(
        &self,
        files: &EmbeddedFiles,
        sink: &dyn FileSink,
        name: &str,
    ) -> Result<Written, ReportError> {
        let (overview, search_index) = (Overview::new(self, false), OnceLock::new());
        let (mut room, of_failures) = (files.limit(), self.files_of_failures(&overview));
        let (page, embedded) = loop {
            let embedding = files.fitting(room, &of_failures)?;
            let page = PageView { embedding: Some(&embedding), ..PageView::new(self, &overview, &search_index) }.page();
            let excess = (page.0.len() as u64).saturating_sub(files.limit());
            if excess == 0 || embedding.size() == 0 {
                break (page, embedding.count());
            }
            room = embedding.size().saturating_sub(excess);
        };
        sink.write_bytes(name, page.0.as_bytes())?;
        sink.finish()?;

        let mut written = self.written(&overview, [name; 2].map(|name| sink.path_of(name)));
        written.warnings.extend(self.saved.note_on_left_out(embedded, files.limit()));
        if page.0.len() as u64 > files.limit() {
            let [size, limit] = [page.0.len() as u64, files.limit()].map(byte_size);
            written
                .warnings
                .push(format!("the results alone make the file {size}, which is over its limit of {limit}"));
        }
        Ok(written)
    }

    /// The files that are attached to an attempt or a run's hook that went wrong.
    fn files_of_failures<'d>(&'d self, overview: &Overview<'d>) -> HashSet<&'d str> {
        let went_wrong = |status: Status| status.is_failure() || status.is_inconclusive();
        let cases = overview.tree.cases.iter().filter(|case| !case.passed_at_once());
        let attempts = cases.flat_map(|case| AttemptView::all(case, self)).filter(|it| went_wrong(it.status));
        let of_attempts =
            attempts.flat_map(|it| it.steps.into_iter().flat_map(|step| step.attachments).chain(it.attachments));
        let hooks = self.run.shards().iter().flat_map(|it| it.run_hooks()).filter(|it| went_wrong(it.status()));
        let all = of_attempts.chain(hooks.flat_map(|hook| attached(&hook.attachments, self.saved)));
        all.filter_map(|it| if let Content::Saved { file, .. } = it.content { file.as_deref() } else { None }).collect()
    }

    fn written(&self, overview: &Overview<'_>, [index, specifications]: [PathBuf; 2]) -> Written {
        Written {
            index,
            specifications,
            outcome: self.run.outcome(),
            verdict: self.verdict,
            counts: overview.counts,
            warnings: self.warnings(str::to_owned),
            verifications: Vec::new(),
        }
    }
}

/// Removes an earlier report's pages and attachments, and no other file.
pub(crate) fn remove_report(sink: &dyn FileSink) -> Result<(), ReportError> {
    let first_pages = PageKind::BOTH.map(|kind| kind.file(None));
    first_pages.iter().filter(|name| is_own_file(sink, name)).try_for_each(|name| sink.remove(name))?;
    remove_parts_from(0, sink)?;
    Ok(SavedAttachments::default().remove_unused(sink)?)
}

fn remove_parts_from(first: usize, sink: &dyn FileSink) -> Result<(), ReportError> {
    for kind in PageKind::BOTH {
        let later = (first..).map(|part| kind.file(Some(part)));
        later.take_while(|name| is_own_file(sink, name)).try_for_each(|stale| sink.remove(&stale))?;
    }
    Ok(())
}
