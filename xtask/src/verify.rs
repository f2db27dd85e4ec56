//! The reports in `fixtures/`, each against the `expected.json` beside it.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

pub fn fixtures(shell: &Shell) -> Result<()> {
    let cukeproof = crate::build_cli(shell, "dev")?;
    // That report's stream is stored gzipped under another name, and a test of its own unpacks it.
    let verify =
        cmd!(shell, "{cukeproof} verify fixtures --exclude stored/in-memory.* --exclude fixtures/cases --format json");
    let found = verify.ignore_status().read()?;
    let found: Value = serde_json::from_str(&found).context("cukeproof verify gave no JSON")?;
    ensure!(found["unreadable"] == Value::Array(Vec::new()), "could not read {}", found["unreadable"]);

    let (mut checked, mut wrong) = (0, 0);
    for report in found["reports"].as_array().into_iter().flatten().filter(|report| report["kind"] == "report") {
        let path = std::path::Path::new(report["path"].as_str().unwrap_or_default());
        let expected: Value = serde_json::from_str(&shell.read_file(path.with_file_name("expected.json"))?)?;
        let expected = &expected[path.file_name().and_then(|name| name.to_str()).unwrap_or_default()]["verdict"];
        checked += 1;
        if *expected == report["verdict"] {
            println!("ok     {} is {expected}", path.display());
        } else {
            wrong += 1;
            println!("WRONG  {} is {}, but should be {expected}", path.display(), report["verdict"]);
        }
    }
    ensure!(wrong == 0, "{wrong} of {checked} reports have the wrong verdict");
    let listed = listed_reports(shell)?;
    ensure!(checked == listed && checked > 0, "{listed} reports are expected, but {checked} were found");
    Ok(())
}

fn listed_reports(shell: &Shell) -> Result<usize> {
    let lists = shell.read_dir("fixtures")?.into_iter().map(|folder| folder.join("expected.json"));
    let length = |list| Ok(serde_json::from_str::<serde_json::Map<_, _>>(&shell.read_file(list)?)?.len());
    lists.filter(|list| list.exists()).map(length).sum()
}

/// Paths are the caller's, so the command runs where xtask was started.
pub fn paths(shell: &Shell, arguments: &[String]) -> Result<ExitCode> {
    let status = Command::new(crate::build_cli(shell, "dev")?).arg("verify").args(arguments).status()?;
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)))
}
