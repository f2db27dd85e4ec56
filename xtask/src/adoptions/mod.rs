//! Real providers through the suite: the tests in `adoptions/`, and their reports in `fixtures/providers`.

mod backend;
mod languages;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Cmd, Shell, cmd};

use self::backend::Backend;
use self::languages::{LANGUAGES, Languages, PROVIDERS};

const FIXTURES: &str = "fixtures/providers";
const EMBEDDED_SUITE: &str = "crates/tck/suite";
const OFFICIAL_SUITE: &str = "upstream/provider-tck/current";
const RUST_CONFIGURATIONS: [&str; 7] =
    ["flagd-file", "flagd-file-cached", "flagd-in-process", "flagd-rpc", "flagd-rpc-cached", "in-memory", "ofrep"];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The outside data, to run the official suite too
    dir: Option<PathBuf>,
    #[command(flatten)]
    backend: backend::Args,
    /// Run this many times, and require the same results each time
    #[arg(long, default_value = "1")]
    runs: NonZeroUsize,
    /// Replace the reports in fixtures/providers
    #[arg(long, conflicts_with = "flagd")]
    update: bool,
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    let official = args.dir.map(crate::corpus).transpose()?.map(|corpus| corpus.join(OFFICIAL_SUITE));
    let output = shell.create_dir("target/adoptions")?;
    let backend = Backend::prepare(shell, &args.backend, &output)?;
    let adoptions = Adoptions {
        shell,
        backend,
        languages: Languages::build(shell, &output)?,
        tests: build_tests(shell)?,
        cukeproof: crate::build_cli(shell, "dev")?,
    };
    cargo_test(shell).arg("--test=manual").run()?;

    let embedded = output.join("embedded");
    let results = adoptions.repeat(args.runs, &embedded, None)?;
    if args.update {
        shell.read_dir(&embedded)?.iter().try_for_each(|file| shell.copy_file(file, FIXTURES))?;
    }
    if adoptions.backend.is_stand_in() {
        let changed = differing(&results, &adoptions.results_in(Path::new(FIXTURES))?);
        ensure!(
            changed.is_empty(),
            "{FIXTURES} is out of date for {changed:?}: `cargo xtask adoptions --update` renews it"
        );
    }
    if let Some(official) = official {
        adoptions.repeat(args.runs, &output.join("official"), Some(&official))?;
    }
    Ok(())
}

fn build_tests(shell: &Shell) -> Result<Vec<PathBuf>> {
    let protoc = cmd!(shell, "protoc --version").quiet().read();
    protoc.context("open-feature-flagd needs protoc (Debian: protobuf-compiler and libprotobuf-dev)")?;
    let build = cargo_test(shell).args(["--test=it", "--test=in_memory", "--no-run"]);
    Ok(crate::executables(&build.arg("--message-format=json-render-diagnostics").read()?))
}

fn cargo_test(shell: &Shell) -> Cmd<'_> {
    cmd!(shell, "cargo test --manifest-path adoptions/Cargo.toml --target-dir target")
}

struct Adoptions<'a> {
    shell: &'a Shell,
    backend: Backend,
    languages: Languages,
    tests: Vec<PathBuf>,
    cukeproof: PathBuf,
}

/// What two runs of one adoption must have in common.
#[derive(PartialEq)]
struct Results {
    /// The envelope, but for its digest and provenance.
    claims: Value,
    keys_and_statuses: Vec<[Value; 2]>,
}

impl Adoptions<'_> {
    /// Runs every adoption on the suite in a folder, or else the embedded one. The last run's reports are kept.
    fn repeat(&self, runs: NonZeroUsize, reports: &Path, suite: Option<&Path>) -> Result<Vec<Results>> {
        let first = self.run_once(reports, suite)?;
        for run in 2..=runs.get() {
            let changed = differing(&first, &self.run_once(reports, suite)?);
            ensure!(changed.is_empty(), "run {run} differs from the first for {changed:?}");
            println!("run {run} of {runs} has the results of the first");
        }
        Ok(first)
    }

    fn run_once(&self, reports: &Path, suite: Option<&Path>) -> Result<Vec<Results>> {
        let Self { shell, cukeproof, tests, .. } = self;
        shell.remove_path(reports)?;
        // The extra scenarios need the embedded flags beside any other suite's.
        let suites = Vec::from_iter(suite.into_iter().chain([Path::new(EMBEDDED_SUITE)]));
        self.backend.seed(shell, &suites)?;
        self.languages.run(&self.backend, reports, suite)?;
        let running = self.backend.start(shell)?;
        for test in tests {
            cmd!(shell, "{test}")
                .envs(running.variables.iter().cloned())
                .env("TCK_REPORT_DIR", reports)
                .env("TCK_SUITE_DIR", suite.unwrap_or(Path::new("")))
                // As Cargo would set it. The SDK's version is read from the lock file there.
                .env("CARGO_MANIFEST_DIR", shell.current_dir().join("adoptions"))
                // The OFREP provider's client would take even a loopback request to a proxy.
                .env("NO_PROXY", "*")
                .run()?;
        }
        drop(running);

        // Each is named, so that a test which wrote no report cannot go unnoticed.
        let (envelopes, suite) = (envelopes_in(reports), suites[0]);
        let verified = cmd!(shell, "{cukeproof} verify {envelopes...} --suite {suite}").ignore_status().output()?;
        ensure!(verified.status.success(), "{}", String::from_utf8_lossy(&[verified.stdout, verified.stderr].concat()));
        self.results_in(reports)
    }

    fn results_in(&self, folder: &Path) -> Result<Vec<Results>> {
        let Self { shell, cukeproof, .. } = self;
        let results_of = |envelope: &PathBuf| {
            let mut claims: Value = serde_json::from_str(&shell.read_file(envelope)?)?;
            claims.pointer_mut("/results/digest").map(Value::take);
            claims.as_object_mut().and_then(|claims| claims.remove("provenance"));
            let listed: Value =
                serde_json::from_str(&cmd!(shell, "{cukeproof} scenarios {envelope} --format json").read()?)?;
            let scenarios = listed["scenarios"].as_array().context("cukeproof listed no scenarios")?;
            let keys_and_statuses =
                scenarios.iter().map(|it| ["key", "status"].map(|field| it[field].clone())).collect();
            Ok(Results { claims, keys_and_statuses })
        };
        envelopes_in(folder).iter().map(results_of).collect()
    }
}

fn configurations() -> impl Iterator<Item = String> {
    let others = LANGUAGES.into_iter().flat_map(|language| PROVIDERS.map(|provider| format!("{language}-{provider}")));
    RUST_CONFIGURATIONS.map(String::from).into_iter().chain(others)
}

fn envelopes_in(folder: &Path) -> Vec<PathBuf> {
    configurations().map(|name| folder.join(format!("{name}.json"))).collect()
}

fn differing(first: &[Results], second: &[Results]) -> Vec<String> {
    let pairs = configurations().zip(first.iter().zip(second));
    pairs.filter_map(|(name, (first, second))| (first != second).then_some(name)).collect()
}
