//! Development tasks: `cargo xtask --help`.

mod adoptions;
mod bench;
mod dist;
mod lint_scripts;
mod python;
mod runners;
mod suites;
mod traces;
mod verify;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check every report in fixtures/ against its expected verdict, or run `cukeproof verify` on the arguments
    Verify {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run the tests on outside data, which is in DIR
    Corpus { dir: PathBuf },
    /// Test the pages in headless Chromium and Firefox; with DIR, those made from outside data too
    Browser { dir: Option<PathBuf> },
    /// Test every keyword of every language in the official Gherkin parser's list. Needs npm
    Keywords,
    /// Run real providers through the suite; with DIR, through the official one too
    Adoptions(adoptions::Args),
    /// Verify reports that the real cosign signs. Needs cosign and openssl
    Cosign,
    /// Have the real Compose resolve the files of a run, with no engine. Needs docker-compose 2.24.4 or later
    Compose,
    /// Run real Gherkin runners on our features, and give our outputs to real consumers
    Runners(runners::Args),
    /// Trace a system of our own with the real instrumentation, and check its diagrams. Needs npm and Python
    Traces,
    /// Build an archive, npm packages and a wheel for this machine. Needs npm, tar and Python
    Dist(dist::Args),
    /// Install the packages in DIR outside the checkout, with no Rust on PATH, and try each
    CheckPackages { dir: PathBuf },
    /// Try `cargo install` from a git URL and from the packaged crates
    CheckCargoInstall,
    /// Lint the workflows, the GitHub Action and the manual's CI recipes. Needs actionlint, shellcheck and Python
    LintWorkflows,
    /// Lint and type-check the JavaScript, Python, Go and shell. Needs npm, Python, Go and shellcheck
    LintScripts,
    /// Time the release build against Cucumber's JavaScript libraries. Needs Node.js, npm, Chromium and OpenSSL
    Bench(bench::Args),
    /// One timed run, for the benchmark
    #[command(hide = true)]
    Measure { program: OsString, arguments: Vec<OsString> },
}

fn main() -> Result<ExitCode> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(root());
    match task {
        Task::Verify { arguments } if arguments.is_empty() => verify::fixtures(&shell)?,
        Task::Verify { arguments } => return verify::paths(&shell, &arguments),
        Task::Corpus { dir } => suites::corpus(&shell, &corpus(dir)?)?,
        Task::Browser { dir } => suites::browser(&shell, dir.map(corpus).transpose()?.as_deref())?,
        Task::Keywords => suites::keywords(&shell)?,
        Task::Adoptions(args) => adoptions::run(&shell, args)?,
        Task::Cosign => suites::cosign(&shell)?,
        Task::Compose => suites::compose(&shell)?,
        Task::Runners(args) => runners::run(&shell, args)?,
        Task::Traces => traces::run(&shell)?,
        Task::Dist(args) => dist::run(&shell, args)?,
        Task::CheckPackages { dir } => dist::check_packages::run(&dir)?,
        Task::CheckCargoInstall => dist::check_cargo_install::run(&shell)?,
        Task::LintWorkflows => dist::lint_workflows::run(&shell)?,
        Task::LintScripts => lint_scripts::run(&shell)?,
        Task::Bench(args) => bench::run(&shell, &args)?,
        Task::Measure { program, arguments } => bench::measure::once(program, arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

fn corpus(dir: PathBuf) -> Result<PathBuf> {
    let found = dir.canonicalize().ok().filter(|dir| dir.join("upstream").is_dir() && dir.join("reports").is_dir());
    found.with_context(|| format!("{} does not hold the outside data (upstream/ and reports/)", dir.display()))
}

fn build_cli(shell: &Shell, profile: &str) -> Result<PathBuf> {
    build_command(shell, "cukeproof", profile)
}

/// Builds a package's command in a cargo profile, and gives its path.
fn build_command(shell: &Shell, package: &str, profile: &str) -> Result<PathBuf> {
    let built = cmd!(shell, "cargo build -q -p {package} --profile {profile} --message-format json-render-diagnostics");
    executables(&built.read()?).pop().context("cargo built no executable")
}

/// The programs that a build made, from Cargo's JSON messages.
fn executables(messages: &str) -> Vec<PathBuf> {
    let executable = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().filter_map(executable).collect()
}
