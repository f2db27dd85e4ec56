//! An assessment as a test prints it.

use std::fmt;

use cukeproof_rollup::Counts;
use cukeproof_text::escape_lines;

use crate::assessment::{Assessment, FailureGroup, Problem};
use crate::failure::Cause;

impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verification = self.verification();
        write!(f, "{}: {}", escape_lines(&self.name), counts_text(verification.counts()))?;
        if verification.extension_counts().total > 0 {
            write!(f, "; extensions: {}", counts_text(verification.extension_counts()))?;
        }
        write!(f, "\n  verdict: {}, {}", verification.verdict(), verification.suite())?;
        if let Some(path) = self.report_path() {
            write!(f, "\n  envelope: {}\n  stream: {}", path.display(), path.with_extension("ndjson").display())?;
        }
        self.groups.iter().try_for_each(|group| write!(f, "\n\n{group}"))?;
        let mut others = self.problems().iter().filter(|problem| !matches!(problem, Problem::Failed { .. }));
        others.try_for_each(|problem| write!(f, "\n\n{problem}"))?;
        write_deviations(f, &self.groups, self.has_settings_file)
    }
}

/// The first failure in full, and a line for each of the others.
impl fmt::Display for FailureGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.failures.len();
        write!(f, "{count} scenario{}: {}", if count == 1 { "" } else { "s" }, escape_lines(self.cause.text()))?;
        let mut previous_cause = None;
        for failure in &self.failures {
            let Problem::Failed { path, line, cause, .. } = failure else { continue };
            match previous_cause.replace(cause) {
                None => write!(f, "\n  {}", failure.to_string().replace('\n', "\n  "))?,
                Some(previous) if previous == cause => write!(f, "\n  also {}:{line}", escape_lines(path))?,
                Some(_) => write!(
                    f,
                    "\n  also {}:{line}: {}",
                    escape_lines(path),
                    escape_lines(cause.lines().next().unwrap_or(""))
                )?,
            }
        }
        Ok(())
    }
}

/// Rust or TOML that lists the provider's failures.
fn write_deviations(f: &mut fmt::Formatter<'_>, groups: &[FailureGroup], as_settings: bool) -> fmt::Result {
    // A JSON string is a TOML string, and `Debug` writes a Rust one.
    let literal =
        |text: &str| if as_settings { serde_json::Value::from(text).to_string() } else { format!("{text:?}") };
    let of_provider = groups.iter().filter(|group| matches!(group.cause, Cause::Provider(_)));
    for (index, group) in of_provider.enumerate() {
        if index == 0 {
            let place = if as_settings { "to the settings file" } else { "before `.test()`" };
            write!(
                f,
                "\n\nLeave undeclared any capability that the provider does not attempt. \
                 To acknowledge its defects, add this {place}:\n",
            )?;
        }
        let summary = literal(group.cause.text());
        let names = String::from_iter(group.names.iter().map(|name| format!("\n        {},", literal(name))));
        if as_settings {
            write!(f, "\n    [[deviations]]\n    summary = {summary}\n    scenarios = [{names}\n    ]")?;
        } else {
            write!(f, "\n    .known_deviation(cukeproof_tck::Deviation::new({summary}).scenarios([{names}\n    ]))")?;
        }
    }
    Ok(())
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed { key, path, line, cause } => {
                write!(f, "failed: {key}\n  at {}:{line}\n  {}", escape_lines(path), escape_lines(cause))
            }
            Self::DidNotFail { key, status } => write!(f, "{status}, but a known deviation lists it as failing: {key}"),
            Self::NoSuchScenario { name } => {
                write!(f, "a known deviation lists no scenario of this run: {}", escape_lines(name))
            }
            Self::Partial { left_out } => {
                write!(f, "a partial run never passes and leaves no report; scenarios left out: {left_out}")
            }
            Self::Finding(finding) => write!(f, "{}: {}", finding.code, escape_lines(&finding.message)),
        }
    }
}

fn counts_text(counts: Counts) -> String {
    format!("{} passed, {} skipped, {} failed", counts.passed, counts.skipped, counts.failures())
}
