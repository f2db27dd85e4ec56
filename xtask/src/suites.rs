//! The tests that plain `cargo test` ignores, because they need more than Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const BROWSER_TESTS: &str = "crates/browser-tests";

pub fn corpus(shell: &Shell, corpus: &Path) -> Result<()> {
    let mut targets = Vec::new();
    for package in shell.read_dir("crates")?.iter().filter(|package| !package.ends_with(BROWSER_TESTS)) {
        targets.extend(test_targets(shell, package)?.into_iter().filter(|name| name.starts_with("corpus")));
    }
    run_ignored(shell, targets, Some(corpus))
}

pub fn browser(shell: &Shell, corpus: Option<&Path>) -> Result<()> {
    let mut targets = test_targets(shell, Path::new(BROWSER_TESTS))?;
    targets.retain(|name| corpus.is_some() || !name.starts_with("corpus"));
    run_ignored(shell, targets, corpus)
}

fn test_targets(shell: &Shell, package: &Path) -> Result<Vec<String>> {
    let folder = package.join("tests");
    let files = if shell.path_exists(&folder) { shell.read_dir(folder)? } else { Vec::new() };
    let is_target =
        |path: &&std::path::PathBuf| path.join("main.rs").exists() || path.extension() == Some("rs".as_ref());
    Ok(files.iter().filter(is_target).filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect())
}

fn run_ignored(shell: &Shell, targets: Vec<String>, corpus: Option<&Path>) -> Result<()> {
    ensure!(!targets.is_empty(), "found no tests to run");
    let targets = targets.iter().flat_map(|name| ["--test", name]);
    // The whole workspace is named so that what `cargo test --workspace` built is used again.
    let tests = cmd!(shell, "cargo test --workspace --no-fail-fast {targets...} -- --ignored");
    Ok(tests.envs(corpus.map(|corpus| ("CUKEPROOF_CORPUS", corpus))).run()?)
}
