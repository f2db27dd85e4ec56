//! Runs the GitHub Action's scripts as a runner would, on a release in a local folder.

use std::env::{self, consts::ARCH};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::layout::{VERSION, packages_in};

/// The `args` input, the exit status, and a text that the job summary has.
const STEPS: [(&str, i32, &str); 5] = [
    ("ci failing.ndjson", 1, "What went wrong"),
    ("verify sound.json", 0, "passed"),
    ("summary failing.ndjson\n  --tags 'not @absent' --check", 1, "1 failed"),
    ("verify doctored.json", 3, "invalid"),
    ("verify $(touch expanded)", 2, "exit status 2"),
];

pub fn run(shell: &Shell, dist: &Path) -> Result<()> {
    let (here, release) = (shell.current_dir(), shell.create_dir(format!("releases/v{VERSION}"))?);
    let ([archive], [checksum]) = (packages_in(shell, dist, ".tar.gz")?, packages_in(shell, dist, ".sha256")?);
    shell.copy_file(checksum, &release)?;
    shell.set_var("CUKEPROOF_RELEASES_URL", format!("file://{}/releases", here.display()).replace(' ', "%20"));
    shell.set_var("GITHUB_ACTIONS", "true");
    shell.set_var("GITHUB_ACTION_PATH", crate::root());
    shell.set_var("RUNNER_OS", if cfg!(target_os = "macos") { "macOS" } else { "Linux" });
    shell.set_var("RUNNER_ARCH", if ARCH == "aarch64" { "ARM64" } else { "X64" });
    shell.set_var("RUNNER_TEMP", shell.create_dir("runner")?);
    for name in ["GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"] {
        shell.set_var(name, here.join(name));
    }

    expect(shell, "install.sh", 2, "Cannot download")?;
    shell.write_file(release.join(archive.file_name().unwrap_or_default()), "damaged")?;
    expect(shell, "install.sh", 2, "does not match its checksum")?;
    ensure!(!shell.path_exists("GITHUB_PATH"), "the action put a failed download on PATH");
    shell.copy_file(archive, &release)?;
    expect(shell, "install.sh", 0, &format!("cukeproof {VERSION}"))?;

    let installed = PathBuf::from(shell.read_file("GITHUB_PATH")?.trim_end());
    let path = shell.var_os("PATH").context("PATH is not set")?;
    shell.set_var("PATH", env::join_paths([installed].into_iter().chain(env::split_paths(&path)))?);
    for (arguments, status, expected) in STEPS {
        shell.write_file("GITHUB_STEP_SUMMARY", "")?;
        shell.set_var("CUKEPROOF_ARGS", arguments);
        expect(
            shell,
            "summarize.sh",
            status,
            if arguments.starts_with("ci ") { "::error " } else { "::stop-commands::" },
        )?;
        let (summary, outputs) = (shell.read_file("GITHUB_STEP_SUMMARY")?, shell.read_file("GITHUB_OUTPUT")?);
        ensure!(summary.contains(expected), "the job summary of `{arguments}` lacks `{expected}`:\n{summary}");
        ensure!(outputs.ends_with(&format!("exit-status={status}\n")), "`{arguments}` gave the outputs {outputs}");
    }
    ensure!(!shell.path_exists("expanded"), "the action ran a command that its `args` held");
    println!("ok     installed by the GitHub Action");
    Ok(())
}

fn expect(shell: &Shell, script: &str, status: i32, expected: &str) -> Result<()> {
    let path = crate::root().join("packaging/action").join(script);
    let ran = cmd!(shell, "bash {path}").quiet().ignore_status().output()?;
    let is_right = ran.status.code() == Some(status) && String::from_utf8_lossy(&ran.stdout).contains(expected);
    ensure!(is_right, "{script} should exit {status} and say `{expected}`, but gave {ran:?}");
    Ok(())
}
