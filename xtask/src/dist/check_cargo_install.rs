//! `cargo install` from a git URL, which sees only what is committed, and from the crates as `cargo package` packs them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use super::exercise;
use super::layout::{PROGRAM, VERSION};

pub fn run(workspace: &Shell) -> Result<()> {
    let (shell, _folder) = exercise::shell_outside_checkout()?;
    let metadata = cmd!(workspace, "cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    // Debug builds in the workspace's own folder share its compiled dependencies.
    let target = Path::new(metadata["target_directory"].as_str().context("cargo named no target folder")?);
    // A packaged crate has no workspace's profile. With debug information, it would build them all again.
    shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    let install = |root: &str, source: &[String]| {
        cmd!(shell, "cargo install --quiet --debug --target-dir {target} --root {root} {source...}").run()?;
        anyhow::Ok(shell.current_dir().join(root).join("bin").join(PROGRAM))
    };

    let url = format!("--git=file://{}", crate::root().display());
    exercise::installed(&shell, "a git URL", &install("git", &["--locked".into(), url, "cukeproof".into()])?)?;

    let packages = metadata["packages"].as_array().into_iter().flatten();
    let names: Vec<_> = packages.filter(|it| it["publish"].is_null()).filter_map(|it| it["name"].as_str()).collect();
    let selection = names.iter().flat_map(|name| ["--package", name]);
    cmd!(workspace, "cargo package --quiet --no-verify --allow-dirty {selection...}").run()?;
    let mut source = Vec::new();
    for name in names {
        let folder = unpack(&shell, target, name)?.display().to_string();
        source.push(match name {
            "cukeproof" => format!("--path={folder}"),
            // This stands in for a registry that holds them.
            _ => format!("--config=patch.crates-io.{name}.path='{folder}'"),
        });
    }
    exercise::installed(&shell, "the packaged crates", &install("packaged", &source)?)
}

fn unpack(shell: &Shell, target: &Path, name: &str) -> Result<PathBuf> {
    // With -m the files are dated now. Cargo dates them all alike, and would not notice that one has changed.
    cmd!(shell, "tar -xzmf {target}/package/{name}-{VERSION}.crate").quiet().run()?;
    Ok(shell.current_dir().join(format!("{name}-{VERSION}")))
}
