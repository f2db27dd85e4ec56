//! Workloads of many small files, each at two sizes, to show that no job is quadratic in their number.

use std::fs;
use std::ops::Range;

use anyhow::Result;
use serde_json::{Value, json};

use super::Bench;
use super::measure::in_turn;

/// Each job, in which `COUNT` stands for the number of files, and the smaller number.
const JOBS: [(&str, usize); 4] = [
    ("summary both-formats-COUNT", 300),
    ("summary merged-COUNT", 200),
    ("summary suite-COUNT/run.ndjson --suite suite-COUNT/gherkin --check", 1000),
    ("verify suite-COUNT/run.json --suite suite-COUNT", 1000),
];

impl Bench<'_> {
    pub(super) fn many_files(&self) -> Result<()> {
        for times in [1, 10] {
            self.prepare(&format!("both-formats-{}", 300 * times), || self.write_both_formats(300 * times))?;
            self.prepare(&format!("merged-{}", 200 * times), || self.write_merged(200 * times))?;
            self.prepare(&format!("suite-{}", 1000 * times), || self.write_suite(1000 * times))?;
        }
        println!("\n| Job | `COUNT` | Takes | With ten times as many | Times as long |\n|---|---|---|---|---|");
        for (job, count) in JOBS {
            let commands = [count, 10 * count].map(|count| self.ours(&job.replace("COUNT", &count.to_string())));
            let [few, many] = in_turn(self.shell, self.runs, commands)?;
            println!("| `{job}` | {count} | {few} | {many} | {:.1} |", many.seconds / few.seconds);
        }
        Ok(())
    }

    fn prepare(&self, folder: &str, write: impl Fn() -> Result<()>) -> Result<()> {
        if self.shell.path_exists(folder) {
            return Ok(());
        }
        let _folder = self.shell.push_dir(self.shell.create_dir(folder)?);
        write()?;
        Ok(self.shell.remove_path("../features")?)
    }

    fn write_both_formats(&self, count: usize) -> Result<()> {
        for number in 0..count {
            self.write_run(&format!("run-{number}.ndjson"), "../features", number..number + 1)?;
            self.ours(&format!("cucumber-json run-{number}.ndjson -o {}.json", count - number)).quiet().run()?;
        }
        Ok(())
    }

    fn write_merged(&self, count: usize) -> Result<()> {
        for number in 0..count {
            for (shard, district) in [("a", 2 * number), ("b", 2 * number + 1)] {
                self.write_run(&format!("../features/{shard}.ndjson"), "../features", district..district + 1)?;
            }
            self.ours(&format!("merge ../features/a.ndjson ../features/b.ndjson -o {number}.ndjson")).quiet().run()?;
        }
        Ok(())
    }

    fn write_suite(&self, count: usize) -> Result<()> {
        self.write_run("run.ndjson", ".", 0..count)?;
        super::workloads::seal(self.shell, &self.cukeproof, "run.ndjson", "many-features", &[])
    }

    /// Writes a feature for each district under `folder`, all with one file name, and a run in which they pass.
    fn write_run(&self, name: &str, folder: &str, districts: Range<usize>) -> Result<()> {
        let at = json!({"seconds": 1_700_000_000 + districts.start, "nanos": 0});
        let compiled = {
            let _folder = self.shell.push_dir(self.shell.create_dir(folder)?);
            self.shell.remove_path("gherkin")?;
            for district in districts {
                let feature = format!("Feature: District {district}\n  Scenario: A round\n    Given a depot\n");
                self.shell.write_file(format!("gherkin/district-{district}/round.feature"), feature)?;
            }
            self.ours("compile gherkin").read()?
        };
        let meta = json!({"protocolVersion": "27.0.0", "implementation": {"name": "bench"}, "runtime": {"name": "none"},
            "os": {"name": "none"}, "cpu": {"name": "none"}});
        let mut messages = vec![json!({"meta": meta})];
        messages.extend(compiled.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?);
        let pickles: Vec<_> = messages.iter().filter_map(|message| message.get("pickle").cloned()).collect();
        messages.push(json!({"testRunStarted": {"timestamp": at}}));
        for (number, pickle) in pickles.iter().enumerate() {
            let [case, step, attempt] = ["case", "step", "attempt"].map(|kind| format!("{kind}-{number}"));
            let steps = json!([{"id": step, "pickleStepId": pickle["steps"][0]["id"]}]);
            let result = json!({"status": "PASSED", "duration": {"seconds": 0, "nanos": 1000}});
            messages.extend([
                json!({"testCase": {"id": case, "pickleId": pickle["id"], "testSteps": steps}}),
                json!({"testCaseStarted": {"id": attempt, "testCaseId": case, "attempt": 0, "timestamp": at}}),
                json!({"testStepStarted": {"testCaseStartedId": attempt, "testStepId": step, "timestamp": at}}),
                json!({"testStepFinished": {"testCaseStartedId": attempt, "testStepId": step, "testStepResult": result, "timestamp": at}}),
                json!({"testCaseFinished": {"testCaseStartedId": attempt, "willBeRetried": false, "timestamp": at}}),
            ]);
        }
        messages.push(json!({"testRunFinished": {"success": true, "timestamp": at}}));
        let lines: String = messages.iter().map(|message| format!("{message}\n")).collect();
        Ok(fs::write(self.shell.current_dir().join(name), lines)?)
    }
}
