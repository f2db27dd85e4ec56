//! The pages of someone else's report, on a site that lists many.

use std::cell::LazyCell;
use std::path::Path;

use cukeproof_captures::{AttachedFiles, Joined};
use cukeproof_redact::Redactor;
use cukeproof_rollup::{AttachmentSink, Input, OpenError, Run};
use cukeproof_verify::{Code, Verification};

use super::FileSink;
use super::attachments::{AttachmentWriter, SavedAttachments};
use super::data::ReportData;
use super::error::ReportError;
use super::short_names::ShortNames;

/// The warnings that only a registry can give, since they take its other reports or its manifest to see.
pub(crate) const REGISTRY_WARNINGS: [Code; 2] = [Code::StaleReport, Code::DuplicateResults];

/// What the site says of a report.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Listing<'a> {
    /// The addresses and labels of links back to the pages that list it.
    pub links: &'a [(&'a str, &'a str)],
    /// Why it is not counted. That heads its pages in place of a verdict or outcome.
    pub not_counted: Option<&'a str>,
}

/// Writes a report's attachments to `sink` as `verify` reads them. The outer error is the sink's.
pub(crate) fn read_listed(
    input: &Input,
    sink: &dyn FileSink,
    verify: impl FnOnce(&mut dyn AttachmentSink) -> Result<Verification, OpenError>,
) -> Result<Result<(Verification, SavedAttachments), OpenError>, ReportError> {
    let mut writer = AttachmentWriter::new(sink).saving_svg_as_text();
    let verification = match verify(&mut writer) {
        Ok(verification) => verification,
        Err(error) => return Ok(Err(error)),
    };
    let files = AttachedFiles::beside(std::slice::from_ref(input));
    let (no_run, standard) = (Run::default(), LazyCell::new(Redactor::default));
    let (run, redactor) = (verification.run().unwrap_or(&no_run), verification.redactor().unwrap_or_else(|| &standard));
    let saved = writer.copy_named_files(run, &Joined::default(), &files, redactor)?;
    Ok(Ok((verification, saved)))
}

/// Writes the pages of a report that [`read_listed`] read, even if it has no run.
pub(crate) fn draw_listed(
    verification: &Verification,
    saved: &SavedAttachments,
    sink: &dyn FileSink,
    listing: Listing<'_>,
) -> Result<(), ReportError> {
    let no_run = Run::default();
    let shards = verification.run().map_or(&[][..], Run::shards);
    let data = ReportData {
        names: ShortNames::of([Path::new(verification.path())]).also(shards.iter().map(|it| it.name().to_owned())),
        verifications: std::slice::from_ref(verification),
        verdict: Some(verification.verdict()),
        claim: verification.claim(),
        links: listing.links,
        not_counted: listing.not_counted,
        ..ReportData::new(verification.run().unwrap_or(&no_run))
    };
    data.attachments(saved).draw(sink).map(drop)
}
