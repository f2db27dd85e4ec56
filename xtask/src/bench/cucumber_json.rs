//! The same runs as Cucumber JSON, against a script that only parses it and counts.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Bench;
use super::measure::in_turn;

const WORKLOADS: [&str; 2] = ["large", "screenshots"];

/// `NAME` stands for a workload.
const OTHER_JOBS: [&str; 2] = ["report cucumber-json/NAME.json -o site-json-NAME", "cucumber-json NAME/run.ndjson"];

impl Bench<'_> {
    pub(super) fn cucumber_json(&self) -> Result<()> {
        println!();
        for name in WORKLOADS {
            let (stream, json) = (format!("{name}/run.ndjson"), format!("cucumber-json/{name}.json"));
            self.ours(&format!("cucumber-json {stream} -o {json}")).quiet().run()?;
            let counts = self.scenario_counts(&json)?;
            ensure!(counts == self.scenario_counts(&stream)?, "{json} and {stream} have different counts");
            let bytes = self.shell.current_dir().join(&json).metadata()?.len();
            println!("{json}: {} scenarios, {} MB", counts["total"], bytes / 1_000_000);
        }
        println!("\n| Job | cukeproof | `count.js` | Times faster |\n|---|---|---|---|");
        for json in WORKLOADS.map(|name| format!("cucumber-json/{name}.json")) {
            let script = self.shell.cmd("node").args(["--max-old-space-size=8192", "count.js", &json]);
            let [ours, script] = in_turn(self.shell, self.runs, [self.ours(&format!("summary {json}")), script])?;
            println!("| `summary {json}` | {ours} | {script} | {:.1} |", script.seconds / ours.seconds);
        }
        println!("\n| Job | `large` | `screenshots` |\n|---|---|---|");
        for job in OTHER_JOBS {
            let commands = WORKLOADS.map(|name| self.ours(&job.replace("NAME", name)));
            let [without, with] = in_turn(self.shell, self.runs, commands)?;
            println!("| `{job}` | {without} | {with} |");
        }
        self.sizes("cucumber-json/large.json", "site-json-large")
    }

    fn scenario_counts(&self, path: &str) -> Result<Value> {
        let mut summary: Value = serde_json::from_str(&self.ours(&format!("summary {path} -f json")).read()?)?;
        Ok(summary["scenarios"].take())
    }
}
