//! Runs each page's `cukeproof` commands, in order, in a copy of the fixtures.

use std::fs;
use std::path::Path;

use cukeproof_test_support::fixture;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::pages::{Block, blocks, pages};
use crate::support::{command, finish};

/// The inputs that examples make up, and the fixture that stands for each.
const STAND_INS: &[(&str, &str)] = &[
    ("run.ndjson", "runs/mixed.ndjson"),
    ("target/run.ndjson", "runs/mixed.ndjson"),
    ("shards/1.ndjson", "runs/shard-1.ndjson"),
    ("shards/2.ndjson", "runs/shard-2.ndjson"),
    ("results/chrome/run.ndjson", "runs/shard-1.ndjson"),
    ("results/firefox/run.ndjson", "runs/shard-2.ndjson"),
    ("main/chrome/run.ndjson", "runs/mixed.ndjson"),
    ("main/firefox/run.ndjson", "runs/shard-1.ndjson"),
    ("branch/chrome/run.ndjson", "runs/mixed.ndjson"),
    ("branch/firefox/run.ndjson", "runs/shard-1.ndjson"),
    ("features", "runs/features"),
    ("history.db", "stored/history-v1.db"),
    ("quarantine.txt", "stored/keys.txt"),
    ("flagd.json", "reports/sound.json"),
    ("sound.ndjson", "reports/sound.ndjson"),
    ("reports/provider.json", "reports/sound.json"),
    ("baseline/provider.json", "reports/sound.json"),
    ("baseline/sound.ndjson", "reports/sound.ndjson"),
    ("base/reports", "providers"),
    ("head/reports", "providers"),
    ("crates/tck/suite", "../crates/tck/suite"),
];

/// What the recipes' variables hold.
const VARIABLES: &[(&str, &str)] = &[("$SITE_URL", "https://example.com/matrix")];

fn copy(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let target = to.iter().chain(entry.path().strip_prefix(from).unwrap()).collect::<std::path::PathBuf>();
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(entry.path(), target).unwrap();
    }
}

/// Some pages start in `fixtures/` and some above it, so this folder is both.
fn working_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, source) in [("", ""), ("fixtures", "")].iter().chain(STAND_INS) {
        copy(&fixture(source), &folder.path().join(name));
    }
    folder
}

/// The words of each line of shell, or of a CI recipe's script, up to a pipe or redirection.
fn command_lines(block: &Block) -> Vec<Vec<String>> {
    let code = VARIABLES.iter().fold(block.code.replace("\\\n", ""), |code, (name, value)| code.replace(name, value));
    let code = code.replace("args: ", "cukeproof ");
    let lines = code.lines().map(|line| line.trim_start_matches([' ', '-', '$']).trim_start_matches("run: "));
    let is_argument = |word: &String| !word.starts_with(['|', '>', '&']);
    let words = |line| shlex::split(line).expect(line).into_iter().take_while(is_argument).collect();
    lines.filter(|line| line.starts_with("cukeproof ") || line.starts_with("cd ")).map(words).collect()
}

#[test]
fn every_command_does_its_job_and_prints_what_the_page_shows() {
    let (mut ran, mut faults) = (0, String::new());
    for (path, page) in pages() {
        let (blocks, folder) = (blocks(&page), std::cell::LazyCell::new(working_folder));
        let scripts = blocks.iter().filter(|block| ["sh", "console", "yaml"].contains(&&*block.language));
        // A page's commands run with the settings that it shows.
        for settings in blocks.iter().filter(|block| block.language == "toml" && block.code.starts_with("results = ")) {
            fs::write(folder.path().join("cukeproof.toml"), &settings.code).unwrap();
        }
        for block in scripts {
            let (mut within, mut printed) = (String::new(), String::new());
            for words in command_lines(block) {
                if words[0] == "cd" {
                    within.clone_from(&words[1]);
                    continue;
                }
                let result = finish(command("", &[]).args(&words[1..]).current_dir(folder.path().join(&within)));
                ran += 1;
                // 1 and 3 are answers, and some examples are of those.
                if ![0, 1, 3].contains(&result.code) {
                    faults += &format!("{}: {}\n{}\n", path.display(), words.join(" "), result.err);
                }
                printed += &result.out;
            }
            let shown = page.split_once(&format!("{}```\n\n```text\n", block.code)).map_or("", |(_, rest)| rest);
            for line in shown.lines().take_while(|line| *line != "```").filter(|line| !line.contains('…')) {
                if !printed.is_empty() && !printed.lines().any(|it| it == line) {
                    faults += &format!("{}: not printed: {line}\n", path.display());
                }
            }
        }
    }
    assert!(ran > 0 && faults.is_empty(), "{faults}");
}
