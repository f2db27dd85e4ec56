//! The example project from `init` to a report, playwright-bdd's rerun, `plan`, and CTRF's consumers.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::cmd;

use super::producers::printed;
use super::{Tally, Workspace};

const SHARDS: u32 = 4;
/// How much longer than the best possible the longest shard may be.
const MOST_EXCESS: f64 = 0.05;
const VALIDATE_CTRF: &str = "
    import { readFileSync } from 'node:fs';
    import { validateStrict } from 'ctrf';
    validateStrict(JSON.parse(readFileSync('ctrf.json', 'utf8')));";
const GITHUB_EVENT: &str =
    r#"{"repository": {"name": "shop", "owner": {"login": "acme"}}, "sender": {"login": "acme"}}"#;

pub(super) fn run_all(workspace: &Workspace<'_>) -> Result<()> {
    let (shell, example) = (workspace.shell, crate::root().join("examples/shop"));
    let _node = shell.push_dir("node");
    cmd!(shell, "cp -R {example} shop").quiet().run()?;
    shell.create_dir("playwright/features")?;
    cmd!(shell, "cp shop/features/basket.feature shop/features/payment.feature playwright/features").quiet().run()?;
    cmd!(shell, "npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts").run()?;
    cmd!(shell, "npm run --silent check").run()?;
    let _path =
        shell.push_env("PATH", format!("{}/node_modules/.bin:{}", shell.current_dir().display(), shell.var("PATH")?));
    example_project(workspace)?;
    playwright_bdd(workspace)?;
    plan(workspace)?;
    ctrf(workspace)
}

/// The commands of `docs/guide-cucumber.md`.
fn example_project(workspace: &Workspace<'_>) -> Result<()> {
    let (shell, _folder) = (workspace.shell, workspace.shell.push_dir("shop"));
    let ci = |status: i32| {
        let ran = workspace.cukeproof("ci").ignore_status().output()?;
        ensure!(ran.status.code() == Some(status) && ran.stderr.is_empty(), "`ci` should exit {status}: {ran:?}");
        Tally::of_summary(&shell.read_file("cukeproof-report/summary.json")?)
    };
    let counts = printed("cucumber-js", cmd!(shell, "npm test"), " scenarios (")?;
    workspace.cukeproof("init").run()?;
    ci(1)?.must_be(&counts, "ci")?;
    let rerun = cmd!(shell, "cucumber-js cukeproof-report/@rerun.txt --format message:reruns/run.ndjson");
    Tally::printed(&rerun.read()?.replace("1 scenario (", "1 scenarios ("), " scenarios (")?
        .must_be(&Tally::from_iter([("passed", 1)]), "our list")?;
    ci(0)?.must_be(&counts.moving_one("failed", Some("passed"))?, "ci with the rerun")?;
    ensure!(
        shell.read_file("cukeproof-report/site/index.html")?.contains("the bank is busy"),
        "the report lacks the first attempt"
    );
    Ok(())
}

fn playwright_bdd(workspace: &Workspace<'_>) -> Result<()> {
    let (shell, _folder) = (workspace.shell, workspace.shell.push_dir("playwright"));
    cmd!(shell, "bddgen").run()?;
    let output = cmd!(shell, "playwright test").ignore_status().read()?;
    let lines: Vec<_> = output.lines().filter(|line| line.ends_with(" failed") || line.contains(" passed (")).collect();
    let counts = Tally::printed(&lines.join(" "), " passed")?;
    workspace.count("run.ndjson")?.must_be(&counts, "playwright-bdd")?;
    cmd!(shell, "playwright test --last-failed").env("MESSAGES", "rerun.ndjson").ignore_stdout().run()?;
    workspace
        .count_with_rerun("run.ndjson", "rerun.ndjson")?
        .must_be(&counts.moving_one("failed", Some("passed"))?, "joined")?;
    Ok(workspace
        .cukeproof("summary run.ndjson --reruns rerun.ndjson --suite features --check")
        .ignore_stdout()
        .run()?)
}

/// Shards are weighed by the times that the feature gives, so that a busy machine does not change the answer.
fn plan(workspace: &Workspace<'_>) -> Result<()> {
    let (shell, _folder) = (workspace.shell, workspace.shell.push_dir("skewed"));
    let cucumber = |file: String, arguments: Vec<String>| {
        cmd!(shell, "cucumber-js --format message:{file} {arguments...}").quiet().ignore_stdout().run()?;
        let listed: Value = serde_json::from_str(
            &workspace.cukeproof("scenarios --allow-partial -f json").arg(file).ignore_stderr().read()?,
        )?;
        let times = listed["scenarios"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| it["example"]["time"].as_str()?.parse::<f64>().ok());
        times.sum::<Option<f64>>().context("a scenario has no time")
    };
    let mut longest = [0.0_f64; 2];
    for index in 1..=SHARDS {
        longest[0] =
            longest[0].max(cucumber(format!("own/{index}.ndjson"), vec![format!("--shard={index}/{SHARDS}")])?);
    }
    workspace.cukeproof("history add own --db history.db").ignore_stdout().run()?;
    let mut total = 0.0;
    for index in 1..=SHARDS {
        workspace
            .cukeproof(&format!(
                "plan --suite features --history history.db --shards {SHARDS} --index {index} -o @shard.txt"
            ))
            .run()?;
        let time = cucumber(format!("planned/{index}.ndjson"), vec!["@shard.txt".into()])?;
        (longest[1], total) = (longest[1].max(time), total + time);
    }
    workspace
        .cukeproof(&format!("summary planned --suite features --shards {SHARDS} --check"))
        .ignore_stdout()
        .run()?;
    let ([own, planned], best) = (longest, total / f64::from(SHARDS));
    println!("\nThe longest of {SHARDS} shards: {own} ms by --shard, {planned} ms by plan, at best {best} ms");
    ensure!(planned <= best * (1.0 + MOST_EXCESS), "the plan is not balanced");

    workspace.cukeproof("plan --suite features --shards 99 --index 99 -o @shard.txt").ignore_stderr().run()?;
    ensure!(cucumber("none.ndjson".into(), vec!["@shard.txt".into()])? == 0.0, "an empty shard ran a scenario");
    Ok(())
}

fn ctrf(workspace: &Workspace<'_>) -> Result<()> {
    let shell = workspace.shell;
    shell.write_file("event.json", GITHUB_EVENT)?;
    // Tests, passed, failed, skipped, pending, other and flaky. A partial run has one failure more than its scenarios.
    for (input, row) in [("mixed", "| 10 | 5 | 4 | 1 | 0 | 0 | 1 |"), ("filtered", "| 3 | 2 | 1 | 0 | 0 | 0 | 0 |")] {
        workspace
            .cukeproof("ctrf -o ctrf.json")
            .arg(crate::root().join(format!("fixtures/runs/{input}.ndjson")))
            .run()?;
        cmd!(shell, "node --input-type=module -e {VALIDATE_CTRF}").quiet().run()?;
        shell.write_file("summary.md", "")?;
        let variables = [
            ("GITHUB_EVENT_PATH", "event.json"),
            ("GITHUB_STEP_SUMMARY", "summary.md"),
            ("GITHUB_REPOSITORY", "acme/shop"),
        ];
        cmd!(shell, "github-actions-ctrf summary ctrf.json")
            .envs(variables)
            .env_remove("GITHUB_TOKEN")
            .ignore_stdout()
            .run()?;
        let summary = shell.read_file("summary.md")?;
        ensure!(summary.contains(row), "github-actions-ctrf should show {row} for {input}:\n{summary}");
    }
    println!("CTRF's schema accepts our files, and github-actions-ctrf counts them as we do");
    Ok(())
}
