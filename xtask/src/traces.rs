//! Two services and a database under the real Node.js and Python instrumentation, through `record` and `ci`.

use std::net::TcpListener;

use anyhow::{Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

const EXPECTED: &str = "\
A book on the shelf is lent
  tests desk POST /loans/Emma 201
  desk catalogue GET /books/Emma 200
  catalogue sqlite SELECT books OK
  desk catalogue POST /loans/Emma 201
  catalogue sqlite UPDATE books OK
A book that the library lacks is refused
  tests desk POST /loans/Dune 404
  desk catalogue GET /books/Dune 404
  catalogue sqlite SELECT books OK
A book is returned
  tests desk POST /returns/Emma 500
  desk catalogue POST /returns/Emma 500
  catalogue sqlite INSERT returns ERROR
";
const SECRET: &str = "card-4471";

/// The report stays in `target/traces/cukeproof-report`.
pub fn run(shell: &Shell) -> Result<()> {
    let cukeproof = crate::build_cli(shell, "dev")?;
    let folder = shell.create_dir("target/traces")?;
    cmd!(shell, "cp -R fixtures/traces/. {folder}").quiet().run()?;
    let _folder = shell.push_dir(&folder);
    crate::python::environment_with(shell, &folder.join("python"), &["-r", "requirements.txt"])?;
    cmd!(shell, "npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts").run()?;
    cmd!(shell, "npm run --silent check").run()?;
    cmd!(shell, "python/bin/ruff check -q catalogue.py").run()?;
    cmd!(shell, "python/bin/mypy --strict catalogue.py").run()?;

    let free = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
    let ports = [
        ("DESK_PORT", free[0].local_addr()?.port().to_string()),
        ("CATALOGUE_PORT", free[1].local_addr()?.port().to_string()),
    ];
    drop(free);
    let recorded =
        cmd!(shell, "{cukeproof} record -o traces.jsonl -- bash run.sh").envs(ports).ignore_status().output()?;
    ensure!(recorded.status.code() == Some(1), "`record` should pass on the suite's failure: {recorded:?}");
    let published = cmd!(shell, "{cukeproof} ci").env_remove("GITHUB_ACTIONS").ignore_status().output()?;
    ensure!(published.status.code() == Some(1), "`ci` should fail the gate: {published:?}");

    let traffic: Value = serde_json::from_str(&cmd!(shell, "{cukeproof} traffic --format json").read()?)?;
    let word = |value: &Value| value.to_string().replace('"', "");
    let mut found = String::new();
    for scenario in traffic["scenarios"].as_array().into_iter().flatten() {
        found += &format!("{}\n", word(&scenario["name"]));
        for call in scenario["calls"].as_array().into_iter().flatten() {
            found += &format!(
                "  {}\n",
                ["caller", "service", "method", "path", "status"].map(|name| word(&call[name])).join(" ")
            );
        }
    }
    print!("{found}");
    ensure!(found == EXPECTED, "the calls should be\n{EXPECTED}");
    let [page, summary] =
        ["site/index.html", "summary.md"].map(|name| shell.read_file(format!("cukeproof-report/{name}")));
    let (page, summary) = (page?, summary?);
    ensure!(
        page.matches("Sequence diagram of").count() == 3 && page.contains("Map of the services"),
        "the report lacks a diagram"
    );
    ensure!(summary.contains("```mermaid"), "the summary lacks the failure's diagram");
    ensure!(
        shell.read_file("traces.jsonl")?.contains(SECRET) && !(page + &summary).contains(SECRET),
        "the token was not hidden"
    );
    Ok(())
}
