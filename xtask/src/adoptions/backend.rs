//! The server that the adoptions use: the launcher in front of flagd or its stand-in, here or in a container.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use xshell::{Shell, cmd};

use crate::python;

const STAND_IN: &str =
    "a stand-in, not flagd itself: flagd's protocols served from its Python engine (openfeature-flagd-core 2.0.0)";

#[derive(Debug, clap::Args)]
#[group(id = "backend")]
pub struct Args {
    /// Use this flagd binary in place of the stand-in
    #[arg(long, value_name = "PATH")]
    flagd: Option<PathBuf>,
    /// Run that flagd, which must be a static Linux binary, with Compose, on an image made of local binaries
    #[arg(long, requires = "flagd")]
    compose: bool,
}

pub struct Backend {
    /// Holds the launcher and the flags, and is the image's build context.
    folder: PathBuf,
    /// flagd, or a command that takes its arguments.
    server: Vec<PathBuf>,
    /// What a real flagd calls its version.
    flagd_version: Option<String>,
    in_compose: bool,
}

/// A backend that the tests can use until this is dropped.
pub struct Running {
    /// What tells the tests where and what it is.
    pub variables: Vec<(&'static str, OsString)>,
    /// Those of control, RPC, sync and OFREP. Compose chooses its own.
    pub ports: Option<Vec<u16>>,
    launcher: Option<Child>,
}

impl Backend {
    pub fn prepare(shell: &Shell, args: &Args, output: &Path) -> Result<Self> {
        ensure!(
            !args.compose || cfg!(target_os = "linux"),
            "--compose copies this machine's binaries, so it needs Linux"
        );
        let folder = shell.create_dir(output.join("backend"))?;
        // An image made from scratch has no C library.
        let _static = shell.push_env("CGO_ENABLED", "0");
        let built = cmd!(shell, "go build -C adoptions/launcher -buildvcs=false -o {folder}/launcher").run();
        built.context("the launcher needs Go 1.24 or later")?;

        let Some(path) = &args.flagd else {
            println!("The backend is a stand-in for flagd, made from its Python engine. See --help for the real one.");
            return Ok(Self { folder, server: stand_in(shell)?, flagd_version: None, in_compose: false });
        };
        let flagd = path.canonicalize().with_context(|| format!("there is no flagd at {}", path.display()))?;
        if args.compose {
            shell.copy_file(&flagd, folder.join("flagd"))?;
            shell.read_dir("adoptions/compose")?.iter().try_for_each(|file| shell.copy_file(file, &folder))?;
        }
        // A banner comes first.
        let flagd_version = Some(cmd!(shell, "{flagd} version").read()?.lines().last().unwrap_or("flagd").to_owned());
        Ok(Self { folder, server: vec![flagd], flagd_version, in_compose: args.compose })
    }

    pub fn is_stand_in(&self) -> bool {
        self.flagd_version.is_none()
    }

    pub fn description(&self) -> &str {
        self.flagd_version.as_deref().unwrap_or(STAND_IN)
    }

    pub fn compose_file(&self) -> PathBuf {
        self.folder.join("compose.yaml")
    }

    /// Gives later starts the flags of these suites. Where several define a flag, the first wins.
    pub fn seed(&self, shell: &Shell, suites: &[&Path]) -> Result<()> {
        Ok(shell.write_file(self.folder.join("flags.json"), merged_flags(shell, suites)?.to_string())?)
    }

    pub fn start(&self, shell: &Shell) -> Result<Running> {
        let Self { folder, server, .. } = self;
        let variables = vec![("ADOPTIONS_BACKEND", self.description().into())];
        let mut running = Running { variables, ports: None, launcher: None };
        running
            .variables
            .extend(self.flagd_version.as_ref().map(|version| ("ADOPTIONS_FLAGD_VERSION", version.into())));
        if self.in_compose {
            running.variables.push(("ADOPTIONS_COMPOSE_FILE", self.compose_file().into()));
            return Ok(running);
        }
        let mut command = Command::from(cmd!(shell, "{folder}/launcher {folder}/flags.json {server...}"));
        let launcher = running.launcher.insert(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let mut ports = String::new();
        BufReader::new(launcher.stdout.take().context("the launcher has no output")?).read_line(&mut ports)?;
        ensure!(!ports.is_empty(), "the launcher did not start");
        running.variables.push(("ADOPTIONS_PORTS", ports.trim().into()));
        running.ports = Some(ports.split_whitespace().map(str::parse).collect::<Result<_, _>>()?);
        Ok(running)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Waiting closes the launcher's standard input, at which it stops its server and ends. So it does if we are killed.
        self.launcher.as_mut().map(Child::wait);
    }
}

/// Makes the stand-in's own Python environment, and gives the command that runs it.
fn stand_in(shell: &Shell) -> Result<Vec<PathBuf>> {
    let requirements = ["-r", "adoptions/stand_in/requirements.txt"];
    let commands = python::environment_with(shell, &crate::root().join(python::STAND_IN), &requirements)?;
    Ok(vec![commands.join("python"), crate::root().join("adoptions/stand_in/main.py")])
}

fn merged_flags(shell: &Shell, suites: &[&Path]) -> Result<Value> {
    let mut flags = Map::new();
    for path in suites.iter().rev().map(|suite| suite.join("flags/canonical-flags.json")) {
        let file: Value = serde_json::from_str(&shell.read_file(&path)?)?;
        flags.extend(file["flags"].as_object().with_context(|| format!("{} has no flags", path.display()))?.clone());
    }
    // The official flags carry comments, which the Python engine refuses.
    for flag in flags.values_mut().filter_map(Value::as_object_mut) {
        flag.remove("$comment");
    }
    Ok(json!({ "flags": flags }))
}
