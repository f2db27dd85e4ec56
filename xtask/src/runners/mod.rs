//! Real runners on the features in `fixtures/runners/recipe`, and real consumers on what we make of their results.

mod consumers;
mod node;
mod producers;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use self::tally::Tally;

const FIXTURES: &str = "fixtures/runners";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Replace the runners' output in fixtures/runners
    #[arg(long)]
    record: bool,
}

/// A copy of the recipe, which is the shell's working folder.
struct Workspace<'a> {
    shell: &'a Shell,
    cukeproof: PathBuf,
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    let workspace = Workspace { shell, cukeproof: crate::build_cli(shell, "dev")? };
    let (fixtures, folder) = (crate::root().join(FIXTURES), shell.create_temp_dir()?);
    let path = folder.path().canonicalize()?;
    let _folder = shell.push_dir(&path);
    let recipe = fixtures.join("recipe/.");
    cmd!(shell, "cp -R {recipe} .").quiet().run()?;
    crate::python::environment_with(shell, &path.join("python"), &["-r", "requirements.txt"])?;
    cmd!(shell, "python/bin/ruff check -q behave pytest-bdd consumers").run()?;
    cmd!(shell, "python/bin/mypy --ignore-missing-imports --disallow-untyped-defs behave pytest-bdd consumers")
        .run()?;

    let files = producers::run_all(&workspace)?;
    if args.record {
        for file in files {
            shell
                .write_file(fixtures.join(file), shell.read_file(file)?.replace(&*path.to_string_lossy(), "/build"))?;
        }
    }
    consumers::run_all(&workspace)?;
    node::run_all(&workspace)
}

impl Workspace<'_> {
    fn cukeproof(&self, words: &str) -> Cmd<'_> {
        // On GitHub, `ci` would report our examples' failures as the job's.
        self.shell.cmd(&self.cukeproof).args(words.split(' ')).env_remove("GITHUB_ACTIONS").quiet()
    }

    /// Our count of an input's scenarios.
    fn count(&self, input: &str) -> Result<Tally> {
        Tally::of_summary(&self.cukeproof("summary -f json").arg(input).ignore_stderr().read()?)
    }

    fn count_with_rerun(&self, input: &str, rerun: &str) -> Result<Tally> {
        Tally::of_summary(&self.cukeproof("summary -f json").args([input, "--reruns", rerun]).read()?)
    }

    /// Fetches the dependencies of `project`'s pom and compiles `source`. Returns the class path.
    fn build_java(&self, project: &str, source: &str) -> Result<String> {
        let _project = self.shell.push_dir(Path::new(project));
        cmd!(self.shell, "mvn -q -B dependency:copy-dependencies -DoutputDirectory=lib").run()?;
        cmd!(self.shell, "javac -Xlint:all,-path -Werror -cp lib/* -d classes {source}").run()?;
        Ok(format!("{project}/lib/*:{project}/classes"))
    }
}
