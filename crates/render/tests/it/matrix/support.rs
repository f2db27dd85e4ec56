use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use cukeproof_compare::Matrix;
use cukeproof_render::matrix::Site;
use cukeproof_test_support::registry::address_in;
use cukeproof_verify::Input;
use tempfile::{TempDir, tempdir};

pub fn site_of(reports: impl AsRef<Path>) -> (TempDir, Matrix) {
    let folder = tempdir().unwrap();
    let matrix = Site::new().write(&Input::find([&reports]).unwrap(), folder.path()).unwrap();
    (folder, matrix)
}

/// Every file's text, by its path in the folder.
pub fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, text)| (format!("{name}/{path}"), text)));
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

pub fn links(page: &str) -> impl Iterator<Item = &str> {
    let values = [" href=\"", " src=\""].into_iter().flat_map(|attribute| page.split(attribute).skip(1));
    values.map(|rest| rest.split_once('"').unwrap().0)
}

/// What a badge draws, after checking that a screen reader is told the same.
pub fn badge(site: &Path, id: &str) -> String {
    badge_at(site.join(format!("badges/{}.svg", address_in(site, id)))).split_once(": ").unwrap().1.to_owned()
}

/// The same with its label.
pub fn badge_at(path: impl AsRef<Path>) -> String {
    let text = fs::read_to_string(path).unwrap();
    let svg = roxmltree::Document::parse(&text).unwrap();
    let parts: Vec<_> = svg.descendants().filter(|it| it.has_tag_name("text")).filter_map(|it| it.text()).collect();
    let said = format!("{}: {}", parts[0], parts[1..].join(", "));
    assert_eq!(svg.root_element().attribute("aria-label").unwrap(), said);
    said
}
