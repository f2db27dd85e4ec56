//! The providers of other languages: each is built in a copy of its folder, with its adapter in `library`.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};
use xshell::{Shell, cmd};

use super::backend::Backend;
use crate::python;

pub const LANGUAGES: [&str; 4] = ["go", "java", "javascript", "python"];
pub const PROVIDERS: [&str; 3] = ["flagd-in-process", "flagd-rpc", "in-memory"];

pub struct Languages {
    folder: PathBuf,
    command: PathBuf,
}

impl Languages {
    /// Builds each adapter, with its language's linter and type checker.
    pub fn build(shell: &Shell, output: &Path) -> Result<Self> {
        let folder = shell.create_dir(output.join("languages"))?;
        cmd!(shell, "cp -R adoptions/languages/. {folder}").run()?;
        for language in LANGUAGES {
            shell.remove_path(folder.join(language).join("library"))?;
            cmd!(shell, "cp -R adapters/{language} {folder}/{language}/library").run()?;
        }
        let in_folder = |language| shell.push_dir(folder.join(language));
        {
            let _folder = in_folder("go");
            let unformatted = cmd!(shell, "gofmt -l .").read()?;
            ensure!(unformatted.is_empty(), "gofmt would change {unformatted}");
            cmd!(shell, "go vet . cukeproof/adapter").run()?;
            cmd!(shell, "go build -buildvcs=false -o adoption").run()?;
        }
        {
            let _folder = in_folder("java");
            cmd!(shell, "mvn -q -B dependency:copy-dependencies -DoutputDirectory=lib").run()?;
            let checks = ["-Xlint:all,-path,-classfile,-processing", "-Xdoclint:all/protected", "-Werror"];
            cmd!(shell, "javac {checks...} -cp lib/* -sourcepath library/src/main/java -d classes Main.java").run()?;
        }
        {
            let _folder = in_folder("javascript");
            cmd!(shell, "npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts").run()?;
            cmd!(shell, "npm run --silent check").run()?;
        }
        let _folder = in_folder("python");
        shell.copy_file(crate::root().join("adoptions/stand_in/requirements.txt"), ".")?;
        shell.copy_file(crate::root().join("adoptions/stand_in/requirements-lint.txt"), ".")?;
        let packages = ["-r", "requirements.txt", "-r", "requirements-lint.txt", "./library"];
        let tools = python::environment_with(shell, &folder.join("python/venv"), &packages)?;
        cmd!(shell, "{tools}/ruff check --quiet --no-cache adapter.py library").run()?;
        cmd!(shell, "{tools}/mypy adapter.py library/cukeproof_adapter").run()?;
        drop(_folder);
        Ok(Self { folder, command: crate::build_command(shell, "cukeproof-tck", "dev")? })
    }

    /// Runs every provider. They mostly wait, so each runs beside the others, on a backend of its own.
    pub fn run(&self, backend: &Backend, reports: &Path, suite: Option<&Path>) -> Result<()> {
        thread::scope(|scope| {
            let start =
                |language, provider| scope.spawn(move || self.run_one(language, provider, backend, reports, suite));
            let threads = LANGUAGES.map(|language| PROVIDERS.map(|provider| start(language, provider)));
            threads.into_iter().flatten().try_for_each(|thread| thread.join().expect("it does not panic"))
        })
    }

    fn run_one(
        &self,
        language: &str,
        provider: &str,
        backend: &Backend,
        reports: &Path,
        suite: Option<&Path>,
    ) -> Result<()> {
        let (shell, file) = (Shell::new()?, format!("{language}/{provider}.toml"));
        let mut settings: Table = shell.read_file(crate::root().join("adoptions/languages").join(&file))?.parse()?;
        let running = (provider != "in-memory").then(|| backend.start(&shell)).transpose()?;
        if let Some(running) = &running {
            point_at(&mut settings, backend, running.ports.as_deref())?;
        }
        shell.write_file(self.folder.join(&file), settings.to_string())?;
        let run = shell.cmd(&self.command).arg("run").arg(self.folder.join(&file)).arg("-o").arg(reports);
        let suite = suite.into_iter().flat_map(|suite| [Path::new("--suite"), suite]);
        // The providers would take even a loopback request to a proxy.
        let output = run.args(suite).env("NO_PROXY", "*").ignore_status().output()?;
        print!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        ensure!(output.status.success(), "the run of {file} is not accepted");
        Ok(())
    }
}

/// The files name flagd's usual ports, and the deviations of both servers. A summary says if it is of one alone.
fn point_at(settings: &mut Table, backend: &Backend, ports: Option<&[u16]>) -> Result<()> {
    let of_other = if backend.is_stand_in() { "With flagd itself" } else { "With the stand-in" };
    if let Some(Value::Array(deviations)) = settings.get_mut("deviations") {
        deviations.retain(|it| !it["summary"].as_str().is_some_and(|summary| summary.starts_with(of_other)));
    }
    let table = settings["backend"].as_table_mut().context("`backend` is no table")?;
    table.insert("description".into(), backend.description().into());
    if let Some([control, rpc, sync, _]) = ports {
        table["url"] = format!("http://127.0.0.1:{control}").into();
        let port = &mut table["ports"]["flagd"];
        *port = i64::from(*if port.as_integer() == Some(8013) { rpc } else { sync }).into();
    } else {
        table.remove("url");
        table["kind"] = "compose".into();
        table.insert("file".into(), backend.compose_file().to_string_lossy().as_ref().into());
    }
    Ok(())
}
