//! Gives our Cucumber JSON and JUnit XML to programs that CI servers use, and compares their counts with ours.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::producers::MERGED;
use super::{Tally, Workspace};

const HTML_REPORTER: &str = "multiple-cucumber-html-reporter@3.9.3";
const RUN_HTML_REPORTER: &str = "
    require('multiple-cucumber-html-reporter').generate({ jsonDir: 'ours', reportPath: 'html', saveCollectedJSON: true });
    const { passed, failed, skipped, pending, notDefined, ambiguous } = require('./html/enriched-output.json').scenarios;
    console.log(Object.entries({ passed, failed, skipped, pending, undefined: notDefined, ambiguous })
        .map(([word, count]) => `${count} ${word}`).join(', '));";

const SUREFIRE_SOURCES: &str = "lib/surefire-3.6.0-source-release.zip";
const SUREFIRE_SCHEMA: &str = "surefire-3.6.0/maven-surefire-plugin/src/site/resources/xsd/surefire-test-report.xsd";
/// pytest's sources hold the schema of Jenkins' xUnit plug-in.
const PYTEST: &str = "9.2.0";

const BAD_STATUSES: [&str; 3] = ["pending", "undefined", "ambiguous"];

/// A run, with how many of its scenarios are flaky and how many failures are its own.
struct Sample {
    path: String,
    flaky: u64,
    run_failures: u64,
}

struct Consumers<'a> {
    workspace: &'a Workspace<'a>,
    classes: String,
    jenkins_schema: String,
}

pub(super) fn run_all(workspace: &Workspace<'_>) -> Result<()> {
    let consumers = Consumers::install(workspace)?;
    let failed_hook = crate::root().join("fixtures/runs/after-all-failed.ndjson").to_string_lossy().into_owned();
    for sample in [
        Sample { path: MERGED.into(), flaky: 1, run_failures: 0 },
        Sample { path: "behave.json".into(), flaky: 1, run_failures: 0 },
        // A hook failed, and the run never finished.
        Sample { path: failed_hook, flaky: 0, run_failures: 2 },
    ] {
        let counts = workspace.count(&sample.path)?.adding("failed", sample.run_failures);
        println!("\n{}, with any failure of the run: {counts}", sample.path);
        consumers.cucumber_json(&sample, &counts)?;
        consumers.junit(&sample, &counts.failing(&BAD_STATUSES))?;
    }
    Ok(())
}

impl<'a> Consumers<'a> {
    fn install(workspace: &'a Workspace<'a>) -> Result<Self> {
        let shell = workspace.shell;
        let classes = workspace.build_java("consumers", "Consumers.java")?;
        cmd!(shell, "jar xf consumers/{SUREFIRE_SOURCES} {SUREFIRE_SCHEMA}").run()?;
        cmd!(
            shell,
            "python/bin/pip download -q --disable-pip-version-check --no-deps --no-binary pytest pytest=={PYTEST}"
        )
        .run()?;
        let jenkins_schema = format!("pytest-{PYTEST}/testing/example_scripts/junit-10.xsd");
        cmd!(shell, "tar xzf pytest-{PYTEST}.tar.gz {jenkins_schema}").run()?;
        cmd!(shell, "npm install --prefix . --silent --ignore-scripts {HTML_REPORTER}").run()?;
        Ok(Consumers { workspace, classes, jenkins_schema })
    }

    fn java(&self, arguments: &[&str]) -> Result<String> {
        let classes = &self.classes;
        Ok(cmd!(self.workspace.shell, "java -cp {classes} Consumers {arguments...}").ignore_stderr().read()?)
    }

    fn cucumber_json(&self, sample: &Sample, counts: &Tally) -> Result<()> {
        self.workspace.cukeproof("cucumber-json -o ours/cucumber.json").arg(&sample.path).run()?;
        // It knows only passed and failed.
        let expected = counts.failing(&BAD_STATUSES).failing(&["skipped"]);
        let printed = self.java(&["cucumber-reporting", "ours/cucumber.json"])?;
        Tally::printed(&printed, " passed")?.must_be(&expected, "cucumber-reporting")?;
        let printed = cmd!(self.workspace.shell, "node -e {RUN_HTML_REPORTER}").read()?;
        Tally::printed(&printed, " passed")?.must_be(counts, HTML_REPORTER)
    }

    fn junit(&self, sample: &Sample, counts: &Tally) -> Result<()> {
        let shell = self.workspace.shell;
        self.workspace.cukeproof("junit --attachments files -o junit.xml").arg(&sample.path).run()?;
        self.workspace.cukeproof("junit --extended -o extended.xml").arg(&sample.path).run()?;
        for file in ["junit.xml", "extended.xml"] {
            let printed = self.java(&["surefire", file])?;
            let expected = counts.adding("flaky", sample.flaky);
            Tally::printed(&printed, " passed")?.must_be(&expected, &format!("Surefire's parser on {file}"))?;
            let printed = cmd!(shell, "python/bin/python consumers/junit_counts.py {file}").read()?;
            Tally::printed(&printed, " passed")?.must_be(counts, &format!("junitparser on {file}"))?;
        }

        for (file, schema, is_valid) in [
            ("junit.xml", &*self.jenkins_schema, true),
            ("junit.xml", SUREFIRE_SCHEMA, true),
            ("extended.xml", &self.jenkins_schema, false),
        ] {
            let verdict = self.java(&["schema", file, schema])?;
            ensure!((verdict == "valid") == is_valid, "{file} against {schema}: {verdict}");
        }
        println!("Jenkins' and Surefire's schemas accept junit.xml");
        Ok(())
    }
}
