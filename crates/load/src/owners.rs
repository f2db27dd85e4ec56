//! `CODEOWNERS`, by GitHub's rules.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Where GitHub looks for the file, in order, and then where GitLab does.
pub(crate) const PLACES: [&str; 4] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

#[derive(Debug, Default)]
pub(crate) struct CodeOwners {
    globs: GlobSet,
    /// For each glob.
    owners: Vec<Vec<String>>,
}

impl CodeOwners {
    /// A line that cannot be read is passed over, as GitHub passes it over.
    pub fn parse(text: &str) -> CodeOwners {
        let (mut globs, mut owners) = (GlobSetBuilder::new(), Vec::new());
        for line in text.lines().map(|line| line.replace("\\ ", "\0")) {
            let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
            let Some(pattern) = words.next().filter(|it| !it.starts_with(['!', '[']) && !it.starts_with("^[")) else {
                continue;
            };
            let names: Vec<_> = words.map(str::to_owned).collect();
            for glob in globs_of(&pattern.replace('\0', " ")) {
                if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build() {
                    globs.add(glob);
                    owners.push(names.clone());
                }
            }
        }
        CodeOwners { globs: globs.build().unwrap_or_default(), owners }
    }

    /// The last line that matches a path from the repository's root decides, even if it names no one.
    pub fn of(&self, path: &str) -> &[String] {
        self.globs.matches(path).into_iter().max().map_or(&[], |last| &self.owners[last])
    }
}

fn globs_of(pattern: &str) -> Vec<String> {
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let literal = pattern
        .trim_matches('/')
        .chars()
        .flat_map(|it| ['\\'].into_iter().filter(move |_| "[]{}".contains(it)).chain([it]));
    let glob = format!("{}{}", if is_anchored { "" } else { "**/" }, literal.collect::<String>());
    // Unlike Git's, a final `/*` does not reach into folders.
    let (is_file, is_folder) = (!pattern.ends_with('/'), !pattern.ends_with("/*"));
    [is_file.then(|| glob.clone()), is_folder.then(|| format!("{glob}/**"))].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_that_matches_decides() {
        let owners = CodeOwners::parse(
            "* @all # Everyone\n*.feature @qa ada@shop.test\n/features/pay/ @pay\nfeatures/top/* @top\nlegacy/\n\
             **/slow @slow\n/features/top\\ up.feature @cards\n!features/pay/old.feature @no\n/[a].md @brackets",
        );
        let table = [
            ("src/main.rs", "@all"),
            ("web/a.feature", "@qa ada@shop.test"),
            ("features/pay/cards/old.feature", "@pay"),
            ("web/features/pay/a.feature", "@qa ada@shop.test"),
            ("features/top/a.feature", "@top"),
            ("features/top/deep/a.feature", "@qa ada@shop.test"),
            ("features/legacy/a.feature", ""),
            ("features/slow/a.feature", "@slow"),
            ("features/top up.feature", "@cards"),
            ("a.md", "@all"),
        ];
        for (path, expected) in table {
            assert_eq!(owners.of(path).join(" "), expected, "{path}");
        }
    }
}
