//! Finding captures, and reading them as people save them.

use std::fs;
use std::path::PathBuf;

use cukeproof_captures::{CaptureError, JoinOptions, Sources};
use cukeproof_test_support::{Saved, fixture};

use crate::support::*;

fn recorded(name: &str) -> PathBuf {
    fixture(&format!("traffic/run/{name}.ndjson"))
}

fn text_of(name: &str) -> String {
    fs::read_to_string(recorded(name)).unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_tests() {
    let (traffic, log) = (text_of("traffic"), text_of("tests"));
    let clean = alone(read(&traffic, &log), &JoinOptions::new());
    assert_eq!(clean.tests().len(), 11);
    for saved in Saved::ALL {
        let joined = alone(read(saved.bytes(&traffic), saved.bytes(&log)), &JoinOptions::new());
        assert_eq!((joined.tests(), warnings(&joined)), (clean.tests(), vec![]), "{saved:?}");
    }
}

#[test]
fn a_folder_is_searched_and_its_files_are_sorted_by_what_they_hold() {
    for saved in Saved::ALL {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("deep")).unwrap();
        let copy = |name: &str, to: &str| {
            fs::write(folder.path().join(to), saved.bytes(&text_of(name))).unwrap();
            vec![folder.path().join(to)]
        };
        let expected = [copy("traffic", "deep/a.JSONL"), copy("tests", "b.ndjson"), copy("messages", "c.ndjson")];
        copy("traffic", "notes.txt");
        copy("traffic", "._a.ndjson");
        let sources = Sources::find(&Default::default(), &[folder.path().into()], &[]).unwrap();
        assert_eq!(
            [sources.traffic, sources.tests, sources.results.iter().map(|it| it.path().to_owned()).collect()],
            expected,
            "{saved:?}"
        );
    }
}

#[test]
fn a_file_that_is_named_twice_is_read_once() {
    let captures = [fixture("traffic/run/t*.ndjson"), fixture("traffic/run/../run/traffic.ndjson")];
    let sources = Sources::find(&Default::default(), &captures, &[recorded("tests")]).unwrap();
    assert_eq!(
        [sources.traffic, sources.tests, sources.results.iter().map(|it| it.path().to_owned()).collect()],
        [vec![recorded("traffic")], vec![recorded("tests")], vec![]]
    );
}

#[test]
fn a_path_that_leads_to_nothing_is_an_error() {
    let find = |path: &str| Sources::find(&Default::default(), &[fixture(path)], &[]).unwrap_err();
    assert!(matches!(find("traffic/absent.ndjson"), CaptureError::Io { .. }));
    assert!(matches!(find("traffic/*.absent"), CaptureError::NothingFound { .. }));
    assert!(matches!(find("traffic/features"), CaptureError::NothingFound { .. }));
}
