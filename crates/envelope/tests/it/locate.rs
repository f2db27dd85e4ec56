use std::fs;
use std::path::PathBuf;

use cukeproof_envelope::{Envelope, LocateError};
use cukeproof_test_support::fixture;
use tempfile::TempDir;

/// `reports/` holds `runs/my run.ndjson`, and `secret.ndjson` lies beside it.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("reports/runs")).unwrap();
    fs::write(folder.path().join("reports/runs/my run.ndjson"), "").unwrap();
    fs::write(folder.path().join("secret.ndjson"), "").unwrap();
    folder
}

fn locate(folder: &TempDir, location: &str) -> Result<PathBuf, LocateError> {
    let mut envelope = Envelope::read(fixture("reports/sound.json")).unwrap();
    envelope.results.location = location.to_owned();
    envelope.locate_results(folder.path().join("reports/report.json"))
}

#[test]
fn a_relative_path_is_found_however_it_is_spelled() {
    let folder = folder();
    for location in ["runs/my run.ndjson", r".\runs\my run.ndjson", "runs/my%20run.ndjson", "a/../runs/my run.ndjson"] {
        assert_eq!(locate(&folder, location).unwrap(), folder.path().join("reports/runs/my run.ndjson"));
    }
}

#[test]
fn nothing_outside_the_folder_is_followed() {
    let folder = folder();
    for location in ["../secret.ndjson", r"runs\..\..\secret.ndjson", "%2e%2e/secret.ndjson"] {
        assert!(matches!(locate(&folder, location), Err(LocateError::Outside { .. })), "{location}");
    }
    for location in [folder.path().join("secret.ndjson").to_str().unwrap(), r"C:\run.ndjson"] {
        assert!(matches!(locate(&folder, location), Err(LocateError::Absolute { .. })), "{location}");
    }
    for location in ["https://example.com/run.ndjson", "file:runs/my run.ndjson"] {
        assert!(matches!(locate(&folder, location), Err(LocateError::Url { .. })), "{location}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_leaves_the_folder_is_not_followed() {
    let folder = folder();
    std::os::unix::fs::symlink("../secret.ndjson", folder.path().join("reports/link.ndjson")).unwrap();
    assert!(matches!(locate(&folder, "link.ndjson"), Err(LocateError::Outside { .. })));
}

#[test]
fn what_is_absent_or_no_file_is_named_so() {
    let folder = folder();
    assert!(matches!(locate(&folder, "run.ndjson"), Err(LocateError::Missing { .. })));
    assert!(matches!(locate(&folder, "runs"), Err(LocateError::NotAFile { .. })));
}
