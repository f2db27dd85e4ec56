//! Drawing with no file on disk, and as a single file.

use std::num::NonZeroUsize;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_render::report::{MemorySink, Reporter};
use cukeproof_rollup::Input;
use cukeproof_rollup::inputs::{Finder, InputFile};
use cukeproof_test_support::{Stream, fixture};
use scraper::Html;
use serde_json::json;

use super::support::*;

fn in_memory(name: &str, stream: &Stream) -> [Input; 1] {
    [InputFile::in_memory(name, stream.text().into_bytes()).into()]
}

#[test]
fn an_upload_is_verified_and_drawn_in_memory() {
    let upload = ["sound.json", "sound.ndjson"]
        .map(|name| InputFile::in_memory(name, std::fs::read(fixture("reports").join(name)).unwrap()));
    let inputs = Finder::new().find_among(upload).unwrap();
    let sink = MemorySink::new();
    Reporter::new().draw(&inputs, &sink).unwrap();
    let on_disk = Site::open(Reporter::new(), &[&fixture("reports/sound.json")]);
    assert!(sink.into_files()["index.html"] == on_disk.source("index.html").as_bytes());
}

#[test]
fn an_upload_cannot_take_files_from_the_folder_that_its_name_points_to() {
    let mut stream = one_scenario();
    stream.0.push(json!({"attachment": {"body": "", "contentEncoding": "IDENTITY", "mediaType": "text/plain", "url": "shard-1.ndjson"}}));
    let sink = MemorySink::new();
    let name = fixture("runs/mixed.ndjson");
    let written = Reporter::new().draw(&in_memory(name.to_str().unwrap(), &stream), &sink).unwrap();
    assert!(written.warnings.concat().contains("is left out"), "{:?}", written.warnings);
    assert_eq!(sink.into_files().len(), 2);
}

#[test]
fn the_pages_are_the_same_for_any_number_of_threads() {
    let inputs = in_memory("run", &super::folder::large());
    let [one, three] = [1, 3].map(|threads| {
        let sink = MemorySink::new();
        Reporter::with_loader(Loader::new().threads(NonZeroUsize::new(threads).unwrap())).draw(&inputs, &sink).unwrap();
        sink.into_files()
    });
    assert!(one.len() > 2 && one == three);
}

/// A single file of a run whose pictures have these sizes, with its warnings.
fn single_file(limit: u64, sizes: &[usize]) -> (String, Vec<String>) {
    let mut stream = one_scenario();
    stream.0.extend(sizes.iter().map(|size| {
        let body = STANDARD.encode([&b"\x89PNG"[..], &vec![0; *size]].concat());
        json!({"attachment": {"body": body, "contentEncoding": "BASE64", "mediaType": "image/png", "fileName": size.to_string()}})
    }));
    let folder = tempfile::tempdir().unwrap();
    let reporter = Reporter::new();
    let written =
        reporter.write_single_file(&in_memory("run", &stream), folder.path().join("run.html"), limit).unwrap();
    (std::fs::read_to_string(written.index).unwrap(), written.warnings)
}

#[test]
fn a_single_file_leaves_out_its_largest_attachments_and_says_so() {
    let (source, warnings) = single_file(400_000, &[200_000, 1000, 900_000, 90_000, 90_000, 5000]);
    let page = Html::parse_document(&source);
    assert!(source.len() <= 400_000);
    assert_eq!(page.attributes("img[src^='data:image/png']", "alt"), ["1000", "90000", "5000"]);
    assert_eq!(page.attributes("img:not([src])", "alt"), ["90000"], "a repeat is held once");
    assert_eq!(page.all(".left-out").len(), 2);
    assert_eq!(
        warnings,
        ["to keep the file within 390.6 KiB, it leaves out 2 of 5 attachments, keeping those of failures first"]
    );
    assert!(page.texts("#left-out")[0].contains(&warnings[0]));
}

#[test]
fn a_single_file_never_leaves_out_results() {
    let (source, warnings) = single_file(1000, &[10]);
    assert_eq!(Html::parse_document(&source).all(".case").len(), 2);
    assert!(warnings[1].contains("over its limit of 1000 bytes"), "{warnings:?}");
}

#[test]
fn each_link_of_a_single_file_leads_to_one_place_within_it() {
    let file = tempfile::tempdir().unwrap();
    let reporter = Reporter::new().captures([fixture("traffic/run")]);
    let written = reporter.write_single_file(&[], file.path().join("run.html"), u64::MAX).unwrap();
    let page = Html::parse_document(&std::fs::read_to_string(written.index).unwrap());
    let ids = page.attributes("[id]", "id");
    assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len());
    for link in page.attributes("a:not([download], [rel])", "href") {
        assert!(link.strip_prefix('#').is_some_and(|id| ids.contains(&id)), "{link}");
    }
}
