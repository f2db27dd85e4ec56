//! Reports of named providers, for the tests of a registry.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::Draft;
use crate::gallery::save;

/// One of `fixtures/reports` as a run of its own by this provider.
pub fn report_of(fixture: &str, name: &str, version: &str) -> Draft {
    let mut draft = Draft::fixture(fixture);
    draft.envelope["provider"] = json!({"name": name, "language": "javascript", "version": version});
    // Another id, so that no two providers have the same stream.
    let id = draft.stream.find("pickle", "")["id"].to_string();
    let own_id = format!("\"{}\"", format!("{name}{version}").replace(|it: char| !it.is_alphanumeric(), "-"));
    draft.stream.replace(&["pickle", "testCase"], &id, &own_id);
    draft
}

/// Saves such a report under `folder`.
pub fn submit(folder: impl AsRef<Path>, path: &str, fixture: &str, name: &str, version: &str) {
    save(report_of(fixture, name, version), folder.as_ref().join(path));
}

/// Versions 1.9.0 and 1.10.0 of twenty providers. That of `provider 08` fails in 1.10.0, and no other.
pub fn forty_reports() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (number, version) in (0..20).flat_map(|number| [(number, "1.9.0"), (number, "1.10.0")]) {
        let fixture = if (number, version) == (8, "1.10.0") { "failing" } else { "sound" };
        let mut draft = report_of(fixture, &format!("provider {number:02}"), version);
        draft.envelope["provider"]["configuration"] = "in-process, with a cache and a long name".into();
        save(draft, folder.path().join(format!("{number}/{version}.json")));
    }
    folder
}

/// Writes a manifest of version 1 into a folder.
pub fn write_manifest(folder: impl AsRef<Path>, text: &str) {
    std::fs::write(folder.as_ref().join("cukeproof-registry.toml"), format!("version = 1\n{text}")).unwrap();
}

/// Copies files of `fixtures/` into a folder, under their own names.
pub fn copy_fixtures(names: &[&str], folder: impl AsRef<Path>) {
    std::fs::create_dir_all(&folder).unwrap();
    for file in names.iter().map(|name| crate::fixture(name)) {
        std::fs::copy(&file, folder.as_ref().join(file.file_name().unwrap())).unwrap();
    }
}

/// The address, in the site in this folder, of the input with this id.
pub fn address_in(site: impl AsRef<Path>, id: &str) -> String {
    let matrix = crate::json(site.as_ref().join("matrix.json"));
    let mut inputs = ["reports", "uncounted"].into_iter().flat_map(|list| matrix[list].as_array().unwrap());
    inputs.find(|input| input["id"] == id).expect("an input with that id")["address"].as_str().unwrap().to_owned()
}
