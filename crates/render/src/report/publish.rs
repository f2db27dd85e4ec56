//! Writes the pages.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use cukeproof_envelope::write_atomically;
use cukeproof_rollup::{Counts, Outcome};
use cukeproof_verify::{Verdict, Verification};

use super::ReportError;
use super::book::Book;
use super::material::Material;
use super::paging::{Paging, Volume};
use super::view::Sheet;

/// What a [`Reporter`](super::Reporter) wrote.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The path of `index.html`.
    pub index: PathBuf,
    /// The path of `specifications.html`.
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
    /// What was found in each input that is an envelope.
    pub verifications: Vec<Verification>,
}

pub(super) fn publish(material: &Material<'_>, folder: &Path) -> Result<Written, ReportError> {
    let book = Book::new(material.run, material.joined);
    let paging = Paging::new(&book, material.joined);
    let has_traffic = book.cases.iter().flat_map(|it| it.sequences(material.joined)).any(|it| !it.calls.is_empty());
    fs::create_dir_all(folder).map_err(ReportError::folder(folder))?;

    // The first pages come last, so that they never link to a part that is not there.
    for part in (0..paging.parts.len()).map(Some).chain([None]) {
        for volume in Volume::BOTH {
            let page = Sheet { material, book: &book, paging: &paging, has_traffic, volume, part }.page();
            write_atomically(folder.join(volume.file(part)), |out| out.write_all(page.0.as_bytes()))?;
        }
    }
    for volume in Volume::BOTH {
        let later = (paging.parts.len()..).map(|part| folder.join(volume.file(Some(part))));
        later.take_while(|path| is_our_page(path)).for_each(|stale| drop(fs::remove_file(stale)));
    }
    material.store.remove_stale();

    Ok(Written {
        index: folder.join(Volume::Results.file(None)),
        specifications: folder.join(Volume::Specifications.file(None)),
        outcome: material.outcome(),
        verdict: material.verdict(),
        counts: material.joined.counts(material.run),
        warnings: material.warnings(str::to_owned),
        verifications: Vec::new(),
    })
}

fn is_our_page(path: &Path) -> bool {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head)).is_ok()
        && String::from_utf8_lossy(&head).contains(r#"<meta name="generator" content="cukeproof">"#)
}
