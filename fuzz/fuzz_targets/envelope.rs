//! An envelope that passes the check is also read by the tolerant reader, and survives being written.
#![no_main]

use std::sync::LazyLock;

use cukeproof_envelope::Envelope;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("report.json");
    let read = Envelope::from_slice(bytes);
    let Ok(checked) = Envelope::check_slice(bytes) else { return };
    assert_eq!(read.ok().as_ref(), Some(&checked.envelope));

    let written = serde_json::to_vec(&checked.envelope).expect("an envelope serialises");
    assert_eq!(Envelope::from_slice(&written).ok().as_ref(), Some(&checked.envelope));
    if let Ok(results) = checked.envelope.locate_results(&path) {
        let [results, folder] = [&results, FOLDER.path()].map(|path| path.canonicalize().expect("it exists"));
        assert!(results.starts_with(folder));
    }
});
