//! Installs each package as a user would: outside the checkout, offline, and with no Rust on `PATH`.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::layout::{PROGRAM, Platform, packages_in};
use super::npm::NPM;
use super::{archive, check_action, exercise};
use crate::python;

const NPM_COMMAND: &str = if cfg!(windows) { "cukeproof.cmd" } else { "cukeproof" };
const NPM_FLAGS: [&str; 6] = ["--offline", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"];

pub fn run(dist: &Path) -> Result<()> {
    let dist = &std::path::absolute(dist)?;
    let (shell, _folder) = exercise::shell_outside_checkout()?;
    let shell = &shell;
    shell.set_var("PATH", path_without_rust()?);
    shell.set_var("npm_config_cache", shell.current_dir().join("npm-cache"));

    try_both(shell, "the archive", &from_archive(shell, dist)?)?;
    try_both(shell, "the wheel", &from_wheel(shell, dist)?)?;
    let tarballs = packages_in::<2>(shell, dist, ".tgz")?;
    try_both(shell, "npm, globally", &from_npm_globally(shell, &tarballs)?)?;
    let in_project = from_npm_in_project(shell, &tarballs)?;
    try_both(shell, "npm, in a project", &in_project)?;

    shell.remove_path("project/node_modules/@cukeproof")?;
    let alone = cmd!(shell, "{in_project} --version").quiet().ignore_status().output()?;
    let says_why = String::from_utf8_lossy(&alone.stderr).contains("is not installed");
    ensure!(alone.status.code() == Some(2) && says_why, "without its program, the npm launcher gave {alone:?}");

    // On Windows, which `bash` a program finds depends on the machine. The release workflow runs the action there.
    if cfg!(unix) { check_action::run(shell, dist) } else { Ok(()) }
}

/// Tries `cukeproof`, and `cukeproof-tck` beside it.
fn try_both(shell: &Shell, how: &str, program: &Path) -> Result<()> {
    exercise::installed(shell, how, program)?;
    let tck = program.with_file_name("cukeproof-tck").with_extension(program.extension().unwrap_or_default());
    shell.write_file("cukeproof-tck.toml", "name = 'a'\ncommand = ['a']\nbackend.kind = 'adapter'")?;
    let flags = cmd!(shell, "{tck} flags").quiet().read()?;
    ensure!(flags.contains("changing-flag"), "from {how}, cukeproof-tck gave {flags}");
    Ok(())
}

fn path_without_rust() -> Result<OsString> {
    let has_rust =
        |folder: &PathBuf| ["cargo", "rustc"].iter().any(|it| folder.join(format!("{it}{EXE_SUFFIX}")).exists());
    let path = env::var_os("PATH").context("PATH is not set")?;
    Ok(env::join_paths(env::split_paths(&path).filter(|folder| !has_rust(folder)))?)
}

fn from_archive(shell: &Shell, dist: &Path) -> Result<PathBuf> {
    let stem = Platform::of_this_machine()?.archive_stem();
    let name = format!("{stem}.tar.gz");
    shell.copy_file(dist.join(&name), ".")?;
    let stated = shell.read_file(dist.join(format!("{name}.sha256")))?;
    ensure!(stated == archive::checksum_line(shell, &name)?, "{name} does not match its checksum");
    cmd!(shell, "tar -xzf {name}").quiet().run()?;
    Ok(shell.current_dir().join(stem).join(PROGRAM))
}

fn from_wheel(shell: &Shell, dist: &Path) -> Result<PathBuf> {
    let [wheel] = packages_in(shell, dist, ".whl")?;
    let arguments = ["--no-index", &wheel.to_string_lossy()];
    Ok(python::environment_with(shell, &shell.current_dir().join("venv"), &arguments)?.join(PROGRAM))
}

fn from_npm_globally(shell: &Shell, tarballs: &[PathBuf]) -> Result<PathBuf> {
    let prefix = shell.create_dir("global")?;
    cmd!(shell, "{NPM} install --global --prefix {prefix} {NPM_FLAGS...} {tarballs...}").quiet().read()?;
    Ok(prefix.join(if cfg!(windows) { "" } else { "bin" }).join(NPM_COMMAND))
}

fn from_npm_in_project(shell: &Shell, tarballs: &[PathBuf]) -> Result<PathBuf> {
    let _folder = shell.push_dir(shell.create_dir("project")?);
    shell.write_file("package.json", "{}")?;
    cmd!(shell, "{NPM} install --save-dev {NPM_FLAGS...} {tarballs...}").quiet().read()?;
    cmd!(shell, "{NPM} ci {NPM_FLAGS...}").quiet().read()?;
    Ok(shell.current_dir().join("node_modules").join(".bin").join(NPM_COMMAND))
}
