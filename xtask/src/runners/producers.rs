//! Runs each runner, and compares our counts with those that it prints.

use anyhow::{Result, ensure};
use xshell::{Cmd, cmd};

use super::{Tally, Workspace};

const FEATURE: &str = "features/shed.feature";
/// The sticky door's step fails unless this is there, and makes it.
const DOOR_WAS_TRIED: &str = "door-was-tried";

/// Cucumber-JVM's run joined with its rerun.
pub(super) const MERGED: &str = "merged.ndjson";

/// Returns the files that the runners wrote.
pub(super) fn run_all(workspace: &Workspace<'_>) -> Result<[&'static str; 5]> {
    cucumber_jvm(workspace)?;
    godog(workspace)?;
    behave(workspace)?;
    pytest_bdd(workspace)?;
    Ok(["cucumber-jvm.ndjson", "cucumber-jvm.json", "godog.json", "behave.json", "pytest-bdd.json"])
}

/// Runs a runner, which fails since some scenarios do, and reads the line of counts that has `mark`.
pub(super) fn printed(name: &str, runner: Cmd<'_>, mark: &str) -> Result<Tally> {
    let tally = Tally::printed(&runner.quiet().ignore_status().ignore_stderr().read()?, mark)?;
    println!("\n{name} prints: {tally}");
    Ok(tally)
}

fn cucumber_jvm(workspace: &Workspace<'_>) -> Result<()> {
    let (shell, classes) = (workspace.shell, workspace.build_java("jvm", "shed/Steps.java")?);
    let cucumber = || cmd!(shell, "java -cp {classes} io.cucumber.core.cli.Main --glue shed --monochrome");
    let run = cucumber().args(["-p", "message:cucumber-jvm.ndjson", "-p", "json:cucumber-jvm.json", FEATURE]);
    let counts = printed("Cucumber-JVM", run, " scenarios (")?;
    workspace.count("cucumber-jvm.ndjson")?.must_be(&counts, "its messages")?;
    workspace.count("cucumber-jvm.json")?.must_be(&counts, "its JSON")?;

    shell.create_dir("both")?;
    cmd!(shell, "cp cucumber-jvm.ndjson cucumber-jvm.json both").quiet().run()?;
    workspace.count("both")?.must_be(&counts, "both in one folder")?;

    workspace.cukeproof("scenarios cucumber-jvm.json --status failed --format rerun -o rerun.txt").run()?;
    let rerun = printed("Its rerun", cucumber().args(["-p", "message:rerun.ndjson", "@rerun.txt"]), " scenarios (")?;
    rerun.must_be(&Tally::from_iter([("passed", 1), ("failed", 4)]), "our list")?;
    workspace.cukeproof("merge --rerun cucumber-jvm.ndjson rerun.ndjson -o").arg(MERGED).run()?;
    let joined = counts.moving_one("failed", Some("passed"))?;
    workspace.count(MERGED)?.must_be(&joined, "merged")?;
    workspace.count_with_rerun("cucumber-jvm.json", "rerun.ndjson")?.must_be(&joined, "its JSON with that rerun")?;
    only_the_door_is_flaky(workspace, MERGED)?;
    Ok(shell.remove_path(DOOR_WAS_TRIED)?)
}

fn godog(workspace: &Workspace<'_>) -> Result<()> {
    let shell = workspace.shell;
    cmd!(shell, "go -C godog vet").run()?;
    cmd!(shell, "go -C godog build -o shed").run()?;
    let counts = printed("godog", cmd!(shell, "godog/shed godog.json {FEATURE}"), " scenarios (")?;
    // It prints a scenario that skipped as passed.
    workspace.count("godog.json")?.must_be(&counts.moving_one("passed", Some("skipped"))?, "its JSON")?;

    // It does not find an outline's row by its line, so one of the five is not run again.
    let places = workspace.cukeproof("scenarios godog.json --status failed --format rerun").read()?;
    let rerun = printed("Its rerun", cmd!(shell, "godog/shed rerun.json").args(places.lines()), " scenarios (")?;
    rerun.must_be(&Tally::from_iter([("passed", 1), ("failed", 3)]), "our list")?;
    Ok(shell.remove_path(DOOR_WAS_TRIED)?)
}

fn behave(workspace: &Workspace<'_>) -> Result<()> {
    let shell = workspace.shell;
    cmd!(shell, "cp -R behave/. features").quiet().run()?;
    let behave = |file: &str| cmd!(shell, "python/bin/behave --no-color -f json.pretty -o {file} -f progress");
    let counts = printed("behave", behave("behave.json"), " scenarios passed")?;
    // Its `error` is the scenario with an undefined step.
    let expected = counts.failing(&["hook_error"]).moving_one("error", Some("undefined"))?;
    workspace.count("behave.json")?.must_be(&expected, "its JSON")?;
    only_the_door_is_flaky(workspace, "behave.json")?;

    workspace.cukeproof("scenarios behave.json --status failed --format rerun -o rerun.txt").run()?;
    let rerun = printed("Its rerun", behave("rerun.json").arg("@rerun.txt"), " scenarios passed")?;
    rerun.failing(&["hook_error"]).must_be(&Tally::from_iter([("failed", 4), ("skipped", 6)]), "our list")?;
    workspace.count_with_rerun("behave.json", "rerun.json")?.must_be(&expected, "joined")
}

fn pytest_bdd(workspace: &Workspace<'_>) -> Result<()> {
    let shell = workspace.shell;
    shell.copy_file("pytest-bdd/test_shed.py", ".")?;
    let pytest = cmd!(shell, "python/bin/pytest -q --tb=no -W ignore --cucumber-json pytest-bdd.json test_shed.py");
    let counts = printed("pytest-bdd", pytest, " passed")?;
    // What its file loses, as docs/runners.md says: a skip, an undefined step, and errors in a fixture.
    let expected = counts.moving_one("skipped", Some("passed"))?.moving_one("failed", Some("passed"))?;
    let expected = expected.moving_one("errors", None)?.moving_one("errors", None)?;
    workspace.count("pytest-bdd.json")?.must_be(&expected, "its JSON")?;

    // It takes no list of lines.
    let pytest =
        cmd!(shell, "python/bin/pytest -q --tb=no -W ignore --last-failed --cucumber-json rerun.json test_shed.py");
    printed("Its rerun", pytest, " passed")?;
    workspace
        .count_with_rerun("pytest-bdd.json", "rerun.json")?
        .must_be(&expected.moving_one("failed", Some("passed"))?, "joined")
}

fn only_the_door_is_flaky(workspace: &Workspace<'_>, file: &str) -> Result<()> {
    let flaky = workspace.cukeproof("scenarios --status flaky --format keys").arg(file).read()?;
    ensure!(flaky.lines().count() == 1 && flaky.ends_with("A sticky door"), "{file} has these flakes: {flaky}");
    Ok(())
}
