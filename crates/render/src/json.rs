//! What `cukeproof summary` and `cukeproof scenarios` print as JSON.

use std::io::{self, BufWriter, Write};

use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Scenario, ScenarioRecord, ScenariosOutput, SummaryOutput};
use cukeproof_text::LogSafeWriter;
use serde::Serialize;

use crate::failures;
use crate::groups::Grouping;

/// A run in figures, with what went wrong.
pub fn summary(loaded: &LoadedRun, grouping: Option<Grouping>) -> SummaryOutput {
    let mut output = SummaryOutput::new(&loaded.run);
    output.summary = loaded.summary();
    output.groups = grouping.map(|grouping| grouping.groups(loaded)).unwrap_or_default();
    output.failures = failures::among(loaded).iter().map(|failure| record(loaded, failure.scenario)).collect();
    output
}

/// Some of a run's scenarios.
pub fn scenarios(loaded: &LoadedRun, scenarios: &[Scenario<'_>]) -> ScenariosOutput {
    ScenariosOutput::new(&loaded.run, scenarios.iter().map(|scenario| record(loaded, *scenario)).collect())
}

/// Writes a value as indented JSON in which no CI service finds a command.
///
/// # Errors
/// When `output` fails.
pub fn write(value: &impl Serialize, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, LogSafeWriter::json(output));
    serde_json::to_writer_pretty(&mut output, value)?;
    writeln!(output).and_then(|()| output.flush())
}

fn record(loaded: &LoadedRun, scenario: Scenario<'_>) -> ScenarioRecord {
    let (mut record, context) = (ScenarioRecord::from(scenario), &loaded.context);
    record.owners = context.owners(scenario).into_iter().map(str::to_owned).collect();
    record.source_url = context.source_url(scenario);
    record.links = context.tag_urls(scenario).map(|(tag, url)| (tag.to_owned(), url)).collect();
    record.trend = loaded.trends.as_ref().and_then(|it| it.get(scenario.key())).map(|it| it.trend.as_str().to_owned());
    record
}
