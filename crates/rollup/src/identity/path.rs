//! A feature's path: as its uri gives it, and without the folder that it was checked out in.

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::key::split_project;

/// An absolute path is kept from the last folder with one of these names. The first group that it has decides.
const FEATURE_ROOTS: [&[&str]; 2] = [
    &["features", "feature", "gherkin", "extensions"],
    &["resources", "specs", "spec", "e2e", "acceptance", "integration", "tests", "test"],
];

/// A feature's uri as a path: percent-decoded, with no scheme, forward slashes, and no `.` or needless `..`.
///
/// ```
/// use cukeproof_rollup::feature_path;
///
/// assert_eq!(feature_path("classpath:gherkin/top%20up.feature"), "gherkin/top up.feature");
/// assert_eq!(feature_path(r".\gherkin\errors.feature"), "gherkin/errors.feature");
/// ```
pub fn feature_path(uri: &str) -> String {
    let (scheme, path) = match uri.split_once(':') {
        Some((scheme, path)) if is_scheme(scheme) => (Some(scheme), path),
        _ => (None, uri),
    };
    let path = percent_decode_str(path).decode_utf8().unwrap_or(path.into());
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    let on_a_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    let absolute = path.starts_with(['/', '\\']) && !on_a_drive && scheme.is_none_or(|scheme| scheme == "file");
    format!("{}{}", if absolute { "/" } else { "" }, parts.join("/"))
}

/// One letter is a Windows drive.
fn is_scheme(text: &str) -> bool {
    text.len() > 1
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}

/// Whether a [feature's path](feature_path) is an adopter's own, and not one of the suite's canonical features.
///
/// It is if it starts with `extensions/`, or lies in a folder of that name and in none named `gherkin`.
pub fn is_extension(path: &str) -> bool {
    let lies_in = |name| path.rsplit('/').skip(1).any(|folder| folder == name);
    path.starts_with("extensions/") || (lies_in("extensions") && !lies_in("gherkin"))
}

/// Whether a path from Cucumber JSON names no file, as WebdriverIO's "Can not be determined" does not.
pub(crate) fn is_placeholder(path: &str) -> bool {
    let is_word_for_nothing =
        ["", "unknown", "undefined", "null", "none", "n/a"].iter().any(|it| path.eq_ignore_ascii_case(it));
    is_word_for_nothing || (path.contains(' ') && !path.contains(['.', '/']))
}

/// A [path](feature_path), and then what is left of it as its folders are dropped one by one.
pub fn path_endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| Some(rest.split_once('/')?.1))
}

/// The path without the checkout's folder, but with `extra_folders` more of those above the features.
///
/// It goes by the path alone, so that a result has the same key wherever it is read.
pub(crate) fn within_checkout(path: &str, extra_folders: usize) -> String {
    let file = split_project(path).1;
    if !(file.starts_with('/') || file.get(1..3) == Some(":/")) {
        return path.to_owned();
    }
    let parts: Vec<_> = file.split('/').filter(|part| !part.is_empty()).collect();
    let folders = &parts[..parts.len().saturating_sub(1)];
    let last_of =
        |names: &&[&str]| folders.iter().rposition(|it| names.iter().any(|name| it.eq_ignore_ascii_case(name)));
    let root = FEATURE_ROOTS.iter().find_map(last_of).unwrap_or(folders.len());
    format!("{}{}", &path[..path.len() - file.len()], parts[root.saturating_sub(extra_folders)..].join("/"))
}

/// A feature file as one shard names it.
pub(crate) struct NamedFile<'a> {
    pub path: String,
    pub feature_name: &'a str,
    /// The process that read it, if that is known.
    pub shard: Option<usize>,
}

/// For each short path that different files would share, how many more folders tell them apart. Two paths are
/// different files if one process read both, or their features have different names.
pub(crate) fn extra_folders(files: &[NamedFile<'_>]) -> HashMap<String, usize> {
    let mut groups = HashMap::<String, Vec<&NamedFile<'_>>>::default();
    files.iter().for_each(|file| groups.entry(within_checkout(&file.path, 0)).or_default().push(file));
    groups.retain(|_, group| group.iter().any(|file| file.path != group[0].path));
    let count = |group: &[&NamedFile<'_>]| {
        let are_apart = |extra: &usize| {
            let (mut names, mut paths) = (HashMap::default(), HashMap::default());
            group.iter().all(|file| {
                let short = within_checkout(&file.path, *extra);
                *names.entry(short.clone()).or_insert(file.feature_name) == file.feature_name
                    && (file.shard.is_none() || *paths.entry((short, file.shard)).or_insert(&file.path) == &file.path)
            })
        };
        let depths: HashSet<_> = group.iter().map(|file| file.path.matches('/').count()).collect();
        (0..=depths.into_iter().max().unwrap_or(0)).find(are_apart).unwrap_or(0)
    };
    groups.into_iter().map(|(short, group)| (short, count(&group))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_the_folder_of_its_checkout() {
        let table = [
            ("file:///agent1/job/features/pay/card.feature", "features/pay/card.feature"),
            (r"D:\a\shop\src\test\resources\Features\card.feature", "Features/card.feature"),
            ("/home/test/shop/e2e/card.feature", "e2e/card.feature"),
            ("/agent/job/card.feature", "card.feature"),
            ("[chrome]:/agent/job/features/card.feature", "[chrome]:features/card.feature"),
            ("web/features/card.feature", "web/features/card.feature"),
        ];
        for (uri, expected) in table {
            assert_eq!(within_checkout(&feature_path(uri), 0), expected);
        }
    }
}
