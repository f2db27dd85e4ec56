//! Reports for the benchmark, each run by real cucumber-js and kept for the next time.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

struct Workload {
    name: &'static str,
    features: usize,
    /// Of one outline in each feature. One row fails, a tenth are skipped and the rest pass.
    rows: usize,
    /// Beside the eight that each scenario has.
    more_steps: usize,
    screenshot_kib: usize,
}

const CLAIM: &[&str] = &["--declare", "@bulky", "--deviation", "One parcel is lost."];

const PLAIN: Workload = Workload { name: "", features: 1, rows: 50, more_steps: 0, screenshot_kib: 0 };

const WORKLOADS: &[Workload] = &[
    Workload { name: "large", features: 400, ..PLAIN },
    Workload { name: "nightly", features: 100, ..PLAIN },
    Workload { name: "usual", features: 40, ..PLAIN },
    Workload { name: "screenshots", features: 40, screenshot_kib: 200, ..PLAIN },
    Workload { name: "small", features: 5, rows: 13, ..PLAIN },
    Workload { name: "rows-2k", rows: 2000, ..PLAIN },
    Workload { name: "rows-20k", rows: 20_000, ..PLAIN },
    Workload { name: "steps-1k", rows: 1, more_steps: 992, ..PLAIN },
    Workload { name: "steps-10k", rows: 1, more_steps: 9992, ..PLAIN },
];

/// Makes `NAME/run.json` for each workload, `large.ndjson.gz`, and the folders `reports-200` and `reports-1000`.
pub fn prepare(shell: &Shell, cukeproof: &Path) -> Result<()> {
    for script in shell.read_dir(crate::root().join("bench"))? {
        shell.copy_file(script, ".")?;
    }
    cmd!(shell, "npm install --silent --no-package-lock --no-audit --no-fund").quiet().run()?;
    for workload in WORKLOADS.iter().filter(|it| !shell.path_exists(Path::new(it.name).join("run.json"))) {
        eprintln!("Running the workload {}", workload.name);
        let _folder = shell.push_dir(shell.create_dir(workload.name)?);
        workload.run(shell)?;
        seal(shell, cukeproof, "run.ndjson", workload.name, CLAIM)?;
    }
    shell.write_file("large.ndjson.gz", cmd!(shell, "gzip --stdout large/run.ndjson").output()?.stdout)?;
    for count in [200, 1000] {
        let folder = shell.create_dir(format!("reports-{count}"))?;
        for number in (0..count).filter(|number| !folder.join(format!("{number:04}.json")).exists()) {
            let stream = folder.join(format!("{number:04}.ndjson"));
            fs::copy(shell.current_dir().join("small/run.ndjson"), &stream)?;
            seal(shell, cukeproof, stream, &format!("provider-{number}"), CLAIM)?;
        }
    }
    Ok(())
}

pub fn seal(shell: &Shell, cukeproof: &Path, stream: impl AsRef<Path>, provider: &str, claim: &[&str]) -> Result<()> {
    let (stream, about) = (stream.as_ref(), "--language javascript --sdk none --control-api in-process".split(' '));
    Ok(cmd!(shell, "{cukeproof} seal {stream} --provider {provider} {about...} {claim...}").read().map(drop)?)
}

impl Workload {
    fn run(&self, shell: &Shell) -> Result<()> {
        for district in 0..self.features {
            shell.write_file(format!("gherkin/district-{district}.feature"), self.feature(district))?;
        }
        let cucumber = "../node_modules/@cucumber/cucumber/bin/cucumber.js";
        let arguments = "gherkin --import ../steps.js --format summary --format message:run.ndjson".split(' ');
        let run = cmd!(shell, "node --max-old-space-size=8192 {cucumber} {arguments...}");
        // Its status says only that a scenario failed, as one should.
        let output = run.env("SCREENSHOT_KIB", self.screenshot_kib.to_string()).ignore_status().output()?;
        let finished =
            String::from_utf8_lossy(&output.stdout).contains(&format!("{} scenario", self.features * self.rows));
        ensure!(finished, "cucumber-js did not finish: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    fn feature(&self, district: usize) -> String {
        let examples = |tag: &str, rows: std::ops::Range<usize>| {
            let rows: String = rows.map(|row| format!("      | parcel-{row} | {row} | north |\n")).collect();
            format!("\n    {tag}\n    Examples: loads\n      | parcel | count | zone |\n{rows}")
        };
        let (bulky, offline) = (self.rows - self.rows * 3 / 10, self.rows - self.rows / 10);
        format!(
            r#"Feature: Deliveries in district {district}
  A courier empties a van, stop by stop.

  Background:
    Given a depot in district {district}
    And a courier on duty

  Scenario Outline: Delivering <parcel>
    Given a van with <count> of "<parcel>"
    And the day’s route
      | parcel   | stop | zone   |
      | <parcel> | 1    | <zone> |
    When the courier does the round
    Then the log shows <count> of "<parcel>"
    And the last stop is in "<zone>"
{}{}{}{}"#,
            "    And the van is empty\n".repeat(1 + self.more_steps),
            examples("", 0..bulky),
            examples("@bulky", bulky..offline),
            examples("@offline", offline..self.rows),
        )
    }
}
