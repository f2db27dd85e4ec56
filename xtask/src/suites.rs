//! The tests that plain `cargo test` ignores, because they need more than Rust.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Tests on outside data lie in modules with this name.
const CORPUS_MODULE: &str = "corpus::";

pub fn corpus(shell: &Shell, corpus: &Path) -> Result<()> {
    run_ignored(shell, "it", &[CORPUS_MODULE], Some(corpus))
}

pub fn cosign(shell: &Shell) -> Result<()> {
    run_ignored(shell, "it", &["cosign::"], None)
}

pub fn compose(shell: &Shell) -> Result<()> {
    run_ignored(shell, "it", &["compose::"], None)
}

pub fn browser(shell: &Shell, corpus: Option<&Path>) -> Result<()> {
    ["chromium", "firefox"].into_iter().try_for_each(|browser| {
        let _chosen = shell.push_env("CUKEPROOF_BROWSER", browser);
        // The tests share two browsers, which they can hand on only to a thread that is already waiting.
        let options = ["--test-threads=8", "--skip", CORPUS_MODULE];
        run_ignored(shell, "browser", if corpus.is_some() { &options[..1] } else { &options }, corpus)
    })
}

pub fn keywords(shell: &Shell) -> Result<()> {
    let folder = shell.create_dir("target/gherkin")?;
    cmd!(shell, "npm install --silent --no-save --ignore-scripts --prefix {folder} @cucumber/gherkin@43.1.0").run()?;
    let _list =
        shell.push_env("GHERKIN_LANGUAGES", folder.join("node_modules/@cucumber/gherkin/src/gherkin-languages.json"));
    run_ignored(shell, "it", &["keywords::"], None)
}

fn run_ignored(shell: &Shell, target: &str, filter: &[&str], corpus: Option<&Path>) -> Result<()> {
    // The whole workspace is named so that what `cargo test --workspace` built is used again.
    let tests = cmd!(shell, "cargo test --workspace --no-fail-fast --test {target} -- --ignored {filter...}");
    Ok(tests.envs(corpus.map(|corpus| ("CUKEPROOF_CORPUS", corpus))).run()?)
}
