use std::path::{Component, Path};

use cukeproof_envelope::report_file_stem;
use cukeproof_verify::Input;
use foldhash::{HashMap, HashSet};

const LONGEST_ID: usize = 100;

/// An input with the names that a [`Matrix`](crate::Matrix) knows it by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// A unique name that is safe for a file or a URL: the input's file name in lower case and less its
    /// extension, after its folders if another input has that name too.
    pub id: String,
    /// Its path from the folder that holds all the inputs, with forward slashes.
    pub path: String,
    /// The input.
    pub input: Input,
}

impl Entry {
    /// In path order.
    pub(super) fn list(inputs: &[Input]) -> Vec<Entry> {
        let mut inputs: Vec<_> = inputs.iter().map(|input| (parts(input.path()), input)).collect();
        inputs.sort_by(|(a, _), (b, _)| a.cmp(b));
        let shared = match (inputs.first(), inputs.last()) {
            (Some((first, _)), Some((last, _))) => {
                first.iter().zip(last).take(first.len().saturating_sub(1)).take_while(|(a, b)| a == b).count()
            }
            _ => 0,
        };

        let short_id = |parts: &[String]| id_of(parts.last().map_or("", String::as_str));
        let mut namesakes = HashMap::<_, usize>::default();
        for (parts, _) in &inputs {
            *namesakes.entry(short_id(parts)).or_default() += 1;
        }
        let mut taken = HashSet::default();
        let entry = |(parts, input): (Vec<String>, &Input)| {
            let path = parts[shared..].join("/");
            let short = short_id(&parts);
            let wanted = if namesakes[&short] == 1 { short } else { id_of(&path) };
            let (mut id, mut counter) = (wanted.clone(), 1);
            while !taken.insert(id.clone()) {
                counter += 1;
                id = format!("{wanted}-{counter}");
            }
            Entry { id, path, input: input.clone() }
        };
        inputs.into_iter().map(entry).collect()
    }
}

fn parts(path: &Path) -> Vec<String> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => parts.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(parts.pop()),
            _ => {}
        }
    }
    parts
}

fn id_of(path: &str) -> String {
    let stem = report_file_stem(&Path::new(path).with_extension("").to_string_lossy()).to_ascii_lowercase();
    // Static hosts leave out files that start with a dot or an underscore.
    report_file_stem(stem[..stem.len().min(LONGEST_ID)].trim_matches(['.', '_', '-']))
}

/// Whether [`Entry::list`] could have made this id.
pub(super) fn is_id(id: &str) -> bool {
    report_file_stem(id) == id && !id.starts_with('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(paths: &[&str]) -> Vec<String> {
        let inputs: Vec<_> = paths.iter().map(|path| Input::Envelope(path.into())).collect();
        let entries = Entry::list(&inputs);
        assert!(entries.iter().all(|entry| is_id(&entry.id)));
        entries.into_iter().map(|entry| format!("{} {}", entry.id, entry.path)).collect()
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
