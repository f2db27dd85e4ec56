//! The paths and ids that inputs get from their file names. They tell the inputs of one matrix apart, and are no addresses.

use std::path::{Component, Path};

use cukeproof_envelope::report_file_stem;
use foldhash::{HashMap, HashSet};

const LONGEST_ID: usize = 100;

/// Each path from the folder that holds them all, with forward slashes.
pub(super) fn relative_paths<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let paths: Vec<_> = paths.map(components).collect();
    let shared = paths.iter().min().zip(paths.iter().max()).map_or(0, |(first, last)| {
        first.iter().zip(last).take(first.len().saturating_sub(1)).take_while(|(a, b)| a == b).count()
    });
    paths.iter().map(|path| path[shared..].join("/")).collect()
}

/// For each relative path, the id of its file name, or of the whole path if another has that name. Ids may repeat.
pub(super) fn ids_of(paths: &[String]) -> Vec<String> {
    let short = |path: &str| id_of(path.rsplit('/').next().unwrap_or_default());
    let mut namesakes = HashMap::<String, usize>::default();
    paths.iter().for_each(|path| *namesakes.entry(short(path)).or_default() += 1);
    paths.iter().map(|path| Some(short(path)).filter(|id| namesakes[id] == 1).unwrap_or_else(|| id_of(path))).collect()
}

/// Adds a counter to each name that an earlier one has.
pub(super) fn number_repeats<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut taken = HashSet::default();
    for name in names {
        let (plain, mut counter) = (name.clone(), 1);
        while !taken.insert(name.clone()) {
            counter += 1;
            *name = format!("{plain}-{counter}");
        }
    }
}

/// Whether it is a plain file name, as every id and address is.
pub(crate) fn is_id(id: &str) -> bool {
    report_file_stem(id) == id && !id.starts_with('.')
}

fn components(path: &Path) -> Vec<String> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}

fn id_of(path: &str) -> String {
    let stem = report_file_stem(&Path::new(path).with_extension("").to_string_lossy()).to_ascii_lowercase();
    // Static hosts leave out files that start with a dot or an underscore.
    report_file_stem(stem[..stem.len().min(LONGEST_ID)].trim_matches(['.', '_', '-']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(paths: &[&str]) -> Vec<String> {
        let mut paths = relative_paths(paths.iter().map(Path::new));
        paths.sort();
        let mut ids = ids_of(&paths);
        number_repeats(&mut ids);
        assert!(ids.iter().all(|id| is_id(id)));
        ids.iter().zip(paths).map(|(id, path)| format!("{id} {path}")).collect()
    }

    #[test]
    fn ids_are_file_names_until_those_repeat() {
        assert_eq!(named(&["in/go/flagd.json"]), ["flagd flagd.json"]);
        assert_eq!(
            named(&["in/java/report.json", "./in/go/report.json", "in/go/../go/ofrep.v2.json"]),
            ["ofrep.v2 go/ofrep.v2.json", "go-report go/report.json", "java-report java/report.json"]
        );
    }

    #[test]
    fn ids_are_safe_and_differ_in_more_than_case() {
        assert_eq!(
            named(&["A.json", "a.json", "...json", "日本.json", "_x <y>.json"]),
            ["report ...json", "a A.json", "x--y _x <y>.json", "a-2 a.json", "report-2 日本.json"]
        );
    }
}
