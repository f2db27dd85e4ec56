//! The usual linter and type checker of each other language. `runners` has those of its own recipe.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::python;

pub fn run(shell: &Shell) -> Result<()> {
    let scripts = cmd!(
        shell,
        "git ls-files .ci/run crates/*.sh fixtures/stored/*.sh fixtures/traces/*.sh packaging/*.sh xtask/*.sh"
    )
    .quiet()
    .read()?;
    cmd!(shell, "shellcheck").args(scripts.lines()).run()?;

    for package in ["crates/render", "packaging"] {
        let _package = shell.push_dir(package);
        cmd!(shell, "npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts").run()?;
        cmd!(shell, "npm run --silent check").run()?;
    }

    let unformatted = cmd!(shell, "gofmt -l adoptions/launcher fixtures/runners/recipe/godog").read()?;
    ensure!(unformatted.is_empty(), "gofmt would change {unformatted}");
    cmd!(shell, "go -C adoptions/launcher vet").run()?;

    let _stand_in = shell.push_dir("adoptions/stand_in");
    let requirements = ["-r", "requirements.txt", "-r", "requirements-lint.txt"];
    let tools = python::environment_with(shell, &crate::root().join(python::STAND_IN), &requirements)?;
    cmd!(shell, "{tools}/ruff check --quiet --no-cache").run()?;
    Ok(cmd!(shell, "{tools}/mypy --cache-dir {tools}/../mypy-cache .").run()?)
}
