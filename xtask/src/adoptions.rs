//! Real providers through the suite: the tests in `adoptions/`, and the server that one of them needs.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

const OUTPUT: &str = "target/adoptions";
const FIXTURES: &str = "fixtures/providers";
const EMBEDDED_SUITE: &str = "crates/tck/suite";
const OFFICIAL_SUITE: &str = "upstream/provider-tck/current";
const CONFIGURATIONS: [&str; 4] = ["flagd-file", "flagd-file-cached", "in-memory", "ofrep"];

pub fn run(shell: &Shell, corpus: Option<&Path>) -> Result<()> {
    let protoc = cmd!(shell, "protoc --version").quiet().read();
    protoc.context("open-feature-flagd needs protoc (Debian: protobuf-compiler and libprotobuf-dev)")?;
    let tools = Tools { shell, python: python(shell)?, cukeproof: crate::build_cli(shell, "dev")? };

    let reports = tools.adopt("embedded", None)?;
    for name in CONFIGURATIONS.map(|name| format!("{name}.json")) {
        ensure!(
            tools.substance(&reports.join(&name))? == tools.substance(&Path::new(FIXTURES).join(&name))?,
            "{FIXTURES}/{name} is out of date: `cp {OUTPUT}/embedded/* {FIXTURES}` renews it"
        );
    }
    if let Some(corpus) = corpus {
        tools.adopt("official", Some(&corpus.join(OFFICIAL_SUITE)))?;
    }
    Ok(())
}

/// Makes the server's own Python environment, and gives its interpreter.
fn python(shell: &Shell) -> Result<PathBuf> {
    let environment = shell.current_dir().join(OUTPUT).join("venv");
    let python = environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let made = cmd!(shell, "python3 -m venv {environment}").run();
    made.context("the OFREP server needs Python with its venv module (Debian: python3-venv)")?;
    cmd!(shell, "{python} -m pip install -q --disable-pip-version-check -r adoptions/server/requirements.txt").run()?;
    Ok(python)
}

struct Tools<'a> {
    shell: &'a Shell,
    python: PathBuf,
    cukeproof: PathBuf,
}

impl Tools<'_> {
    /// Runs every adoption on the suite in a folder or else the embedded one, and gives the folder of their reports.
    fn adopt(&self, name: &str, suite: Option<&Path>) -> Result<PathBuf> {
        let Self { shell, cukeproof, .. } = self;
        let reports = shell.current_dir().join(OUTPUT).join(name);
        shell.remove_path(&reports)?;

        // The extra scenarios need the embedded flags beside any other suite's.
        let suites = Vec::from_iter(suite.into_iter().chain([Path::new(EMBEDDED_SUITE)]));
        let server = self.serve(&suites)?;
        let _report_dir = shell.push_env("TCK_REPORT_DIR", &reports);
        let _suite_dir = shell.push_env("TCK_SUITE_DIR", suite.unwrap_or(Path::new("")));
        cmd!(shell, "cargo test --manifest-path adoptions/Cargo.toml --target-dir target")
            .envs([("CONTROL_PORT", &server.control_port), ("OFREP_PORT", &server.ofrep_port)])
            // The OFREP provider's client would take even a loopback request to a proxy.
            .env("NO_PROXY", "127.0.0.1")
            .run()?;
        drop(server);
        cmd!(shell, "cargo run -q -p cukeproof-tck --example in_memory").run()?;

        // Each is named, so that a test which wrote no report cannot go unnoticed.
        let (envelopes, suite) = (CONFIGURATIONS.map(|name| reports.join(format!("{name}.json"))), suites[0]);
        cmd!(shell, "{cukeproof} verify {envelopes...} --suite {suite}").run()?;
        Ok(reports)
    }

    fn serve(&self, suites: &[&Path]) -> Result<Server> {
        let (shell, python) = (self.shell, &self.python);
        let flags = suites.iter().map(|suite| suite.join("flags/canonical-flags.json"));
        let mut command = Command::from(cmd!(shell, "{python} adoptions/server/ofrep_server.py {flags...}"));
        let mut process = Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let mut ports = String::new();
        BufReader::new(process.0.stdout.take().context("the server has no output")?).read_line(&mut ports)?;
        let Some((control, ofrep)) = ports.trim().split_once(' ') else { bail!("the OFREP server did not start") };
        Ok(Server { control_port: control.to_owned(), ofrep_port: ofrep.to_owned(), _process: process })
    }

    /// What two runs of one adoption have in common: the envelope but for its digest, and each scenario's result.
    fn substance(&self, envelope: &Path) -> Result<(Value, Vec<[Value; 2]>)> {
        let Self { shell, cukeproof, .. } = self;
        let mut claims: Value = serde_json::from_str(&shell.read_file(envelope)?)?;
        claims.pointer_mut("/results/digest").map(Value::take);
        let listed: Value =
            serde_json::from_str(&cmd!(shell, "{cukeproof} scenarios {envelope} --format json").read()?)?;
        let scenarios = listed["scenarios"].as_array().context("cukeproof listed no scenarios")?;
        Ok((claims, scenarios.iter().map(|scenario| ["key", "status"].map(|field| scenario[field].clone())).collect()))
    }
}

struct Server {
    control_port: String,
    ofrep_port: String,
    _process: Process,
}

/// A child that is stopped when this is dropped. If the task is killed, the server ends with its standard input.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
