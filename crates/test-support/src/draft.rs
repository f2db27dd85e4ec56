use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::{Stream, fixture, json};

/// A report in the hands of someone who edits it and then makes its digest again.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Its envelope.
    pub envelope: Value,
    /// Its results.
    pub stream: Stream,
}

/// A report in a folder of its own, which goes when this is dropped.
#[derive(Debug)]
pub struct Written {
    /// The folder.
    pub folder: TempDir,
    /// The envelope.
    pub envelope: PathBuf,
    /// The stream.
    pub stream: PathBuf,
}

impl Draft {
    /// Reads an envelope and the stream of the same name.
    pub fn open(path: impl AsRef<Path>) -> Draft {
        let mut envelope = json(&path);
        envelope["results"]["location"] = "report.ndjson".into();
        Draft { envelope, stream: Stream::open(path.as_ref().with_extension("ndjson")) }
    }

    /// Reads one of `fixtures/reports`.
    pub fn fixture(name: &str) -> Draft {
        Draft::open(fixture(&format!("reports/{name}.json")))
    }

    /// Writes it, with a digest that matches unless the envelope has none.
    pub fn write(&self) -> Written {
        self.write_with(self.stream.text())
    }

    /// The same with other bytes for its stream.
    pub fn write_with(&self, stream: impl AsRef<[u8]>) -> Written {
        let mut envelope = self.envelope.clone();
        if let Some(digest) = envelope.pointer_mut("/results/digest") {
            let hex: String = Sha256::digest(&stream).iter().map(|byte| format!("{byte:02x}")).collect();
            *digest = format!("sha256:{hex}").into();
        }
        let folder = TempDir::new().expect("a temporary folder");
        let (envelope_path, stream_path) = (folder.path().join("report.json"), folder.path().join("report.ndjson"));
        fs::write(&envelope_path, format!("{envelope:#}\n")).expect("a writable envelope");
        fs::write(&stream_path, stream).expect("a writable stream");
        Written { folder, envelope: envelope_path, stream: stream_path }
    }
}
